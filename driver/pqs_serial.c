/* Register accesses as requests on a serial line. Writes gather in a request until a read needs its
 * reply, so that a job takes few round trips. */
#include "pqs_serial.h"

#include "pqs_bytes.h"
#include "pqs_internal.h"
#include "pqs_port_regs.h"

#define FLAG 0x7Eu
#define ESCAPE 0x7Du
#define ESCAPED_BIT 0x20u
#define WRITES 0x80u /* in a record's first byte */
#define DONE 0u      /* a reply's outcome */
#define WORD 4u
#define RECORD 2u    /* bytes before its words */
#define MOST_WORDS 120u
#define AROUND_WORDS (2u + WORD) /* a reply's number, outcome and checksum */

#define DEFAULT_PATIENCE_US 3000000u
#define LEAST_RETRY_US 50000u /* USB adapters hold bytes back for 16 ms */
#define MOST_RETRY_US 1000000u
#define POLL_US 1000u

enum { NEW, CONNECTED, LOST };

static uint32_t now(const pqs_serial *link) { return link->line.microseconds(link->line.context); }

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* ---- Frames ---- */

/* The CRC-32 of zlib, with no table that secrets would index. */
static uint32_t checksum(const uint8_t *data, size_t size) {
  uint32_t crc = UINT32_MAX;
  unsigned bit;
  while (size--) {
    crc ^= *data++;
    for (bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xEDB88320u & (0 - (crc & 1)));
  }
  return ~crc;
}

static void send_request(const pqs_serial *link) {
  uint8_t piece[64];
  size_t at, size = 0;
  piece[size++] = FLAG;
  for (at = 0; at < link->request_size; at++) {
    const uint8_t byte = link->request[at];
    const int escapes = byte == FLAG || byte == ESCAPE;
    if (escapes) piece[size++] = ESCAPE;
    piece[size++] = escapes ? (uint8_t)(byte ^ ESCAPED_BIT) : byte;
    if (size + 2 > sizeof piece) {
      link->line.send(link->line.context, piece, size);
      size = 0;
    }
  }
  piece[size++] = FLAG;
  link->line.send(link->line.context, piece, size);
  pqs_wipe(piece, sizeof piece);
}

/* Every host begins with request 0, so an earlier one's reply to it may still be on the line. */
static int answers_request(const pqs_serial *link) {
  if (link->reply[0] != link->request[0]) return 0;
  return link->request[0] != 0 || (link->reply_size == AROUND_WORDS + sizeof link->identity &&
                                   pqs_load32(link->reply + 1) == PQS_PORT_IDENTITY_MAGIC_RESET);
}

/* Takes a byte from the line. Returns 1 if it ends an intact reply to this request. */
static int parse(pqs_serial *link, uint8_t byte) {
  const size_t size = link->reply_size;
  if (byte == FLAG) {
    if (size >= AROUND_WORDS && !link->escaped && answers_request(link) &&
        checksum(link->reply, size - WORD) == pqs_load32(link->reply + size - WORD)) {
      return 1;
    }
    link->reply_size = 0;
  } else if (byte != ESCAPE && size < sizeof link->reply) {
    link->reply[link->reply_size++] = link->escaped ? (uint8_t)(byte ^ ESCAPED_BIT) : byte;
  }
  link->escaped = byte == ESCAPE;
  return 0;
}

/* Returns 1 if the reply comes within `us`. */
static int await_reply(pqs_serial *link, uint32_t us) {
  const uint32_t start = now(link);
  uint32_t spent = 0;
  uint8_t piece[64];
  int replied = 0;
  for (; !replied && spent < us; spent = now(link) - start) {
    const size_t size = link->line.receive(link->line.context, piece, sizeof piece, us - spent);
    size_t at;
    for (at = 0; at < size && !replied; at++) replied = parse(link, piece[at]);
  }
  pqs_wipe(piece, sizeof piece);
  link->trip_us = spent;
  return replied;
}

/* ---- Requests ---- */

static void begin(pqs_serial *link, uint8_t number) {
  pqs_wipe(link->request, link->request_size);
  link->request[0] = number;
  link->request_size = 1;
}

static void add_record(pqs_serial *link, uint32_t offset, const uint8_t *data, size_t words) {
  uint8_t *record = link->request + link->request_size;
  record[0] = (uint8_t)(offset / WORD | (data ? WRITES : 0));
  record[1] = (uint8_t)words;
  link->request_size += RECORD;
  if (!data) return;
  pqs_move(record + RECORD, data, WORD * words);
  link->request_size += WORD * words;
}

/* The time for which those bytes are on the line, if all are escaped. It adds, because a processor
 * such as RV32I would call a library to multiply. */
static uint32_t line_us(const pqs_serial *link, size_t bytes) {
  uint32_t us = 0, each = 2 * link->byte_us;
  for (; bytes; bytes >>= 1, each <<= 1) us += bytes & 1 ? each : 0;
  return us;
}

