/* Declared so that a file with debugging code compiles. A call that the job reaches is an error. */
#pragma once
#include <stddef.h>

int printf(const char *format, ...);
int puts(const char *text);
