#include "identity.h"

enum { SIGNER_SLOT = 1, KEM_SLOT = 2 };

static const uint8_t context[] = {'i', 'd', 'e', 'n', 't', 'i', 't', 'y'};

static int fill(pqs_device *device, const char *set, uint32_t slot, uint32_t limits, uint8_t *pk) {
  int result = pqs_key_load(device, set, slot, limits);
  if (result == PQS_OK) result = pqs_key_lock(device, slot);
  return result == PQS_OK ? pqs_key_public(device, set, slot, pk) : result;
}

int identity_start(pqs_device *device, identity_keys *keys) {
  /* Later firmware can then choose neither a signature's randomness nor the hash that it signs. */
  const uint32_t limits = PQS_PRIVATE_ONLY | PQS_PURE_ONLY;
  int result = pqs_self_test(device);
  if (result == PQS_OK) result = fill(device, IDENTITY_SIGNER, SIGNER_SLOT, limits, keys->signer);
  return result == PQS_OK ? fill(device, IDENTITY_KEM, KEM_SLOT, 0, keys->kem) : result;
}

int identity_answer(pqs_device *device, const identity_request *request,
                    uint8_t signature[PQS_ML_DSA_65_SIGNATURE_BYTES],
                    uint8_t session_key[PQS_ML_KEM_768_SHARED_SECRET_BYTES]) {
  const int result =
      pqs_key_sign(device, IDENTITY_SIGNER, SIGNER_SLOT, PQS_PRIVATE_RANDOM, signature,
                   (const uint8_t *)request, sizeof *request, context, sizeof context);
  if (result != PQS_OK) return result;
  return pqs_key_decaps(device, IDENTITY_KEM, KEM_SLOT, 0, session_key, request->ciphertext);
}
