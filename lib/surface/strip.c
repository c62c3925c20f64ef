#include "lib/surface/strip.h"

static double square_distance(lf_vec a, lf_vec b)
{
    return lf_dot(lf_sub(a, b), lf_sub(a, b));
}

void lf_strip(lf_loop behind, lf_loop ahead, uint32_t (*triangles)[3])
{
    int a = 0, b = 0;
    for (int k = 1; k < ahead.count; k++)
        if (square_distance(behind.places[0], ahead.places[k]) < square_distance(behind.places[0], ahead.places[b]))
            b = k;
    /* The shorter diagonal is taken, unless one loop would get so far ahead that an edge could come twice. */
    double lead = 0, a_step = 1.0 / behind.count, b_step = 1.0 / ahead.count;
    for (int a_left = behind.count, b_left = ahead.count; a_left || b_left; triangles++) {
        int next_a = a + 1 < behind.count ? a + 1 : 0, next_b = b + 1 < ahead.count ? b + 1 : 0;
        bool along_a = !a_left || !b_left  ? a_left > 0
                       : fabs(lead) > 0.15 ? lead < 0
                                           : square_distance(behind.places[next_a], ahead.places[b]) <
                                                 square_distance(behind.places[a], ahead.places[next_b]);
        (*triangles)[0] = (uint32_t)(behind.first + a);
        (*triangles)[1] = (uint32_t)(along_a ? behind.first + next_a : ahead.first + next_b);
        (*triangles)[2] = (uint32_t)(ahead.first + b);
        lead += along_a ? a_step : -b_step;
        *(along_a ? &a : &b) = along_a ? next_a : next_b;
        --*(along_a ? &a_left : &b_left);
    }
}
