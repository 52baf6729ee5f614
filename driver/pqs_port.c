/* The processor in the place of an element's bus master. The rest of the driver describes a job and
 * starts it as on any element. This file answers those few register accesses, and moves the
 * descriptor's segments through the port. So both share one path for batches, time-outs and
 * wipes. */
#include "pqs_port.h"

#include "pqs_bytes.h"
#include "pqs_internal.h"
#include "pqs_port_regs.h"
#include "pqs_regs.h"

#define GONE UINT32_MAX /* what a read gives when nothing answers */
#define WORD 4u
#define ALL_INTERRUPTS \
  (1u << PQS_PORT_IER_DONE_LSB | 1u << PQS_PORT_IER_INPUT_LSB | 1u << PQS_PORT_IER_OUTPUT_LSB)

static uint32_t get(const pqs_port *port, uint32_t offset) {
  uint8_t word[WORD];
  port->bus.read(port->bus.context, offset, word, 1);
  return pqs_load32(word);
}

static void put(const pqs_port *port, uint32_t offset, uint32_t value) {
  uint8_t word[WORD];
  pqs_store32(word, value);
  port->bus.write(port->bus.context, offset, word, 1);
}

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static uint8_t *pointer(uint32_t low, uint32_t high) {
  return (uint8_t *)(uintptr_t)((uint64_t)high << 32 | low);
}

/* ---- Packets. The driver's descriptors hold no empty segment. ---- */

static void advance(pqs_port_packet *packet, uint32_t bytes) {
  packet->left -= bytes;
  if (packet->left) {
    packet->data += bytes;
  } else if (packet->others) {
    const uint8_t *address = packet->next + PQS_DESC_SEGMENT_ADDRESS;
    packet->data = pointer(pqs_load32(address), pqs_load32(address + WORD));
    packet->left = pqs_load32(packet->next + PQS_DESC_SEGMENT_LENGTH);
    packet->next += PQS_DESC_SEGMENT_ADDRESS_STRIDE;
    packet->others--;
  }
}

static void begin(pqs_port_packet *packet, const uint8_t *descriptor, uint32_t first,
                  uint32_t segments) {
  packet->left = 0;
  packet->next = descriptor + PQS_DESC_SEGMENT_ADDRESS_STRIDE * first;
  packet->others = segments;
  advance(packet, 0);
}

/* Sends a word that is short, or the last of its segment. */
static void feed_one(pqs_port *port) {
  pqs_port_packet *input = &port->input;
  const uint32_t bytes = least(input->left, port->word_bytes);
  uint32_t offset = PQS_PORT_DATA_IN;
  uint8_t word[WORD];
  if (bytes == input->left) {
    offset = (input->others ? PQS_PORT_SEGMENT_END : PQS_PORT_PACKET_END) + WORD * (bytes - 1);
    port->input_open = input->others != 0;
  }
  pqs_wipe(word, WORD);
  pqs_move(word, input->data, bytes);
  port->bus.write(port->bus.context, offset, word, 1);
  pqs_wipe(word, WORD);
  advance(input, bytes);
}

static void feed(pqs_port *port, uint32_t room) {
  pqs_port_packet *input = &port->input;
  while (room && port->input_open) {
    uint32_t words = 1;
    if (input->left == 0) {
      put(port, PQS_PORT_NO_INPUT, 0);
      port->input_open = 0;
    } else if (input->left > WORD && port->word_bytes == WORD) {
      words = least((input->left - 1) / WORD, room);
      port->bus.write(port->bus.context, PQS_PORT_DATA_IN, input->data, words);
      advance(input, WORD * words);
    } else {
      feed_one(port);
    }
    room -= words;
  }
}

