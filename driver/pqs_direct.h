/* The short way through one job, for the calls of pqs_calls.c, which alone includes this file.
 *
 * On a small processor a job's cost is mostly the fetching of the driver's code. So this is one
 * compact stretch that fills the descriptor from a recipe, and handles nothing but success. A call
 * that it cannot start, and a job that does not end well, go to the code that runs batches. */
#ifndef PQS_DIRECT_H
#define PQS_DIRECT_H

#include "pqs_internal.h"
#include "pqs_regs.h"

#define MOST_OUTPUTS 2
#define WIPE_US 1000u /* a wipe that takes longer is done again, with the whole time-out */

/* A call's buffers, by role. Only those that the caller gives a size have one. */
typedef struct {
  const void *data[PQS_SIGNATURE + 1];
  size_t size[PQS_SIGNATURE + 1];
} arguments;

typedef struct {
  void *data;
  uint8_t *written; /* by the device: `data`, or its copy */
  size_t size, unused; /* four words, which RV32I can index with no multiplication */
} output;

typedef enum { NOT_STARTED, NO_RANDOMNESS, UNSETTLED, TIMED_OUT, VANISHED, SUCCEEDED } outcome;

static uint32_t get(const pqs_device *device, uint32_t offset) {
  return device->platform.read(device->platform.context, offset);
}

static void put(const pqs_device *device, uint32_t offset, uint32_t value) {
  device->platform.write(device->platform.context, offset, value);
}

/* The recipe, and the first element that it is for. */
static const pqs_recipe *recipe_for(const pqs_device *device, const char *set, unsigned call,
                                    uint32_t *element) {
  const pqs_recipe *recipe = pqs_recipes[(pqs_name_sum(set) + call) % PQS_BUCKETS];
  for (; recipe; recipe = recipe->next) {
    if (recipe->call != call || !pqs_same_name(recipe->set, set)) continue;
    for (*element = 0; *element < device->elements; ++*element) {
      if (device->designs[*element] == recipe->design) return recipe;
    }
  }
  return NULL;
}

/* Shows the fields to the device, and writes their segments. UNSETTLED lets the job start. */
static outcome lay_out(pqs_device *device, const pqs_recipe *recipe, const arguments *given,
                       uint8_t *descriptor, output *next) {
  const pqs_platform *platform = &device->platform;
  const pqs_recipe_field *field = recipe->fields;
  const pqs_recipe_segment *segment = recipe->segments;
  for (; field->use != PQS_NO_FIELD; field++) {
    const pqs_use use = (pqs_use)field->use;
    const pqs_recipe_segment *const last = segment + field->segments;
    size_t size = field->most;
    uint64_t address;
    uint8_t *seen;
    if (use == PQS_SIZED_INPUT) {
      size = given->size[field->role];
      if (size < field->least || size > field->most) return NOT_STARTED;
      if (field->size_at) pqs_store_word(descriptor + field->size_at, (uint32_t)size);
    }
    if (use == PQS_DRAWN) {
      seen = pqs_reserve(device, size, &address);
      if (!seen || !platform->random) return NOT_STARTED;
      if (platform->random(platform->random_context, seen, size)) return NO_RANDOMNESS;
    } else {
      void *data = (void *)(uintptr_t)given->data[field->role];
      seen = (uint8_t *)data;
      if (seen && !pqs_reach(device, data, size, &address))
        seen = pqs_make_copy(device, use == PQS_OUTPUT ? NULL : data, size, &address);
      if (!seen) return NOT_STARTED;
      if (use == PQS_OUTPUT) {
        next->data = data;
        next->written = seen;
        next++->size = size;
      }
    }
    pqs_sync(device, seen, size, PQS_TO_DEVICE);
    for (; segment != last; segment++) {
      const uint32_t offset = segment->offset, length = segment->length;
      uint8_t *entry = descriptor + segment->at;
      pqs_store(entry, address + offset);
      pqs_store(entry + PQS_DESC_SEGMENT_LENGTH - PQS_DESC_SEGMENT_ADDRESS,
                length ? length : (uint32_t)size - offset);
    }
  }
  return UNSETTLED;
}

/* Waits until a register's bit has the wanted value, by steps of at most `step` microseconds. */
static PQS_NOT_INLINE outcome await(const pqs_device *device, uint32_t offset, uint32_t bit,
                                    uint32_t wanted, uint32_t budget, uint32_t step) {
  do {
    const uint32_t value = get(device, offset);
    if (value == PQS_GONE) return VANISHED;
    if ((value & bit) == wanted) {
      put(device, PQS_REG_ISR, 1u << PQS_REG_ISR_DONE_LSB);
      return SUCCEEDED;
    }
  } while (pqs_linger(device, &budget, step));
  return TIMED_OUT;
}

