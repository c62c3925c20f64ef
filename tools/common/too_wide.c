#include "tools/common/too_wide.h"

#include "lib/base/vec.h"
#include "tools/common/command.h"

enum { DIRECTIONS = 128, SPHERES = 25, MOST_POINTS = 16 };
#define CORE 8.0        /* the first sphere's radius, in the finest voxels; every fourth has twice that of the last */
#define WIDEST_FOUND 60 /* likewise: the radius from which a vessel may be missed */

/* The median grey value on a sphere, NaN if little of it is in the scan, and the distance between the quartiles. */
static double sphere_grey(const lf_volume *volume, lf_vec centre, double radius, double *spread)
{
    double greys[DIRECTIONS];
    int count = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        const double z = (2 * d + 1.0) / DIRECTIONS - 1, angle = d * LF_PI * (3 - sqrt(5)), across = sqrt(1 - z * z);
        greys[count] =
            lf_volume_sample(volume, lf_step(centre, lf_xyz(across * cos(angle), across * sin(angle), z), radius).v);
        count += !isnan(greys[count]);
    }
    if (count < DIRECTIONS / 16)
        return NAN;
    *spread = lf_quantile(greys, count, 0.75) - lf_quantile(greys, count, 0.25);
    return lf_quantile(greys, count, 0.5);
}

/* The radius of the even region round a place; 0 if it has no wall. */
static double even_radius(const lf_volume *volume, lf_vec centre, double voxel)
{
    double noise = 0, spread;
    const double core = sphere_grey(volume, centre, CORE * voxel, &noise);
    for (int s = 1; s < SPHERES; s++) {
        const double radius = CORE * voxel * pow(2, s / 4.0);
        if (fabs(sphere_grey(volume, centre, radius, &spread) - core) > 3 * noise)
            return radius / 1.2; /* half of such a sphere lies outside a tube */
    }
    return 0;
}

int refuse_too_wide(const lf_network *network, const lf_volume *volume)
{
    if (!network->gap_count)
        return EXIT_DONE;
    const lf_affine map = lf_affine_from_rows(lf_volume_get_layout(volume)->to_world);
    const double voxel = lf_min(lf_length(map.column[0]), lf_min(lf_length(map.column[1]), lf_length(map.column[2])));
    const int count = network->point_count < MOST_POINTS ? (int)network->point_count : MOST_POINTS;
    double radii[MOST_POINTS];
    int wide = 0;
    for (int p = 0; p < count; p++) {
        radii[wide] = even_radius(volume, lf_vec_load(network->points[p].position), voxel);
        wide += radii[wide] > WIDEST_FOUND * voxel;
    }
    if (2 * wide <= count)
        return EXIT_DONE;
    const double radius = lf_quantile(radii, wide, 0.5);
    return fail("the points lie in an even region with a radius of about %.2g mm, or %.0f voxels. If that is the "
                "vessel, it is past the limit on radii: resample the scan to voxels of %.2g mm",
                radius, radius / voxel, radius / 20);
}
