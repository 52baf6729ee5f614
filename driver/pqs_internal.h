/* What the driver's files and the generated pqs_catalog.c share. Not for applications. */
#ifndef PQS_INTERNAL_H
#define PQS_INTERNAL_H

#include "pqs.h"
#include "pqs_regs.h"

#define PQS_CATALOG_FORMAT 4
#define PQS_ANY_SIZE UINT32_MAX
#define PQS_GONE UINT32_MAX /* what a read gives when nothing answers */

#ifdef __GNUC__
#define PQS_MAY_ALIAS __attribute__((may_alias))
#define PQS_NOT_INLINE __attribute__((noinline, used)) /* `used` keeps it where it is written */
#else
#define PQS_MAY_ALIAS
#define PQS_NOT_INLINE
#endif

typedef struct {
  pqs_role role;
  uint32_t size;
} pqs_field;

typedef struct pqs_plan pqs_plan;

/* The second and third come with key slots. The last is in the set with no name. */
enum { PQS_ORDINARY, PQS_ON_A_SLOT, PQS_SELF_TEST, PQS_SEEDING };

struct pqs_operation {
  const char *set, *name;
  const uint32_t *designs; /* the hashes of those that lay it out so, then 0 */
  const pqs_field *fields; /* the inputs, then the outputs */
  uint8_t inputs, outputs;
  uint8_t secret;   /* it leaves secrets in the core */
  uint8_t kind;     /* such as PQS_ORDINARY */
  uint8_t one_draw; /* NIST's code draws all its randomness in one call */
  uint8_t length_bytes; /* of the signature's length, which starts the field of verify:sm */
  uint16_t nonce_bytes; /* between that and the message */
  /* Gives the command, then the input segments, then the output segments. */
  void (*lay_out)(pqs_plan *plan, const int64_t *lengths);
};

/* Ends with an entry whose set is NULL. */
extern const pqs_operation pqs_catalog[];

static inline unsigned pqs_name_sum(const char *name) {
  unsigned sum = 0;
  while (*name) sum += (uint8_t)*name++;
  return sum;
}

