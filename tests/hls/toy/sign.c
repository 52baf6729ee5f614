/* The signed message is a tag of 1 to 4 bytes and then the message. */
#include <string.h>

#include "api.h"

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, SIZE);
    memcpy(pk, sk, SIZE);
    return 0;
}

static unsigned char tag(const unsigned char *m, unsigned long long mlen, unsigned char sum) {
    while (mlen--) sum += *m++;
    return sum;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk) {
    unsigned size = 1 + sk[0] % 4;
    memset(sm, tag(m, mlen, sk[1]), size);
    memcpy(sm + size, m, mlen);
    *smlen = size + mlen;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
    unsigned size = 1 + pk[0] % 4;
    if (smlen < size) return -1;
    memcpy(m, sm + size, *mlen = smlen - size);
    return sm[0] != tag(m, *mlen, pk[1]);
}
