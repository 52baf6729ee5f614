/* From a job to its descriptor and back: copies, randomness, the cache and the byte order. */
#include "pqs_internal.h"
#include "pqs_regs.h"

#define MAX_FIELDS (PQS_MAX_INPUTS + PQS_MAX_OUTPUTS)
#define MAX_SEGMENTS (PQS_DESC_SEGMENT_ADDRESS_COUNT / 2) /* each way */

struct pqs_plan {
  uint8_t *descriptor;
  unsigned first_output;
  uint64_t addresses[MAX_FIELDS];
  int64_t lengths[MAX_FIELDS];
  uint32_t inputs, outputs, key_slot, key_flags;
  int failed;
};

#define KEY_FLAGS \
  (PQS_PRIVATE_RANDOM | PQS_PRIVATE_SECRET | PQS_NO_PUBLIC | PQS_PRIVATE_ONLY | PQS_PURE_ONLY)
#define WORD sizeof(size_t)

void pqs_wipe(void *data, size_t size) {
  uint8_t *at = (uint8_t *)data;
  for (; size && (uintptr_t)at % WORD; size--) *(volatile uint8_t *)at++ = 0;
  if (size >= 4 * WORD) {
    const size_t lines = size - size % (4 * WORD);
    pqs_wipe_lines(at, lines);
    at += lines;
    size -= lines;
  }
  for (; size >= WORD; size -= WORD, at += WORD) *(pqs_word *)(void *)at = 0;
  while (size--) *(volatile uint8_t *)at++ = 0;
}

/* Fills whole words from a source that starts `early` bytes before a word does. It reads no byte
 * beyond the source, and so leaves the last word to its caller. Returns the bytes that it wrote. */
static size_t copy_skewed(pqs_word *to, const volatile uint8_t *from, size_t size,
                          size_t early) {
  const pqs_word *next = (const pqs_word *)(from + early);
  const size_t whole = (size - early) & ~(WORD - 1);
  const pqs_word *const end = to + whole / WORD;
  size_t carry = 0, i;
  for (i = early; i--;) carry = carry << 8 | from[i];
  while (to != end) {
    const size_t word = *next++;
    *to++ = carry | word << 8 * early;
    carry = word >> 8 * (WORD - early);
  }
  return whole;
}

static size_t copy_aligned(pqs_word *to, const pqs_word *from, size_t size) {
  const pqs_word *const end = to + size / WORD;
  for (; end - to >= 4; to += 4, from += 4) {
    const size_t a = from[0], b = from[1], c = from[2], d = from[3];
    to[0] = a;
    to[1] = b;
    to[2] = c;
    to[3] = d;
  }
  while (to != end) *to++ = *from++;
  return size & ~(WORD - 1);
}

static void copy_upwards(volatile uint8_t *to, const volatile uint8_t *from, size_t size) {
  size_t early, done = 0;
  for (; size && (uintptr_t)to % WORD; size--) *to++ = *from++;
  early = (0 - (uintptr_t)from) % WORD;
  if (early == 0) {
    done = copy_aligned((pqs_word *)to, (const pqs_word *)from, size);
  } else if (size > early && pqs_is_little_endian()) {
    done = copy_skewed((pqs_word *)to, from, size, early);
  }
  for (; done < size; done++) to[done] = from[done];
}

void pqs_move(void *to, const void *from, size_t size) {
  const size_t gap = (uintptr_t)to - (uintptr_t)from; /* it wraps around if `to` is the lower */
  if (gap == 0) return;
  /* A target that starts within the source is filled from its end, by pieces of that gap. */
  while (size) {
    const size_t piece = gap < size ? gap : size;
    size -= piece;
    copy_upwards((uint8_t *)to + size, (const uint8_t *)from + size, piece);
  }
}

int64_t pqs_floor_div(int64_t a, int64_t b) {
  const uint64_t divisor = b < 0 ? 0 - (uint64_t)b : (uint64_t)b;
  uint64_t bits = a < 0 ? 0 - (uint64_t)a : (uint64_t)a, rest = 0;
  unsigned i;
  if (b == 0) return -1;
  for (i = 0; i < 64; i++) { /* the dividend leaves `bits` at the top as the quotient enters */
    rest = rest << 1 | bits >> 63;
    bits <<= 1;
    if (rest >= divisor) {
      rest -= divisor;
      bits |= 1;
    }
  }
  return (int64_t)((a < 0) == (b < 0) ? bits : 0 - bits - (rest != 0));
}

void pqs_plan_words(pqs_plan *plan, uint32_t head, uint32_t msg_len, uint32_t out_len,
                    uint32_t ctx_len, int fits) {
  uint8_t *command = plan->descriptor + PQS_DESC_COMMAND;
  if (!fits) plan->failed = 1;
  pqs_store(command, (uint64_t)msg_len << 32 | head | plan->key_flags << 16);
  pqs_store(command + PQS_DESC_COMMAND_STRIDE,
            (uint64_t)(ctx_len | plan->key_slot << 8) << 32 | out_len);
}

