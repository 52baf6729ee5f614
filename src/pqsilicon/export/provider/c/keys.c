/* Keys, as provider-keymgmt(7) has them. The hardware generates them. Files are the default
 * provider's to read and write, and keys pass to and from it by import and export.
 *
 * Importing never touches the device: if it failed, OpenSSL would quietly run the operation in the
 * provider that the key came from. */
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <string.h>

#include "provider.h"

#define PUBLIC_KEY OSSL_KEYMGMT_SELECT_PUBLIC_KEY
#define PRIVATE_KEY OSSL_KEYMGMT_SELECT_PRIVATE_KEY
#define SEED "seed"

static const char *const part_names[PARTS] = {OSSL_PKEY_PARAM_PUB_KEY, OSSL_PKEY_PARAM_PRIV_KEY,
                                              SEED};

static size_t size_of(const key *self, part which) {
  const size_t sizes[PARTS] = {self->set->public_size, self->set->private_size,
                               self->set->seed_size};
  return sizes[which];
}

static int selects(int selection, part which) {
  return selection & (which == PUBLIC_PART ? OSSL_KEYMGMT_SELECT_KEYPAIR : PRIVATE_KEY);
}

static int make_room(key *self, part which) {
  const size_t size = size_of(self, which);
  self->parts[which] = which == PUBLIC_PART ? OPENSSL_zalloc(size) : OPENSSL_secure_zalloc(size);
  return self->parts[which] != NULL;
}

/* Returns 0, for the failure that calls it. */
static int empty(key *self) {
  for (part which = 0; which < PARTS; which++) {
    OPENSSL_secure_clear_free(self->parts[which], size_of(self, which));
    self->parts[which] = NULL;
  }
  return 0;
}

int need_part(const provider *self, const key *given, part which) {
  const int is_public = which == PUBLIC_PART;
  return key_has(given, is_public ? PUBLIC_KEY : PRIVATE_KEY) ||
         refuse(self, MISSING_KEY, "this needs a %s key", is_public ? "public" : "private");
}

int read_exactly(const provider *self, const OSSL_PARAM params[], const char *name, uint8_t *to,
                 size_t size, int *given) {
  const OSSL_PARAM *found = OSSL_PARAM_locate_const(params, name);
  if (!found) return 1;
  if (found->data_type != OSSL_PARAM_OCTET_STRING || !found->data || found->data_size != size) {
    return refuse(self, BAD_ARGUMENT, "%s should be %zu bytes", name, size);
  }
  memcpy(to, found->data, size);
  *given = 1;
  return 1;
}

/* ---- Holding one ---- */

void *key_new(void *owner, const algorithm *set) {
  key *self = OPENSSL_zalloc(sizeof *self);
  if (self) *self = (key){.owner = owner, .set = set};
  return self;
}

void key_free(void *data) {
  if (data) empty(data);
  OPENSSL_free(data);
}

void *key_copy(const void *data, int selection) {
  const key *self = data;
  key *copy = key_new(self->owner, self->set);
  for (part which = 0; copy && which < PARTS; which++) {
    if (!self->parts[which] || !selects(selection, which)) continue;
    if (!make_room(copy, which)) {
      key_free(copy);
      return NULL;
    }
    memcpy(copy->parts[which], self->parts[which], size_of(self, which));
  }
  if (copy && selection & PRIVATE_KEY) copy->slot = self->slot;
  return copy;
}

/* store.c hands over a key of its own. */
void *key_load(const void *reference, size_t size) {
  return size == sizeof(key) ? key_copy(reference, OSSL_KEYMGMT_SELECT_KEYPAIR) : NULL;
}

int key_has(const void *data, int selection) {
  const key *self = data;
  return self && (!(selection & PUBLIC_KEY) || self->parts[PUBLIC_PART]) &&
         (!(selection & PRIVATE_KEY) || self->parts[PRIVATE_PART] || self->slot);
}

int key_match(const void *first, const void *second, int selection) {
  const key *one = first, *other = second;
  if (one->set != other->set) return 0;
  if (!selects(selection, PUBLIC_PART)) return 1;
  return key_has(one, PUBLIC_KEY) && key_has(other, PUBLIC_KEY) &&
         memcmp(one->parts[PUBLIC_PART], other->parts[PUBLIC_PART], one->set->public_size) == 0;
}

/* ---- To and from the default provider ---- */

