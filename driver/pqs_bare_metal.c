#include "pqs_bare_metal.h"

#include "pqs_mmio.h"

static int identity(void *context, const void *data, size_t size, uint64_t *address) {
  (void)context;
  (void)size;
  *address = (uintptr_t)data;
  return 1;
}

void pqs_bare_metal(pqs_platform *platform, void *registers, void *memory, size_t memory_size) {
  pqs_wipe(platform, sizeof *platform);
  platform->context = registers;
  platform->read = pqs_mmio_read;
  platform->write = pqs_mmio_write;
  platform->translate = identity;
  platform->memory = memory;
  platform->memory_size = memory_size;
}
