/* Two schemes with no security, shaped like a submission to NIST. */
#define CRYPTO_ALGNAME "Kyber512" /* as that of a designer's variant would be */
#define CRYPTO_SECRETKEYBYTES SIZE
#define CRYPTO_PUBLICKEYBYTES SIZE
#define CRYPTO_CIPHERTEXTBYTES (SIZE + 1)
#define CRYPTO_BYTES SIZE

#define crypto_kem_keypair toy_keypair
#define crypto_kem_enc toy_enc
#define crypto_kem_dec toy_dec

int randombytes(unsigned char *x, unsigned long long xlen);