int key_export(void *data, int selection, OSSL_CALLBACK *callback, void *argument) {
  const key *self = data;
  OSSL_PARAM params[PARTS + 1], *next = params;
  if (!selects(selection, PUBLIC_PART) || !key_has(self, PUBLIC_KEY)) return 0;
  if (self->slot && selection & PRIVATE_KEY) {
    return refuse(self->owner, MISSING_KEY, "the private key stays in its slot");
  }
  for (part which = 0; which < PARTS; which++) {
    if (!self->parts[which] || !selects(selection, which)) continue;
    *next++ = OSSL_PARAM_construct_octet_string(part_names[which], self->parts[which],
                                                size_of(self, which));
  }
  *next = OSSL_PARAM_construct_end();
  return callback(params, argument);
}

/* The same key in the default provider, which fills in the parts that follow from the others, and
 * refuses parts that disagree. */
static EVP_PKEY *in_software(const key *self, int selection, const OSSL_PARAM params[]) {
  union {
    const OSSL_PARAM *given;
    OSSL_PARAM *taken; /* EVP_PKEY_fromdata changes none of them */
  } parts = {params};
  EVP_PKEY *made = NULL;
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(self->owner->software, self->set->name, NULL);
  if (context && EVP_PKEY_fromdata_init(context) > 0) {
    EVP_PKEY_fromdata(context, &made, selection, parts.taken);
  }
  EVP_PKEY_CTX_free(context);
  if (!made) refuse(self->owner, BAD_KEY, "it is not a key of %s", self->set->name);
  return made;
}

static int take_part(key *self, part which, const OSSL_PARAM params[], const char *name) {
  int given = 0;
  if (!OSSL_PARAM_locate_const(params, name)) return 1;
  return make_room(self, which) &&
         read_exactly(self->owner, params, name, self->parts[which], size_of(self, which), &given);
}

static int take_all(const OSSL_PARAM params[], void *data) {
  for (part which = 0; which < PARTS; which++) {
    if (!take_part(data, which, params, part_names[which])) return 0;
  }
  return 1;
}

/* A public key is only measured. The core runs the standard's check of it in every job. */
int key_import(void *data, int selection, const OSSL_PARAM params[]) {
  key *self = data;
  int good;
  if (!selects(selection, PUBLIC_PART)) return 0;
  if (self->parts[PUBLIC_PART]) return refuse(self->owner, BAD_KEY, "a key cannot be changed");
  if (*self->owner->complaint) {
    /* No job will run, and the first has to get as far as saying so. */
    good = take_all(params, self);
  } else if (selects(selection, PRIVATE_PART) &&
             (OSSL_PARAM_locate_const(params, SEED) ||
              OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY))) {
    EVP_PKEY *whole = in_software(self, selection, params);
    good = whole && EVP_PKEY_export(whole, EVP_PKEY_KEYPAIR, take_all, self);
    EVP_PKEY_free(whole);
  } else {
    good = take_part(self, PUBLIC_PART, params, OSSL_PKEY_PARAM_PUB_KEY);
  }
  return (good && need_part(self->owner, self, PUBLIC_PART)) || empty(self);
}

static int check_in_software(const OSSL_PARAM params[], void *data) {
  const key *self = data;
  EVP_PKEY *same = in_software(self, EVP_PKEY_KEYPAIR, params);
  EVP_PKEY_CTX *context =
      same ? EVP_PKEY_CTX_new_from_pkey(self->owner->software, same, NULL) : NULL;
  const int good = context && (!self->parts[PRIVATE_PART] || EVP_PKEY_pairwise_check(context) > 0);
  EVP_PKEY_CTX_free(context);
  EVP_PKEY_free(same);
  return good;
}

int key_validate(const void *data, int selection, int thoroughness) {
  (void)thoroughness;
  if (!key_has(data, selection)) return 0;
  if (!selects(selection, PUBLIC_PART)) return 1;
  if (((const key *)data)->slot) selection = PUBLIC_KEY; /* the core made one from the other */
  key *copy = key_copy(data, selection);
  const int good = copy && key_export(copy, selection, check_in_software, copy);
  key_free(copy);
  return good;
}

/* ---- Parameters ---- */

#define PART_TYPES                                                \
  OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),      \
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0), \
      OSSL_PARAM_octet_string(SEED, NULL, 0)

const OSSL_PARAM *key_part_types(int selection) {
  static const OSSL_PARAM types[] = {PART_TYPES, OSSL_PARAM_END};
  return selects(selection, PUBLIC_PART) ? types : NULL;
}

const OSSL_PARAM *key_gettable(void *owner) {
  static const OSSL_PARAM types[] = {
      OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
      OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
      PART_TYPES,
      OSSL_PARAM_END,
  };
  (void)owner;
  return types;
}

