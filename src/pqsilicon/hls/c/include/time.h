/* So that code which times itself compiles. A call that the job reaches is an error. */
#pragma once
#include <stddef.h>

#define CLOCKS_PER_SEC 1000000
enum { CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID };

typedef long time_t, clock_t;
struct timespec { time_t tv_sec; long tv_nsec; };
struct timeval { time_t tv_sec; long tv_usec; };
