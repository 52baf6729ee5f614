/* Signing and verifying whole messages, as provider-signature(7) has them, with the default
 * provider's parameters. */
#include "provider.h"

#define MAX_CONTEXT 255u

typedef struct {
  provider *owner;
  const key *key;
  int deterministic, has_random;
  int encodes; /* 0: the message goes to the standard's internal function as it is */
  int is_mu;   /* 1: it is the hash of the key and the message, made elsewhere */
  size_t context_size;
  uint8_t context[MAX_CONTEXT], random[MAX_RANDOM];
} signer;

static void *new_signer(void *owner, const char *properties) {
  signer *self = OPENSSL_malloc(sizeof *self);
  (void)properties;
  if (self) *self = (signer){.owner = owner, .encodes = 1};
  return self;
}

static void *copy_signer(void *data) { return OPENSSL_memdup(data, sizeof(signer)); }

static void free_signer(void *data) { OPENSSL_clear_free(data, sizeof(signer)); }

/* ---- Parameters ---- */

static const OSSL_PARAM *settable(void *data, void *owner) {
  static const OSSL_PARAM types[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
      OSSL_PARAM_END,
  };
  (void)data, (void)owner;
  return types;
}

static int read_flag(const OSSL_PARAM params[], const char *name, int *flag) {
  const OSSL_PARAM *found = OSSL_PARAM_locate_const(params, name);
  return !found || OSSL_PARAM_get_int(found, flag);
}

static int set_params(void *data, const OSSL_PARAM params[]) {
  signer *self = data;
  const OSSL_PARAM *context = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
  void *to = self->context;
  if (context && !OSSL_PARAM_get_octet_string(context, &to, MAX_CONTEXT, &self->context_size)) {
    self->context_size = 0;
    return refuse(self->owner, BAD_ARGUMENT, "a context is at most %u bytes", MAX_CONTEXT);
  }
  return read_exactly(self->owner, params, OSSL_SIGNATURE_PARAM_TEST_ENTROPY, self->random,
                      self->key->set->random_size, &self->has_random) &&
         read_flag(params, OSSL_SIGNATURE_PARAM_DETERMINISTIC, &self->deterministic) &&
         read_flag(params, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, &self->encodes) &&
         read_flag(params, OSSL_SIGNATURE_PARAM_MU, &self->is_mu);
}

static const OSSL_PARAM *gettable(void *data, void *owner) {
  static const OSSL_PARAM types[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
  (void)data, (void)owner;
  return types;
}

static int get_params(void *data, OSSL_PARAM params[]) {
  const algorithm *set = ((const signer *)data)->key->set;
  OSSL_PARAM *asked = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
  return !asked || OSSL_PARAM_set_octet_string(asked, set->identifier, set->identifier_size);
}

/* ---- Starting. With no key, a context keeps the one that it has. ---- */

static int start(void *data, void *given, const OSSL_PARAM params[]) {
  signer *self = data;
  if (given) self->key = given;
  self->is_mu = 0;
  return need_part(self->owner, self->key, PUBLIC_PART) && set_params(self, params);
}

static int start_with_digest(void *data, const char *digest, void *given,
                             const OSSL_PARAM params[]) {
  const signer *self = data;
  if (digest && *digest) {
    return refuse(self->owner, BAD_ARGUMENT, "it signs the message itself, not its %s", digest);
  }
  return start(data, given, params);
}

/* ---- The jobs ---- */

enum { PLAIN, INTERNAL, MU, FORMS };

static int form_of(const signer *self) {
  return self->is_mu ? MU : self->encodes ? PLAIN : INTERNAL;
}

/* The job's first two inputs, which stand for the message. */
static request with_message(const signer *self, const char *const operations[FORMS],
                            const unsigned char *message, size_t size) {
  const int form = form_of(self);
  return (request){
      .operation = operations[form],
      .inputs = {{form == MU ? PQS_OTHER : PQS_MESSAGE, size ? message : (const void *)"", size},
                 {PQS_CONTEXT, form == PLAIN ? self->context : NULL, self->context_size}},
  };
}

/* With no buffer, it only tells the size. */
static int sign(void *data, unsigned char *signature, size_t *signature_size, size_t room,
                const unsigned char *message, size_t size) {
  static const char *const operations[FORMS] = {"sign", "sign:internal", "sign:mu"};
  static const char *const from_slot[FORMS] = {"sign:slot", "sign:slot-internal", "sign:slot-mu"};
  static const uint8_t zeros[MAX_RANDOM];
  const signer *self = data;
  const algorithm *set = self->key->set;
  if (signature) {
    const uint8_t *random = self->has_random ? self->random : self->deterministic ? zeros : NULL;
    request job = with_message(self, self->key->slot ? from_slot : operations, message, size);
    job.slot = self->key->slot;
    if (!need_part(self->owner, self->key, PRIVATE_PART)) return 0;
    if (room < set->result_size) {
      return refuse(self->owner, BAD_ARGUMENT, "the signature needs room for %zu bytes",
                    set->result_size);
    }
    job.inputs[2] = (input){PQS_PRIVATE_KEY, self->key->parts[PRIVATE_PART], set->private_size};
    job.inputs[3] = (input){PQS_RANDOM, random, set->random_size};
    job.outputs[0] = (output){PQS_SIGNATURE, signature, set->result_size};
    if (!run_job(self->owner, set, &job)) return 0;
  }
  if (signature_size) *signature_size = set->result_size;
  return 1;
}

/* A failure is 0 too, and never -1, which a careless caller would take for success. */
static int verify(void *data, const unsigned char *signature, size_t signature_size,
                  const unsigned char *message, size_t size) {
  static const char *const operations[FORMS] = {"verify", "verify:internal", "verify:mu"};
  const signer *self = data;
  const algorithm *set = self->key->set;
  request job = with_message(self, operations, message, size);
  job.inputs[2] = (input){PQS_PUBLIC_KEY, self->key->parts[PUBLIC_PART], set->public_size};
  job.inputs[3] = (input){PQS_SIGNATURE, signature, signature_size};
  return signature_size == set->result_size && run_job(self->owner, set, &job);
}

const OSSL_DISPATCH signature_functions[] = {
    FUNCTION(SIGNATURE_NEWCTX, new_signer),
    FUNCTION(SIGNATURE_DUPCTX, copy_signer),
    FUNCTION(SIGNATURE_FREECTX, free_signer),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, start),
    FUNCTION(SIGNATURE_SIGN, sign),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, start),
    FUNCTION(SIGNATURE_VERIFY, verify),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, start_with_digest),
    FUNCTION(SIGNATURE_DIGEST_SIGN, sign),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, start_with_digest),
    FUNCTION(SIGNATURE_DIGEST_VERIFY, verify),
    FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, settable),
    FUNCTION(SIGNATURE_SET_CTX_PARAMS, set_params),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, gettable),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, get_params),
    OSSL_DISPATCH_END,
};