/* A segment never leaves its buffer. An input of the wrong length stays so, for the core to refuse.
 */
void pqs_plan_span(pqs_plan *plan, unsigned field, uint32_t start, uint32_t end) {
  const uint32_t length = (uint32_t)plan->lengths[field];
  uint32_t *count = field < plan->first_output ? &plan->inputs : &plan->outputs;
  uint8_t *entry =
      plan->descriptor + PQS_DESC_SEGMENT_ADDRESS_STRIDE * (plan->inputs + plan->outputs);
  if (end > length) end = length;
  if (end <= start) return;
  if (*count == MAX_SEGMENTS) {
    plan->failed = 1;
    return;
  }
  ++*count;
  pqs_store(entry + PQS_DESC_SEGMENT_ADDRESS, plan->addresses[field] + start);
  pqs_store(entry + PQS_DESC_SEGMENT_LENGTH, end - start);
}

uint8_t *pqs_make_copy(pqs_device *device, const void *data, size_t size, uint64_t *address) {
  uint8_t *copy = pqs_reserve(device, size, address);
  if (copy && data) pqs_move(copy, data, size);
  else if (copy) pqs_wipe(copy, size);
  return copy;
}

/* The bytes of a field, which has none here if it takes the private port. */
static uint32_t size_in(const pqs_job *job, unsigned field) {
  const pqs_field *found = &job->operation->fields[field];
  const uint32_t flag = found->role == PQS_RANDOM          ? PQS_PRIVATE_RANDOM
                        : found->role == PQS_SHARED_SECRET ? PQS_PRIVATE_SECRET
                                                           : 0;
  return job->key_flags & flag ? 0 : found->size;
}

static int is_drawn(const pqs_job *job, unsigned i) {
  return !job->inputs[i].data && job->operation->fields[i].role == PQS_RANDOM;
}

static int draw(pqs_device *device, const pqs_job *job, pqs_plan *plan) {
  const pqs_operation *operation = job->operation;
  const pqs_platform *platform = &device->platform;
  size_t total = 0, at = 0;
  uint64_t address;
  uint8_t *pool;
  unsigned i;
  for (i = 0; i < operation->inputs; i++) {
    if (!is_drawn(job, i)) continue;
    plan->lengths[i] = size_in(job, i);
    total += size_in(job, i);
  }
  if (total == 0) return PQS_OK;
  pool = pqs_reserve(device, total, &address);
  if (!pool) return PQS_ERROR_MEMORY;
  if (!platform->random) return PQS_ERROR_RANDOM;
  for (i = 0; i < operation->inputs; i++) {
    const size_t size = size_in(job, i);
    if (!is_drawn(job, i) || size == 0) continue;
    if ((!operation->one_draw || at == 0) &&
        platform->random(platform->random_context, pool + at, operation->one_draw ? total : size)) {
      return PQS_ERROR_RANDOM;
    }
    plan->addresses[i] = address + at;
    at += size;
  }
  pqs_sync(device, pool, total, PQS_TO_DEVICE);
  return PQS_OK;
}

/* Makes a buffer visible to the device: itself, or else the copy that `copy` then points to. */
static int expose(pqs_device *device, pqs_plan *plan, unsigned field, const void *data, size_t size,
                  uint8_t **copy) {
  *copy = NULL;
  plan->lengths[field] = (int64_t)size;
  if (size == 0) return PQS_OK;
  if (!data || (uint64_t)size >> 32) return PQS_ERROR_ARGUMENT;
  if (!pqs_reach(device, data, size, &plan->addresses[field])) {
    const void *content = field < plan->first_output ? data : NULL;
    *copy = pqs_make_copy(device, content, size, &plan->addresses[field]);
    if (!*copy) return PQS_ERROR_MEMORY;
  }
  pqs_sync(device, *copy ? *copy : data, size, PQS_TO_DEVICE);
  return PQS_OK;
}

/* A command that does not fit its segments would end in a wipe, which empties the key slots. */
static int check_keyed(const pqs_device *device, const pqs_job *job) {
  const uint8_t kind = job->operation->kind;
  const int keyless = kind == PQS_ORDINARY || kind == PQS_SEEDING;
  if (keyless && !job->key_slot && !job->key_flags) return PQS_OK;
  if (!device->keeps_keys) return PQS_ERROR_UNSUPPORTED;
  if (job->key_slot > 0xFF || job->key_flags & ~(uint32_t)KEY_FLAGS) return PQS_ERROR_ARGUMENT;
  return (job->key_slot != 0) == (kind == PQS_ON_A_SLOT) ? PQS_OK : PQS_ERROR_ARGUMENT;
}

