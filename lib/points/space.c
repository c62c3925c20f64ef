/* Bringing points into RAS, and noticing when those without a stated space are not in it. */
#include "lib/base/error.h"
#include "lib/points/point_table.h"
#include "lib/volume/volume.h"

enum { MAX_PROBES = 24, DIRECTIONS = 26, SHELLS = 7 };

static lf_vec to_ras(const double position[3], lf_space space, const lf_volume *volume)
{
    lf_vec at = lf_vec_load(position);
    return space == LF_SPACE_VOXEL ? lf_affine_apply(&volume->to_world, at)
           : space == LF_SPACE_LPS ? lf_xyz(0 - at.x, 0 - at.y, at.z)
                                   : at;
}

/* The grey values on a sphere whose radius is in units of the finest spacing. */
static void sample_sphere(const lf_volume *volume, lf_vec centre, double radius, double sign, double greys[DIRECTIONS])
{
    radius *= lf_finest_spacing(volume);
    lf_vec places[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++) {
        int n = d + (d >= DIRECTIONS / 2), x = n % 3 - 1, y = n / 3 % 3 - 1, z = n / 9 - 1;
        places[d] = lf_affine_apply(&volume->to_index, lf_step(centre, lf_unit(lf_xyz(x, y, z)), radius));
    }
    lf_volume_interpolate(volume, places, DIRECTIONS, 0, sign, greys);
}

/* By how much a place is brighter than most of some sphere round it, beyond that sphere's own variation. A click may be
 * on the wall, so the brighter side of it counts. */
static double prominence(const lf_volume *volume, lf_vec at, double sign)
{
    double greys[DIRECTIONS], best = 0;
    if (!lf_volume_contains(volume, at))
        return 0;
    sample_sphere(volume, at, 1, sign, greys);
    double core = lf_quantile(greys, DIRECTIONS, 0.85);
    for (int s = 0; s < SHELLS; s++) {
        sample_sphere(volume, at, 3 * pow(1.6, s), sign, greys);
        double low = lf_quantile(greys, DIRECTIONS, 0.3), high = lf_quantile(greys, DIRECTIONS, 0.7);
        best = lf_max(best, core - high - (high - low));
    }
    return best;
}

/* The prominence that a `share` of the points fall short of, taken as bright or as dark vessels. */
static double fit_of(const lf_point *points, int count, lf_space space, const lf_volume *volume, double share)
{
    double best = 0, values[MAX_PROBES];
    int probes = lf_imin(count, MAX_PROBES);
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int p = 0; p < probes; p++)
            values[p] = prominence(volume, to_ras(points[p * count / probes].position, space, volume), sign);
        best = lf_max(best, lf_quantile(values, probes, share));
    }
    return best;
}

/* Nearly all of the points must do far better in another space than half of them do in RAS. A single one is more often
 * there by chance. */
static lf_status check_ras(const lf_point *points, int count, const lf_volume *volume, lf_error *err)
{
    double lps = fit_of(points, count, LF_SPACE_LPS, volume, 0.2),
           voxel = fit_of(points, count, LF_SPACE_VOXEL, volume, 0.2);
    if (lf_max(lps, voxel) <= (count > 1 ? 2 : 4) * fit_of(points, count, LF_SPACE_RAS, volume, 0.4))
        return LF_OK;
    return LF_FAIL(err, LF_ERR_ARGUMENT,
                   "these points miss the vessels as RAS, but would hit them as %s; say which they are, with --space "
                   "%s or --space ras",
                   lps > voxel ? "LPS" : "voxel indices", lps > voxel ? "lps" : "voxel");
}

lf_status lf_points_to_ras(lf_point *points, int count, lf_space space, const lf_volume *volume, lf_error *err)
{
    if (space == LF_SPACE_VOXEL && !volume)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "these points are voxel indices, which need their scan");
    if (space == LF_SPACE_UNKNOWN)
        return volume && count ? check_ras(points, count, volume, err) : LF_OK;
    for (lf_point *point = points; point < points + count; point++) {
        lf_vec_store(to_ras(point->position, space, volume), point->position);
        if (!isfinite(point->position[0] + point->position[1] + point->position[2]))
            return LF_FAIL(err, LF_ERR_ARGUMENT, "a point's position is not finite");
    }
    return LF_OK;
}
