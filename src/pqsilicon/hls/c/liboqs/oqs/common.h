/* What BIKE takes from the rest of liboqs, in terms of PQClean's SHA-3 and the job's randomness. */
#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fips202.h"

enum { OQS_ERROR = -1, OQS_SUCCESS = 0 };
int randombytes(uint8_t *data, size_t size);

#define OQS_API
#define OQS_MEM_cleanse(data, size) memset(data, 0, size)
#define OQS_randombytes randombytes
#define OQS_SHA3_SHAKE256_RATE SHAKE256_RATE
#define OQS_SHA3_sha3_384 sha3_384
#define OQS_SHA3_shake256_inc_ctx shake256incctx
#define OQS_SHA3_shake256_inc_init shake256_inc_init
#define OQS_SHA3_shake256_inc_absorb shake256_inc_absorb
#define OQS_SHA3_shake256_inc_finalize shake256_inc_finalize
#define OQS_SHA3_shake256_inc_squeeze shake256_inc_squeeze
#define OQS_SHA3_shake256_inc_ctx_release shake256_inc_ctx_release
