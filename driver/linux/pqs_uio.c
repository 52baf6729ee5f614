#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "../pqs_mmio.h"
#include "pqs_host.h"

#define WINDOW 4096u

static uint32_t read_register(void *context, uint32_t offset) {
  return pqs_mmio_read(((pqs_host *)context)->registers, offset);
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
  pqs_mmio_write(((pqs_host *)context)->registers, offset, value);
}

static uint64_t now_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000u + (uint64_t)now.tv_nsec / 1000u;
}

/* The kernel masks the interrupt when it comes, and a write of 1 unmasks it. Where the device has
 * no interrupt that write fails, and the driver polls. So it does for less than a millisecond. */
static uint32_t wait_for_interrupt(void *context, uint32_t us) {
  const pqs_host *host = (const pqs_host *)context;
  const uint64_t start = now_us();
  uint32_t word = 1;
  uint64_t spent;
  if (us >= 1000 && write(host->fd, &word, sizeof word) == sizeof word) {
    struct pollfd request = {host->fd, POLLIN, 0};
    if (poll(&request, 1, (int)(us / 1000)) > 0 && read(host->fd, &word, sizeof word) < 0)
      return us;
  }
  while ((spent = now_us() - start) == 0) continue;
  return spent < us ? (uint32_t)spent : us;
}

static int read_map(const struct stat *node, const char *name, uint64_t *value) {
  char path[96];
  FILE *file;
  int found;
  snprintf(path, sizeof path, "/sys/dev/char/%u:%u/maps/map1/%s", major(node->st_rdev),
           minor(node->st_rdev), name);
  file = fopen(path, "re");
  if (!file) return 0;
  found = fscanf(file, "%" SCNx64, value) == 1;
  fclose(file);
  return found;
}

static void *map(const pqs_host *host, long index, size_t size) {
  void *start =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, host->fd, index * sysconf(_SC_PAGESIZE));
  return start == MAP_FAILED ? NULL : start;
}

static void release(pqs_host *host) {
  if (host->registers) munmap(host->registers, WINDOW);
  if (host->memory) munmap(host->memory, host->memory_size);
  if (host->fd >= 0) close(host->fd);
}

static int attach(pqs_host *host, const char *path) {
  struct stat node;
  uint64_t size;
  host->fd = open(path, O_RDWR | O_CLOEXEC);
  if (host->fd < 0 || fstat(host->fd, &node)) return PQS_ERROR_SYSTEM;
  if (!read_map(&node, "addr", &host->address) || !read_map(&node, "size", &size) ||
      size > SIZE_MAX) {
    return PQS_ERROR_DEVICE;
  }
  if (flock(host->fd, LOCK_EX | LOCK_NB))
    return errno == EWOULDBLOCK ? PQS_ERROR_BUSY : PQS_ERROR_SYSTEM;
  host->memory_size = (size_t)size;
  host->registers = map(host, 0, WINDOW);
  host->memory = host->registers ? (uint8_t *)map(host, 1, host->memory_size) : NULL;
  return host->memory ? PQS_OK : PQS_ERROR_SYSTEM;
}

int pqs_uio_open(pqs_device **device, const char *path, uint32_t slots) {
  pqs_platform platform = {0};
  pqs_host *host;
  if (!device || !path) return PQS_ERROR_ARGUMENT;
  *device = NULL;
  host = pqs_host_new(release);
  if (!host) return PQS_ERROR_SYSTEM;
  platform.read = read_register;
  platform.write = write_register;
  platform.wait = wait_for_interrupt; /* UIO maps the memory uncached, so there is no sync */
  return pqs_host_open(device, host, &platform, slots, attach(host, path));
}
