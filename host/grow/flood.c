#include "host/grow/flood.h"

#include "lib/base/error.h"

#define LEAST_RIDGE 0.06   /* middleness */
#define RIDGE_IN_NOISE 0.7 /* times the noise */
#define LEAST_GREY 0.15    /* off a ridge */
#define DIM_LEEWAY 1.5     /* outside the wall, where only a dim branch can begin */
#define LAG 5              /* steps, beyond the leeway */

void lf_flood_free(lf_flood *flood)
{
    free(flood->visits.at);
    free(flood->looks.at);
    free(flood->by_voxel.at);
    free(flood->way.at);
}

static const lf_image *image_of(const lf_flood *flood)
{
    return &flood->tracer->costs.scan->image;
}

/* Looks at the way to a visit, short of its last `lag` steps. Ways gather on a vessel's axis a little behind the front,
 * so with a lag few sections are taken, and those on the axis. Returns the last look, or NULL if memory runs out. */
static const lf_look *look_along(lf_flood *flood, int last, int lag)
{
    lf_visit *visits = flood->visits.at;
    int known = last;
    for (flood->way.count = 0; visits[known].look < 0; known = visits[known].parent)
        if (!LF_PUSH(flood->way, known))
            return NULL;
    int look = visits[known].look;
    for (int i = flood->way.count - 1; i >= lag; i--) {
        lf_visit *visit = &visits[flood->way.at[i]];
        const lf_look *before = &flood->looks.at[look];
        if (visit->length - before->length >= lf_max(1.5, 0.5 * visit->radius)) {
            int span = 2 + (int)(visit->radius / 2), behind = flood->way.at[i];
            for (int n = 0; n < span && visits[behind].parent >= 0; n++)
                behind = visits[behind].parent;
            lf_vec heading = lf_unit(lf_sub(visits[flood->way.at[lf_imax(i - span, 0)]].at, visits[behind].at));
            lf_look next = lf_next_look(image_of(flood), before, (lf_bead){visit->at, visit->radius}, heading,
                                        visit->length, visit->ridge > 0);
            if (!LF_PUSH(flood->looks, next))
                return NULL;
            look = flood->looks.count - 1;
        }
        visit->look = look;
    }
    return &flood->looks.at[look];
}

bool lf_flood_look(lf_flood *flood, int visit)
{
    return look_along(flood, visit, 0);
}

/* Where `by_voxel` has this voxel, or -1. */
static int number_of(const lf_flood *flood, lf_voxel voxel)
{
    int slot = lf_costs_slot(&flood->tracer->costs, lf_brick_of(voxel));
    return slot >= 0 && slot < flood->by_voxel.count / LF_BRICK_VOXELS
               ? slot * LF_BRICK_VOXELS + lf_place_in_brick(voxel)
               : -1;
}

static bool make_room(lf_flood *flood)
{
    int had = flood->by_voxel.count;
    if (!LF_RESIZE(flood->by_voxel, (size_t)flood->tracer->costs.slots.count * LF_BRICK_VOXELS))
        return false;
    for (int v = had; v < flood->by_voxel.count; v++)
        flood->by_voxel.at[v] = 0;
    return LF_RESERVE(flood->visits, flood->visits.count + 1) && LF_RESERVE(flood->looks, flood->looks.count + 1);
}

/* There is no ridge between a wide vessel's axis and a branch's, so a way may leave one for a while, in the lumen. */
static bool may_follow(const lf_flood *flood, const lf_visit *parent, lf_visit *visit)
{
    double step = lf_distance(visit->at, parent->at);
    visit->length = (float)(parent->length + step);
    visit->leeway = (float)lf_max(parent->leeway - step, visit->ridge > 0 ? visit->leeway : -1);
    if (visit->leeway < 0 || visit->length > flood->reach)
        return false;
    if (visit->ridge > 0)
        return true;
    double grey = lf_image_at(image_of(flood), visit->at);
    visit->leeway = grey > 0.5 ? visit->leeway : (float)lf_min(visit->leeway, DIM_LEEWAY);
    return grey > lf_max(LEAST_GREY, 2 * image_of(flood)->noise);
}

static bool admit(void *context, const lf_arrival *arrival)
{
    lf_flood *flood = context;
    const lf_image *image = image_of(flood);
    flood->out_of_memory |= !make_room(flood);
    if (flood->out_of_memory)
        return false;
    int *entry = &flood->by_voxel.at[number_of(flood, arrival->voxel)];
    if (*entry && flood->visits.at[*entry - 1].cost == arrival->cost)
        return true; /* it had been held back */
    lf_visit visit = {.at = arrival->bead.at,
                      .parent = arrival->cost > 0 ? flood->by_voxel.at[number_of(flood, arrival->from)] - 1 : -1,
                      .look = -1,
                      .cost = arrival->cost,
                      .radius = (float)arrival->bead.radius,
                      .ridge = (float)(arrival->middleness - lf_max(LEAST_RIDGE, RIDGE_IN_NOISE * image->noise)),
                      .leeway = (float)(arrival->bead.radius + 2)};
    if (visit.parent < 0) {
        visit.look = flood->looks.count;
        visit.leeway += (float)flood->off_axis;
        flood->looks.at[flood->looks.count++] = lf_first_look(image, arrival->bead);
        flood->looks.at[visit.look].trust += 2 * flood->off_axis;
    } else {
        if (!may_follow(flood, &flood->visits.at[visit.parent], &visit))
            return false;
        const lf_look *look = look_along(flood, visit.parent, LAG + (int)visit.leeway);
        flood->out_of_memory = !look;
        if (!look || look->trust < 0)
            return false;
    }
    flood->visits.at[flood->visits.count] = visit;
    *entry = ++flood->visits.count;
    return true;
}

lf_status lf_flood_run(lf_flood *flood, const lf_vec *sources, int count, lf_error *err)
{
    LF_TRY(lf_trace_outward(flood->tracer, sources, count, (lf_gate){admit, flood}, err));
    return flood->out_of_memory ? LF_NO_MEMORY(err) : LF_OK;
}

void lf_flood_cover(lf_flood *flood, lf_bead ball)
{
    const lf_image *image = image_of(flood);
    lf_vec centre = lf_affine_turn(&image->grid_to_index, ball.at);
    int low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = lf_imax((int)ceil(centre.v[k] - ball.radius / image->spacing[k]), 0);
        high[k] = lf_imin((int)floor(centre.v[k] + ball.radius / image->spacing[k]), image->size[k] - 1);
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++) {
                int number = number_of(flood, (lf_voxel){{x, y, z}});
                if (number < 0 || !flood->by_voxel.at[number])
                    continue;
                lf_visit *visit = &flood->visits.at[flood->by_voxel.at[number] - 1];
                visit->covered |= lf_distance(visit->at, ball.at) <= ball.radius;
            }
}
