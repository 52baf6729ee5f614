/* The calls on key slots. Each is a batch of one job. */
#include "pqs_internal.h"

static int prepare(const pqs_device *device, pqs_job *job, const char *set, const char *operation,
                   uint32_t slot, uint32_t flags) {
  const int result = pqs_prepare(device, job, set, operation);
  job->key_slot = slot;
  job->key_flags = flags;
  return result;
}

static int output(const pqs_device *device, pqs_job *job, pqs_role role, uint8_t *data) {
  return pqs_output(job, role, data, pqs_size(device, job->operation->set, role));
}

/* Unless `result` already tells of a failure. */
static int run(pqs_device *device, pqs_job *job, int result) {
  if (result == PQS_OK) result = pqs_submit(device, job, 1);
  return result == PQS_OK ? pqs_wait(device) : result;
}

static int run_for_public_key(pqs_device *device, const char *set, const char *operation,
                              uint32_t slot, uint32_t flags, uint8_t *pk) {
  pqs_job job;
  int result = prepare(device, &job, set, operation, slot, flags);
  if (result == PQS_OK) result = output(device, &job, PQS_PUBLIC_KEY, pk);
  return run(device, &job, result);
}

/* The catalogue has such an operation under every set that a slot can hold. */
static int run_on_any_set(pqs_device *device, const char *name, uint32_t slot) {
  const pqs_operation *found = pqs_catalog;
  pqs_job job;
  if (!device) return PQS_ERROR_ARGUMENT;
  for (; found->set; found++) {
    if (found->kind != PQS_ORDINARY && pqs_same_name(found->name, name) && pqs_able(device, found))
      return run(device, &job, prepare(device, &job, found->set, name, slot, 0));
  }
  return PQS_ERROR_UNSUPPORTED;
}

int pqs_key_generate(pqs_device *device, const char *set, uint32_t slot, uint32_t flags,
                     uint8_t *pk) {
  return run_for_public_key(device, set, "keygen:slot", slot, flags, pk);
}

int pqs_key_import(pqs_device *device, const char *set, uint32_t slot, uint32_t flags,
                   const uint8_t *seed, size_t size) {
  pqs_job job;
  const int result = prepare(device, &job, set, "import", slot, flags);
  unsigned i;
  if (result != PQS_OK) return result;
  for (i = 0; i < job.operation->inputs; i++) {
    const size_t part = job.operation->fields[i].size;
    if (!seed || size < part) return PQS_ERROR_ARGUMENT;
    job.inputs[i].data = seed;
    job.inputs[i].size = part;
    seed += part;
    size -= part;
  }
  return run(device, &job, size ? PQS_ERROR_ARGUMENT : PQS_OK);
}

int pqs_key_load(pqs_device *device, const char *set, uint32_t slot, uint32_t flags) {
  pqs_job job;
  return run(device, &job, prepare(device, &job, set, "load", slot, flags));
}

int pqs_key_public(pqs_device *device, const char *set, uint32_t slot, uint8_t *pk) {
  return run_for_public_key(device, set, "public", slot, 0, pk);
}

int pqs_key_decaps(pqs_device *device, const char *set, uint32_t slot, uint32_t flags, uint8_t *ss,
                   const uint8_t *ct) {
  pqs_job job;
  int result = prepare(device, &job, set, "decaps:slot", slot, flags);
  if (result == PQS_OK)
    result = pqs_input(&job, PQS_CIPHERTEXT, ct, pqs_size(device, set, PQS_CIPHERTEXT));
  if (result == PQS_OK && !(flags & PQS_PRIVATE_SECRET))
    result = output(device, &job, PQS_SHARED_SECRET, ss);
  return run(device, &job, result);
}

int pqs_key_sign(pqs_device *device, const char *set, uint32_t slot, uint32_t flags, uint8_t *sig,
                 const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen) {
  pqs_job job;
  int result = prepare(device, &job, set, "sign:slot", slot, flags);
  if (result == PQS_OK) result = pqs_input(&job, PQS_MESSAGE, m, mlen);
  if (result == PQS_OK) result = pqs_input(&job, PQS_CONTEXT, ctx, ctxlen);
  if (result == PQS_OK) result = output(device, &job, PQS_SIGNATURE, sig);
  return run(device, &job, result);
}

int pqs_key_lock(pqs_device *device, uint32_t slot) { return run_on_any_set(device, "lock", slot); }

int pqs_key_erase(pqs_device *device, uint32_t slot) {
  return run_on_any_set(device, "erase", slot);
}

int pqs_self_test(pqs_device *device) { return run_on_any_set(device, "self-test", 0); }
