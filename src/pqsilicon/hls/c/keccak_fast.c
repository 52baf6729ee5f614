/* Keccak-f[1600] for speed at half the logic of PQClean's: all lanes in registers, and one whole
 * round of FIPS 202, section 3.3, in each pass of the loop.
 *
 * It is also the software model of rtl/hls/pqs_hls_keccak.sv, which takes its address from the
 * first load. `volatile` keeps that the load of lane 0. */
#include <stdint.h>

#define EACH _Pragma("clang loop unroll(full)") for

static uint64_t rotate(uint64_t lane, unsigned by) { return lane << by | lane >> (-by & 63); }

void KeccakF1600_StatePermute(volatile uint64_t *state) {
    uint64_t a[25], b[25], parity[5];
    uint8_t lfsr = 1;
    EACH (unsigned i = 0; i < 25; i++) a[i] = state[i];

    _Pragma("clang loop unroll(disable)") for (unsigned round = 0; round < 24; round++) {
        EACH (unsigned x = 0; x < 5; x++) {
            parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        }
        EACH (unsigned i = 0; i < 25; i++) {
            a[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1);
        }
        unsigned x = 1, y = 0;
        b[0] = a[0];
        EACH (unsigned t = 1; t <= 24; t++) {
            unsigned next = (2 * x + 3 * y) % 5;
            b[y + 5 * next] = rotate(a[x + 5 * y], t * (t + 1) / 2 % 64);
            x = y;
            y = next;
        }
        EACH (unsigned i = 0; i < 25; i++) {
            unsigned row = i - i % 5;
            a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
        }
        EACH (unsigned j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = (uint8_t)(lfsr << 1 ^ (lfsr & 0x80 ? 0x71 : 0));
        }
    }

    EACH (unsigned i = 0; i < 25; i++) state[i] = a[i];
}
