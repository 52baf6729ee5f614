/* The driver of a pqsilicon element or cluster: freestanding C99 with no heap (docs/driver.md).
 *
 * Calls return 0 for success, a positive status of the hardware, or a negative PQS_ERROR. After a
 * job fails, its outputs hold zeros. A device serves one thread at a time. */
#ifndef PQS_H
#define PQS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  PQS_OK = 0x0000,
  PQS_REJECT = 0x0001,
  PQS_BAD_COMMAND = 0x0002,
  PQS_INPUT_SHORT = 0x0003,
  PQS_INPUT_LONG = 0x0004,
  PQS_BAD_PUBLIC_KEY = 0x0005,
  PQS_BAD_PRIVATE_KEY = 0x0006,
  PQS_ZEROIZED = 0x0007,
  PQS_GAVE_UP = 0x0008,
  PQS_SLOT_EMPTY = 0x0009,
  PQS_SLOT_MISMATCH = 0x000A,
  PQS_SLOT_LOCKED = 0x000B,
  PQS_SLOT_FORBIDDEN = 0x000C,
  PQS_SELF_TEST_FAILED = 0x000D,
  PQS_FAULT = 0x000E,
  PQS_PORT_ABSENT = 0x000F,
  PQS_UNSEEDED = 0x0010,
  PQS_READ_ERROR = 0x0070,
  PQS_WRITE_ERROR = 0x0071,
  PQS_BAD_DESCRIPTOR = 0x0072,
  PQS_BAD_ACCESS = 0x0073,
  PQS_ACCEPT = 0x7BA5, /* only ever in pqs_job.status */

  PQS_PENDING = -1,
  PQS_ERROR_ARGUMENT = -2,
  PQS_ERROR_UNSUPPORTED = -3,
  PQS_ERROR_MEMORY = -4,
  PQS_ERROR_RANDOM = -5,
  PQS_ERROR_TIMEOUT = -6,
  PQS_ERROR_DEVICE = -7,
  PQS_ERROR_BUSY = -8,
  PQS_ERROR_SYSTEM = -9 /* of a hosted back end; errno has the cause */
};

/* A sentence for any of the codes above. */
const char *pqs_describe(int code);

/* ---- The platform ---- */

typedef enum { PQS_TO_DEVICE, PQS_FROM_DEVICE } pqs_direction;

#define PQS_ALIGNMENT 64u

typedef struct {
  void *context;
  /* A register. Both must keep their order with accesses to memory. */
  uint32_t (*read)(void *context, uint32_t offset);
  void (*write)(void *context, uint32_t offset, uint32_t value);
  /* Gives the bus address of a buffer and returns 1, or returns 0 if the device cannot reach all of
   * it in one piece. The driver then copies it through `memory`. A wrong 1 may go unnoticed: some
   * bridges answer a read of nothing with OKAY, and the core then works on a blank key. */
  int (*translate)(void *context, const void *data, size_t size, uint64_t *address);
  /* Cleans the cache (to the device) or invalidates it (from it). NULL where DMA is coherent. */
  void (*sync)(void *context, const void *data, size_t size, pqs_direction direction);
  /* Waits for the interrupt, or at most `us` microseconds, and returns how many passed. If NULL,
   * the driver polls, and counts each poll as one microsecond. */
  uint32_t (*wait)(void *context, uint32_t us);
  /* Fills the buffer from a cryptographic generator and returns 0. NULL if you only verify. */
  int (*random)(void *random_context, void *data, size_t size);
  void *random_context;
  /* The driver's own, which the device can reach; aligned to PQS_ALIGNMENT. */
  void *memory;
  size_t memory_size;
} pqs_platform;

/* ---- Jobs ---- */

typedef enum {
  PQS_OTHER,
  PQS_RANDOM,
  PQS_PUBLIC_KEY,
  PQS_PRIVATE_KEY,
  PQS_CIPHERTEXT,
  PQS_SHARED_SECRET,
  PQS_MESSAGE,
  PQS_CONTEXT,
  PQS_SIGNATURE
} pqs_role;

#define PQS_MAX_INPUTS 8
#define PQS_MAX_OUTPUTS 4

typedef struct pqs_operation pqs_operation;

