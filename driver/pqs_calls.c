/* The calls that run one job, and finding operations in the catalogue. The calls come first, so
 * that they lie next to the bare-metal back end, and the two share no line of a small cache. */
#include "pqs_direct.h"
#include "pqs_internal.h"

/* The fields of a call, each with how it is passed, up to PQS_NO_FIELD. */
static const struct {
  char operation[16];
  struct {
    uint8_t use, role;
  } fields[8];
} calls[] = {
    {"keygen", {{PQS_OUTPUT, PQS_PUBLIC_KEY}, {PQS_OUTPUT, PQS_PRIVATE_KEY}}},
    {"encaps",
     {{PQS_INPUT, PQS_PUBLIC_KEY}, {PQS_OUTPUT, PQS_CIPHERTEXT}, {PQS_OUTPUT, PQS_SHARED_SECRET}}},
    {"decaps",
     {{PQS_INPUT, PQS_PRIVATE_KEY}, {PQS_INPUT, PQS_CIPHERTEXT}, {PQS_OUTPUT, PQS_SHARED_SECRET}}},
    {"sign",
     {{PQS_INPUT, PQS_PRIVATE_KEY},
      {PQS_SIZED_INPUT, PQS_MESSAGE},
      {PQS_SIZED_INPUT, PQS_CONTEXT},
      {PQS_OUTPUT, PQS_SIGNATURE}}},
    {"verify",
     {{PQS_INPUT, PQS_PUBLIC_KEY},
      {PQS_SIZED_INPUT, PQS_SIGNATURE},
      {PQS_SIZED_INPUT, PQS_MESSAGE},
      {PQS_SIZED_INPUT, PQS_CONTEXT}}},
};

static int describe(const pqs_device *device, pqs_job *job, const char *set, pqs_call call,
                    const arguments *given) {
  int result = pqs_prepare(device, job, set, calls[call].operation), i;
  for (i = 0; result == PQS_OK && calls[call].fields[i].use != PQS_NO_FIELD; i++) {
    const pqs_use use = (pqs_use)calls[call].fields[i].use;
    const pqs_role role = (pqs_role)calls[call].fields[i].role;
    const size_t size = use == PQS_SIZED_INPUT ? given->size[role] : pqs_size(device, set, role);
    if (use != PQS_OUTPUT) result = pqs_input(job, role, given->data[role], size);
    else if (size) result = pqs_output(job, role, (void *)(uintptr_t)given->data[role], size);
    else result = PQS_ERROR_UNSUPPORTED;
  }
  return result;
}

/* The call as a batch of one job, from where the short way left it. */
static PQS_NOT_INLINE int run_as_batch(pqs_device *device, const char *set, unsigned call,
                                       const arguments *given, outcome state,
                                       const output *outputs) {
  pqs_job job;
  int result = describe(device, &job, set, (pqs_call)(call % PQS_WITH_CONTEXT), given);
  unsigned i;
  if (state == NO_RANDOMNESS) return PQS_ERROR_RANDOM;
  if (state == NOT_STARTED) {
    if (result == PQS_OK) result = pqs_submit(device, &job, 1);
    return result == PQS_OK ? pqs_wait(device) : result;
  }
  if (state == TIMED_OUT) result = PQS_ERROR_TIMEOUT;
  if (state == VANISHED) result = PQS_ERROR_DEVICE;
  for (i = 0; i < MOST_OUTPUTS; i++, outputs++)
    job.staged[i] = outputs->written == outputs->data ? NULL : outputs->written;
  return pqs_take_over(device, &job, result);
}

static PQS_NOT_INLINE int run(pqs_device *device, const char *set, unsigned call,
                              const arguments *given) {
  output outputs[MOST_OUTPUTS];
  const outcome state = run_direct(device, set, call, given, outputs);
  return state == SUCCEEDED ? PQS_OK : run_as_batch(device, set, call, given, state, outputs);
}

int pqs_keypair(pqs_device *device, const char *set, uint8_t *pk, uint8_t *sk) {
  arguments given;
  given.data[PQS_PUBLIC_KEY] = pk;
  given.data[PQS_PRIVATE_KEY] = sk;
  return run(device, set, PQS_KEYGEN, &given);
}

