/* The registers: opening, batches, time-outs and wipes. */
#include "pqs_internal.h"
#include "pqs_regs.h"

#define DEFAULT_TIMEOUT_US 5000000u
#define MAX_SLOTS 32768u

/* Steps through a batch. An index, which is what an optimiser would make of a plain pointer, needs
 * a library's multiplication on a processor such as RV32I. */
typedef pqs_job *volatile job_cursor;

static uint32_t get(const pqs_device *device, uint32_t offset) {
  return device->platform.read(device->platform.context, offset);
}

static void put(const pqs_device *device, uint32_t offset, uint32_t value) {
  device->platform.write(device->platform.context, offset, value);
}

static void put_address(const pqs_device *device, uint32_t offset, uint64_t address) {
  put(device, offset, (uint32_t)address);
  put(device, offset + 4, (uint32_t)(address >> 32));
}

static uint8_t *memory(const pqs_device *device, size_t offset) {
  return (uint8_t *)device->platform.memory + offset;
}

static void wipe_memory(const pqs_device *device, size_t start, size_t end) {
  if (start == end) return;
  pqs_wipe(memory(device, start), end - start);
  pqs_sync(device, memory(device, start), end - start, PQS_TO_DEVICE);
}

void pqs_wipe_copies(pqs_device *device) {
  const size_t start = pqs_ring_bytes(device);
  wipe_memory(device, start, device->dirty);
  device->used = start;
  if (!device->stuck) device->dirty = start; /* a stuck device may yet write there */
}

/* Stops and wipes the hardware. Until that has succeeded, it may still write to memory. */
static void start_wipe(pqs_device *device) {
  device->stuck = 1;
  put(device, PQS_REG_ZEROIZE, 1u << PQS_REG_ZEROIZE_START_LSB);
}

static int finish_wipe(pqs_device *device) {
  uint32_t budget = device->timeout_us;
  do {
    const uint32_t wiping = get(device, PQS_REG_ZEROIZE), control = get(device, PQS_REG_CONTROL);
    if (wiping == PQS_GONE || control == PQS_GONE) return PQS_ERROR_DEVICE;
    put(device, PQS_REG_ISR, 1u << PQS_REG_ISR_DONE_LSB);
    if (!PQS_FIELD(wiping, PQS_REG_ZEROIZE_BUSY) && PQS_FIELD(control, PQS_REG_CONTROL_IDLE)) {
      device->stuck = 0;
      return PQS_OK;
    }
    /* The steps grow after a millisecond, so that the accesses, which no one times, stay few. */
  } while (pqs_linger(device, &budget, 1 + (device->timeout_us - budget) / 1024));
  return PQS_ERROR_TIMEOUT;
}

static int wipe_cores(pqs_device *device) {
  start_wipe(device);
  return finish_wipe(device);
}

/* Jobs without a result get `otherwise`. Returns the first failure. */
static int collect(pqs_device *device, int otherwise) {
  job_cursor job = device->jobs;
  int result = PQS_OK;
  uint32_t i;
  for (i = 0; i < device->count; i++, job++) {
    pqs_unstage(device, job, memory(device, pqs_slot(device, i)), otherwise);
    if (result == PQS_OK) result = job->result;
  }
  return result;
}

/* With a `failure`, the jobs that had succeeded fail too, and lose their outputs. */
static void end_batch(pqs_device *device, int failure) {
  job_cursor job = device->jobs;
  device->first += device->count;
  for (; device->count; device->count--, job++) {
    if (failure != PQS_OK && job->result == PQS_OK) pqs_fail(device, job, failure);
  }
  device->jobs = NULL;
}

static int abandon(pqs_device *device, int cause) {
  const int wiped = wipe_cores(device);
  /* The last job may have ended just too late. The caller gets an error, so it gets no output. */
  const int late = collect(device, cause) == PQS_OK && cause != PQS_ZEROIZED;
  end_batch(device, late ? cause : wiped);
  pqs_wipe_copies(device);
  return wiped;
}

static void start_next(pqs_device *device) {
  put_address(device, PQS_REG_ARG, device->address + pqs_slot(device, device->started++));
  put(device, PQS_REG_CONTROL, 1u << PQS_REG_CONTROL_START_LSB);
}

