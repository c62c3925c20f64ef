/* The C API: a first extraction by stage, edits, and how the time grows. */
#include "bench.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define EDITS 100

static lf_error err;

static double timed_update(lf_extractor *extractor)
{
    double start = lf_now();
    check(lf_extractor_update(extractor, &err), &err);
    return lf_now() - start;
}

/* With the points of `copies` stacked copies of a scan, each with its own inlet. */
static lf_extractor *start(const lf_volume *volume, lf_device *device, const lf_network *points, int copies)
{
    const lf_volume_layout *layout = lf_volume_get_layout(volume);
    lf_extractor *extractor;
    check(lf_extractor_create(volume, device, NULL, &extractor, &err), &err);
    check(lf_extractor_load(extractor, points, &err), &err);
    for (int copy = 1; copy < copies; copy++)
        for (size_t p = 0; p < points->point_count; p++) {
            lf_point point = points->points[p];
            point.position[2] += (double)layout->size[2] * layout->to_world[2][2] * copy / copies;
            check(lf_extractor_add_point(extractor, point.position, point.role, NULL, NULL, &err), &err);
        }
    return extractor;
}

static double total_of(const lf_profile *p)
{
    return p->calibrate + p->trace + p->fit + p->check;
}

static int by_total(const void *a, const void *b)
{
    return (total_of(a) > total_of(b)) - (total_of(a) < total_of(b));
}

/* The profile of the run with the median time, after one to warm up. */
static lf_profile profile_of(const settings *s, int which, const lf_volume *volume, const lf_network *points,
                             int copies)
{
    lf_profile runs[MAX_REPEATS + 1];
    lf_device *device;
    check(lf_device_open(which, &device, &err), &err);
    for (int r = 0; r <= s->repeats; r++) {
        lf_extractor *extractor = start(volume, device, points, copies);
        timed_update(extractor);
        runs[r] = *lf_extractor_get_profile(extractor);
        lf_extractor_free(extractor);
    }
    lf_device_close(device);
    qsort(runs + 1, (size_t)s->repeats, sizeof *runs, by_total);
    return runs[1 + s->repeats / 2];
}

static void bench_stages(const settings *s, const char *name, const lf_volume *volume, const lf_network *points)
{
    lf_profile p = profile_of(s, s->device, volume, points, 1),
               reference = profile_of(s, LF_DEVICE_REFERENCE, volume, points, 1);
    record(name, "update", 1e3 * total_of(&p), "ms");
    record(name, "  calibration and check", 1e3 * (p.calibrate + p.check), "ms");
    record(name, "  tracing costs, with coarse layers and uploads", 1e3 * p.trace_cost, "ms");
    record(name, "  tracing on the host", 1e3 * (p.trace - p.trace_cost), "ms");
    record(name, "  projection", 1e3 * p.project, "ms");
    record(name, "  normal equations", 1e3 * p.normal_equations, "ms");
    record(name, "  fit on the host", 1e3 * (p.fit - p.project - p.normal_equations), "ms");
    record(name, "update, reference back end", 1e3 * total_of(&reference), "ms");
    record(name, "projection and normal equations, reference over device",
           (reference.project + reference.normal_equations) / (p.project + p.normal_equations), "times");
}

/* A place up to half a radius from the axis, somewhere along the network. */
static lf_vec place_on(const lf_network *network, lf_random *random)
{
    lf_edge edge = network->edges[lf_random_bits(random) % network->edge_count];
    const lf_vertex *a = &network->vertices[edge.from], *b = &network->vertices[edge.to];
    lf_vec on_axis = lf_between(lf_vec_load(a->position), lf_vec_load(b->position), lf_uniform(random, 0, 1));
    return lf_add(on_axis, lf_random_offset(random, 0.29 * lf_min(a->radius, b->radius)));
}

static void record_edit(const char *name, const char *what, double seconds, double gzip_seconds)
{
    record(name, what, 1e3 * seconds, "ms");
    if (gzip_seconds > 0)
        record(name, "  gzip -dc over that", gzip_seconds / seconds, "times");
}

/* Adds an anchor, moves it to another random place, and takes both back. */
static void bench_anchors(const char *name, lf_extractor *extractor, double gzip_seconds)
{
    double times[EDITS];
    lf_random random = {1};
    for (int e = 0; e < EDITS; e += 2) {
        uint32_t id;
        check(lf_extractor_add_point(extractor, place_on(lf_extractor_get_network(extractor), &random).v, LF_ANCHOR,
                                     NULL, &id, &err),
              &err);
        times[e] = timed_update(extractor);
        check(lf_extractor_move_point(extractor, id, place_on(lf_extractor_get_network(extractor), &random).v, &err),
              &err);
        times[e + 1] = timed_update(extractor);
        for (int undo = 0; undo < 2; undo++)
            check(lf_extractor_undo(extractor, &err), &err);
    }
    record_edit(name, "add or move an anchor, 95th percentile of 100", lf_quantile(times, EDITS, 0.95), gzip_seconds);
}

/* The point at the end of the terminal branch whose length is nearest to 30 mm. */
static const lf_point *pick_outlet(const lf_network *network, double *length)
{
    const lf_point *best = NULL;
    *length = INFINITY;
    for (const lf_branch *b = network->branches; b < network->branches + network->branch_count; b++) {
        const lf_point *end = lf_network_find_point(
            network, network->vertices[network->edges[b->first_edge + b->edge_count - 1].to].point);
        if (end && end->role == LF_OUTLET && fabs(b->length - 30) < fabs(*length - 30)) {
            best = end;
            *length = b->length;
        }
    }
    return best;
}

