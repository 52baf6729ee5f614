/* Like NIST's, it needs a library that is not there. */
#include <absent/cipher.h>

int randombytes(unsigned char *x, unsigned long long xlen) {
    CIPHER *cipher = cipher_new();
    return cipher_stream(cipher, x, xlen);
}
