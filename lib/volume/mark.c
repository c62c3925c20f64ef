/* Knowing a scan again. */
#include "lib/volume/volume.h"

#include <isa-l/crc.h>

uint32_t lf_volume_mark(const lf_volume *volume, lf_vec world)
{
    enum { SIDE = 9 };
    const lf_vec index = lf_affine_apply(&volume->to_index, world);
    lf_vec places[SIDE * SIDE * SIDE];
    double greys[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        for (int k = 0, rest = i; k < 3; k++, rest /= SIDE)
            places[i].v[k] = floor(index.v[k] + 0.37) + 3 * (rest % SIDE) - 12; /* clicks are often on whole indices */
    lf_volume_interpolate(volume, places, SIDE * SIDE * SIDE, 0, 1, greys);
    return crc32_gzip_refl(0, (const unsigned char *)greys, sizeof greys) | 1;
}
