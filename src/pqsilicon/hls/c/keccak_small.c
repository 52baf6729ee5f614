/* Keccak-f[1600] for little area: a loop for each step of FIPS 202, section 3.2, on lanes that stay
 * in memory. The constants are computed as it goes. */
#include <stdint.h>

#define ROLLED _Pragma("clang loop unroll(disable)")

static uint64_t rotate(uint64_t lane, unsigned by) { return lane << by | lane >> (-by & 63); }

static unsigned plus(unsigned x, unsigned y) { return x + y >= 5 ? x + y - 5 : x + y; }

void KeccakF1600_StatePermute(uint64_t *state) {
    uint64_t row[5];
    uint8_t lfsr = 1;
    ROLLED for (unsigned round = 0; round < 24; round++) {
        ROLLED for (unsigned x = 0; x < 5; x++) { /* theta */
            row[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
        }
        ROLLED for (unsigned x = 0; x < 5; x++) {
            uint64_t effect = row[plus(x, 4)] ^ rotate(row[plus(x, 1)], 1);
            ROLLED for (unsigned y = 0; y < 25; y += 5) state[x + y] ^= effect;
        }

        uint64_t moving = state[1]; /* rho and pi, along the one orbit of the other 24 lanes */
        unsigned x = 1, y = 0, by = 0;
        ROLLED for (unsigned t = 1; t <= 24; t++) {
            unsigned both = plus(x, y), next = plus(plus(both, both), y);
            x = y;
            y = next;
            by = (by + t) & 63;
            uint64_t displaced = state[x + 5 * y];
            state[x + 5 * y] = rotate(moving, by);
            moving = displaced;
        }

        ROLLED for (y = 0; y < 25; y += 5) { /* chi */
            ROLLED for (x = 0; x < 5; x++) row[x] = state[x + y];
            ROLLED for (x = 0; x < 5; x++) {
                state[x + y] = row[x] ^ (~row[plus(x, 1)] & row[plus(x, 2)]);
            }
        }

        uint64_t constant = 0; /* iota */
        _Pragma("clang loop unroll(full)") for (unsigned j = 0; j < 7; j++) {
            constant |= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = (uint8_t)(lfsr << 1 ^ (lfsr >> 7) * 0x71);
        }
        state[0] ^= constant;
    }
}
