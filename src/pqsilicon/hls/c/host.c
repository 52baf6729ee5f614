/* Runs one job on this machine, for hls/native.py, which answers its requests. Each request is a
 * letter and a 64-bit number. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "pqs_port.h"

static FILE *requests, *answers;

static void tell(char letter, uint64_t number) {
    fputc(letter, requests);
    fwrite(&number, sizeof number, 1, requests);
}

static void hear(void *data, size_t size) {
    if (fread(data, 1, size, answers) != size) _Exit(EXIT_FAILURE);
}

static uint64_t *beats;

uint64_t pqs_read(uint8_t keep, uint8_t last) {
    (void)keep;
    (void)last;
    return *beats++;
}

void pqs_write(uint64_t data, uint8_t keep, uint8_t last) {
    (void)keep;
    (void)last;
    tell('W', data);
}

/* The model of a compiled program counts how often each block runs. */
__attribute__((weak)) uint64_t pqs_counts[1];
__attribute__((weak)) size_t pqs_counters;

void pqs_stop(uint16_t status) {
    for (size_t i = 0; i < pqs_counters; i++) tell('C', pqs_counts[i]);
    tell('S', status);
    fflush(requests);
    _Exit(EXIT_SUCCESS);
}

void pqs_outside(uint64_t access);
void pqs_outside(uint64_t access) {
    tell('O', access);
    pqs_stop(PQS_FAULT);
}

void pqs_draw(uint8_t *data, size_t size);
void pqs_draw(uint8_t *data, size_t size) {
    tell('R', size);
    fflush(requests);
    hear(data, size);
}

/* The program may have a main of its own, may print, and may keep large keys on the stack. */
int pqs_start(void) __asm__("__wrap_main");
int pqs_start(void) {
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = stack.rlim_max < 100 << 20 ? stack.rlim_max : 100 << 20;
    setrlimit(RLIMIT_STACK, &stack);
    answers = fdopen(dup(STDIN_FILENO), "r");
    requests = fdopen(dup(STDOUT_FILENO), "w");
    if (!freopen("/dev/null", "r", stdin)) return EXIT_FAILURE;
    if (!freopen("/dev/null", "w", stdout)) return EXIT_FAILURE;

    uint64_t header[3];
    hear(header, sizeof header);
    beats = calloc(header[2] + 1, sizeof *beats);
    if (!beats) return EXIT_FAILURE;
    hear(beats, header[2] * sizeof *beats);
    pqs_stop(pqs_job((uint32_t)header[0], (uint32_t)header[1]));
}
