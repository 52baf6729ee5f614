/* A device's identity on a core with key slots. Its seeds go from the key manager to the core on
 * the private port, so this firmware never holds a private key. Calls return as the driver's do. */
#ifndef IDENTITY_H
#define IDENTITY_H

#include "pqs.h"
#include "pqs_catalog.h"

#define IDENTITY_SIGNER PQS_ML_DSA_65
#define IDENTITY_KEM PQS_ML_KEM_768
#define IDENTITY_CHALLENGE_BYTES 32

/* What a server sends. It has known the device's public keys since the factory. */
typedef struct {
  uint8_t challenge[IDENTITY_CHALLENGE_BYTES];
  uint8_t ciphertext[PQS_ML_KEM_768_CIPHERTEXT_BYTES];
} identity_request;

typedef struct {
  uint8_t signer[PQS_ML_DSA_65_PUBLIC_KEY_BYTES];
  uint8_t kem[PQS_ML_KEM_768_PUBLIC_KEY_BYTES];
} identity_keys;

/* For the boot ROM: tests the core, fills two slots and locks them, and gives the public keys. */
int identity_start(pqs_device *device, identity_keys *keys);

/* Signs the whole request, which ties the session to the challenge, and opens its session key. */
int identity_answer(pqs_device *device, const identity_request *request,
                    uint8_t signature[PQS_ML_DSA_65_SIGNATURE_BYTES],
                    uint8_t session_key[PQS_ML_KEM_768_SHARED_SECRET_BYTES]);

#endif