/* The fields are in the order of the scheme's table; pqs_catalog.c names them. */
typedef struct {
  const pqs_operation *operation;
  struct {
    const void *data; /* NULL for randomness that the driver is to draw */
    size_t size;
  } inputs[PQS_MAX_INPUTS];
  struct {
    void *data;
    size_t size;
  } outputs[PQS_MAX_OUTPUTS];
  uint32_t elements; /* bit n lets element n take it */
  /* Once its batch is over: */
  int result;      /* as a call returns it */
  uint32_t status; /* as the hardware gave it; PQS_REJECT if it gave none */
  uint32_t element;
  uint32_t cycles;
  /* The driver's own: */
  uint8_t *staged[PQS_MAX_OUTPUTS];
  /* Yours to set after pqs_prepare, on a device with key slots: */
  uint32_t key_slot;  /* for an operation such as "sign:slot" or "import"; else 0 */
  uint32_t key_flags; /* give no buffer for a field that they send through the private port */
} pqs_job;

/* ---- The device ---- */

#define PQS_MAX_ELEMENTS 16

typedef struct {
  /* Yours to change after pqs_open: */
  uint32_t timeout_us; /* for a job or a wipe; 5 s */
  int keep_secrets;    /* 1 skips the wipe after secret work; 0 */
  pqs_platform platform;
  /* Yours to read: */
  uint32_t elements;
  uint32_t slots;
  /* The driver's own: */
  uint32_t designs[PQS_MAX_ELEMENTS];
  uint32_t address_bits, has_ring, stuck;
  uint64_t address;
  pqs_job *jobs;
  uint32_t count, first, started;
  size_t used, dirty; /* how far the memory is reserved, and how far it is not wiped */
  uint64_t last_address;
  uint32_t direct; /* its calls may write a descriptor from a recipe */
  /* Also yours to change after pqs_open. With 1, `sync` from the device empties the whole cache
   * whatever the buffer, so the driver calls it once a job, and not for each output too; 0 */
  int sync_is_whole;
  /* Yours to read: 1 if every element has key slots. A wipe would empty them, and such a core wipes
   * the rest by itself. So only pqs_zeroize, a time-out or a failure of the bus wipes it. */
  int keeps_keys;
} pqs_device;

/* Checks the hardware's identity, and wipes it and all of the platform's memory, where a run that
 * was cut short may have left a key. `slots`, a power of two up to 32,768, is the largest batch;
 * each takes 1 KB of that memory, and the rest is for copies and randomness. Hardware with key
 * slots is wiped only if a job from before does not end. It also seeds the masks of a masked core,
 * if the platform has randomness. */
int pqs_open(pqs_device *device, const pqs_platform *platform, uint32_t slots);

#define PQS_MASK_SEED_BYTES 32

/* Adds to the seed of each masked core; with NULL, the driver draws the bytes. After a reset, a core
 * with nothing on its mask port answers PQS_UNSEEDED until then. */
int pqs_seed_masks(pqs_device *device, const uint8_t seed[PQS_MASK_SEED_BYTES]);

/* Ends any batch in flight, and wipes the cores, their key slots and the driver's memory. */
int pqs_zeroize(pqs_device *device);

/* 1 if the last wipe failed. The device may then still read and write the last batch's buffers: do
 * not free or reuse them until pqs_zeroize succeeds, and wipe the outputs after that. With 0 and no
 * batch in flight, it has let go of them. Ask after PQS_ERROR_TIMEOUT or PQS_ERROR_DEVICE. */
int pqs_stuck(const pqs_device *device);

/* 1 if 24 bytes in a row repeat one byte or one bus word, as erased flash and absent memory do.
 * The standards allow such a public key, so the cores take it. But anyone can sign for a blank
 * ML-DSA key, and anyone can read the secret that is encapsulated to an ML-KEM key of zeros. */
int pqs_looks_blank(const void *key, size_t size);

/* Clears memory in a way that the compiler keeps. */
void pqs_wipe(void *data, size_t size);

/* Copies by words at any alignment, with no C library. The areas may overlap. */
void pqs_move(void *to, const void *from, size_t size);

/* The bytes of a set's field, such as pqs_size(device, "ML-KEM-768", PQS_CIPHERTEXT); 0 if the
 * device has no such field or its size varies. */