/* Returns 0 if there is more output than the segments hold. */
static int drain(pqs_port *port, uint32_t fill) {
  pqs_port_packet *output = &port->output;
  while (fill && output->left) {
    uint32_t words = 1, bytes = least(output->left, port->word_bytes);
    if (bytes == WORD) {
      words = least(output->left / WORD, fill);
      bytes = WORD * words;
      port->bus.read(port->bus.context, PQS_PORT_DATA_OUT, output->data, words);
    } else {
      uint8_t word[WORD];
      port->bus.read(port->bus.context, PQS_PORT_DATA_OUT, word, 1);
      pqs_move(output->data, word, bytes);
      pqs_wipe(word, WORD);
    }
    advance(output, bytes);
    fill -= words;
  }
  return fill == 0;
}

/* ---- A job ---- */

static void report(pqs_port *port, uint32_t status, uint32_t cycles) {
  uint8_t *result = port->descriptor + PQS_DESC_RESULT;
  pqs_store32(result, status << PQS_DESC_RESULT_STATUS_LSB | 1u << PQS_DESC_RESULT_DONE_LSB);
  pqs_store32(result + PQS_DESC_RESULT_CYCLES_LSB / 8, cycles);
  port->descriptor = NULL;
}

/* Returns 0 if the port has gone. */
static int finish(pqs_port *port) {
  const uint32_t cycles = get(port, PQS_PORT_CYCLES), status = get(port, PQS_PORT_RESULT);
  const int good = status == PQS_OK || status == PQS_ACCEPT;
  if (status >> PQS_PORT_RESULT_CODE_BITS) return 0;
  report(port, good && (port->input_open || port->output.left) ? PQS_BAD_DESCRIPTOR : status,
         cycles);
  return 1;
}

static void zeroize(const pqs_port *port) {
  put(port, PQS_PORT_ZEROIZE, 1u << PQS_PORT_ZEROIZE_START_LSB);
}

/* Moves data for as long as the port has some or takes some. Returns an element's CONTROL. */
static uint32_t work(pqs_port *port) {
  const uint32_t idle = 1u << PQS_REG_CONTROL_IDLE_LSB;
  while (port->descriptor) {
    const uint32_t status = get(port, PQS_PORT_STATUS);
    const uint32_t room = port->input_open ? PQS_FIELD(status, PQS_PORT_STATUS_ROOM) : 0;
    const uint32_t fill = PQS_FIELD(status, PQS_PORT_STATUS_FILL);
    if (status == GONE) return GONE;
    if (!PQS_FIELD(status, PQS_PORT_STATUS_BUSY)) return finish(port) ? idle : GONE;
    if (!room && !fill) return 0;
    if (drain(port, fill)) {
      feed(port, room);
    } else {
      zeroize(port);
      report(port, PQS_BAD_DESCRIPTOR, 0);
    }
  }
  return idle;
}

static void start(pqs_port *port) {
  uint8_t *descriptor = pointer(port->argument[0], port->argument[1]);
  const uint32_t header = pqs_load32(descriptor + PQS_DESC_HEADER);
  const uint32_t inputs = PQS_FIELD(header, PQS_DESC_HEADER_INPUTS);
  uint32_t at;
  for (at = 0; at < WORD * PQS_PORT_COMMAND_COUNT; at += WORD) {
    port->bus.write(port->bus.context, PQS_PORT_COMMAND + at, descriptor + PQS_DESC_COMMAND + at,
                    1);
  }
  put(port, PQS_PORT_CONTROL, 1u << PQS_PORT_CONTROL_START_LSB);
  begin(&port->input, descriptor, 0, inputs);
  begin(&port->output, descriptor, inputs, PQS_FIELD(header, PQS_DESC_HEADER_OUTPUTS));
  port->input_open = 1;
  port->inherited = 0;
  port->descriptor = descriptor;
  work(port);
}

/* ---- The registers of an element ---- */

static uint32_t identify(pqs_port *port) {
  if (get(port, PQS_PORT_IDENTITY) != PQS_PORT_IDENTITY_MAGIC_RESET) return GONE;
  port->inherited = 1;
  port->word_bytes = PQS_FIELD(get(port, PQS_PORT_CAPABILITY), PQS_PORT_CAPABILITY_WORD_BYTES);
  return port->word_bytes >= 1 && port->word_bytes <= WORD ? PQS_REG_IDENTITY_MAGIC_RESET : GONE;
}