static int give_number(OSSL_PARAM params[], const char *name, int value) {
  OSSL_PARAM *asked = OSSL_PARAM_locate(params, name);
  return !asked || OSSL_PARAM_set_int(asked, value);
}

static int give_part(const key *self, part which, OSSL_PARAM params[], const char *name) {
  OSSL_PARAM *asked = OSSL_PARAM_locate(params, name);
  return !asked || !self->parts[which] ||
         OSSL_PARAM_set_octet_string(asked, self->parts[which], size_of(self, which));
}

int key_get(void *data, OSSL_PARAM params[]) {
  const key *self = data;
  OSSL_PARAM *digest = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST);
  for (part which = 0; which < PARTS; which++) {
    if (!give_part(self, which, params, part_names[which])) return 0;
  }
  /* The empty name says that a signature is of the message itself. */
  if (digest && !self->set->is_kem && !OSSL_PARAM_set_utf8_string(digest, "")) return 0;
  return give_part(self, PUBLIC_PART, params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) &&
         give_number(params, OSSL_PKEY_PARAM_BITS, self->set->bits) &&
         give_number(params, OSSL_PKEY_PARAM_SECURITY_BITS, self->set->security_bits) &&
         give_number(params, OSSL_PKEY_PARAM_MAX_SIZE, (int)self->set->result_size);
}

const OSSL_PARAM *key_settable(void *owner) {
  static const OSSL_PARAM types[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0), OSSL_PARAM_END};
  (void)owner;
  return types;
}

/* TLS puts the peer's key share into an empty key. */
int key_set(void *data, const OSSL_PARAM params[]) {
  key *self = data;
  if (!OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY)) return 1;
  if (self->parts[PUBLIC_PART]) return refuse(self->owner, BAD_KEY, "a key cannot be changed");
  return take_part(self, PUBLIC_PART, params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) || empty(self);
}

/* ---- Generating one ---- */

typedef struct {
  provider *owner;
  const algorithm *set;
  int selection, has_seed;
  uint8_t seed[MAX_RANDOM];
} generation;

void *key_generation_new(void *owner, const algorithm *set, int selection,
                         const OSSL_PARAM params[]) {
  generation *self = OPENSSL_secure_zalloc(sizeof *self);
  if (!self) return NULL;
  *self = (generation){.owner = owner, .set = set, .selection = selection};
  if (key_generation_set(self, params)) return self;
  key_generation_free(self);
  return NULL;
}

void key_generation_free(void *data) { OPENSSL_secure_clear_free(data, sizeof(generation)); }

const OSSL_PARAM *key_generation_settable(void *data, void *owner) {
  static const OSSL_PARAM types[] = {OSSL_PARAM_octet_string(SEED, NULL, 0), OSSL_PARAM_END};
  (void)data, (void)owner;
  return types;
}

int key_generation_set(void *data, const OSSL_PARAM params[]) {
  generation *self = data;
  return read_exactly(self->owner, params, SEED, self->seed, self->set->seed_size, &self->has_seed);
}

/* A seed that the caller gave makes one key, and the next has a fresh one. */
static int generate(generation *self, key *made) {
  const algorithm *set = self->set;
  int good =
      make_room(made, PUBLIC_PART) && make_room(made, PRIVATE_PART) && make_room(made, SEED_PART) &&
      (self->has_seed || RAND_priv_bytes_ex(self->owner->software, self->seed, set->seed_size,
                                            (unsigned)set->security_bits) > 0);
  if (good) memcpy(made->parts[SEED_PART], self->seed, set->seed_size);
  OPENSSL_cleanse(self->seed, sizeof self->seed);
  self->has_seed = 0;
  if (!good) return refuse(self->owner, NO_RESOURCES, "for a key of %s", set->name);
  const request job = {
      .operation = "keygen",
      .seed = made->parts[SEED_PART],
      .outputs = {{PQS_PUBLIC_KEY, made->parts[PUBLIC_PART], set->public_size},
                  {PQS_PRIVATE_KEY, made->parts[PRIVATE_PART], set->private_size}},
  };
  return run_job(self->owner, set, &job);
}

/* If only parameters are asked for, the key is empty. */
void *key_generate(void *data, OSSL_CALLBACK *progress, void *argument) {
  generation *self = data;
  key *made = key_new(self->owner, self->set);
  (void)progress, (void)argument;
  if (!made || !selects(self->selection, PUBLIC_PART) || generate(self, made)) return made;
  key_free(made);
  return NULL;
}
