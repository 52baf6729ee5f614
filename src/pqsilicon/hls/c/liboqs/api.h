/* BIKE's calls under the names that PQClean's schemes have. */
#pragma once

int keypair(unsigned char *pk, unsigned char *sk);
int encaps(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int decaps(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#define crypto_kem_keypair keypair
#define crypto_kem_enc encaps
#define crypto_kem_dec decaps
