/* The entry point: the configuration, errors, and what the provider says of itself. */
#include "provider.h"

#include <openssl/provider.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JOBS "jobs"
#define LEAST_OPENSSL 0x30500000u
#define EXPORTED __attribute__((visibility("default")))

static const OSSL_ITEM *reasons(void *context) {
  static const OSSL_ITEM texts[] = {
      {NO_DEVICE, "cannot open the device"},
      {JOB_FAILED, "the job failed"},
      {BAD_CONFIGURATION, "bad configuration"},
      {BAD_KEY, "bad key"},
      {MISSING_KEY, "missing key"},
      {BAD_ARGUMENT, "bad argument"},
      {NO_RESOURCES, "no memory or no randomness"},
      {0, NULL},
  };
  (void)context;
  return texts;
}

int refuse_at(const provider *self, reason why, const char *file, int line, const char *function,
              const char *format, ...) {
  va_list values;
  va_start(values, format);
  self->new_error(self->core);
  self->place_error(self->core, file, line, function);
  self->set_error(self->core, (uint32_t)why, format, values);
  va_end(values);
  return 0;
}

/* ---- What it offers ---- */

static const OSSL_ALGORITHM *query(void *context, int operation, int *no_cache) {
  (void)context;
  *no_cache = 0;
  switch (operation) {
    case OSSL_OP_KEYMGMT: return key_managers;
    case OSSL_OP_KEM: return kems;
    case OSSL_OP_SIGNATURE: return signatures;
    case OSSL_OP_STORE: return stores;
    default: return NULL;
  }
}

typedef struct {
  OSSL_CALLBACK *callback;
  void *argument;
} listener;

static int pass_on_if_ours(const OSSL_PARAM params[], void *context) {
  const listener *asker = context;
  const char *name = NULL;
  const OSSL_PARAM *found = OSSL_PARAM_locate_const(params, OSSL_CAPABILITY_TLS_SIGALG_NAME);
  if (!found) found = OSSL_PARAM_locate_const(params, OSSL_CAPABILITY_TLS_GROUP_ALG);
  if (!found || !OSSL_PARAM_get_utf8_string_ptr(found, &name)) return 1;
  for (size_t i = 0; i < algorithm_count; i++) {
    if (strcmp(name, algorithms[i].name) == 0) return asker->callback(params, asker->argument);
  }
  return 1;
}

/* TLS offers an algorithm only if the provider of its keys describes it. The default provider's
 * descriptions hold for ours. */
static int capabilities(void *context, const char *kind, OSSL_CALLBACK *callback, void *argument) {
  const provider *self = context;
  listener asker = {callback, argument};
  return OSSL_PROVIDER_get_capabilities(self->default_provider, kind, pass_on_if_ours, &asker);
}

static const OSSL_PARAM *gettable(void *context) {
  static const OSSL_PARAM types[] = {
      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
      OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
      OSSL_PARAM_uint64(JOBS, NULL),
      OSSL_PARAM_END,
  };
  (void)context;
  return types;
}

static int get(void *context, OSSL_PARAM params[]) {
  const provider *self = context;
  int good = 1;
  for (OSSL_PARAM *each = params; good && each && each->key; each++) {
    if (strcmp(each->key, OSSL_PROV_PARAM_NAME) == 0) {
      good = OSSL_PARAM_set_utf8_ptr(each, "pqsilicon");
    } else if (strcmp(each->key, OSSL_PROV_PARAM_VERSION) == 0) {
      good = OSSL_PARAM_set_utf8_ptr(each, release);
    } else if (strcmp(each->key, OSSL_PROV_PARAM_STATUS) == 0) {
      good = OSSL_PARAM_set_int(each, 1);
    } else if (strcmp(each->key, JOBS) == 0) {
      good = OSSL_PARAM_set_uint64(each, __atomic_load_n(&self->jobs, __ATOMIC_RELAXED));
    }
  }
  return good;
}

/* ---- Its section of openssl.cnf ---- */

/* The value of `name` and then `suffix`, or NULL if it is absent or empty. */
static const char *setting(const provider *self, OSSL_FUNC_core_get_params_fn *ask,
                           const char *name, const char *suffix) {
  char whole[128], *value = NULL;
  snprintf(whole, sizeof whole, "%s%s", name, suffix);
  OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(whole, &value, 0), OSSL_PARAM_END};
  return ask(self->core, params) && value && *value ? value : NULL;
}

/* It opens no device, so a program that runs no job needs none. A wrong setting is kept for the
 * jobs to report, because OpenSSL drops the errors of a provider that does not load. */
