#include "host/grow/ridge.h"

#include "lib/base/error.h"

#define FAINT 0.4  /* the share of its middleness at which a ridge is given up */
#define ONWARD 0.6 /* the cosine of the sharpest turn that it may take in a step */
#define AGILE 0.6  /* how much of a step's direction the heading takes on; steps end on voxels, and so jitter */

lf_status lf_ridge_advance(lf_tracer *tracer, lf_ridge *ridge, lf_error *err)
{
    lf_costs *costs = &tracer->costs;
    lf_vec last = ridge->bead.at, ahead = lf_step(last, ridge->heading, lf_ridge_stride(ridge));
    lf_voxel voxel;
    LF_TRY(lf_costs_snap(costs, lf_affine_apply(&tracer->to_traced, ahead), &voxel, err));
    ridge->bead.at = lf_affine_apply(&tracer->from_traced, lf_voxel_position(costs, voxel));
    double middleness = lf_middleness_at(costs, voxel);
    lf_vec went = lf_sub(ridge->bead.at, last);
    ridge->middleness = ridge->middleness > 0 ? ridge->middleness : middleness;
    ridge->faint = middleness <= FAINT * ridge->middleness ? ridge->faint + 1 : 0;
    ridge->lost = ridge->faint > 1 || lf_dot(went, ridge->heading) <= ONWARD * lf_length(went);
    ridge->heading = lf_unit(lf_between(ridge->heading, lf_unit(went), AGILE));
    return LF_OK;
}
