/* Runs AWS-LC's ML-KEM and ML-DSA on given inputs, and times them. This is one translation unit
 * with just the files of the library that they need, which builds in seconds. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "crypto/internal.h"
#include "crypto/fipsmodule/service_indicator/internal.h"

#include "crypto/fipsmodule/cpucap/cpucap.c"
#include "crypto/fipsmodule/cpucap/cpu_intel.c"
#include "crypto/fipsmodule/sha/keccak1600.c"
#include "crypto/fipsmodule/sha/sha3.c"
#include "crypto/fipsmodule/ml_kem/ml_kem.c"
#include "crypto/fipsmodule/ml_dsa/ml_dsa.c"

#define EXPORTED __attribute__((visibility("default")))

/* As the library has it. */
void OPENSSL_cleanse(void *data, size_t size) {
  memset(data, 0, size);
  __asm__ __volatile__("" : : "r"(data) : "memory");
}

/* The inputs in the order of the scheme's table, and room for the outputs. */
typedef struct {
  const uint8_t *in[4];
  size_t size[4];
  uint8_t *out[2];
} job;

/* Each returns 0 for success. */
#define KEM(n)                                                                            \
  EXPORTED int pqs_ml_kem_##n##_keygen(const job *j) {                                    \
    size_t a = 1 << 13, b = 1 << 13;                                                      \
    uint8_t seed[64];                                                                     \
    memcpy(seed, j->in[0], 32);                                                           \
    memcpy(seed + 32, j->in[1], 32);                                                      \
    return ml_kem_##n##_keypair_deterministic(j->out[0], &a, j->out[1], &b, seed);        \
  }                                                                                       \
  EXPORTED int pqs_ml_kem_##n##_encaps(const job *j) {                                    \
    size_t a = 1 << 13, b = 32;                                                           \
    return ml_kem_##n##_encapsulate_deterministic(j->out[0], &a, j->out[1], &b, j->in[0], \
                                                  j->in[1]);                              \
  }                                                                                       \
  EXPORTED int pqs_ml_kem_##n##_decaps(const job *j) {                                    \
    size_t a = 32;                                                                        \
    return ml_kem_##n##_decapsulate(j->out[0], &a, j->in[1], j->in[0]);                   \
  }

#define DSA(n)                                                                                   \
  EXPORTED int pqs_ml_dsa_##n##_keygen(const job *j) {                                           \
    return !ml_dsa_##n##_keypair_internal(j->out[0], j->out[1], j->in[0]);                       \
  }                                                                                              \
  EXPORTED int pqs_ml_dsa_##n##_sign(const job *j) {                                             \
    uint8_t prefix[257] = {0, (uint8_t)j->size[2]};                                              \
    size_t size = 1 << 13;                                                                       \
    memcpy(prefix + 2, j->in[2], prefix[1]);                                                     \
    return !ml_dsa_##n##_sign_internal(j->in[1], j->out[0], &size, j->in[3], j->size[3], prefix, \
                                       2u + prefix[1], j->in[0]);                                \
  }                                                                                              \
  EXPORTED int pqs_ml_dsa_##n##_verify(const job *j) {                                           \
    return !ml_dsa_##n##_verify(j->in[0], j->in[1], j->size[1], j->in[3], j->size[3], j->in[2],  \
                                j->size[2]);                                                     \
  }

KEM(512)
KEM(768)
KEM(1024)
DSA(44)
DSA(65)
DSA(87)

/* Returns whether the AVX2 code is in use. */
EXPORTED int pqs_start(void) {
  OPENSSL_cpuid_setup();
  return CRYPTO_is_AVX2_capable();
}

static double thread_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* The CPU time of one pass over the jobs, in microseconds. */
EXPORTED double pqs_time(int (*run)(const job *), const job *jobs, size_t count) {
  const double start = thread_us();
  for (size_t i = 0; i < count; i++) run(&jobs[i]);
  return thread_us() - start;
}
