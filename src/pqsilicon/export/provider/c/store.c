/* Keys in the hardware's key slots, by the URI pqsilicon:slot=N, as provider-storemgmt(7) has them.
 */
#include <openssl/core_object.h>
#include <openssl/store.h>
#include <stdlib.h>
#include <string.h>

#include "provider.h"

#define PREFIX "pqsilicon:slot="
#define LAST_SLOT 255

typedef struct {
  provider *owner;
  uint32_t slot;
  int expected; /* an OSSL_STORE_INFO type, or 0 for any */
  int done;
} loader;

static void *open_uri(void *owner, const char *uri) {
  const int ours = OPENSSL_strncasecmp(uri, PREFIX, strlen(PREFIX)) == 0;
  const char *digits = ours ? uri + strlen(PREFIX) : "";
  const unsigned long slot = digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
  loader *self;
  if (slot < 1 || slot > LAST_SLOT) {
    refuse(owner, BAD_ARGUMENT, "%s should be " PREFIX "N, with N from 1 to %d", uri, LAST_SLOT);
    return NULL;
  }
  self = OPENSSL_malloc(sizeof *self);
  if (self) *self = (loader){.owner = owner, .slot = (uint32_t)slot};
  return self;
}

static int close_uri(void *data) {
  OPENSSL_free(data);
  return 1;
}

static const OSSL_PARAM *settable(void *owner) {
  static const OSSL_PARAM types[] = {OSSL_PARAM_int(OSSL_STORE_PARAM_EXPECT, NULL), OSSL_PARAM_END};
  (void)owner;
  return types;
}

static int set_params(void *data, const OSSL_PARAM params[]) {
  const OSSL_PARAM *found = OSSL_PARAM_locate_const(params, OSSL_STORE_PARAM_EXPECT);
  return !found || OSSL_PARAM_get_int(found, &((loader *)data)->expected);
}

static int at_end(void *data) {
  const loader *self = data;
  return self->done || (self->expected && self->expected != OSSL_STORE_INFO_PKEY &&
                        self->expected != OSSL_STORE_INFO_PUBKEY);
}

/* OpenSSL passes the key on to key_load, which copies it. */
static int hand_over(key *found, OSSL_CALLBACK *callback, void *argument) {
  int type = OSSL_OBJECT_PKEY;
  char name[64];
  OPENSSL_strlcpy(name, found->set->name, sizeof name);
  const OSSL_PARAM params[] = {
      OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &type),
      OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, name, 0),
      OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_REFERENCE, found, sizeof *found),
      OSSL_PARAM_construct_end(),
  };
  return callback(params, argument);
}

/* A slot does not tell its set, so this asks for the public key as one of each in turn. */
static int load(void *data, OSSL_CALLBACK *callback, void *argument,
                OSSL_PASSPHRASE_CALLBACK *ask_passphrase, void *passphrase_argument) {
  loader *self = data;
  (void)ask_passphrase, (void)passphrase_argument;
  self->done = 1;
  for (const algorithm *set = algorithms; set != algorithms + algorithm_count; set++) {
    if (!set->has_slots || !self->owner->devices[set - algorithms]) continue;
    int mismatch = 0;
    key found = {.owner = self->owner, .set = set};
    found.slot = self->expected == OSSL_STORE_INFO_PUBKEY ? 0 : self->slot;
    found.parts[PUBLIC_PART] = OPENSSL_malloc(set->public_size);
    const request job = {
        .operation = "public",
        .slot = self->slot,
        .mismatch = &mismatch,
        .outputs = {{PQS_PUBLIC_KEY, found.parts[PUBLIC_PART], set->public_size}},
    };
    const int good = found.parts[PUBLIC_PART] && run_job(self->owner, set, &job) &&
                     hand_over(&found, callback, argument);
    OPENSSL_free(found.parts[PUBLIC_PART]);
    if (!mismatch) return good;
  }
  return refuse(self->owner, MISSING_KEY, "no device of openssl.cnf has a key in slot %u",
                (unsigned)self->slot);
}

static const OSSL_DISPATCH functions[] = {
    FUNCTION(STORE_OPEN, open_uri),
    FUNCTION(STORE_SETTABLE_CTX_PARAMS, settable),
    FUNCTION(STORE_SET_CTX_PARAMS, set_params),
    FUNCTION(STORE_LOAD, load),
    FUNCTION(STORE_EOF, at_end),
    FUNCTION(STORE_CLOSE, close_uri),
    OSSL_DISPATCH_END,
};

const OSSL_ALGORITHM stores[] = {
    {"pqsilicon", "provider=pqsilicon", functions, "Key slots in pqsilicon's hardware"},
    {NULL, NULL, NULL, NULL},
};
