/* The signed message is a tag and then the message. The tag has 1 to 4 bytes, unless DETACHED. */
#include <string.h>

#include "api.h"

#define TAG_BYTES(key) (DETACHED ? SIZE : 1 + (key)[0] % 4u)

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
    unsigned size = TAG_BYTES(sk);
    memset(sm, tag(m, mlen, sk[1]), size);
    memcpy(sm + size, m, mlen);
    *smlen = size + mlen;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
    unsigned size = TAG_BYTES(pk);
    if (smlen < size) return -1;
    memcpy(m, sm + size, *mlen = smlen - size);
    return sm[0] != tag(m, *mlen, pk[1]);
}

int crypto_sign_signature(unsigned char *sig, size_t *siglen, const unsigned char *m, size_t mlen,
                          const unsigned char *sk) {
    memset(sig, tag(m, mlen, sk[1]), *siglen = TAG_BYTES(sk));
    return 0;
}

int crypto_sign_verify(const unsigned char *sig, size_t siglen, const unsigned char *m, size_t mlen,
                       const unsigned char *pk) {
    return siglen != TAG_BYTES(pk) || sig[0] != tag(m, mlen, pk[1]);
}
