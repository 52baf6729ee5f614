/* The job interface as C sees it. In hardware these are rtl/hls/pqs_hls_port.sv; on the host,
 * host.c. */
#ifndef PQS_PORT_H
#define PQS_PORT_H

#include <stddef.h>
#include <stdint.h>

enum {
    PQS_OK = 0x0000,
    PQS_REJECT = 0x0001,
    PQS_BAD_COMMAND = 0x0002,
    PQS_GAVE_UP = 0x0008,
    PQS_FAULT = 0x0080,
    PQS_ACCEPT = 0x7BA5
};

/* One beat, with the tkeep and tlast that it has. */
uint64_t pqs_read(uint8_t keep, uint8_t last);
void pqs_write(uint64_t data, uint8_t keep, uint8_t last);
__attribute__((noreturn)) void pqs_stop(uint16_t status);

uint16_t pqs_job(uint32_t msg_len, uint32_t ctx_len);

/* A field's room is a whole number of beats, and is aligned to one. */
#define PQS_ROOM(bytes) (((bytes) + 7) / 8 * 8)
#ifdef PQS_NATIVE
#define PQS_ALIGNED __attribute__((aligned(64)))
#else
#define PQS_ALIGNED __attribute__((aligned(8)))
#endif
#define PQS_KEEP(left) (uint8_t)((left) >= 8 ? 0xFF : 0xFF >> (8 - (left)))

/* Macros, so that each field has its own loop and can have its own RAM. */
#define PQS_RECEIVE(field, bytes, last)                                          \
    for (size_t pqs_at = 0; pqs_at < (bytes); pqs_at += 8) {                     \
        size_t pqs_left = (bytes) - pqs_at;                                      \
        uint64_t pqs_beat = pqs_read(PQS_KEEP(pqs_left), (last) && pqs_left <= 8); \
        __builtin_memcpy((field) + pqs_at, &pqs_beat, 8);                        \
    }

#define PQS_SEND(field, bytes, last)                                   \
    for (size_t pqs_at = 0; pqs_at < (bytes); pqs_at += 8) {           \
        size_t pqs_left = (bytes) - pqs_at;                            \
        uint64_t pqs_beat;                                             \
        __builtin_memcpy(&pqs_beat, (field) + pqs_at, 8);              \
        pqs_write(pqs_beat, PQS_KEEP(pqs_left), (last) && pqs_left <= 8); \
    }

#endif
