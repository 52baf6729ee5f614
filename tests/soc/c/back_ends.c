/* The bare-metal and UIO back ends on the simulated element. The test replaces pqs_mmio.h with
 * calls to the two functions below, and the linker stands in for the kernel's side of UIO. */
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "linux/pqs_linux.h"
#include "pqs_bare_metal.h"
#include "pqs_catalog.h"
#include "pqs_mmio.h"
#include "pqs_regs.h"

#define BUS 0xC0000000u /* where the simulator's memory is */
#define MEMORY 0x4000

static pqs_platform board;
static uint8_t *shared; /* the memory that the back end under test takes for the bus's */
static int running, unmasked, interrupts;

uint32_t pqs_mmio_read(void *registers, uint32_t offset) {
  const uint32_t value = board.read(board.context, offset);
  (void)registers;
  if (running && offset == PQS_REG_CONTROL && value) {
    board.sync(board.context, board.memory, MEMORY, PQS_FROM_DEVICE);
    memcpy(shared, board.memory, MEMORY);
    running = 0;
  }
  return value;
}

void pqs_mmio_write(void *registers, uint32_t offset, uint32_t value) {
  (void)registers;
  if (offset == PQS_REG_CONTROL) {
    memcpy(board.memory, shared, MEMORY);
    board.sync(board.context, board.memory, MEMORY, PQS_TO_DEVICE);
    running = 1;
  }
  board.write(board.context, offset, value);
}

FILE *__wrap_fopen(const char *path, const char *mode);
ssize_t __wrap_write(int fd, const void *data, size_t size);
ssize_t __wrap_read(int fd, void *data, size_t size);
int __wrap_poll(struct pollfd *requests, nfds_t count, int ms);

FILE *__wrap_fopen(const char *path, const char *mode) {
  static char address[] = "0x00000000c0000000\n", size[] = "0x0000000000004000\n";
  (void)mode;
  CHECK(strncmp(path, "/sys/dev/char/0:0/maps/map1/", 28) == 0);
  return fmemopen(strcmp(path + 28, "addr") ? size : address, sizeof size - 1, "r");
}

ssize_t __wrap_write(int fd, const void *data, size_t size) {
  CHECK(fd >= 0 && size == 4 && *(const uint32_t *)data == 1);
  unmasked = 1;
  return 4;
}

int __wrap_poll(struct pollfd *requests, nfds_t count, int ms) {
  CHECK(count == 1 && requests->events == POLLIN && ms > 0 && unmasked);
  return board.wait(board.context, 1000) < 1000;
}

ssize_t __wrap_read(int fd, void *data, size_t size) {
  CHECK(fd >= 0 && data && size == 4);
  unmasked = 0;
  interrupts++;
  return 4;
}

static void exchange(pqs_device *device, uint8_t *room) {
  uint8_t *pk = room + 1, *sk = pk + PQS_ML_KEM_512_PUBLIC_KEY_BYTES + 2;
  uint8_t *ct = sk + PQS_ML_KEM_512_PRIVATE_KEY_BYTES + 3, *ss = ct + 777, *again = ss + 33;
  CHECK(pqs_keypair(device, PQS_ML_KEM_512, pk, sk) == PQS_OK);
  CHECK(pqs_encaps(device, PQS_ML_KEM_512, ct, ss, pk) == PQS_OK);
  CHECK(pqs_decaps(device, PQS_ML_KEM_512, again, ct, sk) == PQS_OK);
  CHECK(memcmp(ss, again, 32) == 0 && memcmp(ss, ss + 1, 31) != 0);
}

/* Memory of the driver's has room for the descriptor and the randomness alone: nothing is copied.
 */
static void bare_metal(void) {
  pqs_platform platform;
  pqs_device device;
  shared = mmap((void *)(uintptr_t)BUS, MEMORY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                -1, 0);
  CHECK((uintptr_t)shared == BUS);
  pqs_bare_metal(&platform, NULL, shared, PQS_DESC_BYTES + 64);
  platform.random = board.random;
  CHECK(pqs_open(&device, &platform, 1) == PQS_OK);
  exchange(&device, shared + 2048);
}

static void uio(const char *path) {
  static uint8_t room[4096];
  const long page = sysconf(_SC_PAGESIZE);
  const int fd = open(path, O_RDWR | O_CREAT, 0600);
  pqs_device *device, *second;
  CHECK(fd >= 0 && ftruncate(fd, page + MEMORY) == 0);
  shared = mmap(NULL, MEMORY, PROT_READ | PROT_WRITE, MAP_SHARED, fd, page);
  CHECK(pqs_uio_open(&device, "no such device", 1) == PQS_ERROR_SYSTEM);
  CHECK(pqs_uio_open(&device, path, 1) == PQS_OK);
  CHECK(pqs_uio_open(&second, path, 1) == PQS_ERROR_BUSY);
  exchange(device, room);
  CHECK(interrupts == 3);
  pqs_close(device);
}

int main(int argc, char **argv) {
  const char *command[2] = {NULL, NULL};
  pqs_device *simulator;
  CHECK(argc == 2);
  command[0] = argv[1];
  CHECK(pqs_sim_open(&simulator, command, MEMORY, 1) == PQS_OK);
  board = simulator->platform;
  bare_metal();
  uio("uio0");
  pqs_close(simulator);
  return 0;
}