static void rewind_ring(pqs_device *device) {
  uint32_t log2 = 0;
  device->first = 0;
  if (!device->has_ring) return;
  while (1u << log2 < device->slots) log2++;
  put_address(device, PQS_REG_RING_BASE, device->address);
  put(device, PQS_REG_RING_SIZE, log2);
}

/* A 32-bit processor would call a library to shift 64 bits by a variable. */
static uint32_t ones(uint32_t bits) { return bits < 32 ? ((uint32_t)1 << bits) - 1 : UINT32_MAX; }

static uint64_t last_address(uint32_t bits) {
  return (uint64_t)ones(bits > 32 ? bits - 32 : 0) << 32 | ones(bits);
}

int pqs_open(pqs_device *device, const pqs_platform *platform, uint32_t slots) {
  return pqs_start(device, platform, slots, platform ? platform->memory_size : 0);
}

int pqs_start(pqs_device *device, const pqs_platform *platform, uint32_t slots, size_t stale) {
  const pqs_operation *operation;
  uint32_t capability, i, known = 0, with_slots = 0;
  int result;
  if (!device) return PQS_ERROR_ARGUMENT;
  pqs_wipe(device, sizeof *device);
  if (!platform || !platform->read || !platform->write || !platform->translate ||
      !platform->memory || (uintptr_t)platform->memory % PQS_ALIGNMENT != 0 || slots == 0 ||
      slots > MAX_SLOTS || (slots & (slots - 1)) != 0) {
    return PQS_ERROR_ARGUMENT;
  }
  if (platform->memory_size / PQS_DESC_BYTES < slots) return PQS_ERROR_MEMORY;
  pqs_move(&device->platform, platform, sizeof *platform);
  device->timeout_us = DEFAULT_TIMEOUT_US;

  if (get(device, PQS_REG_IDENTITY) != PQS_REG_IDENTITY_MAGIC_RESET) return PQS_ERROR_DEVICE;
  capability = get(device, PQS_REG_CAPABILITY);
  if (get(device, PQS_REG_VERSION) != PQS_REG_VERSION_NUMBER_RESET ||
      PQS_FIELD(capability, PQS_REG_CAPABILITY_FIXED)) {
    return PQS_ERROR_UNSUPPORTED;
  }
  if (PQS_FIELD(capability, PQS_REG_CAPABILITY_ELEMENTS) > PQS_MAX_ELEMENTS)
    return PQS_ERROR_DEVICE;
  device->elements = PQS_FIELD(capability, PQS_REG_CAPABILITY_ELEMENTS);
  device->has_ring = PQS_FIELD(capability, PQS_REG_CAPABILITY_RING);
  device->address_bits = PQS_FIELD(capability, PQS_REG_CAPABILITY_ADDR_WIDTH);
  device->last_address = last_address(device->address_bits);
  for (i = 0; i < device->elements; i++) {
    device->designs[i] = get(device, PQS_REG_DESIGN + PQS_REG_DESIGN_STRIDE * i);
  }
  for (operation = pqs_catalog; operation->set; operation++) {
    const uint32_t able = pqs_able(device, operation);
    known |= able;
    if (operation->kind == PQS_ON_A_SLOT) with_slots |= able;
  }
  device->keeps_keys = with_slots == ones(device->elements);
  if (!known) return PQS_ERROR_UNSUPPORTED;
  if (!pqs_reach(device, platform->memory, platform->memory_size, &device->address) ||
      device->address % 8 != 0) {
    return PQS_ERROR_MEMORY;
  }

  /* First, because a job from before may still be writing. */
  result = device->keeps_keys && finish_wipe(device) == PQS_OK ? PQS_OK : wipe_cores(device);
  wipe_memory(device, 0, stale);
  if (result != PQS_OK) return result;
  device->slots = slots; /* from here on it counts as open */
  device->direct = 1;
  device->used = device->dirty = pqs_ring_bytes(device);
  rewind_ring(device);
  put(device, PQS_REG_IER, 1u << PQS_REG_IER_DONE_LSB);
  put(device, PQS_REG_GIE, 1u << PQS_REG_GIE_ENABLE_LSB);
  result = pqs_seed_masks(device, NULL);
  return result == PQS_ERROR_UNSUPPORTED || result == PQS_ERROR_RANDOM ? PQS_OK : result;
}

