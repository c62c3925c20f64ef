#include "lib/measure/calcium.h"

#include "lib/base/vec.h"

double lf_calcium_bloom(const lf_calcium *calcium, lf_flat spot)
{
    float parts[LF_MAX_GRAINS], sum = 0;
    for (int g = 0; g < calcium->count; g++) {
        float du = calcium->u[g] - (float)spot.u, dv = calcium->v[g] - (float)spot.v;
        parts[g] = calcium->height[g] * lf_decay((du * du + dv * dv) / 2);
    }
    for (int g = 0; g < calcium->count; g++)
        sum += parts[g];
    return sum;
}

/* The greatest value within `reach` pixels of one, along each axis. */
static float peak_near(const lf_patch *patch, int pixel, int reach)
{
    const int size = patch->size, column = pixel % size, row = pixel / size;
    float peak = 0;
    for (int j = lf_imax(row - reach, 0); j <= lf_imin(row + reach, size - 1); j++)
        for (int i = lf_imax(column - reach, 0); i <= lf_imin(column + reach, size - 1); i++)
            peak = patch->at[j * size + i] > peak ? patch->at[j * size + i] : peak;
    return peak;
}

double lf_patch_peak(const lf_patch *patch, lf_flat spot, int reach)
{
    const int half = patch->size / 2;
    return peak_near(patch,
                     (lf_iclamp((int)lround(spot.v), -half, half) + half) * patch->size +
                         lf_iclamp((int)lround(spot.u), -half, half) + half,
                     reach);
}

/* A grain lies wherever the excess is over 0.58 of its peak close by: a ball's edge is at 0.5, and a sheet's at 0.65.
 * Their heights are the least-squares ones that are not negative, by Gauss and Seidel's sweeps. */
void lf_calcium_find(const lf_patch *greys, const lf_wall *wall, lf_calcium *calcium)
{
    double excess[LF_MAX_GRAINS];
    int count = 0;
    for (int pixel = 0; pixel < greys->size * greys->size && count < LF_MAX_GRAINS; pixel++) {
        if (greys->at[pixel] < 1.1)
            continue;
        const lf_flat spot = lf_patch_spot(greys, pixel);
        const double peak = peak_near(greys, pixel, 3);
        lf_blurred lumen;
        lumen.share[0] = 0;
        if (wall)
            lf_wall_blur(wall, &spot, 1, &lumen);
        excess[count] = greys->at[pixel] - lumen.share[0];
        if (peak > LF_CALCIUM && excess[count] > 0.58 * peak) {
            calcium->u[count] = (float)spot.u;
            calcium->v[count] = (float)spot.v;
            calcium->height[count] = (float)(excess[count] / 6);
            count++;
        }
    }
    calcium->count = count;
    for (int sweep = 0; sweep < 8; sweep++)
        for (int i = 0; i < count; i++) {
            const int g = sweep % 2 ? i : count - 1 - i;
            const double miss = excess[g] - lf_calcium_bloom(calcium, (lf_flat){calcium->u[g], calcium->v[g]});
            calcium->height[g] = (float)lf_max(calcium->height[g] + 0.5 * miss, 0);
        }
}

bool lf_calcium_leaves(const lf_calcium *calcium, const lf_patch *greys, double reach, lf_flat *middle, double *radius)
{
    lf_patch left = {greys->size, {0}};
    const int count = greys->size * greys->size;
    for (int pixel = 0; pixel < count; pixel++) {
        const lf_flat spot = lf_patch_spot(greys, pixel);
        if (lf_flat_dot(spot, spot) < reach * reach) {
            const double bloom = lf_calcium_bloom(calcium, spot);
            left.at[pixel] = (float)(greys->at[pixel] - 1.2 * bloom);
        }
    }
    const double peak = lf_min(peak_near(&left, count / 2, greys->size), 1);
    double mass = 0, area = 0;
    *middle = (lf_flat){0, 0};
    for (int pixel = 0; pixel < count; pixel++)
        if (left.at[pixel] > peak / 2) {
            const double weight = lf_min(left.at[pixel], 1) - peak / 2;
            *middle = lf_flat_step(*middle, lf_patch_spot(greys, pixel), weight);
            mass += weight;
            area += peak;
        }
    if (peak < 0.1)
        return false;
    *middle = (lf_flat){middle->u / mass, middle->v / mass};
    *radius = sqrt(area / LF_PI);
    return true;
}
