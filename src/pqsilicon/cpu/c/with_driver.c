/* Runs jobs through the driver's public calls and a bare-metal back end: the register port's if the
 * command line defines ON_PORT, and else the element's. */
#include "jobs.h"
#include "pqs_bare_metal.h"
#include "pqs_mmio.h"
#include "pqs_port.h"
#include "pqs_port_regs.h"
#include "pqs_regs.h"

#define ELEMENT ((void *)CHIP_ELEMENT)
#define MOST_JOBS 4 /* in a batch */

static const pqs_region ram[] = {{(void *)CHIP_RAM, CHIP_RAM_BYTES}, {NULL, 0}};

#ifdef ON_PORT
#define CYCLES PQS_PORT_CYCLES
static pqs_port port;
#else
#define CYCLES PQS_REG_CYCLES
#endif

static pqs_board board;
static pqs_device device;
static pqs_job batch[MOST_JOBS];
static const uint8_t mask_seed[PQS_MASK_SEED_BYTES] = {1};

static uint32_t microseconds(void) { return PROBE->microseconds; }

int runner_open(void) {
  pqs_platform platform;
  int result;
  board.registers = ELEMENT;
  board.memory = JOBS->memory.data;
  board.memory_size = JOBS->memory.size;
  board.microseconds = microseconds;
#ifdef ON_PORT
  pqs_port_board(&platform, &port, &board);
#else
  pqs_bare_metal_board(&platform, &board);
  platform.sync = chip_sync;
#endif
  platform.random = jobs_random;
  result = pqs_open(&device, &platform, MOST_JOBS);
  /* The jobs' randomness is counted out, so a masked core gets a seed that is no secret. */
  if (result == PQS_OK) pqs_seed_masks(&device, mask_seed);
  device.sync_is_whole = 1;
  device.timeout_us = JOBS->timeout_us;
  return result;
}

static int describe(const job *next, pqs_job *general) {
  const int result = pqs_prepare(&device, general, next->set, next->operation);
  int i;
  for (i = 0; i < PQS_MAX_INPUTS && next->inputs[i].data; i++) {
    general->inputs[i].data = next->inputs[i].data;
    general->inputs[i].size = next->inputs[i].size;
  }
  for (i = 0; i < PQS_MAX_OUTPUTS && next->outputs[i].data; i++) {
    general->outputs[i].data = next->outputs[i].data;
    general->outputs[i].size = next->outputs[i].size;
  }
  return result;
}

static int run_batch(const job *next) {
  int result = PQS_OK;
  uint32_t i;
  for (i = 0; i < next->count && result == PQS_OK; i++) result = describe(next, &batch[i]);
  if (result == PQS_OK) result = pqs_submit(&device, batch, next->count);
  return result == PQS_OK ? pqs_wait(&device) : result;
}

/* A wipe is timed from the first to the last read that finds it busy. That is a little too short,
 * so the rest of a call, which counts as the driver's, is a little too long. */
static uint32_t time_a_wipe(void) {
  uint32_t first = 0, last = 0;
  device.platform.write(device.platform.context, PQS_REG_ZEROIZE, 1u << PQS_REG_ZEROIZE_START_LSB);
  for (;;) {
    const uint32_t now = PROBE->cycles;
    const uint32_t wiping = device.platform.read(device.platform.context, PQS_REG_ZEROIZE);
    if (!(wiping >> PQS_REG_ZEROIZE_BUSY_LSB & 1)) break;
    if (!first) first = now;
    last = now;
  }
  return last - first;
}

void runner_run(const job *next, timing *taken) {
  const char *const set = next->set;
  ARGUMENTS(next);
  uint32_t i;
  board.reachable = next->copied ? NULL : ram;
  switch (next->call) {
    case CALL_KEYPAIR: TIME(pqs_keypair(&device, set, pk, sk)); break;
    case CALL_ENCAPS: TIME(pqs_encaps(&device, set, ct, ss, pk)); break;
    case CALL_DECAPS: TIME(pqs_decaps(&device, set, ss, ct, sk)); break;
    case CALL_SIGN:
      TIME(pqs_sign(&device, set, sig.data, m.data, m.size, ctx.data, ctx.size, sk));
      break;
    case CALL_VERIFY:
      TIME(pqs_verify(&device, set, sig.data, sig.size, m.data, m.size, ctx.data, ctx.size, pk));
      break;
    default: TIME(run_batch(next));
  }
  taken->interrupted = PROBE->interrupted;
  taken->element = pqs_mmio_read(ELEMENT, CYCLES);
  for (i = 0; i + 1 < next->count; i++) taken->element += batch[i].cycles;
  taken->wipe = time_a_wipe();
}
