/* Between pqs_sim.c and the simulator, on a socket that is the simulator's descriptor 3.
 * A request is three 64-bit words: its kind and two arguments. */
#ifndef PQS_SIM_WIRE_H
#define PQS_SIM_WIRE_H

#define PQS_WIRE_FD 3
#define PQS_WIRE_VERSION 1u
#define PQS_WIRE_CYCLES_PER_US 100u

enum {
  PQS_WIRE_HELLO, /* version, bytes of memory -> the memory's bus address */
  PQS_WIRE_READ,  /* offset -> the register */
  PQS_WIRE_WRITE, /* offset, value */
  PQS_WIRE_LOAD,  /* offset, size -> that many bytes of memory */
  PQS_WIRE_STORE, /* offset, size, then the bytes */
  PQS_WIRE_WAIT,  /* cycles at most -> cycles until the interrupt */
  PQS_WIRE_COUNT  /* a pqs_sim_counter -> its value */
};

#endif
