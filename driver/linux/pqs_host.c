#define _DEFAULT_SOURCE
#include "pqs_host.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "../pqs_bytes.h"
#include "../pqs_internal.h"
#include "../pqs_port_regs.h"

static int system_random(void *context, void *data, size_t size) {
  uint8_t *next = (uint8_t *)data;
  (void)context;
  while (size) {
    const long got = syscall(SYS_getrandom, next, size, 0);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return -1;
    next += got;
    size -= (size_t)got;
  }
  return 0;
}

static int translate(void *context, const void *data, size_t size, uint64_t *address) {
  const pqs_host *host = (const pqs_host *)context;
  const uintptr_t offset = (uintptr_t)data - (uintptr_t)host->memory;
  if (offset > host->memory_size || size > host->memory_size - offset) return 0;
  *address = host->address + offset;
  return 1;
}

pqs_host *pqs_host_new(void (*release)(pqs_host *host)) {
  pqs_host *host = (pqs_host *)calloc(1, sizeof *host);
  if (host) {
    host->release = release;
    host->fd = -1;
  }
  return host;
}

int pqs_host_allocate(pqs_host *host, size_t size) {
  void *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return PQS_ERROR_SYSTEM;
  host->memory = (uint8_t *)memory;
  host->memory_size = size;
  host->fresh = 1;
  return PQS_OK;
}

uint64_t pqs_host_now_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000u + (uint64_t)now.tv_nsec / 1000u;
}

uint32_t pqs_host_variant(const pqs_device *device) {
  const pqs_port *port = ((const pqs_host *)device)->port;
  uint8_t word[4] = {0};
  if (port) port->bus.read(port->bus.context, PQS_PORT_VARIANT, word, 1);
  return pqs_load32(word);
}

static void destroy(pqs_host *host) {
  const int cause = errno;
  host->release(host);
  if (host->fresh) munmap(host->memory, host->memory_size);
  free(host);
  errno = cause;
}

int pqs_host_start(pqs_device **device, pqs_host *host, pqs_platform *platform, uint32_t slots,
                   int result) {
  platform->random = system_random;
  if (result == PQS_OK)
    result = pqs_start(&host->device, platform, slots, host->fresh ? 0 : host->memory_size);
  if (result == PQS_OK) *device = &host->device;
  else destroy(host);
  return result;
}

static void read_words(void *context, uint32_t offset, uint8_t *data, size_t words) {
  const pqs_host *host = (const pqs_host *)context;
  for (; words; words--, data += 4) pqs_store32(data, host->wires.read(context, offset));
}

static void write_words(void *context, uint32_t offset, const uint8_t *data, size_t words) {
  const pqs_host *host = (const pqs_host *)context;
  for (; words; words--, data += 4) host->wires.write(context, offset, pqs_load32(data));
}

int pqs_host_open(pqs_device **device, pqs_host *host, pqs_platform *platform, uint32_t slots,
                  int result) {
  platform->context = host;
  platform->translate = translate;
  platform->memory = host->memory;
  platform->memory_size = host->memory_size;
  if (result == PQS_OK &&
      platform->read(host, PQS_PORT_IDENTITY) == PQS_PORT_IDENTITY_MAGIC_RESET) {
    const pqs_bus bus = {host, read_words, write_words, platform->wait};
    host->wires = *platform;
    host->port = &host->own_port;
    pqs_port_bus(platform, host->port, &bus, host->memory, host->memory_size);
  }
  return pqs_host_start(device, host, platform, slots, result);
}

void pqs_close(pqs_device *device) {
  if (!device) return;
  if (device->keeps_keys && !device->jobs && !device->stuck) pqs_wipe_copies(device);
  else pqs_zeroize(device);
  destroy((pqs_host *)device);
}