/* Sends the request until it is answered. Returns 1 if it was done, and read that many words. */
static int converse(pqs_serial *link, size_t words, uint32_t patience_us) {
  const size_t expected = AROUND_WORDS + WORD * words;
  const uint32_t start = now(link), on_line = line_us(link, link->request_size + WORD + expected);
  uint32_t slack = LEAST_RETRY_US + 2 * link->slowest_us;
  pqs_store32(link->request + link->request_size, checksum(link->request, link->request_size));
  link->request_size += WORD;
  link->reply_size = 0;
  link->escaped = 0;
  for (;; link->repeats++) {
    if (link->state == LOST && link->line.reconnect) link->line.reconnect(link->line.context);
    send_request(link);
    slack = least(slack, MOST_RETRY_US);
    if (await_reply(link, on_line + slack)) break;
    if (now(link) - start >= patience_us) return 0;
    slack += slack / 2;
  }
  link->slowest_us -= link->slowest_us / 8;
  if (link->trip_us > link->slowest_us) link->slowest_us = least(link->trip_us, MOST_RETRY_US);
  return link->reply_size == expected && link->reply[expected - WORD - 1] == DONE;
}

/* Ends the request, hands over the words that it read, and begins the next. */
static void exchange(pqs_serial *link, uint8_t *data, size_t words) {
  const uint32_t patience_us = link->state == LOST ? link->patience_us / 4 : link->patience_us;
  link->state = converse(link, words, patience_us) ? CONNECTED : LOST;
  pqs_move(data, link->reply + 1, WORD * words);
  pqs_wipe(link->reply, sizeof link->reply);
  link->number = link->number == UINT8_MAX ? 1 : (uint8_t)(link->number + 1);
  begin(link, link->number);
}

/* Request 0 opens a session. The link carries it out each time that it comes, so it holds only what
 * may be repeated. It is also how a wipe is asked for, which thus works whatever went before. */
static void greet(pqs_serial *link, const uint8_t *zeroize) {
  const int first = link->identity[0] == 0;
  uint8_t identity[sizeof link->identity];
  size_t at;
  begin(link, 0);
  add_record(link, PQS_PORT_IDENTITY, NULL, 1);
  add_record(link, PQS_PORT_DESIGN, NULL, 1);
  add_record(link, PQS_PORT_VARIANT, NULL, 1);
  if (zeroize) add_record(link, PQS_PORT_ZEROIZE, zeroize, 1);
  exchange(link, identity, sizeof identity / WORD);
  if (first && link->state == CONNECTED) pqs_move(link->identity, identity, sizeof identity);
  for (at = 0; at < sizeof identity; at++) {
    if (identity[at] != link->identity[at]) link->state = LOST; /* another bitstream, or board */
  }
}

/* Leaves room in the request for a record with so many words. Returns 0 if the link is lost. */
static int prepare(pqs_serial *link, size_t words) {
  if (link->state == NEW) greet(link, NULL);
  if (link->state == CONNECTED &&
      link->request_size + RECORD + WORD * words + WORD > sizeof link->request) {
    exchange(link, NULL, 0);
  }
  return link->state == CONNECTED;
}

/* ---- The bus ---- */

static void read_words(void *context, uint32_t offset, uint8_t *data, size_t words) {
  pqs_serial *link = (pqs_serial *)context;
  while (words) {
    const size_t some = words < MOST_WORDS ? words : MOST_WORDS;
    size_t at;
    if (prepare(link, 0)) {
      add_record(link, offset, NULL, some);
      exchange(link, data, some);
    }
    if (link->state != CONNECTED) {
      for (at = 0; at < WORD * some; at++) ((volatile uint8_t *)data)[at] = UINT8_MAX;
    }
    data += WORD * some;
    words -= some;
  }
}

static void write_words(void *context, uint32_t offset, const uint8_t *data, size_t words) {
  pqs_serial *link = (pqs_serial *)context;
  if (offset == PQS_PORT_ZEROIZE) {
    greet(link, data); /* the writes that were gathered no longer matter */
    return;
  }
  while (words) {
    const size_t some = words < MOST_WORDS ? words : MOST_WORDS;
    if (prepare(link, some)) add_record(link, offset, data, some);
    data += WORD * some;
    words -= some;
  }
}

/* The line carries no interrupt, so the driver polls. The last poll's round trip counts too. */
static uint32_t pause_polling(void *context, uint32_t us) {
  pqs_serial *link = (pqs_serial *)context;
  const uint32_t start = now(link);
  const size_t size =
      link->line.receive(link->line.context, link->reply, sizeof link->reply, least(us, POLL_US));
  pqs_wipe(link->reply, size); /* a reply that came twice */
  return now(link) - start + link->trip_us;
}

void pqs_serial_line(pqs_platform *platform, pqs_serial *link, const pqs_line *line, void *memory,
                     size_t memory_size) {
  pqs_bus bus;
  pqs_wipe(link, sizeof *link);
  pqs_move(&link->line, line, sizeof *line);
  link->patience_us = DEFAULT_PATIENCE_US;
  link->byte_us = (uint32_t)(pqs_floor_div(10000000, line->baud) + 1); /* ten bits */
  bus.context = link;
  bus.read = read_words;
  bus.write = write_words;
  bus.wait = pause_polling;
  pqs_port_bus(platform, &link->port, &bus, memory, memory_size);
}
