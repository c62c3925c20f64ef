/* Dijkstra's search from both ends, over costs that arrive in batches. A voxel that borders on unknown costs is held
 * back while the front goes on a little, gathering more such bricks for one launch. It is then expanded again, and
 * whatever it improves is corrected, so the result is the exact least-cost path. */
#include "host/trace/front.h"

#include "lib/base/error.h"

#include <string.h>

#define SLAB_BRICKS 1024
#define MAX_BRICKS (1 << 22) /* a voxel's number has 31 bits */
#define SOURCE 13            /* the step that leads nowhere */
#define PATIENCE 8           /* voxels that a front runs ahead of one that is held back */
#define BRIDGE_COST 300      /* of a unit of length: above a vessel's, and below what a front pays in the background */
#define LEAST_ALLOWANCE 3000000 /* voxels that a front may expand, or a hundredth of the volume if that is more */
#define TURN 256                /* voxels expanded before the other front is considered */

struct lf_front_brick {
    float distance[LF_BRICK_VOXELS];
    unsigned char step[LF_BRICK_VOXELS]; /* by which each voxel was reached, as 9 (z + 1) + 3 (y + 1) + x + 1 */
    const lf_cost_brick *costs;
    lf_front_brick *near[27]; /* NULL until looked up */
    lf_brick place;
    int slot, number;
};

typedef struct {
    lf_costs *costs;
    float half_length[27];
    float best;          /* the cost of the cheapest path found */
    lf_voxel meeting[2]; /* where it leaves each front */
    lf_gate gate;        /* or zeros */
} search;

void lf_front_clear(lf_front *front)
{
    front->brick_count = front->by_slot.count = front->heap.count = front->held.count = 0;
    front->expanded = 0;
}

void lf_front_free(lf_front *front)
{
    for (int s = 0; s < front->slabs.count; s++)
        free(front->slabs.at[s]);
    free(front->slabs.at);
    free(front->by_slot.at);
    free(front->heap.at);
    free(front->held.at);
    *front = (lf_front){0};
}

static lf_front_brick *brick_number(const lf_front *front, int number)
{
    return &front->slabs.at[number / SLAB_BRICKS][number % SLAB_BRICKS];
}

static lf_front_brick *brick_in_slot(const lf_front *front, int slot)
{
    return slot < front->by_slot.count && front->by_slot.at[slot] ? brick_number(front, front->by_slot.at[slot] - 1)
                                                                  : NULL;
}

static lf_front_brick *add_brick(lf_front *front, const lf_costs *costs, lf_brick place, int slot)
{
    while (front->by_slot.count <= slot)
        if (!LF_PUSH(front->by_slot, 0))
            return NULL;
    if (front->brick_count == front->slabs.count * SLAB_BRICKS) {
        lf_front_brick *slab = front->brick_count < MAX_BRICKS ? lf_alloc_large(SLAB_BRICKS * sizeof *slab) : NULL;
        if (!slab || !LF_PUSH(front->slabs, slab)) {
            free(slab);
            return NULL;
        }
    }
    lf_front_brick *brick = brick_number(front, front->brick_count);
    *brick = (lf_front_brick){.costs = costs->slots.at[slot],
                              .near[SOURCE] = brick,
                              .place = place,
                              .slot = slot,
                              .number = front->brick_count};
    for (int v = 0; v < LF_BRICK_VOXELS; v++)
        brick->distance[v] = INFINITY;
    front->by_slot.at[slot] = ++front->brick_count;
    return brick;
}

/* The front's brick at a place in the volume, or NULL if its costs are yet to come or memory ran out. */
static lf_front_brick *brick_at(lf_front *front, lf_costs *costs, lf_brick place)
{
    int slot = lf_costs_find(costs, place);
    if (slot < 0)
        return NULL;
    lf_front_brick *brick = brick_in_slot(front, slot);
    brick = brick ? brick : add_brick(front, costs, place, slot);
    costs->out_of_memory |= !brick;
    return brick;
}

