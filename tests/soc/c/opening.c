/* NIST's crypto_sign_open on a simulated Falcon element. record.h holds pk, sm and msg. */
#include <string.h>

#include "check.h"
#include "linux/pqs_linux.h"
#include "pqs_catalog.h"
#include "pqs_nist.h"
#include "record.h"

int main(int argc, char **argv) {
  const char *command[2] = {NULL, NULL};
  unsigned long long length;
  uint8_t m[sizeof sm];
  pqs_device *device;
  CHECK(argc == 2);
  command[0] = argv[1];
  CHECK(pqs_sim_open(&device, command, 1 << 16, 1) == PQS_OK);
  pqs_nist_use_signature(device, PQS_FALCON_512);

  CHECK(crypto_sign_open(m, &length, sm, 42, pk) == PQS_REJECT && length == 0);
  CHECK(crypto_sign_open(m, &length, sm, 300, pk) == PQS_REJECT && length == 0);
  CHECK(crypto_sign_open(m, &length, sm, sizeof sm - 1, pk) == PQS_REJECT && length == 0);
  CHECK(crypto_sign_open(NULL, &length, sm, sizeof sm, pk) == PQS_ERROR_ARGUMENT);
  sm[42] ^= 1;
  CHECK(crypto_sign_open(m, &length, sm, sizeof sm, pk) == PQS_REJECT && length == 0);
  sm[42] ^= 1;
  CHECK(crypto_sign_open(sm, &length, sm, sizeof sm, pk) == PQS_OK && length == sizeof msg);
  CHECK(memcmp(sm, msg, sizeof msg) == 0);
  CHECK(crypto_sign(sm, &length, msg, sizeof msg, pk) == PQS_ERROR_UNSUPPORTED);
  pqs_close(device);
  return 0;
}