/* Each time in a new extractor that has never seen the outlet, so that none of its way is known beforehand. */
static void bench_outlet(const settings *s, const char *name, const lf_volume *volume, lf_device *device,
                         const lf_network *points, const lf_network *fitted, double gzip_seconds)
{
    double length, times[MAX_REPEATS];
    const lf_point *outlet = pick_outlet(fitted, &length);
    if (!outlet || points->point_count < 3 || points->connection_count)
        return;
    for (int r = 0; r < s->repeats; r++) {
        lf_extractor *extractor = start(volume, device, points, 1);
        check(lf_extractor_remove_point(extractor, outlet->id, &err), &err);
        timed_update(extractor);
        check(lf_extractor_add_point(extractor, outlet->position, LF_OUTLET, NULL, NULL, &err), &err);
        times[r] = timed_update(extractor);
        lf_extractor_free(extractor);
    }
    record_edit(name, "add an outlet", lf_quantile(times, s->repeats, 0.5), gzip_seconds);
    record(name, "  its branch's length", length, "mm");
}

/* Growing from the first point, beside an extraction that is given every end and loop which that finds. */
static void bench_growth(const settings *s, const char *name, const lf_volume *volume, lf_device *device,
                         const lf_network *points)
{
    double times[MAX_REPEATS];
    lf_network *found = NULL;
    for (int r = 0; r < s->repeats; r++) {
        lf_extractor *extractor;
        check(lf_extractor_create(volume, device, NULL, &extractor, &err), &err);
        check(lf_extractor_add_point(extractor, points->points[0].position, LF_INLET, NULL, NULL, &err), &err);
        double began = lf_now();
        check(lf_extractor_grow(extractor, NULL, &err), &err);
        times[r] = lf_now() - began;
        lf_network_free(found);
        check(lf_extractor_get_points(extractor, &found, &err), &err);
        lf_extractor_free(extractor);
    }
    double seconds = lf_quantile(times, s->repeats, 0.5);
    lf_profile given = profile_of(s, s->device, volume, found, 1);
    record(name, "growing from the inlet alone", 1e3 * seconds, "ms");
    record(name, "  over an update with every point that it finds", seconds / total_of(&given), "times");
    lf_network_free(found);
}

void bench_library(const settings *s, const input *in, double gzip_seconds)
{
    lf_volume *volume;
    lf_network *points;
    lf_device *device;
    double began = lf_now(), length = 0;
    check(lf_volume_read(in->volume, &volume, &err), &err);
    record(in->name, "reading the volume", 1e3 * (lf_now() - began), "ms");
    check(lf_network_read(in->points, &points, &err), &err);
    bench_stages(s, in->name, volume, points);
    check(lf_device_open(s->device, &device, &err), &err);
    lf_extractor *extractor = start(volume, device, points, 1);
    timed_update(extractor);
    bench_anchors(in->name, extractor, gzip_seconds);
    const lf_network *fitted = lf_extractor_get_network(extractor);
    bench_outlet(s, in->name, volume, device, points, fitted, gzip_seconds);
    bench_growth(s, in->name, volume, device, points);
    for (size_t b = 0; b < fitted->branch_count; b++)
        length += fitted->branches[b].length;
    record(in->name, "the network's length", length, "mm");
    lf_extractor_free(extractor);
    lf_device_close(device);
    lf_network_free(points);
    lf_volume_free(volume);
}

/* A phantom's voxels ten times over along z: as copies, or after the first as its background alone. */
static int16_t *stack(const lf_phantom *phantom, bool copies, lf_volume **out)
{
    lf_volume_layout layout = *lf_volume_get_layout(phantom->volume);
    const int16_t *voxels = lf_volume_get_voxels(phantom->volume);
    size_t slice = (size_t)(layout.size[0] * layout.size[1]), count = slice * (size_t)layout.size[2];
    int16_t *stacked = malloc(10 * count * sizeof *stacked);
    if (!stacked)
        check(LF_ERR_MEMORY, &(lf_error){"out of memory"});
    for (size_t v = 0; v < 10 * count; v += slice)
        memcpy(stacked + v, voxels + (copies || v < count ? v % count : count - slice), slice * sizeof *stacked);
    layout.size[2] *= 10;
    check(lf_volume_wrap(&layout, stacked, out, &err), &err);
    return stacked;
}

void bench_scaling(const settings *s)
{
    lf_phantom phantom;
    lf_phantom_options options = lf_phantom_defaults();
    options.seed = 3;
    check(lf_phantom_create("tree", &options, &phantom, &err), &err);
    lf_profile one = profile_of(s, s->device, phantom.volume, phantom.points, 1);
    for (int copies = 0; copies < 2; copies++) {
        lf_volume *volume;
        int16_t *voxels = stack(&phantom, copies, &volume);

        lf_profile ten = profile_of(s, s->device, volume, phantom.points, copies ? 10 : 1);
        record("growth of an update on the tree", copies ? "ten times the vessel length" : "ten times the volume",
               total_of(&ten) / total_of(&one), "times");
        lf_volume_free(volume);
        free(voxels);
    }
    lf_phantom_free(&phantom);
}
