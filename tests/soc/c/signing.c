/* NIST's signature calls on a simulated ML-DSA element. */
#include <string.h>

#include "check.h"
#include "linux/pqs_linux.h"
#include "pqs_catalog.h"
#include "pqs_nist.h"

#define SIG PQS_ML_DSA_44_SIGNATURE_BYTES

static uint8_t pk[PQS_ML_DSA_44_PUBLIC_KEY_BYTES], sk[PQS_ML_DSA_44_PRIVATE_KEY_BYTES];
static uint8_t sm[SIG + 3000], m[3000], sig[SIG], context[256];

int main(int argc, char **argv) {
  const char *command[2] = {NULL, NULL};
  unsigned long long length;
  pqs_device *device;
  size_t i, size;
  CHECK(argc == 2);
  command[0] = argv[1];
  CHECK(pqs_sim_open(&device, command, 1 << 16, 1) == PQS_OK);
  pqs_nist_use_signature(device, PQS_ML_DSA_44);
  CHECK(crypto_sign_keypair(pk, sk) == PQS_OK);

  /* In place, with a message that the signature's place overlaps. */
  for (i = 0; i < sizeof m; i++) sm[i] = m[i] = (uint8_t)(i * 7 + i / 256);
  CHECK(crypto_sign(sm, &length, sm, sizeof m, sk) == PQS_OK && length == sizeof sm);
  CHECK(crypto_sign_verify(sm, SIG, m, sizeof m, NULL, 0, pk) == PQS_OK);
  CHECK(crypto_sign_open(m, &length, sm, SIG - 1, pk) == PQS_REJECT && length == 0);
  sm[sizeof sm - 1] ^= 1;
  CHECK(crypto_sign_open(m, &length, sm, sizeof sm, pk) == PQS_REJECT && length == 0);
  sm[sizeof sm - 1] ^= 1;
  CHECK(crypto_sign_open(sm, &length, sm, sizeof sm, pk) == PQS_OK && length == sizeof m);
  CHECK(memcmp(sm, m, sizeof m) == 0);

  CHECK(crypto_sign_signature(sig, &size, NULL, 0, context, 255, sk) == PQS_OK && size == SIG);
  CHECK(crypto_sign_verify(sig, SIG, NULL, 0, context, 255, pk) == PQS_OK);
  CHECK(crypto_sign_verify(sig, SIG, NULL, 0, context, 254, pk) == PQS_REJECT);
  CHECK(crypto_sign_verify(sig, SIG - 1, NULL, 0, context, 255, pk) == PQS_INPUT_SHORT);
  CHECK(crypto_sign_signature(sig, &size, m, 1, context, 256, sk) == PQS_ERROR_ARGUMENT &&
        size == 0);
  CHECK(pqs_sign(device, PQS_DILITHIUM2, sig, m, 1, context, 1, sk) == PQS_ERROR_UNSUPPORTED);
  pqs_close(device);
  return 0;
}
