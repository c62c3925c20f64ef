#include "lib/base/vec.h"

lf_affine lf_affine_from_rows(const double rows[3][4])
{
    lf_affine map = {.origin = lf_xyz(rows[0][3], rows[1][3], rows[2][3])};
    for (int k = 0; k < 3; k++)
        map.column[k] = lf_xyz(rows[0][k], rows[1][k], rows[2][k]);
    return map;
}

lf_affine lf_affine_chain(const lf_affine *outer, const lf_affine *inner)
{
    lf_affine map = {.origin = lf_affine_apply(outer, inner->origin)};
    for (int k = 0; k < 3; k++)
        map.column[k] = lf_affine_turn(outer, inner->column[k]);
    return map;
}

bool lf_affine_invert(const lf_affine *map, lf_affine *out)
{
    const lf_vec *c = map->column;
    double determinant = lf_dot(c[0], lf_cross(c[1], c[2]));
    double upright = lf_length(c[0]) * lf_length(c[1]) * lf_length(c[2]);
    if (!isfinite(upright + lf_length(map->origin)) || !(fabs(determinant) > 1e-3 * upright))
        return false;
    for (int row = 0; row < 3; row++) {
        lf_vec normal = lf_cross(c[(row + 1) % 3], c[(row + 2) % 3]);
        for (int k = 0; k < 3; k++)
            out->column[k].v[row] = normal.v[k] / determinant;
    }
    out->origin = lf_scale(lf_affine_turn(out, map->origin), -1);
    return true;
}

double lf_quantile(double *values, int count, double share)
{
    int rank = (int)(share * (count - 1) + 0.5);
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        int i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}