static int configure(provider *self, OSSL_FUNC_core_get_params_fn *ask) {
  const char *format = setting(self, ask, "format", ""), *log = setting(self, ask, "log", "");
  const char *keep = setting(self, ask, "keep_open", "");
  const size_t room = sizeof self->complaint;
  if (OpenSSL_version_num() < LEAST_OPENSSL) {
    snprintf(self->complaint, room, "its libcrypto is %s, before 3.5",
             OpenSSL_version(OPENSSL_VERSION_STRING));
  }
  if (format && strcmp(format, "1") != 0) {
    snprintf(self->complaint, room, "its format is %s, and this release reads 1", format);
  }
  if (keep && strcmp(keep, "0") != 0 && strcmp(keep, "1") != 0) {
    snprintf(self->complaint, room, "keep_open is 0 or 1, not %s", keep);
  }
  if (log && !(self->log = OPENSSL_strdup(log))) return 0;
  for (size_t i = 0; i < algorithm_count; i++) {
    const char *name = algorithms[i].name;
    const char *real = setting(self, ask, name, ".device");
    const char *simulator = setting(self, ask, name, ".simulator");
    if (real && simulator) {
      snprintf(self->complaint, room, "%s has both a device and a simulator", name);
    } else if (real || simulator) {
      self->devices[i] = device_named(real ? real : simulator, !real, keep && *keep == '1');
      if (!self->devices[i]) return 0;
    }
  }
  return 1;
}

/* ---- Loading and unloading ---- */

static int has_loaded;

static void teardown(void *context) {
  provider *self = context;
  for (size_t i = 0; self->devices && i < algorithm_count; i++) device_release(self->devices[i]);
  OPENSSL_free(self->devices);
  OPENSSL_free(self->log);
  if (self->default_provider) OSSL_PROVIDER_unload(self->default_provider);
  OSSL_LIB_CTX_free(self->software);
  OPENSSL_free(self);
}

EXPORTED int OSSL_provider_init(const OSSL_CORE_HANDLE *core, const OSSL_DISPATCH *in,
                                const OSSL_DISPATCH **out, void **context) {
  static const OSSL_DISPATCH functions[] = {
      FUNCTION(PROVIDER_TEARDOWN, teardown),
      FUNCTION(PROVIDER_QUERY_OPERATION, query),
      FUNCTION(PROVIDER_GET_CAPABILITIES, capabilities),
      FUNCTION(PROVIDER_GET_REASON_STRINGS, reasons),
      FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable),
      FUNCTION(PROVIDER_GET_PARAMS, get),
      OSSL_DISPATCH_END,
  };
  OSSL_FUNC_core_get_params_fn *ask = NULL;
  provider *self = OPENSSL_zalloc(sizeof *self);
  if (!self) return 0;
  self->core = core;
  for (; in->function_id; in++) {
    switch (in->function_id) {
      case OSSL_FUNC_CORE_GET_PARAMS: ask = OSSL_FUNC_core_get_params(in); break;
      case OSSL_FUNC_CORE_NEW_ERROR: self->new_error = OSSL_FUNC_core_new_error(in); break;
      case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
        self->place_error = OSSL_FUNC_core_set_error_debug(in);
        break;
      case OSSL_FUNC_CORE_VSET_ERROR: self->set_error = OSSL_FUNC_core_vset_error(in); break;
      default: break;
    }
  }
  self->devices = OPENSSL_zalloc(algorithm_count * sizeof *self->devices);
  self->software = OSSL_LIB_CTX_new();
  if (self->software) self->default_provider = OSSL_PROVIDER_load(self->software, "default");
  if (!self->devices || !self->default_provider || !configure(self, ask)) {
    teardown(self);
    return 0;
  }
  __atomic_store_n(&has_loaded, 1, __ATOMIC_RELAXED);
  *out = functions;
  *context = self;
  return 1;
}

/* OpenSSL passes over a provider that does not load, and would carry on in software. It does stop
 * at a configuration module that fails, so openssl.cnf names this file as one too. These are such a
 * module's two functions. OpenSSL's headers give the first one's name to another. */
EXPORTED int module_starts(void *module, const void *configuration) __asm__("OPENSSL_init");
EXPORTED void module_ends(void *module) __asm__("OPENSSL_finish");

int module_starts(void *module, const void *configuration) {
  (void)module, (void)configuration;
  return __atomic_load_n(&has_loaded, __ATOMIC_RELAXED);
}

void module_ends(void *module) { (void)module; }