size_t pqs_size(const pqs_device *device, const char *set, pqs_role role);

/* ---- Batches ---- */

/* Starts a job's description: an operation ("decaps") or a form ("decaps:seed") of a set. */
int pqs_prepare(const pqs_device *device, pqs_job *job, const char *set, const char *operation);
int pqs_input(pqs_job *job, pqs_role role, const void *data, size_t size);
int pqs_output(pqs_job *job, pqs_role role, void *data, size_t size);

/* Starts a batch. The jobs and their buffers belong to the driver until it is over. */
int pqs_submit(pqs_device *device, pqs_job *jobs, size_t count);
/* PQS_PENDING, or else the batch is over: the result of its first job that failed, or 0. If the
 * wipe after it fails, every job fails. */
int pqs_poll(pqs_device *device);
/* Polls until then. If no job ends for timeout_us, it zeroizes and gives PQS_ERROR_TIMEOUT;
 * pqs_stuck then tells whether the buffers are yours again. */
int pqs_wait(pqs_device *device);

/* ---- One operation at a time. Buffers without a size have the set's. ---- */

int pqs_keypair(pqs_device *device, const char *set, uint8_t *pk, uint8_t *sk);
/* A blank `pk` can succeed, with a secret that anyone can read: see pqs_looks_blank. */
int pqs_encaps(pqs_device *device, const char *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int pqs_decaps(pqs_device *device, const char *set, uint8_t *ss, const uint8_t *ct,
               const uint8_t *sk);
int pqs_sign(pqs_device *device, const char *set, uint8_t *sig, const uint8_t *m, size_t mlen,
             const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
/* 0 only if the core said ACCEPT, which it does for forgeries under a blank `pk`. */
int pqs_verify(pqs_device *device, const char *set, const uint8_t *sig, size_t siglen,
               const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

/* ---- Keys that stay in the core, in key slots from 1. These calls are in pqs_keys.c. In a
 * cluster they go to the first element. ---- */

enum {
  PQS_PRIVATE_RANDOM = 0x0010, /* the job's randomness comes from the private port */
  PQS_PRIVATE_SECRET = 0x0020, /* its shared secret leaves there */
  /* Limits on the use of a slot, for the call that fills it: */
  PQS_NO_PUBLIC = 0x0100,    /* pqs_key_public is refused */
  PQS_PRIVATE_ONLY = 0x0200, /* decapsulation needs PQS_PRIVATE_SECRET, and signing _RANDOM */
  PQS_PURE_ONLY = 0x0400     /* it signs whole messages only */
};

/* These three replace what the slot holds, unless it is locked. Without PQS_PRIVATE_RANDOM, the
 * driver draws a new key's seed, and wipes its copy. ML-KEM's seed is d and then z. pqs_key_load
 * takes the seed from the private port. */
int pqs_key_generate(pqs_device *device, const char *set, uint32_t slot, uint32_t flags,
                     uint8_t *pk);
int pqs_key_import(pqs_device *device, const char *set, uint32_t slot, uint32_t flags,
                   const uint8_t *seed, size_t size);
int pqs_key_load(pqs_device *device, const char *set, uint32_t slot, uint32_t flags);

/* These three give PQS_SLOT_MISMATCH if the slot holds a key of another set. With
 * PQS_PRIVATE_SECRET, `ss` is not used. */
int pqs_key_public(pqs_device *device, const char *set, uint32_t slot, uint8_t *pk);
int pqs_key_decaps(pqs_device *device, const char *set, uint32_t slot, uint32_t flags, uint8_t *ss,
                   const uint8_t *ct);
int pqs_key_sign(pqs_device *device, const char *set, uint32_t slot, uint32_t flags, uint8_t *sig,
                 const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen);

/* Until a reset, a locked slot can be used, but neither filled nor erased. */
int pqs_key_lock(pqs_device *device, uint32_t slot);
int pqs_key_erase(pqs_device *device, uint32_t slot);

/* After PQS_SELF_TEST_FAILED, as after PQS_FAULT, the core refuses every job until a reset. */
int pqs_self_test(pqs_device *device);

#ifdef __cplusplus
}
#endif
#endif
