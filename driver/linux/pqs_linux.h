/* The back ends for Linux: a UIO device, a serial port and the simulator. They allocate the device,
 * and take their randomness from getrandom. For an element, they copy every buffer through the
 * driver's memory. */
#ifndef PQS_LINUX_H
#define PQS_LINUX_H

#include "../pqs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `path` is such as /dev/uio0. Its map 0 is the registers, and its map 1 memory for DMA. One
 * process has it at a time; for another the result is PQS_ERROR_BUSY. Whoever may open it can
 * read and write all memory that the element reaches, not only map 1. A register port needs
 * no map 1. */
int pqs_uio_open(pqs_device **device, const char *path, uint32_t slots);

/* `path` is a serial port with the serial link at its other end, such as /dev/ttyUSB0. The rate is
 * 1,000,000 baud, unless the path ends in another: /dev/ttyUSB0@115200. One process has it at a
 * time. */
int pqs_tty_open(pqs_device **device, const char *path, uint32_t slots);

/* pqs_tty_open for a terminal, and pqs_uio_open for anything else. */
int pqs_path_open(pqs_device **device, const char *path, uint32_t slots);

/* `command` is the program that `pqsilicon simulator` names, then its options, then NULL. The
 * simulated clock is 100 MHz, and runs only while the driver waits or uses a register. */
int pqs_sim_open(pqs_device **device, const char *const *command, size_t memory_size,
                 uint32_t slots);

typedef enum {
  PQS_SIM_CYCLES,
  PQS_SIM_REGISTER_READS,
  PQS_SIM_REGISTER_WRITES,
  PQS_SIM_INTERRUPTS,
  PQS_SIM_WORK_CYCLES /* from the last start or doorbell to its interrupt */
} pqs_sim_counter;

/* Only for a device from pqs_sim_open. */
uint64_t pqs_sim_count(pqs_device *device, pqs_sim_counter counter);

/* Zeroizes and frees a device of any kind. NULL is allowed. Key slots keep their keys, unless a
 * batch is in flight. */
void pqs_close(pqs_device *device);

#ifdef __cplusplus
}
#endif
#endif
