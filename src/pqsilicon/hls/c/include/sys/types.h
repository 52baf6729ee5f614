#pragma once
#include <endian.h>
#include <stddef.h>
#include <stdint.h>

typedef ptrdiff_t ssize_t;
typedef long off_t;
typedef uint8_t u_char, u_int8_t;
typedef uint16_t u_int16_t;
typedef uint32_t u_int, u_int32_t;
typedef uint64_t u_int64_t;
