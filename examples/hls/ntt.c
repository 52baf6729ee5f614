/* A cyclic number-theoretic transform of 256 points modulo 3329, with its result bit-reversed. */
#include <stdint.h>

enum { N = 256, Q = 3329, ROOT = 17 };

void ntt(uint16_t a[N]);

void ntt(uint16_t a[N]) {
    uint16_t powers[N / 2], power = 1;
    for (int i = 0; i < N / 2; i++) {
        powers[i] = power;
        power = (uint16_t)(power * ROOT % Q);
    }
    for (int half = N / 2, step = 1; half > 0; half /= 2, step *= 2) {
        for (int start = 0; start < N; start += 2 * half) {
            for (int i = 0; i < half; i++) {
                uint16_t low = a[start + i], high = a[start + i + half];
                uint16_t sum = low + high, difference = low + Q - high;
                a[start + i] = sum >= Q ? sum - Q : sum;
                a[start + i + half] = (uint16_t)((uint32_t)(difference & 0x1FFF) * (powers[i * step] & 0xFFF) % Q);
            }
        }
    }
}
