/* The random generator of the reference: it hands out the bytes of a job, and then zeros. */
#include <stddef.h>
#include <stdint.h>

static _Thread_local const uint8_t *next;
static _Thread_local ptrdiff_t left;

/* Returns how many of the bytes given before are left: fewer than none, if more were drawn. */
ptrdiff_t give(const uint8_t *bytes, ptrdiff_t size) {
  const ptrdiff_t before = left;
  next = bytes;
  left = size;
  return before;
}

int PQCLEAN_randombytes(uint8_t *output, size_t size) {
  while (size--) *output++ = left-- > 0 ? *next++ : 0;
  return 0;
}
