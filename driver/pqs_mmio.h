/* Register accesses that keep their order with memory's, on a little-endian processor. */
#ifndef PQS_MMIO_H
#define PQS_MMIO_H

#include <stdint.h>

/* The compiler's own fence need not order memory against a device. Define yours to override. */
#ifndef PQS_BARRIER
#if defined(__aarch64__) || (defined(__ARM_ARCH) && __ARM_ARCH >= 7)
#define PQS_BARRIER() __asm__ __volatile__("dsb sy" ::: "memory")
#elif defined(__riscv)
#define PQS_BARRIER() __asm__ __volatile__("fence iorw, iorw" ::: "memory")
#else
#define PQS_BARRIER() __sync_synchronize()
#endif
#endif

static inline uint32_t pqs_mmio_read(void *registers, uint32_t offset) {
  const uint32_t value = ((volatile uint32_t *)registers)[offset / 4];
  PQS_BARRIER();
  return value;
}

static inline void pqs_mmio_write(void *registers, uint32_t offset, uint32_t value) {
  PQS_BARRIER();
  ((volatile uint32_t *)registers)[offset / 4] = value;
}

#endif