int pqs_encaps(pqs_device *device, const char *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  arguments given;
  given.data[PQS_PUBLIC_KEY] = pk;
  given.data[PQS_CIPHERTEXT] = ct;
  given.data[PQS_SHARED_SECRET] = ss;
  return run(device, set, PQS_ENCAPS, &given);
}

int pqs_decaps(pqs_device *device, const char *set, uint8_t *ss, const uint8_t *ct,
               const uint8_t *sk) {
  arguments given;
  given.data[PQS_PRIVATE_KEY] = sk;
  given.data[PQS_CIPHERTEXT] = ct;
  given.data[PQS_SHARED_SECRET] = ss;
  return run(device, set, PQS_DECAPS, &given);
}

static void give_signed(arguments *given, const uint8_t *sig, const uint8_t *m, size_t mlen,
                        const uint8_t *ctx, size_t ctxlen) {
  given->data[PQS_SIGNATURE] = sig;
  given->data[PQS_MESSAGE] = m;
  given->size[PQS_MESSAGE] = mlen;
  given->data[PQS_CONTEXT] = ctx;
  given->size[PQS_CONTEXT] = ctxlen;
}

int pqs_sign(pqs_device *device, const char *set, uint8_t *sig, const uint8_t *m, size_t mlen,
             const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  arguments given;
  give_signed(&given, sig, m, mlen, ctx, ctxlen);
  given.data[PQS_PRIVATE_KEY] = sk;
  return run(device, set, PQS_SIGN + (ctxlen ? PQS_WITH_CONTEXT : 0), &given);
}

int pqs_verify(pqs_device *device, const char *set, const uint8_t *sig, size_t siglen,
               const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen,
               const uint8_t *pk) {
  arguments given;
  give_signed(&given, sig, m, mlen, ctx, ctxlen);
  given.size[PQS_SIGNATURE] = siglen;
  given.data[PQS_PUBLIC_KEY] = pk;
  return run(device, set, PQS_VERIFY + (ctxlen ? PQS_WITH_CONTEXT : 0), &given);
}

/* The set's entries are among those from the first pointer and before the second. */
static const pqs_operation *const *bucket_of(const char *set) {
  return &pqs_buckets[pqs_name_sum(set) % PQS_BUCKETS];
}

uint32_t pqs_able(const pqs_device *device, const pqs_operation *operation) {
  uint32_t able = 0, i;
  const uint32_t *design;
  for (design = operation->designs; *design; design++) {
    for (i = 0; i < device->elements; i++) able |= (uint32_t)(device->designs[i] == *design) << i;
  }
  return able;
}

/* The first field from `from` and before `to` that has the role, or `to`. */
static unsigned field_of(const pqs_operation *operation, pqs_role role, unsigned from,
                         unsigned to) {
  while (from < to && operation->fields[from].role != role) from++;
  return from;
}

static size_t fixed_size(const pqs_operation *operation, unsigned field) {
  return operation->fields[field].size == PQS_ANY_SIZE ? 0 : operation->fields[field].size;
}

size_t pqs_size(const pqs_device *device, const char *set, pqs_role role) {
  const pqs_operation *operation, *const *bucket;
  if (!device || !set) return 0;
  bucket = bucket_of(set);
  for (operation = bucket[0]; operation != bucket[1]; operation++) {
    const unsigned all = (unsigned)operation->inputs + operation->outputs;
    const unsigned field = field_of(operation, role, 0, all);
    if (field < all && pqs_same_name(operation->set, set) && pqs_able(device, operation)) {
      return fixed_size(operation, field);
    }
  }
  return 0;
}

int pqs_prepare(const pqs_device *device, pqs_job *job, const char *set, const char *name) {
  const pqs_operation *operation, *const *bucket;
  if (!job) return PQS_ERROR_ARGUMENT;
  pqs_wipe(job, sizeof *job);
  job->status = PQS_REJECT;
  job->result = PQS_PENDING;
  if (!device || !set || !name) return PQS_ERROR_ARGUMENT;
  bucket = bucket_of(set);
  for (operation = bucket[0]; operation != bucket[1]; operation++) {
    if (!pqs_same_name(operation->name, name) || !pqs_same_name(operation->set, set)) continue;
    job->elements = pqs_able(device, operation);
    if (job->elements) {
      job->operation = operation;
      return PQS_OK;
    }
  }
  return PQS_ERROR_UNSUPPORTED;
}