static inline int pqs_same_name(const char *a, const char *b) {
  if (a == b) return 1; /* as a linker makes of equal literals */
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

/* The catalogue is sorted by bucket: the sum of a set's name, modulo PQS_BUCKETS. These point to
 * each bucket's first entry, and then to the catalogue's end. */
#define PQS_BUCKETS 32u
extern const pqs_operation *const pqs_buckets[PQS_BUCKETS + 1];

/* A recipe is the layout of one call on one set as a table, for pqs_direct.h. None of its fields
 * or segments is empty. */
typedef enum { PQS_KEYGEN, PQS_ENCAPS, PQS_DECAPS, PQS_SIGN, PQS_VERIFY } pqs_call;
#define PQS_WITH_CONTEXT 8u /* is added to the call. An empty context has a recipe of its own */
typedef enum { PQS_NO_FIELD, PQS_INPUT, PQS_SIZED_INPUT, PQS_DRAWN, PQS_OUTPUT } pqs_use;

typedef struct {
  uint8_t role, use;
  uint8_t size_at;      /* where the descriptor holds its size, or 0 */
  uint8_t segments;     /* how many of the recipe's it has, following the last field's */
  uint32_t least, most; /* bytes */
} pqs_recipe_field;

typedef struct {
  uint16_t at; /* in the descriptor */
  uint16_t offset;
  uint32_t length; /* 0 runs to the field's end */
} pqs_recipe_segment;

typedef struct pqs_recipe {
  const struct pqs_recipe *next; /* in its bucket */
  const char *set;
  uint32_t design;
  uint8_t call, secret;    /* a call that is not secret gives a verdict */
  uint8_t inputs, outputs; /* segments */
  uint32_t command[4];
  const pqs_recipe_field *fields; /* up to one with PQS_NO_FIELD */
  const pqs_recipe_segment *segments;
} pqs_recipe;

/* By the sum of the set's name and the call, modulo PQS_BUCKETS. */
extern const pqs_recipe *const pqs_recipes[PQS_BUCKETS];

/* The command as four words, lowest first. Without `fits`, the job is refused. */
void pqs_plan_words(pqs_plan *plan, uint32_t head, uint32_t msg_len, uint32_t out_len,
                    uint32_t ctx_len, int fits);
/* The bytes of a field from `start` and before `end`, as far as its buffer has them. */
void pqs_plan_span(pqs_plan *plan, unsigned field, uint32_t start, uint32_t end);

/* The catalogue computes in 64 bits, but mostly on constants. These two calls of its are inline, so
 * that the compiler narrows those, and a 32-bit processor need not. */
static inline void pqs_plan_command(pqs_plan *plan, int64_t op, int64_t set, int64_t flags,
                                    int64_t msg_len, int64_t ctx_len, int64_t out_len) {
  const int fits = (uint64_t)(op | set | ctx_len) >> 8 == 0 && (uint64_t)flags >> 16 == 0 &&
                   (uint64_t)(msg_len | out_len) >> 32 == 0;
  pqs_plan_words(plan, (uint32_t)op | (uint32_t)set << 8 | (uint32_t)flags << 16, (uint32_t)msg_len,
                 (uint32_t)out_len, (uint32_t)ctx_len, fits);
}

static inline uint32_t pqs_saturate(int64_t value) {
  return (uint64_t)value >> 32 == 0 ? (uint32_t)value : value < 0 ? 0 : UINT32_MAX;
}

static inline void pqs_plan_segment(pqs_plan *plan, unsigned field, int64_t offset,
                                    int64_t length) {
  pqs_plan_span(plan, field, pqs_saturate(offset), pqs_saturate(offset + length));
}

/* The manifest's arithmetic, which rounds down. A division by zero gives -1. */
int64_t pqs_floor_div(int64_t a, int64_t b);

/* pqs_open, of whose memory only the first `stale` bytes can hold anything from before. */
int pqs_start(pqs_device *device, const pqs_platform *platform, uint32_t slots, size_t stale);

/* The elements of the device that have the operation. */
uint32_t pqs_able(const pqs_device *device, const pqs_operation *operation);

/* Writes the job's descriptor, and copies to the driver's memory what the device cannot reach. */
int pqs_stage(pqs_device *device, pqs_job *job, uint8_t *descriptor);
/* Reads the result and hands the outputs over. With no result, the job gets `otherwise`. */
void pqs_unstage(pqs_device *device, pqs_job *job, const uint8_t *descriptor, int otherwise);
/* Gives the job this error, and outputs of zeros. */
void pqs_fail(const pqs_device *device, pqs_job *job, int cause);

static inline void pqs_sync(const pqs_device *device, const void *data, size_t size,
                            pqs_direction direction) {
  const pqs_platform *platform = &device->platform;
  if (size && platform->sync) platform->sync(platform->context, data, size, direction);
}

/* The bus address of a buffer, if the device can reach it. */
static inline int pqs_reach(const pqs_device *device, const void *data, size_t size,
                            uint64_t *address) {
  return device->platform.translate(device->platform.context, data, size, address) &&
         *address <= device->last_address && size - 1 <= device->last_address - *address;
}

/* Waits a while and charges it to the budget, at least 1 us. Returns 0 once that is spent. */
static inline int pqs_linger(const pqs_device *device, uint32_t *budget, uint32_t most) {
  uint32_t spent = 0;
  if (*budget == 0) return 0;
  if (most > *budget) most = *budget;
  if (device->platform.wait) spent = device->platform.wait(device->platform.context, most);
  *budget -= spent == 0 ? 1 : spent < *budget ? spent : *budget;
  return 1;
}

/* The driver's memory holds the ring of descriptors, and then the copies. */
static inline size_t pqs_ring_bytes(const pqs_device *device) {
  return (size_t)device->slots * PQS_DESC_BYTES;
}

/* Where the descriptor of the batch's job is, in that memory. */
static inline size_t pqs_slot(const pqs_device *device, uint32_t job) {
  return (size_t)((device->first + job) & (device->slots - 1)) * PQS_DESC_BYTES;
}

/* A piece of that memory that shares no cache line with another, or NULL. */
static inline uint8_t *pqs_reserve(pqs_device *device, size_t size, uint64_t *address) {
  const size_t at = device->used, room = device->platform.memory_size - at;
  const size_t padding = (PQS_ALIGNMENT - size % PQS_ALIGNMENT) % PQS_ALIGNMENT;
  if (size > room || padding > room - size) return NULL;
  device->used += size + padding;
  if (device->used > device->dirty) device->dirty = device->used;
  *address = device->address + at;
  return (uint8_t *)device->platform.memory + at;
}

/* Memory is reached through volatile, by aligned words: that suits uncached memory, needs no C
 * library, and keeps a wipe from being optimised away. */
typedef volatile size_t PQS_MAY_ALIAS pqs_word;

/* pqs_wipe for an aligned run of fours of words, such as these pieces are. */
static inline void pqs_wipe_lines(void *data, size_t size) {
  pqs_word *words = (pqs_word *)data, *const end = words + size / sizeof *words;
  for (; words != end; words += 4) {
    words[0] = 0;
    words[1] = 0;
    words[2] = 0;
    words[3] = 0;
  }
}

/* A reserved piece, filled with `data`, or with zeros if that is NULL. */
uint8_t *pqs_make_copy(pqs_device *device, const void *data, size_t size, uint64_t *address);
/* Wipes all such pieces, and frees them. */
void pqs_wipe_copies(pqs_device *device);

/* Ends a job that pqs_direct.h has started: as pqs_wait does, or at once with a `failure`. */
int pqs_take_over(pqs_device *device, pqs_job *job, int failure);

static inline int pqs_is_little_endian(void) {
  const uint32_t one = 1;
  return *(const uint8_t *)&one;
}

/* A descriptor is read and written by aligned words, with the low byte first. */
typedef volatile uint32_t PQS_MAY_ALIAS pqs_descriptor_word;

static inline uint32_t pqs_little_endian(uint32_t word) {
  if (pqs_is_little_endian()) return word;
  return word << 24 | (word & 0xFF00u) << 8 | (word >> 8 & 0xFF00u) | word >> 24;
}

static inline uint32_t pqs_load_word(const uint8_t *from) {
  return pqs_little_endian(*(const pqs_descriptor_word *)(const void *)from);
}

static inline void pqs_store_word(uint8_t *to, uint32_t word) {
  *(pqs_descriptor_word *)(void *)to = pqs_little_endian(word);
}

static inline void pqs_store(uint8_t *to, uint64_t value) {
  pqs_store_word(to, (uint32_t)value);
  pqs_store_word(to + 4, (uint32_t)(value >> 32));
}

#define PQS_FIELD(word, name) \
  ((uint32_t)(((uint64_t)(word) >> name##_LSB) & (((uint64_t)1 << name##_BITS) - 1)))

#endif
