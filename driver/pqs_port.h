/* The back end for the register port, which has no bus master (docs/port.md). It fills in a
 * platform on which the processor moves the data, within pqs_submit, pqs_poll and pqs_wait. All
 * other calls are as on an element. No buffer is copied, and none needs any alignment or care for a
 * cache. */
#ifndef PQS_PORT_H
#define PQS_PORT_H

#include "pqs_bare_metal.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A way to reach the registers. `read` and `write` access one register `words` times, with each
 * word's lowest byte first in `data`. Where nothing answers, a read gives all ones. */
typedef struct {
  void *context;
  void (*read)(void *context, uint32_t offset, uint8_t *data, size_t words);
  void (*write)(void *context, uint32_t offset, const uint8_t *data, size_t words);
  uint32_t (*wait)(void *context, uint32_t us); /* as in pqs_platform; may be NULL */
} pqs_bus;

typedef struct {
  uint8_t *data;       /* what is left of this segment */
  uint32_t left;
  const uint8_t *next; /* the descriptor's entries of the others */
  uint32_t others;
} pqs_port_packet;

/* The driver's own. It must outlive the platform. */
typedef struct {
  pqs_bus bus;
  uint32_t word_bytes;
  uint32_t argument[2];
  uint8_t *descriptor; /* of the job in flight */
  pqs_port_packet input, output;
  int input_open;
  int inherited; /* any job on the port is an earlier user's */
} pqs_port;

/* For a port in the processor's address space. Then set `random`, and call pqs_open. The board's
 * `memory` needs 1 KB for each slot and room for a batch's randomness; `reachable` does not count.
 * The board must outlive the platform. */
void pqs_port_board(pqs_platform *platform, pqs_port *port, const pqs_board *board);

/* The same for a port that lies behind something else, such as SPI. */
void pqs_port_bus(pqs_platform *platform, pqs_port *port, const pqs_bus *bus, void *memory,
                  size_t memory_size);

#ifdef __cplusplus
}
#endif
#endif
