#include "host/trace/tracer.h"

#include "host/trace/graft.h"
#include "lib/base/error.h"

#include <string.h>

#define INLET_SHARE 8 /* the inlets' front serves every outlet, so it takes most of the steps */

bool lf_tracer_open(lf_tracer *tracer, const lf_image *fitted, lf_scan *traced, lf_job *job)
{
    tracer->to_traced = lf_affine_chain(&traced->image.world_to_grid, &fitted->grid_to_world);
    tracer->from_traced = lf_affine_chain(&fitted->world_to_grid, &traced->image.grid_to_world);
    tracer->scale = traced->image.unit / fitted->unit;
    return lf_costs_open(&tracer->costs, traced, job);
}

void lf_tracer_close(lf_tracer *tracer)
{
    lf_costs_close(&tracer->costs);
    lf_front_free(&tracer->inlets);
    lf_front_free(&tracer->ends[0]);
    lf_front_free(&tracer->ends[1]);
    free(tracer->sources.at);
    free(tracer->path.at);
    *tracer = (lf_tracer){0};
}

static lf_status snap(lf_tracer *tracer, lf_vec position, lf_voxel *out, lf_error *err)
{
    return lf_costs_snap(&tracer->costs, lf_affine_apply(&tracer->to_traced, position), out, err);
}

static lf_status start_front(lf_tracer *tracer, lf_front *front, const lf_vec *sources, int count, lf_error *err)
{
    lf_front_clear(front);
    for (int s = 0; s < count; s++) {
        lf_voxel voxel;
        LF_TRY(snap(tracer, sources[s], &voxel, err));
        if (!lf_front_seed(front, &tracer->costs, voxel))
            return LF_NO_MEMORY(err);
    }
    return LF_OK;
}

lf_status lf_tracer_set_inlets(lf_tracer *tracer, const lf_vec *inlets, int count, lf_error *err)
{
    if (count == tracer->sources.count && memcmp(inlets, tracer->sources.at, (size_t)count * sizeof *inlets) == 0)
        return LF_OK;
    tracer->sources.count = 0;
    LF_TRY(start_front(tracer, &tracer->inlets, inlets, count, err));
    return LF_ASSIGN(tracer->sources, inlets, count) ? LF_OK : LF_NO_MEMORY(err);
}

void lf_tracer_finish_path(lf_tracer *tracer)
{
    lf_path_smooth(&tracer->path);
    LF_EACH (lf_bead, bead, tracer->path) {
        tracer->widest = lf_max(tracer->widest, bead->radius);
        *bead = (lf_bead){lf_affine_apply(&tracer->from_traced, bead->at), bead->radius * tracer->scale};
    }
}

static lf_status connect(lf_tracer *tracer, lf_front *from, int share, lf_vec to, lf_error *err)
{
    LF_TRY(start_front(tracer, &tracer->ends[1], &to, 1, err));
    LF_TRY(lf_front_connect(from, &tracer->ends[1], share, &tracer->costs, &tracer->path, err));
    lf_tracer_finish_path(tracer);
    lf_bead end = {to, tracer->path.at[0].radius}; /* for when both ends have snapped to one voxel */
    return tracer->path.count > 1 || LF_PUSH(tracer->path, end) ? LF_OK : LF_NO_MEMORY(err);
}

lf_status lf_trace_from_inlets(lf_tracer *tracer, lf_vec to, lf_error *err)
{
    lf_status status = connect(tracer, &tracer->inlets, INLET_SHARE, to, err);
    if (status != LF_OK)
        tracer->sources.count = 0;
    return status;
}

lf_status lf_trace_between(lf_tracer *tracer, const lf_vec *from, int from_count, lf_vec to, lf_error *err)
{
    LF_TRY(start_front(tracer, &tracer->ends[0], from, from_count, err));
    return connect(tracer, &tracer->ends[0], 1, to, err);
}

lf_status lf_trace_straight(lf_tracer *tracer, lf_vec from, lf_vec to, lf_error *err)
{
    tracer->path.count = 0;
    for (int k = 0; k < 2; k++) {
        lf_voxel voxel;
        LF_TRY(snap(tracer, k ? to : from, &voxel, err));
        double radius = lf_radius_at_scale(lf_costs_at(&tracer->costs, voxel)->scale[lf_place_in_brick(voxel)]);
        if (!LF_PUSH(tracer->path, (lf_bead){k ? to : from, radius * tracer->scale}))
            return LF_NO_MEMORY(err);
    }
    return LF_OK;
}

lf_status lf_trace_outward(lf_tracer *tracer, const lf_vec *from, int count, lf_gate gate, lf_error *err)
{
    LF_TRY(start_front(tracer, &tracer->ends[0], from, count, err));
    return lf_front_spread(&tracer->ends[0], &tracer->costs, gate, err);
}