/* What follows the job. Whatever it leaves unsettled can safely be done again. */
static PQS_NOT_INLINE outcome land(pqs_device *device, int secret, const uint8_t *result,
                                   const output *outputs) {
  const uint32_t done = 1u << PQS_DESC_RESULT_DONE_LSB;
  const uint32_t status = (1u << PQS_DESC_RESULT_STATUS_BITS) - 1;
  const int wiping = secret && !device->keep_secrets;
  int i;
  if (wiping && !device->keeps_keys)
    put(device, PQS_REG_ZEROIZE, 1u << PQS_REG_ZEROIZE_START_LSB);
  for (i = 0; i < MOST_OUTPUTS && !device->sync_is_whole; i++)
    pqs_sync(device, outputs[i].written, outputs[i].size, PQS_FROM_DEVICE);
  pqs_sync(device, result, 8, PQS_FROM_DEVICE);
  if ((pqs_load_word(result) & (done | status)) != (done | (secret ? PQS_OK : PQS_ACCEPT)))
    return UNSETTLED;
  for (i = 0; i < MOST_OUTPUTS; i++, outputs++) {
    if (outputs->written != outputs->data) pqs_move(outputs->data, outputs->written, outputs->size);
  }
  device->used = pqs_ring_bytes(device);
  if (wiping) {
    const uint32_t budget = device->timeout_us < WIPE_US ? device->timeout_us : WIPE_US;
    uint8_t *const copies = (uint8_t *)device->platform.memory + device->used;
    const size_t size = device->dirty - device->used;
    const uint32_t busy = 1u << PQS_REG_ZEROIZE_BUSY_LSB;
    const outcome wiped = await(device, PQS_REG_ZEROIZE, busy, 0, budget, 1);
    if (wiped != SUCCEEDED) return wiped == TIMED_OUT ? UNSETTLED : wiped;
    pqs_wipe_lines(copies, size);
    pqs_sync(device, copies, size, PQS_TO_DEVICE);
    device->dirty = device->used;
  }
  device->first++;
  return SUCCEEDED;
}

/* It fills in the `outputs` that the call has, and leaves the others empty. */
static outcome run_direct(pqs_device *device, const char *set, unsigned call,
                          const arguments *given, output outputs[MOST_OUTPUTS]) {
  const uint32_t idle = 1u << PQS_REG_CONTROL_IDLE_LSB;
  const pqs_recipe *recipe;
  uint8_t *descriptor;
  uint32_t element, i;
  size_t slot;
  outcome state;
  if (!device || !set || !device->direct || device->jobs || device->stuck) return NOT_STARTED;
  recipe = recipe_for(device, set, call, &element);
  if (!recipe) return NOT_STARTED;

  for (i = 0; i < MOST_OUTPUTS; i++) {
    outputs[i].data = outputs[i].written = NULL;
    outputs[i].size = 0;
  }
  slot = pqs_slot(device, 0);
  descriptor = (uint8_t *)device->platform.memory + slot;
  pqs_store(descriptor + PQS_DESC_RESULT, (uint64_t)PQS_REJECT << PQS_DESC_RESULT_STATUS_LSB);
  pqs_store(descriptor + PQS_DESC_HEADER,
            (uint64_t)PQS_DESC_HEADER_VERSION_RESET << PQS_DESC_HEADER_VERSION_LSB |
                1u << (PQS_DESC_HEADER_ELEMENTS_LSB + element) |
                (uint32_t)recipe->inputs << PQS_DESC_HEADER_INPUTS_LSB |
                (uint32_t)recipe->outputs << PQS_DESC_HEADER_OUTPUTS_LSB);
  for (i = 0; i < 4; i++) pqs_store_word(descriptor + PQS_DESC_COMMAND + 4 * i, recipe->command[i]);
  state = lay_out(device, recipe, given, descriptor, outputs);
  if (state != UNSETTLED) {
    pqs_wipe_copies(device);
    return state;
  }
  pqs_sync(device, descriptor,
           PQS_DESC_SEGMENT_ADDRESS +
               PQS_DESC_SEGMENT_ADDRESS_STRIDE * ((size_t)recipe->inputs + recipe->outputs),
           PQS_TO_DEVICE);

  if (device->has_ring) {
    put(device, PQS_REG_RING_TAIL, (device->first + 1) & 0xFFFFu);
  } else {
    const uint64_t address = device->address + slot;
    put(device, PQS_REG_ARG, (uint32_t)address);
    put(device, PQS_REG_ARG + 4, (uint32_t)(address >> 32));
    put(device, PQS_REG_CONTROL, 1u << PQS_REG_CONTROL_START_LSB);
  }
  state = await(device, PQS_REG_CONTROL, idle, idle, device->timeout_us, UINT32_MAX);
  if (state != SUCCEEDED) return state;
  return land(device, recipe->secret, descriptor + PQS_DESC_RESULT, outputs);
}

#endif
