/* The random generator of PQClean's C: it hands out the bytes that a test has given it. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

const uint8_t *given;

int PQCLEAN_randombytes(uint8_t *output, size_t size) {
  memcpy(output, given, size);
  given += size;
  return 0;
}
