/* Schaap et al., Medical Image Analysis 13 (2009) 701, sections 4.3 and 4.4. */
#include "lib/compare/rotterdam.h"

#include "lib/compare/warp.h"

#define FORGIVEN 5.0         /* millimetres at the start, in which an error is not yet the first */
#define RELEVANT_RADIUS 0.75 /* millimetres */

/* The result's first point beyond the disc at the reference's start, or 0 if it never crosses that. */
static int first_kept(const lf_curve *result, const lf_curve *reference)
{
    const lf_vec *p = result->points.at, start = reference->points.at[0];
    const lf_vec normal = lf_unit(lf_sub(reference->points.at[1], start));
    for (int j = 1; j < result->points.count; j++) {
        double before = lf_dot(lf_sub(p[j - 1], start), normal), after = lf_dot(lf_sub(p[j], start), normal);
        if (before * after <= 0 && before != after &&
            lf_distance(lf_between(p[j - 1], p[j], before / (before - after)), start) <= 2 * reference->radii.at[0])
            return before == 0 ? j - 1 : j;
    }
    return 0;
}

static lf_overlap count_links(const lf_vec *result, const lf_curve *reference, const lf_links *links)
{
    lf_overlap out = {.of = NAN, .ot = NAN};
    int count = reference->points.count, found = 0, right = 0, last_right = -1, good = 0;
    for (int i = 0; i < count; i++) {
        int before = good;
        for (int j = links[i].first; j <= links[i].last; j++) {
            double length = lf_distance(reference->points.at[i], result[j]);
            if (length < reference->radii.at[i]) {
                out.ai += length;
                good++;
                right += j != last_right;
                last_right = j;
            }
        }
        found += good > before;
        if (good == before && i * LF_LINK_STEP > FORGIVEN && isnan(out.of))
            out.of = 100.0 * found / count;
        out.ov = 100.0 * (found + right) / (i + 1 + links[i].last + 1);
        if (reference->radii.at[i] >= RELEVANT_RADIUS)
            out.ot = out.ov;
    }
    out.of = isnan(out.of) ? 100.0 * found / count : out.of;
    out.ai = good ? out.ai / good : NAN;
    return out;
}

bool lf_rotterdam(const lf_curve *result, const lf_curve *reference, lf_overlap *out)
{
    int first = first_kept(result, reference);
    lf_links *links = malloc((size_t)reference->points.count * sizeof *links);
    bool ok = links && lf_warp(reference->points.at, reference->points.count, result->points.at + first,
                               result->points.count - first, links);
    if (ok)
        *out = count_links(result->points.at + first, reference, links);
    free(links);
    return ok;
}
