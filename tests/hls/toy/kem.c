#include "api.h"

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, SIZE);
    for (int i = 0; i < SIZE; i++) pk[i] = sk[i] + 1;
    return 0;
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    do randombytes(ct + SIZE, 1);
    while (ct[SIZE] > MOST);
    randombytes(ss, SIZE);
    for (int i = 0; i < SIZE; i++) ct[i] = ss[i] ^ pk[i];
    return 0;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    for (int i = 0; i < SIZE; i++) ss[i] = ct[i] ^ (sk[i] + 1);
    return 0;
}
