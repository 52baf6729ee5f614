/* An OpenSSL 3.5 provider on the driver's public calls (docs/openssl.md). What its files share.
 *
 * A key is only its bytes, or its public key and the number of a key slot. Every key generation,
 * encapsulation, decapsulation, signature and verification is one job of the hardware; nothing here
 * can compute one. */
#ifndef PQS_PROVIDER_H
#define PQS_PROVIDER_H

#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/opensslv.h>
#include <openssl/params.h>

#include "pqs.h"

#if !OPENSSL_VERSION_PREREQ(3, 5)
#error "the provider needs OpenSSL 3.5 or later"
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* An entry of a dispatch table. */
#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))function}

/* ---- algorithms.c, which pqsilicon writes for the designs ---- */

#define MAX_RANDOM 64u /* bytes of an operation's randomness */

/* A parameter set. Sizes are in bytes. */
typedef struct {
  const char *name; /* to OpenSSL and to the driver alike */
  int is_kem, has_slots;
  int bits, security_bits;
  size_t public_size, private_size;
  size_t seed_size, seed_fields; /* key generation takes the seed in that many equal parts */
  size_t random_size;            /* of an encapsulation or a signature */
  size_t result_size;            /* a ciphertext or a signature */
  size_t secret_size;
  const char *identifier; /* its AlgorithmIdentifier, in DER */
  size_t identifier_size;
} algorithm;

extern const algorithm algorithms[];
extern const size_t algorithm_count;
extern const OSSL_ALGORITHM key_managers[], kems[], signatures[];
extern const char release[];

/* ---- provider.c ---- */

typedef struct device device;

typedef struct {
  const OSSL_CORE_HANDLE *core;
  OSSL_FUNC_core_new_error_fn *new_error;
  OSSL_FUNC_core_set_error_debug_fn *place_error;
  OSSL_FUNC_core_vset_error_fn *set_error;
  /* The default provider, in a library context of our own, where nothing leads back to us. */
  OSSL_LIB_CTX *software;
  OSSL_PROVIDER *default_provider;
  device **devices; /* for each algorithm; NULL where the configuration names none */
  char *log;
  char complaint[128]; /* of the configuration; every job fails with it */
  uint64_t jobs;
} provider;

typedef enum {
  NO_DEVICE = 1,
  JOB_FAILED,
  BAD_CONFIGURATION,
  BAD_KEY,
  MISSING_KEY,
  BAD_ARGUMENT,
  NO_RESOURCES
} reason;

/* Puts an error on OpenSSL's stack, and returns 0. */
#define refuse(self, why, ...) refuse_at(self, why, __FILE__, __LINE__, __func__, __VA_ARGS__)
int refuse_at(const provider *self, reason why, const char *file, int line, const char *function,
              const char *format, ...) __attribute__((format(printf, 6, 7)));

/* ---- devices.c ---- */

/* The process's one record of that device or simulator, or NULL if there is no memory. It opens
 * nothing. `device_release` takes NULL too. */
device *device_named(const char *path, int simulated, int keep_open);
void device_release(device *record);

typedef struct {
  pqs_role role;
  const void *data;
  size_t size;
} input;

typedef struct {
  pqs_role role;
  void *data;
  size_t size;
} output;

/* A field with no data is left out. Randomness is then the driver's to draw. */
typedef struct {
  const char *operation;
  const uint8_t *seed; /* for key generation */
  uint32_t slot;
  int *mismatch; /* if given, it is set in place of an error when the slot holds another set */
  input inputs[4];
  output outputs[2];
} request;

/* 1 only if the hardware ran the job and said OK or ACCEPT. Any 0 but that of a rejected signature
 * comes with an error on OpenSSL's stack. */
int run_job(provider *self, const algorithm *set, const request *wanted);

/* ---- keys.c ---- */

typedef enum { PUBLIC_PART, PRIVATE_PART, SEED_PART, PARTS } part;

typedef struct {
  provider *owner;
  const algorithm *set;
  uint8_t *parts[PARTS]; /* NULL where it has none. A private key always has its public one */
  uint32_t slot;         /* that holds the private key, or 0 */
} key;

void *key_new(void *owner, const algorithm *set);
void *key_generation_new(void *owner, const algorithm *set, int selection,
                         const OSSL_PARAM params[]);
OSSL_FUNC_keymgmt_free_fn key_free;
OSSL_FUNC_keymgmt_dup_fn key_copy;
OSSL_FUNC_keymgmt_load_fn key_load;
OSSL_FUNC_keymgmt_has_fn key_has;
OSSL_FUNC_keymgmt_match_fn key_match;
OSSL_FUNC_keymgmt_validate_fn key_validate;
OSSL_FUNC_keymgmt_import_fn key_import;
OSSL_FUNC_keymgmt_export_fn key_export;
OSSL_FUNC_keymgmt_import_types_fn key_part_types;
OSSL_FUNC_keymgmt_get_params_fn key_get;
OSSL_FUNC_keymgmt_gettable_params_fn key_gettable;
OSSL_FUNC_keymgmt_set_params_fn key_set;
OSSL_FUNC_keymgmt_settable_params_fn key_settable;
OSSL_FUNC_keymgmt_gen_set_params_fn key_generation_set;
OSSL_FUNC_keymgmt_gen_settable_params_fn key_generation_settable;
OSSL_FUNC_keymgmt_gen_fn key_generate;
OSSL_FUNC_keymgmt_gen_cleanup_fn key_generation_free;

/* 1 if the key is there and has that part; otherwise it refuses. */
int need_part(const provider *self, const key *given, part which);

/* Copies the octet string `name` to `to`, and sets `given`, if `params` has it. It has to have
 * exactly that size. */
int read_exactly(const provider *self, const OSSL_PARAM params[], const char *name, uint8_t *to,
                 size_t size, int *given);

/* ---- kem.c, signature.c and store.c ---- */

extern const OSSL_DISPATCH kem_functions[], signature_functions[];
extern const OSSL_ALGORITHM stores[];

#endif
