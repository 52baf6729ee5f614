/* As with NDEBUG: hardware has nowhere to print. */
#pragma once
#define assert(condition) ((void)0)
#define static_assert _Static_assert
