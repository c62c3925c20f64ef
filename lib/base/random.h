/* A seeded generator (SplitMix64) that gives the same numbers on every platform. */
#ifndef LF_RANDOM_H
#define LF_RANDOM_H

#include "lib/base/vec.h"

#include <stdint.h>

typedef struct {
    uint64_t state;
} lf_random;

static inline uint64_t lf_random_bits(lf_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline double lf_uniform(lf_random *random, double low, double high)
{
    return lf_mix(low, high, (double)(lf_random_bits(random) >> 11) * 0x1p-53);
}

/* Standard normal, by Marsaglia's polar method. */
static inline double lf_gaussian(lf_random *random)
{
    for (;;) {
        double x = lf_uniform(random, -1, 1), y = lf_uniform(random, -1, 1), s = x * x + y * y;
        if (s > 0 && s < 1)
            return x * sqrt(-2 * log(s) / s);
    }
}

/* Uniform in the cube from -reach to reach. */
static inline lf_vec lf_random_offset(lf_random *random, double reach)
{
    lf_vec offset;
    for (int k = 0; k < 3; k++)
        offset.v[k] = lf_uniform(random, -reach, reach);
    return offset;
}

/* A unit vector at right angles to the unit vector `axis`. */
static inline lf_vec lf_random_across(lf_random *random, lf_vec axis)
{
    return lf_unit(lf_across(lf_random_offset(random, 1), axis));
}

#endif
