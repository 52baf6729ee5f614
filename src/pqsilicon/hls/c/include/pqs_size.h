/* The library's sizes have a pointer's width, even in a program whose size_t was made wider. */
#pragma once
#include <stddef.h>

typedef __typeof__(sizeof 0) pqs_size;
