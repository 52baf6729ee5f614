#pragma once
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *block);
int abs(int value);
__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void abort(void);
