/* The ROM of the identity demonstration. The server's request is at the RAM's start. It reports two
 * counts of cycles, and then the public keys, the signature and the session key. */
#include "identity.h"
#include "pqs_bare_metal.h"

typedef struct {
  uint32_t careless; /* the control: also do what firmware with no key slots has to */
  uint8_t seeds[96]; /* only for that: ML-KEM's, and then ML-DSA's */
  identity_request request;
} given;

#define GIVEN ((const given *)CHIP_RAM)
#define DRIVER_AT (CHIP_RAM + 0x10000u)

static uint32_t microseconds(void) { return PROBE->microseconds; }

static const pqs_region ram[] = {{(void *)CHIP_RAM, CHIP_RAM_BYTES}, {NULL, 0}};
static const pqs_board board = {(void *)CHIP_ELEMENT, (void *)DRIVER_AT, 8192, ram, microseconds};

static struct {
  identity_keys keys;
  uint8_t signature[PQS_ML_DSA_65_SIGNATURE_BYTES];
  uint8_t session_key[PQS_ML_KEM_768_SHARED_SECRET_BYTES];
} answer;

static int seed_as_random(void *seed, void *data, size_t size) {
  pqs_move(data, seed, size);
  return 0;
}

/* It wipes the key at once, so only a search of every moment finds it. */
static int expand(pqs_device *device, const char *set, const uint8_t *seed, uint8_t *pk) {
  static uint8_t sk[PQS_ML_DSA_65_PRIVATE_KEY_BYTES];
  int result;
  device->platform.random = seed_as_random;
  device->platform.random_context = (void *)(uintptr_t)seed;
  result = pqs_keypair(device, set, pk, sk);
  pqs_wipe(sk, sizeof sk);
  return result;
}

int main(void) {
  pqs_platform platform;
  pqs_device device;
  size_t at;
  int result;
  pqs_bare_metal_board(&platform, &board);
  platform.sync = chip_sync;
  /* pqs_open seeds a masked core from this. A real chip has a true random generator here. */
  platform.random = seed_as_random;
  platform.random_context = (void *)(uintptr_t)GIVEN->request.challenge;
  result = pqs_open(&device, &platform, 1);
  if (result == PQS_OK) result = identity_start(&device, &answer.keys);
  PROBE->report = PROBE->cycles;
  if (result == PQS_OK)
    result = identity_answer(&device, &GIVEN->request, answer.signature, answer.session_key);
  PROBE->report = PROBE->cycles;
  if (result == PQS_OK && GIVEN->careless) {
    result = expand(&device, IDENTITY_KEM, GIVEN->seeds, answer.keys.kem);
    if (result == PQS_OK)
      result = expand(&device, IDENTITY_SIGNER, GIVEN->seeds + 64, answer.keys.signer);
  }
  if (result != PQS_OK) {
    chip_print(pqs_describe(result));
    return 1;
  }
  for (at = 0; at < sizeof answer; at++) PROBE->report = ((const uint8_t *)&answer)[at];
  return 0;
}
