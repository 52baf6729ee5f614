/* The part of the C library that compiled programs can call. A program's own definitions win. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "pqs_port.h"

#define WEAK __attribute__((weak))
#define UNSET __attribute__((loader_uninitialized))

WEAK void exit(int status) {
    (void)status;
    pqs_stop(PQS_FAULT);
}

WEAK void abort(void) { pqs_stop(PQS_FAULT); }

/* It takes the same time wherever the first difference is. */
WEAK int memcmp(const void *left, const void *right, pqs_size size) {
    const uint8_t *a = left, *b = right;
    int order = 0;
    for (pqs_size i = 0; i < size; i++) {
        int difference = a[i] - b[i];
        order = order ? order : difference;
    }
    return order;
}

WEAK int bcmp(const void *left, const void *right, pqs_size size) {
    return memcmp(left, right, size);
}

WEAK pqs_size strlen(const char *text) {
    pqs_size length = 0;
    while (text[length]) length++;
    return length;
}

/* The pool is a stack of blocks. A freed block is used again by a request that it fits, and leaves
 * the stack once it is on top. The list is kept apart, so the pool's RAM holds only data. */
enum { BLOCKS = 64, FREED = 1 };
static uint64_t heap[PQS_HEAP / 8] UNSET;
static uint32_t heap_ends[BLOCKS] UNSET;
static uint8_t heap_blocks;

WEAK void *malloc(pqs_size size) {
    uint32_t start = 0;
    if (size > PQS_HEAP) pqs_stop(PQS_FAULT);
    size = size ? (size + 7) / 8 : 1;
    for (uint8_t i = 0; i < heap_blocks; i++) {
        uint32_t entry = heap_ends[i], end = entry >> 1;
        if ((entry & FREED) && end - start >= size) {
            heap_ends[i] = end << 1;
            return heap + start;
        }
        start = end;
    }
    if (heap_blocks == BLOCKS || start + size > PQS_HEAP / 8) pqs_stop(PQS_FAULT);
    heap_ends[heap_blocks++] = (start + size) << 1;
    return heap + start;
}

WEAK void *calloc(pqs_size count, pqs_size size) {
    uint64_t bytes = (uint64_t)count * size;
    if (bytes > PQS_HEAP) pqs_stop(PQS_FAULT);
    return __builtin_memset(malloc((pqs_size)bytes), 0, (pqs_size)bytes);
}

WEAK void free(void *block) {
    uint32_t start = 0;
    uint8_t in_use = 0;
    for (uint8_t i = 0; i < heap_blocks; i++) {
        uint32_t entry = heap_ends[i];
        if (block == heap + start) heap_ends[i] = entry |= FREED;
        if (!(entry & FREED)) in_use = (uint8_t)(i + 1);
        start = entry >> 1;
    }
    heap_blocks = in_use;
}

/* Division by a variable, at one bit a cycle. */
#define DIVISIONS(N)                                                                     \
    static uint##N##_t divide##N(uint##N##_t a, uint##N##_t b, int remainder) {          \
        uint##N##_t rest = 0;                                                            \
        for (int i = 0; i < N; i++) {                                                    \
            uint##N##_t carry = rest >> (N - 1);                                         \
            rest = rest << 1 | a >> (N - 1);                                             \
            uint##N##_t fits = carry | (rest >= b);                                      \
            rest = fits ? rest - b : rest;                                               \
            a = a << 1 | fits;                                                           \
        }                                                                                \
        return remainder ? rest : a;                                                     \
    }                                                                                    \
    static uint##N##_t negated##N(uint##N##_t a, int negate) { return negate ? -a : a; } \
    uint##N##_t pqs_udiv##N(uint##N##_t a, uint##N##_t b) { return divide##N(a, b, 0); } \
    uint##N##_t pqs_urem##N(uint##N##_t a, uint##N##_t b) { return divide##N(a, b, 1); } \
    uint##N##_t pqs_sdiv##N(uint##N##_t a, uint##N##_t b) {                              \
        int sa = (int)(a >> (N - 1)), sb = (int)(b >> (N - 1));                          \
        return negated##N(divide##N(negated##N(a, sa), negated##N(b, sb), 0), sa ^ sb);  \
    }                                                                                    \
    uint##N##_t pqs_srem##N(uint##N##_t a, uint##N##_t b) {                              \
        int sa = (int)(a >> (N - 1)), sb = (int)(b >> (N - 1));                          \
        return negated##N(divide##N(negated##N(a, sa), negated##N(b, sb), 1), sa);       \
    }

DIVISIONS(32)
DIVISIONS(64)

/* Arrays of variable length have a pool of their own. The reader makes the calls. */
static uint64_t stack[PQS_HEAP / 8] UNSET;
static uint32_t stack_top;

uint32_t pqs_stack_mark(void) { return stack_top; }

void pqs_stack_release(uint32_t mark) { stack_top = mark; }

void *pqs_stack_take(uint32_t size) {
    uint32_t start = stack_top;
    if (size > (PQS_HEAP / 8 - start) * 8) pqs_stop(PQS_FAULT);
    stack_top += (size + 7) / 8;
    return stack + start;
}

/* Nothing in hardware needs more than the 8 bytes that every block is aligned to. */
WEAK void *aligned_alloc(pqs_size alignment, pqs_size size) {
    (void)alignment;
    return malloc(size);
}

WEAK int strcmp(const char *left, const char *right) {
    while (*left && *left == *right) left++, right++;
    return (uint8_t)*left - (uint8_t)*right;
}

WEAK void explicit_bzero(void *data, pqs_size size) { __builtin_memset(data, 0, size); }

/* For a call through a pointer, which is how some C keeps a wipe from being optimised away. */
WEAK void *memset(void *to, int byte, pqs_size size) { return __builtin_memset(to, byte, size); }
