/* The back end for a processor with no operating system, whose addresses are the bus's. */
#ifndef PQS_BARE_METAL_H
#define PQS_BARE_METAL_H

#include "pqs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fills in a platform that polls and copies nothing. Then set `random`; and `sync` if there is a
 * data cache, `translate` if the device cannot reach all memory, and `wait` if you have a timer. */
void pqs_bare_metal(pqs_platform *platform, void *registers, void *memory, size_t memory_size);

#ifdef __cplusplus
}
#endif
#endif