int pqs_seed_masks(pqs_device *device, const uint8_t seed[PQS_MASK_SEED_BYTES]) {
  pqs_job job;
  int result = pqs_prepare(device, &job, "", "seed-masks");
  uint32_t left = job.elements;
  job.inputs[0].data = seed;
  job.inputs[0].size = PQS_MASK_SEED_BYTES;
  for (; left && result == PQS_OK; left &= left - 1) {
    job.elements = left & (0 - left);
    result = pqs_submit(device, &job, 1);
    if (result == PQS_OK) result = pqs_wait(device);
  }
  return result;
}

int pqs_zeroize(pqs_device *device) {
  int result;
  if (!device || !device->slots) return PQS_ERROR_ARGUMENT;
  result = abandon(device, PQS_ZEROIZED);
  if (result == PQS_OK) rewind_ring(device);
  return result;
}

int pqs_stuck(const pqs_device *device) { return device && device->stuck; }

int pqs_submit(pqs_device *device, pqs_job *jobs, size_t count) {
  job_cursor job = jobs;
  uint32_t i;
  if (!device || !device->slots || !jobs || count == 0) return PQS_ERROR_ARGUMENT;
  if (device->jobs) return PQS_ERROR_BUSY;
  if (device->stuck) return PQS_ERROR_DEVICE;
  if (count > device->slots) return PQS_ERROR_MEMORY;
  for (i = 0; i < count; i++, job++) {
    const int result = pqs_stage(device, job, memory(device, pqs_slot(device, i)));
    if (result != PQS_OK) {
      pqs_wipe_copies(device);
      return job->result = result;
    }
  }
  device->jobs = jobs;
  device->count = (uint32_t)count;
  device->started = device->has_ring ? device->count : 0;
  if (device->has_ring) put(device, PQS_REG_RING_TAIL, (device->first + device->count) & 0xFFFFu);
  else start_next(device);
  return PQS_OK;
}

int pqs_poll(pqs_device *device) {
  uint32_t control, status, i;
  job_cursor job;
  int secret = 0, wiped = PQS_OK, result;
  if (!device || !device->jobs) return PQS_ERROR_ARGUMENT;
  control = get(device, PQS_REG_CONTROL);
  if (control == PQS_GONE) {
    abandon(device, PQS_ERROR_DEVICE);
    return PQS_ERROR_DEVICE;
  }
  if (!PQS_FIELD(control, PQS_REG_CONTROL_IDLE)) return PQS_PENDING;
  put(device, PQS_REG_ISR, 1u << PQS_REG_ISR_DONE_LSB);
  if (device->started < device->count) {
    start_next(device);
    return PQS_PENDING;
  }

  for (i = 0, job = device->jobs; i < device->count; i++, job++) secret |= job->operation->secret;
  status = PQS_FIELD(get(device, PQS_REG_STATUS), PQS_REG_STATUS_CODE);
  if (device->keep_secrets) secret = 0;
  if (secret && !device->keeps_keys) start_wipe(device); /* it runs during the collecting */
  result = collect(device, status == PQS_ZEROIZED || status == PQS_READ_ERROR ||
                                   status == PQS_WRITE_ERROR || status == PQS_BAD_DESCRIPTOR
                               ? (int)status
                               : PQS_ERROR_DEVICE);
  if (secret) {
    wiped = finish_wipe(device);
    pqs_wipe_copies(device);
  }
  end_batch(device, wiped);
  device->used = pqs_ring_bytes(device);
  return wiped == PQS_OK ? result : wiped;
}

int pqs_wait(pqs_device *device) {
  uint32_t budget, best = 0;
  int result;
  if (!device || !device->jobs) return PQS_ERROR_ARGUMENT;
  budget = device->timeout_us;
  while ((result = pqs_poll(device)) == PQS_PENDING) {
    /* Only a new record renews the budget, so no device can keep this loop going. */
    uint32_t done = device->started - 1;
    if (device->has_ring) done = (get(device, PQS_REG_RING_DONE) - device->first) & 0xFFFFu;
    if (done > best && done <= device->count) {
      best = done;
      budget = device->timeout_us;
    }
    if (!pqs_linger(device, &budget, budget)) {
      abandon(device, PQS_ERROR_TIMEOUT);
      return PQS_ERROR_TIMEOUT;
    }
  }
  return result;
}

int pqs_take_over(pqs_device *device, pqs_job *job, int failure) {
  device->jobs = job;
  device->count = device->started = 1;
  if (failure == PQS_OK) return pqs_wait(device);
  abandon(device, failure);
  return failure;
}
