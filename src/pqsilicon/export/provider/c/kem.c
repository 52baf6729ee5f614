/* Encapsulation and decapsulation, as provider-kem(7) has them. */
#include "provider.h"

typedef struct {
  provider *owner;
  const key *key;
  int has_random; /* the caller's, for the next encapsulation only */
  uint8_t random[MAX_RANDOM];
} exchange;

static void *new_exchange(void *owner) {
  exchange *self = OPENSSL_zalloc(sizeof *self);
  if (self) self->owner = owner;
  return self;
}

static void *copy_exchange(void *data) { return OPENSSL_memdup(data, sizeof(exchange)); }

static void free_exchange(void *data) { OPENSSL_clear_free(data, sizeof(exchange)); }

static void forget_random(exchange *self) {
  OPENSSL_cleanse(self->random, sizeof self->random);
  self->has_random = 0;
}

static const OSSL_PARAM *settable(void *data, void *owner) {
  static const OSSL_PARAM types[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0),
                                     OSSL_PARAM_END};
  (void)data, (void)owner;
  return types;
}

static int set_params(void *data, const OSSL_PARAM params[]) {
  exchange *self = data;
  return read_exactly(self->owner, params, OSSL_KEM_PARAM_IKME, self->random,
                      self->key->set->random_size, &self->has_random);
}

static int start(exchange *self, const key *given, part needed, const OSSL_PARAM params[]) {
  if (!need_part(self->owner, given, needed)) return 0;
  self->key = given;
  forget_random(self);
  return set_params(self, params);
}

static int start_encapsulation(void *data, void *given, const OSSL_PARAM params[]) {
  return start(data, given, PUBLIC_PART, params);
}

static int start_decapsulation(void *data, void *given, const OSSL_PARAM params[]) {
  return start(data, given, PRIVATE_PART, params);
}

/* A buffer that comes with no size is taken to be large enough. */
static int fits(const exchange *self, const char *what, const size_t *room, size_t size) {
  return !room || *room >= size ||
         refuse(self->owner, BAD_ARGUMENT, "the %s needs room for %zu bytes", what, size);
}

/* With no buffer for the ciphertext, it only tells the sizes. */
static int encapsulate(void *data, unsigned char *ciphertext, size_t *ciphertext_size,
                       unsigned char *secret, size_t *secret_size) {
  exchange *self = data;
  const algorithm *set = self->key->set;
  if (ciphertext) {
    const request job = {
        .operation = "encaps",
        .inputs = {{PQS_PUBLIC_KEY, self->key->parts[PUBLIC_PART], set->public_size},
                   {PQS_RANDOM, self->has_random ? self->random : NULL, set->random_size}},
        .outputs = {{PQS_CIPHERTEXT, ciphertext, set->result_size},
                    {PQS_SHARED_SECRET, secret, set->secret_size}},
    };
    const int good = (secret || refuse(self->owner, BAD_ARGUMENT, "the secret has no buffer")) &&
                     fits(self, "ciphertext", ciphertext_size, set->result_size) &&
                     fits(self, "secret", secret_size, set->secret_size) &&
                     run_job(self->owner, set, &job);
    forget_random(self);
    if (!good) return 0;
  }
  if (ciphertext_size) *ciphertext_size = set->result_size;
  if (secret_size) *secret_size = set->secret_size;
  return 1;
}

static int decapsulate(void *data, unsigned char *secret, size_t *secret_size,
                       const unsigned char *ciphertext, size_t ciphertext_size) {
  const exchange *self = data;
  const algorithm *set = self->key->set;
  if (secret) {
    const request job = {
        .operation = self->key->slot ? "decaps:slot" : "decaps",
        .slot = self->key->slot,
        .inputs = {{PQS_PRIVATE_KEY, self->key->parts[PRIVATE_PART], set->private_size},
                   {PQS_CIPHERTEXT, ciphertext, ciphertext_size}},
        .outputs = {{PQS_SHARED_SECRET, secret, set->secret_size}},
    };
    if (ciphertext_size != set->result_size) {
      return refuse(self->owner, BAD_ARGUMENT,
                    "the ciphertext has %zu bytes, and one of %s has %zu", ciphertext_size,
                    set->name, set->result_size);
    }
    if (!fits(self, "secret", secret_size, set->secret_size)) return 0;
    if (!run_job(self->owner, set, &job)) return 0;
  }
  if (secret_size) *secret_size = set->secret_size;
  return 1;
}

const OSSL_DISPATCH kem_functions[] = {
    FUNCTION(KEM_NEWCTX, new_exchange),       FUNCTION(KEM_DUPCTX, copy_exchange),
    FUNCTION(KEM_FREECTX, free_exchange),     FUNCTION(KEM_ENCAPSULATE_INIT, start_encapsulation),
    FUNCTION(KEM_ENCAPSULATE, encapsulate),   FUNCTION(KEM_DECAPSULATE_INIT, start_decapsulation),
    FUNCTION(KEM_DECAPSULATE, decapsulate),   FUNCTION(KEM_SETTABLE_CTX_PARAMS, settable),
    FUNCTION(KEM_SET_CTX_PARAMS, set_params), OSSL_DISPATCH_END,
};
