/* The xoshiro256+ random generator of Blackman and Vigna, seeded through SplitMix64. */

#include <stdint.h>

void xoshiro_seed(uint64_t state[4], uint64_t seed) {
    for (int i = 0; i < 4; i++) {
        uint64_t word = seed += 0x9E3779B97F4A7C15u;
        word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9u;
        word = (word ^ (word >> 27)) * 0x94D049BB133111EBu;
        state[i] = word ^ (word >> 31);
    }
}

/* A number from 0 up to, but not including, 1. */
double xoshiro_uniform(uint64_t state[4]) {
    uint64_t bits = state[0] + state[3];
    uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = (state[3] << 45) | (state[3] >> 19);
    return (double)(bits >> 11) * 0x1p-53;
}