/* Positive floats order as their bits do. */
static uint64_t make_entry(float distance, const lf_front_brick *brick, int voxel)
{
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | (uint32_t)(brick->number * LF_BRICK_VOXELS + voxel);
}

static float distance_of(uint64_t entry)
{
    uint32_t bits = (uint32_t)(entry >> 32);
    float distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

static void sift_up(uint64_t *heap, int at, uint64_t entry)
{
    for (; at > 0 && heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

/* There must be room. */
static void push(lf_front *front, uint64_t entry)
{
    sift_up(front->heap.at, front->heap.count++, entry);
}

/* Moves the hole down to a leaf without comparing against the last entry, which leaves no branch to mispredict. */
static uint64_t pop(lf_front *front)
{
    uint64_t *heap = front->heap.at, top = heap[0];
    int count = --front->heap.count, at = 0;
    for (int child = 1; child < count; child = 2 * at + 1) {
        child += heap[child + 1] < heap[child];
        heap[at] = heap[child];
        at = child;
    }
    if (at < count)
        sift_up(heap, at, heap[count]);
    return top;
}

bool lf_front_seed(lf_front *front, lf_costs *costs, lf_voxel source)
{
    lf_front_brick *brick = brick_at(front, costs, lf_brick_of(source));
    if (!brick || !LF_RESERVE(front->heap, front->heap.count + 1))
        return false;
    brick->distance[lf_place_in_brick(source)] = 0;
    brick->step[lf_place_in_brick(source)] = SOURCE;
    push(front, make_entry(0, brick, lf_place_in_brick(source)));
    return true;
}

/* Returns NULL beyond the volume, and where the costs are missing; in that case `waiting` is set. */
static lf_front_brick *find_near(lf_front *front, lf_costs *costs, lf_front_brick *brick, int side, bool *waiting)
{
    lf_brick place = {
        {brick->place.at[0] + side % 3 - 1, brick->place.at[1] + side / 3 % 3 - 1, brick->place.at[2] + side / 9 - 1}};
    if (lf_costs_cover(costs, place)) {
        brick->near[side] = brick_at(front, costs, place);
        *waiting |= !brick->near[side];
    }
    return brick->near[side];
}

/* Offers the neighbours a way through this voxel, and returns whether some of them had no costs. */
static bool expand(lf_front *front, const search *s, lf_front_brick *brick, int voxel)
{
    const float distance = brick->distance[voxel], cost = brick->costs->cost[voxel];
    const int x = voxel & 7, y = voxel >> 3 & 7, z = voxel >> 6;
    bool waiting = false;
#pragma GCC unroll 27
    for (int step = 0; step < 27; step++) {
        int i = x + step % 3 + 7, j = y + step / 3 % 3 + 7, k = z + step / 9 + 7;
        int side = (k >> 3) * 9 + (j >> 3) * 3 + (i >> 3), next = (k & 7) << 6 | (j & 7) << 3 | (i & 7);
        lf_front_brick *near =
            brick->near[side] ? brick->near[side] : find_near(front, s->costs, brick, side, &waiting);
        if (!near)
            continue;
        float offer = distance + s->half_length[step] * (cost + near->costs->cost[next]);
        if (offer < near->distance[next]) {
            near->distance[next] = offer;
            near->step[next] = (unsigned char)step;
            push(front, make_entry(offer, near, next));
        }
    }
    return waiting;
}

/* Every voxel nearer than this has its final distance. */
static float horizon(const lf_front *front)
{
    float next = front->heap.count ? distance_of(front->heap.at[0]) : INFINITY;
    return front->held.count && distance_of(front->held.at[0]) < next ? distance_of(front->held.at[0]) : next;
}

static lf_status release_held(lf_front *front, lf_costs *costs, lf_error *err)
{
    LF_TRY(lf_costs_compute(costs, err));
    if (!LF_RESERVE(front->heap, front->heap.count + front->held.count))
        return LF_NO_MEMORY(err);
    for (int h = 0; h < front->held.count; h++)
        push(front, front->held.at[h]);
    front->held.count = 0;
    return LF_OK;
}

static lf_voxel voxel_in(const lf_front_brick *brick, int place)
{
    lf_voxel voxel;
    for (int k = 0; k < 3; k++)
        voxel.at[k] = brick->place.at[k] * LF_BRICK + (place >> 3 * k & 7);
    return voxel;
}

static void note_meeting(search *s, const lf_front *other, const lf_front_brick *brick, int voxel)
{
    const lf_front_brick *twin = brick_in_slot(other, brick->slot);
    if (twin && brick->distance[voxel] + twin->distance[voxel] < s->best) {
        s->best = brick->distance[voxel] + twin->distance[voxel];
        s->meeting[0] = s->meeting[1] = voxel_in(brick, voxel);
    }
}

static lf_bead bead_in(const lf_costs *costs, const lf_front_brick *brick, int place)
{
    return (lf_bead){lf_voxel_position(costs, voxel_in(brick, place)), lf_radius_at_scale(brick->costs->scale[place])};
}

static lf_voxel step_back(lf_voxel voxel, int step)
{
    for (int k = 0; k < 3; k++, step /= 3)
        voxel.at[k] -= step % 3 - 1;
    return voxel;
}

static bool passes_gate(const search *s, const lf_front_brick *brick, int place)
{
    lf_voxel voxel = voxel_in(brick, place);
    lf_arrival arrival = {voxel, step_back(voxel, brick->step[place]), brick->distance[place],
                          bead_in(s->costs, brick, place), lf_middleness_of(brick->costs->cost[place])};
    return s->gate.admit(s->gate.context, &arrival);
}

/* `other` is NULL for a front that has no goal. */
static lf_status take_turn(lf_front *front, const lf_front *other, search *s, lf_error *err)
{
    for (int n = 0; n < TURN && horizon(front) + (other ? horizon(other) : 0) < s->best; n++) {
        if (front->held.count && (!front->heap.count || distance_of(front->heap.at[0]) > front->patience))
            LF_TRY(release_held(front, s->costs, err));
        if (!LF_RESERVE(front->heap, front->heap.count + 27) || !LF_RESERVE(front->held, front->held.count + 1))
            return LF_NO_MEMORY(err);
        uint64_t entry = pop(front);
        lf_front_brick *brick = brick_number(front, (int)((uint32_t)entry / LF_BRICK_VOXELS));
        int voxel = (int)(entry % LF_BRICK_VOXELS);
        if (distance_of(entry) > brick->distance[voxel] || (s->gate.admit && !passes_gate(s, brick, voxel)))
            continue;
        if (other)
            note_meeting(s, other, brick, voxel);
        front->expanded++;
        if (expand(front, s, brick, voxel)) {
            float patience = distance_of(entry) + PATIENCE * brick->costs->cost[voxel];
            if (!front->held.count)
                front->patience = patience;
            front->held.at[front->held.count++] = entry;
        }
    }
    return LF_OK;
}

/* Appends the way from a voxel back to the front's source. */
static bool walk_back(lf_front *front, lf_costs *costs, lf_voxel voxel, lf_path *path)
{
    for (;;) {
        const lf_front_brick *brick = brick_at(front, costs, lf_brick_of(voxel));
        int place = lf_place_in_brick(voxel), step = brick->step[place];
        if (!LF_PUSH(*path, bead_in(costs, brick, place)))
            return false;
        if (step == SOURCE)
            return true;
        voxel = step_back(voxel, step);
    }
}

/* The front's voxel from which it is cheapest to go straight to `goal` through the background. */
static lf_voxel best_exit(const lf_front *front, const lf_costs *costs, lf_voxel goal)
{
    lf_vec end = lf_voxel_position(costs, goal);
    lf_voxel best = goal;
    double least = INFINITY;
    for (int b = 0; b < front->brick_count; b++) {
        const lf_front_brick *brick = brick_number(front, b);
        int nearest = 0;
        for (int v = 1; v < LF_BRICK_VOXELS; v++)
            nearest = brick->distance[v] < brick->distance[nearest] ? v : nearest;
        double cost = brick->distance[nearest] +
                      BRIDGE_COST * lf_distance(lf_voxel_position(costs, voxel_in(brick, nearest)), end);
        if (cost < least) {
            least = cost;
            best = voxel_in(brick, nearest);
        }
    }
    return best;
}

static bool join_halves(lf_front *from, lf_front *to, const search *s, lf_path *path)
{
    path->count = 0;
    if (!walk_back(from, s->costs, s->meeting[0], path))
        return false;
    for (int i = 0, j = path->count - 1; i < j; i++, j--) {
        lf_bead held = path->at[i];
        path->at[i] = path->at[j];
        path->at[j] = held;
    }
    lf_bead start = path->at[--path->count];
    lf_vec end = lf_voxel_position(s->costs, s->meeting[1]);
    for (int step = 0, steps = (int)ceil(lf_distance(start.at, end)); step < steps; step++)
        if (!LF_PUSH(*path, (lf_bead){lf_between(start.at, end, (double)step / steps), lf_radius_at_scale(0)}))
            return false;
    return walk_back(to, s->costs, s->meeting[1], path);
}

static search start_search(lf_costs *costs)
{
    search s = {.costs = costs, .best = INFINITY};
    for (int step = 0; step < 27; step++) {
        const int offset[3] = {step % 3 - 1, step / 3 % 3 - 1, step / 9 - 1};
        s.half_length[step] = (float)(lf_length(lf_affine_turn(&costs->scan->image.index_to_grid,
                                                               lf_xyz(offset[0], offset[1], offset[2]))) /
                                      2);
    }
    return s;
}

lf_status lf_front_spread(lf_front *front, lf_costs *costs, lf_gate gate, lf_error *err)
{
    search s = start_search(costs);
    s.gate = gate;
    for (int turn = 1; horizon(front) < INFINITY; turn++) {
        LF_TRY(take_turn(front, NULL, &s, err));
        if (turn % 16 == 0)
            LF_TRY(lf_job_report(costs->job, "growing", 0, err));
    }
    return lf_costs_compute(costs, err);
}

lf_status lf_front_connect(lf_front *from, lf_front *to, int share, lf_costs *costs, lf_path *path, lf_error *err)
{
    search s = start_search(costs);
    for (int h = 0; h < to->heap.count; h++) {
        uint32_t source = (uint32_t)to->heap.at[h];
        note_meeting(&s, from, brick_number(to, (int)(source / LF_BRICK_VOXELS)), (int)(source % LF_BRICK_VOXELS));
    }
    int64_t allowance =
        (int64_t)lf_max(LEAST_ALLOWANCE, (double)lf_voxel_count(&costs->scan->image.volume->layout) / 100);
    for (int turn = 1; horizon(from) + horizon(to) < s.best && to->expanded < allowance / share; turn++) {
        bool own = turn % (share + 1) && from->expanded < allowance;
        LF_TRY(own ? take_turn(from, to, &s, err) : take_turn(to, from, &s, err));
        if (turn % 16 == 0)
            LF_TRY(lf_job_report(costs->job, "tracing", 0, err));
    }
    if (s.best == INFINITY) {
        s.meeting[1] = best_exit(to, costs, best_exit(from, costs, voxel_in(brick_number(to, 0), 0)));
        s.meeting[0] = best_exit(from, costs, s.meeting[1]);
    }
    return join_halves(from, to, &s, path) ? LF_OK : LF_NO_MEMORY(err);
}