int pqs_input(pqs_job *job, pqs_role role, const void *data, size_t size) {
  unsigned field;
  if (!job || !job->operation) return PQS_ERROR_ARGUMENT;
  field = field_of(job->operation, role, 0, job->operation->inputs);
  if (field == job->operation->inputs || job->operation->fields[field].size == 0) {
    return size == 0 ? PQS_OK
                     : PQS_ERROR_UNSUPPORTED; /* such as a context where the set has none */
  }
  job->inputs[field].data = data;
  job->inputs[field].size = size;
  return PQS_OK;
}

int pqs_output(pqs_job *job, pqs_role role, void *data, size_t size) {
  unsigned first, all, field;
  if (!job || !job->operation) return PQS_ERROR_ARGUMENT;
  first = job->operation->inputs;
  all = first + job->operation->outputs;
  field = field_of(job->operation, role, first, all);
  if (field == all) return PQS_ERROR_UNSUPPORTED;
  job->outputs[field - first].data = data;
  job->outputs[field - first].size = size;
  return PQS_OK;
}

/* It looks for 16 bytes in a row that each equal the eighth before. A window is tested from its
 * end, and the next begins after the byte that failed, so few bytes of a real key are read. */
int pqs_looks_blank(const void *key, size_t size) {
  const uint8_t *bytes = (const uint8_t *)key;
  size_t last, run;
  for (last = 23; last < size; last += 16 - run) {
    for (run = 0; bytes[last - run] == bytes[last - run - 8]; run++) {
      if (run == 15) return 1;
    }
  }
  return 0;
}

const char *pqs_describe(int code) {
  switch (code) {
    case PQS_OK: return "success";
    case PQS_REJECT: return "the verification failed";
    case PQS_BAD_COMMAND: return "the core refused the command";
    case PQS_INPUT_SHORT: return "an input is too short";
    case PQS_INPUT_LONG: return "an input is too long";
    case PQS_BAD_PUBLIC_KEY: return "the public key fails the standard's check";
    case PQS_BAD_PRIVATE_KEY: return "the private key fails the standard's check";
    case PQS_ZEROIZED: return "a wipe ended the job";
    case PQS_GAVE_UP: return "a rejection loop reached its bound";
    case PQS_SLOT_EMPTY: return "the key slot is empty";
    case PQS_SLOT_MISMATCH: return "the key slot holds a key of another set";
    case PQS_SLOT_LOCKED: return "the key slot is locked until a reset";
    case PQS_SLOT_FORBIDDEN: return "the key slot's limits forbid this use";
    case PQS_SELF_TEST_FAILED: return "a self-test failed, and the core needs a reset";
    case PQS_FAULT: return "the core found a fault, and needs a reset";
    case PQS_PORT_ABSENT: return "that channel of the private port is not connected";
    case PQS_UNSEEDED: return "the core's masks have had no seed since its reset";
    case PQS_READ_ERROR: return "the bus refused a read";
    case PQS_WRITE_ERROR: return "the bus refused a write";
    case PQS_BAD_DESCRIPTOR:
      return "the descriptor is malformed, or the core's output does not fit it";
    case PQS_BAD_ACCESS: return "the register port refused an access";
    case PQS_PENDING: return "the batch is not over";
    case PQS_ERROR_ARGUMENT: return "an argument is missing, or its size is out of range";
    case PQS_ERROR_UNSUPPORTED:
      return "the hardware or the catalogue lacks this set, operation or field";
    case PQS_ERROR_MEMORY: return "the driver's memory is too small, or the device cannot reach it";
    case PQS_ERROR_RANDOM: return "there is no randomness";
    case PQS_ERROR_TIMEOUT: return "the hardware did not finish in time";
    case PQS_ERROR_DEVICE: return "the device is absent or misbehaves";
    case PQS_ERROR_BUSY: return "a batch is in flight";
    case PQS_ERROR_SYSTEM: return "the operating system refused";
    default: return "the core gave a status of its own";
  }
}