int pqs_stage(pqs_device *device, pqs_job *job, uint8_t *descriptor) {
  const pqs_operation *operation = job->operation;
  pqs_plan plan;
  uint32_t elements;
  unsigned i;
  int result;
  if (!operation) return PQS_ERROR_ARGUMENT;
  elements = job->elements & pqs_able(device, operation);
  if (!elements) return PQS_ERROR_UNSUPPORTED;
  result = check_keyed(device, job);
  if (result != PQS_OK) return result;
  if (operation->kind != PQS_ORDINARY) elements &= 0 - elements; /* each has slots of its own */
  job->result = PQS_PENDING;
  job->status = PQS_REJECT;
  plan.inputs = plan.outputs = 0;
  plan.key_slot = job->key_slot;
  plan.key_flags = job->key_flags;
  plan.failed = 0;
  plan.descriptor = descriptor;
  plan.first_output = operation->inputs;

  result = draw(device, job, &plan);
  for (i = 0; i < operation->inputs && result == PQS_OK; i++) {
    uint8_t *copy;
    if (is_drawn(job, i)) continue;
    result = expose(device, &plan, i, job->inputs[i].data, job->inputs[i].size, &copy);
  }
  for (i = 0; i < operation->outputs && result == PQS_OK; i++) {
    const unsigned field = operation->inputs + i;
    const uint32_t size = size_in(job, field);
    if (size != PQS_ANY_SIZE && size != job->outputs[i].size) return PQS_ERROR_ARGUMENT;
    result =
        expose(device, &plan, field, job->outputs[i].data, job->outputs[i].size, &job->staged[i]);
  }
  if (result != PQS_OK) return result;

  operation->lay_out(&plan, plan.lengths);
  if (plan.failed) return PQS_ERROR_ARGUMENT;
  pqs_store(descriptor + PQS_DESC_RESULT, (uint64_t)PQS_REJECT << PQS_DESC_RESULT_STATUS_LSB);
  pqs_store(descriptor + PQS_DESC_HEADER,
            (uint64_t)elements << PQS_DESC_HEADER_ELEMENTS_LSB |
                (uint64_t)plan.inputs << PQS_DESC_HEADER_INPUTS_LSB |
                (uint64_t)plan.outputs << PQS_DESC_HEADER_OUTPUTS_LSB |
                (uint64_t)PQS_DESC_HEADER_VERSION_RESET << PQS_DESC_HEADER_VERSION_LSB);
  pqs_sync(
      device, descriptor,
      PQS_DESC_SEGMENT_ADDRESS + PQS_DESC_SEGMENT_ADDRESS_STRIDE * (plan.inputs + plan.outputs),
      PQS_TO_DEVICE);
  return PQS_OK;
}

/* Success takes the one status that the operation ends with, and inputs of the set's sizes. */
static int judge(const pqs_job *job) {
  const pqs_operation *operation = job->operation;
  const int verdict = !operation->outputs && operation->kind == PQS_ORDINARY;
  unsigned i;
  if (job->status != PQS_OK && job->status != PQS_ACCEPT) return (int)job->status;
  if (job->status != (verdict ? PQS_ACCEPT : PQS_OK)) return PQS_ERROR_DEVICE;
  for (i = 0; i < operation->inputs; i++) {
    const uint32_t size = size_in(job, i);
    if (size != PQS_ANY_SIZE && !is_drawn(job, i) && size != job->inputs[i].size) {
      return job->inputs[i].size < size ? PQS_INPUT_SHORT : PQS_INPUT_LONG;
    }
  }
  return PQS_OK;
}

void pqs_fail(const pqs_device *device, pqs_job *job, int cause) {
  unsigned i;
  job->result = cause;
  for (i = 0; i < job->operation->outputs; i++) {
    void *data = job->outputs[i].data;
    pqs_wipe(data, job->outputs[i].size);
    if (!job->staged[i]) pqs_sync(device, data, job->outputs[i].size, PQS_TO_DEVICE);
  }
}

void pqs_unstage(pqs_device *device, pqs_job *job, const uint8_t *descriptor, int otherwise) {
  uint64_t word;
  unsigned i;
  pqs_sync(device, descriptor + PQS_DESC_RESULT, 8, PQS_FROM_DEVICE);
  word = pqs_load_word(descriptor + PQS_DESC_RESULT);
  word |= (uint64_t)pqs_load_word(descriptor + PQS_DESC_RESULT + 4) << 32;
  job->result = otherwise;
  if (PQS_FIELD(word, PQS_DESC_RESULT_DONE)) {
    job->status = PQS_FIELD(word, PQS_DESC_RESULT_STATUS);
    job->element = PQS_FIELD(word, PQS_DESC_RESULT_ELEMENT);
    job->cycles = PQS_FIELD(word, PQS_DESC_RESULT_CYCLES);
    if (job->status != PQS_ZEROIZED || otherwise != PQS_ERROR_TIMEOUT) job->result = judge(job);
  }
  for (i = 0; i < job->operation->outputs; i++) {
    void *data = job->outputs[i].data;
    const size_t size = job->outputs[i].size;
    if (!device->sync_is_whole)
      pqs_sync(device, job->staged[i] ? job->staged[i] : data, size, PQS_FROM_DEVICE);
    if (job->result == PQS_OK && job->staged[i]) pqs_move(data, job->staged[i], size);
  }
  if (job->result != PQS_OK) pqs_fail(device, job, job->result);
}