/* Brings an earlier user's job nearer its end without a wipe, which would empty the key slots. */
static void wind_down(const pqs_port *port, uint32_t status) {
  uint32_t fill = PQS_FIELD(status, PQS_PORT_STATUS_FILL);
  uint8_t word[WORD];
  if (PQS_FIELD(status, PQS_PORT_STATUS_ROOM)) put(port, PQS_PORT_NO_INPUT, 0);
  while (fill--) port->bus.read(port->bus.context, PQS_PORT_DATA_OUT, word, 1);
  pqs_wipe(word, WORD);
}

/* A port that is still busy has not heard of the wipe. */
static uint32_t wiping(const pqs_port *port) {
  const uint32_t status = get(port, PQS_PORT_STATUS);
  if (status == GONE) return GONE;
  if (port->inherited) wind_down(port, status);
  return (PQS_FIELD(status, PQS_PORT_STATUS_WIPING) | PQS_FIELD(status, PQS_PORT_STATUS_BUSY))
         << PQS_REG_ZEROIZE_BUSY_LSB;
}

static uint32_t read_register(void *context, uint32_t offset) {
  pqs_port *port = (pqs_port *)context;
  if (offset == PQS_REG_CONTROL) return work(port);
  if (offset == PQS_REG_ZEROIZE) return wiping(port);
  if (offset == PQS_REG_IDENTITY) return identify(port);
  if (offset == PQS_REG_DESIGN) return get(port, PQS_PORT_DESIGN);
  if (offset == PQS_REG_VERSION) {
    const int known = get(port, PQS_PORT_VERSION) == PQS_PORT_VERSION_NUMBER_RESET;
    return known ? PQS_REG_VERSION_NUMBER_RESET : 0;
  }
  if (offset == PQS_REG_CAPABILITY) {
    return 64u << PQS_REG_CAPABILITY_ADDR_WIDTH_LSB | 1u << PQS_REG_CAPABILITY_ELEMENTS_LSB;
  }
  return 0; /* STATUS too: every job's result is in its descriptor */
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
  pqs_port *port = (pqs_port *)context;
  if (offset == PQS_REG_ARG || offset == PQS_REG_ARG + WORD) {
    port->argument[offset != PQS_REG_ARG] = value;
  } else if (offset == PQS_REG_CONTROL) {
    start(port);
  } else if (offset == PQS_REG_ISR) {
    put(port, PQS_PORT_ISR, 1u << PQS_PORT_ISR_DONE_LSB);
  } else if (offset == PQS_REG_IER) {
    put(port, PQS_PORT_IER, ALL_INTERRUPTS);
  } else if (offset == PQS_REG_ZEROIZE) {
    port->descriptor = NULL;
    port->inherited = 0;
    zeroize(port);
  }
}

static int in_place(void *context, const void *data, size_t size, uint64_t *address) {
  (void)context;
  (void)size;
  *address = (uintptr_t)data;
  return 1;
}

static uint32_t wait_on_bus(void *context, uint32_t us) {
  const pqs_port *port = (const pqs_port *)context;
  return port->bus.wait(port->bus.context, us);
}

void pqs_port_bus(pqs_platform *platform, pqs_port *port, const pqs_bus *bus, void *memory,
                  size_t memory_size) {
  pqs_wipe(port, sizeof *port);
  pqs_move(&port->bus, bus, sizeof *bus);
  pqs_wipe(platform, sizeof *platform);
  platform->context = port;
  platform->read = read_register;
  platform->write = write_register;
  platform->translate = in_place;
  platform->wait = bus->wait ? wait_on_bus : NULL;
  platform->memory = memory;
  platform->memory_size = memory_size;
}
