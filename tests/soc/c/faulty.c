/* The driver on devices that are absent, stuck or lying. Every call must return, and none succeed.
 */
#include <string.h>

#include "check.h"
#include "pqs_bare_metal.h"
#include "pqs_catalog.h"
#include "pqs_regs.h"

static uint32_t registers[1024], ticks;
static uint8_t memory[4096] __attribute__((aligned(PQS_ALIGNMENT)));
static uint8_t pk[PQS_ML_KEM_512_PUBLIC_KEY_BYTES];
static enum { HANGS, STAYS_STUCK, VANISHES, WRITES_NOTHING, SAYS_OK, COUNTS_FOR_EVER } fault;

static uint32_t get(void *context, uint32_t offset) {
  (void)context;
  CHECK(++ticks < 1000000);
  return offset == PQS_REG_RING_DONE ? ticks % 3 : registers[offset / 4];
}

static void put(void *context, uint32_t offset, uint32_t value) {
  uint32_t *control = &registers[PQS_REG_CONTROL / 4];
  (void)context;
  (void)value;
  if (offset == PQS_REG_ZEROIZE && fault != STAYS_STUCK && fault != VANISHES) *control = 4;
  if (offset != PQS_REG_CONTROL && offset != PQS_REG_RING_TAIL) return;
  *control = fault == VANISHES ? UINT32_MAX : fault == WRITES_NOTHING || fault == SAYS_OK ? 4 : 0;
  if (fault == SAYS_OK) memcpy(memory, "\0\0\0\x80", 4);
}

static int attempt(pqs_device *device) {
  pqs_job job;
  int result;
  CHECK(pqs_prepare(device, &job, PQS_ML_KEM_512, "check-ek") == PQS_OK);
  CHECK(pqs_input(&job, PQS_PUBLIC_KEY, pk, sizeof pk) == PQS_OK);
  result = pqs_submit(device, &job, 1);
  if (result != PQS_OK) return result;
  result = pqs_wait(device);
  CHECK(job.result == result);
  return result;
}

int main(void) {
  static const int expected[] = {PQS_ERROR_TIMEOUT, PQS_ERROR_TIMEOUT, PQS_ERROR_DEVICE,
                                 PQS_ERROR_DEVICE,  PQS_ERROR_DEVICE,  PQS_ERROR_TIMEOUT};
  pqs_platform platform;
  pqs_device device;
  pqs_bare_metal(&platform, registers, memory, sizeof memory);
  CHECK(pqs_open(&device, &platform, 1) == PQS_ERROR_DEVICE);
  CHECK(pqs_zeroize(&device) == PQS_ERROR_ARGUMENT);
  registers[PQS_REG_IDENTITY / 4] = PQS_REG_IDENTITY_MAGIC_RESET;
  registers[PQS_REG_VERSION / 4] = PQS_REG_VERSION_NUMBER_RESET;
  registers[PQS_REG_CAPABILITY / 4] = 31u << 16 | 64;
  CHECK(pqs_open(&device, &platform, 1) == PQS_ERROR_DEVICE);
  registers[PQS_REG_CAPABILITY / 4] = 1u << 16 | 64;
  CHECK(pqs_open(&device, &platform, 1) == PQS_ERROR_UNSUPPORTED); /* another design */
  registers[PQS_REG_DESIGN / 4] = DESIGN_HASH;

  platform.read = get;
  platform.write = put;
  for (fault = HANGS; fault <= COUNTS_FOR_EVER; fault++) {
    registers[PQS_REG_CONTROL / 4] = 4;
    registers[PQS_REG_CAPABILITY / 4] |= (uint32_t)(fault == COUNTS_FOR_EVER) << 24;
    CHECK(pqs_open(&device, &platform, 1) == PQS_OK);
    device.timeout_us = 1000;
    CHECK(attempt(&device) == expected[fault]);
    /* One that may still write to memory gets no more work. */
    if (fault == STAYS_STUCK) CHECK(attempt(&device) == PQS_ERROR_DEVICE);
  }
  return 0;
}
