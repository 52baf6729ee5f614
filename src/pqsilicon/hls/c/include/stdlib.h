#pragma once
#include <alloca.h>
#include <pqs_size.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7FFFFFFF

void *malloc(pqs_size size);
void *calloc(pqs_size count, pqs_size size);
void *aligned_alloc(pqs_size alignment, pqs_size size);
void free(void *block);
int abs(int value);
__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void abort(void);
