#include "host/tracing.h"

#include "host/fit/disc.h"
#include "host/fit/remesh.h"
#include "host/grow/grow.h"
#include "host/image/evidence.h"
#include "lib/base/error.h"

#define LESSONS 4 /* at most; one is usual */

void lf_close_scans(lf_extractor *x)
{
    lf_tracer_close(&x->tracer);
    lf_scan_close(&x->scan);
    lf_scan_close(&x->mask);
}

/* Waypoints may lie outside the lumen, so they count only where there is little else. */
static lf_status calibrate(const lf_sketch *sketch, const lf_volume *volume, const char *name, lf_image *image,
                           lf_error *err)
{
    *image = lf_image_of(volume);
    lf_vec *clicks = malloc((size_t)sketch->points.count * sizeof *clicks);
    if (!clicks)
        return LF_NO_MEMORY(err);
    int count = 0;
    for (int waypoints = 0; waypoints < 2 && count < 2; waypoints++)
        LF_EACH (const lf_point, point, sketch->points)
            if ((point->role == LF_WAYPOINT) == waypoints)
                clicks[count++] = lf_affine_apply(&image->world_to_grid, lf_vec_load(point->position));
    bool found = lf_image_calibrate(image, clicks, count);
    free(clicks);
    return found ? LF_OK
                 : LF_FAIL(err, LF_ERR_ARGUMENT, "the %s is flat round every point, so none of them lies in a vessel",
                           name);
}

/* What a first or a freshly loaded set of points says about the scan stays through all edits, so that they agree. */
lf_status lf_calibrate(lf_extractor *x, lf_pass p, lf_error *err)
{
    const lf_state *start = p.start;
    lf_state *next = p.next;
    const lf_volume *mask = x->job.options.mask;
    next->image = start->image;
    next->mask = start->mask;
    if (!next->image.volume && lf_image_has_labels(&x->scan.image))
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "the image is a map of several labels, which would be read as grey values; set them all to 1, "
                       "or give it as the mask of its scan");
    if (!next->image.volume)
        LF_TRY(calibrate(&x->wanted, x->scan.image.volume, "image", &next->image, err));
    if (mask && !next->mask.volume) {
        LF_TRY(calibrate(&x->wanted, mask, "mask", &next->mask, err));
        lf_image plain = lf_image_of(mask); /* every label counts as lumen */
        next->mask.zero = plain.zero;
        next->mask.gain = plain.gain;
        next->mask.ceiling = INFINITY;
    }
    if (!start->image.volume || next->image.zero != x->scan.image.zero || next->image.gain != x->scan.image.gain ||
        next->image.learnt != x->scan.image.learnt) {
        lf_close_scans(x);
        x->mask.image = next->mask;
    }
    x->scan.image = next->image;
    return LF_OK;
}

static lf_scan *traced_scan(lf_extractor *x)
{
    return x->job.options.mask ? &x->mask : &x->scan;
}

static lf_status open_scans(lf_extractor *x, lf_error *err)
{
    lf_status status = lf_scan_open(&x->scan, x->device, err);
    if (status == LF_OK && x->job.options.mask)
        status = lf_scan_open(&x->mask, x->device, err);
    if (status == LF_OK && !lf_tracer_open(&x->tracer, &x->scan.image, traced_scan(x), &x->job))
        status = LF_NO_MEMORY(err);
    if (status != LF_OK)
        lf_close_scans(x);
    return status;
}

/* A loaded graph may come from another scan or model, so all of it is fitted and checked again. */
static void enter_grid(const lf_image *image, lf_graph *graph)
{
    LF_EACH (lf_node, node, graph->nodes)
        *node = (lf_node){.at = lf_affine_apply(&image->world_to_grid, node->at),
                          .radius = lf_clamp(node->radius / image->unit, LF_MIN_RADIUS, LF_MAX_RADIUS),
                          .lumen = NAN,
                          .point = node->point,
                          .root = node->root,
                          .active = true};
}

static void convert_greys(const lf_image *from, const lf_image *to, lf_graph *graph)
{
    const double scale = to->gain / from->gain, shift = (from->zero - to->zero) * to->gain;
    LF_EACH (lf_node, node, graph->nodes) {
        node->lumen = node->lumen * scale + shift;
        node->background = node->background * scale + shift;
    }
}

/* Where a lone point's network grows from, and how far any growing goes, in the grid frame. */
typedef struct {
    lf_vec seed;
    double reach;
} spread;

static lf_status route(lf_extractor *x, lf_pass p, spread from, lf_error *err)
{
    lf_graph *graph = &p.next->graph;
    if (!x->scan.backend)
        LF_TRY(open_scans(x, err));
    if (!lf_graph_copy(graph, &p.start->graph))
        return LF_NO_MEMORY(err);
    if (p.start == &x->loaded)
        enter_grid(&x->scan.image, graph);
    else if (graph->nodes.count)
        convert_greys(&p.start->image, &x->scan.image, graph);
    /* The paper starts from a rough polygon, and leaves the detail to insertion. */
    lf_coarseness rough = {0.5, 40}, close = {0.15, 2.5};
    lf_route r = {graph,
                  &x->scan.image,
                  &p.start->sketch,
                  &x->wanted,
                  &x->tracer,
                  &x->job,
                  x->job.options.model == LF_MODEL_PAPER && !p.growth ? rough : close,
                  NULL};
    x->tracer.widest = 0;
    if (!p.growth)
        return lf_route_update(r, err);
    LF_TRY(lf_sprout(&r, from.seed, from.reach, err));
    LF_TRY(lf_close_loops(&r, err));
    return lf_part_neighbours(&r, err);
}

/* The clicks say how many scales the tracing needs. If a path then runs through something as wide as the coarsest of
 * them, it may be hugging the wall of a wider vessel still, so it is traced again with more. */
static lf_status route_at_all_scales(lf_extractor *x, lf_pass p, spread from, lf_error *err)
{
    lf_scan *traced = traced_scan(x);
    LF_TRY(route(x, p, from, err));
    while (traced->pyramid.scale_count < LF_MAX_SCALES &&
           x->tracer.widest > 0.88 * lf_pyramid_widest(&traced->pyramid)) {
        traced->image.widest = lf_pyramid_widest(&traced->pyramid);
        lf_close_scans(x);
        LF_TRY(route(x, p, from, err));
    }
    return LF_OK;
}

static bool runs_through_calcium(const lf_image *image, const lf_graph *graph)
{
    LF_EACH (const lf_link, link, graph->links) {
        const lf_tube tube = lf_tube_of(graph, link);
        if (lf_holds_calcium(image, &tube, 0.4))
            return true;
    }
    return false;
}

/* In proportion. */
static double volume_of(const lf_graph *graph)
{
    double volume = 0;
    LF_EACH (const lf_link, link, graph->links)
        volume += lf_link_length(graph, link) * graph->nodes.at[link->from].radius * graph->nodes.at[link->to].radius;
    return volume;
}

/* Learns the image along what has been traced. Returns whether that calls for tracing again, in which case the scan is
 * closed and has the new grey values. Otherwise it keeps those that the device has. */
static bool learn(lf_extractor *x, lf_pass p)
{
    const lf_graph *graph = &p.next->graph;
    lf_image *old = &x->scan.image, image = *old;
    if (!lf_image_learn(&image, graph))
        return false;
    const double scale = old->gain / image.gain, shift = (image.zero - old->zero) * old->gain;
    const bool changed = lf_max(fabs(scale - 1), fabs(shift / scale)) > LF_RELEARN;
    if (old->learnt ? scale > LF_BRIGHTER : p.growth || changed || runs_through_calcium(&image, graph)) {
        lf_close_scans(x);
        *old = image;
        return true;
    }
    old->ceiling = image.ceiling * scale + shift;
    old->unevenness = image.unevenness;
    old->scatter = image.scatter * scale * scale;
    old->bony = image.bony;
    return false;
}

/* A lone point's network grows from the plainest place found so far, whichever point was clicked. If it then misses the
 * point, or much of what was found, it grows from the point after all. */
static lf_status route_again(lf_extractor *x, lf_pass p, spread from, lf_error *err)
{
    const lf_graph *graph = &p.next->graph;
    if (p.growth && !p.start->graph.nodes.count && from.reach == INFINITY) {
        const double found = volume_of(graph);
        LF_TRY(route_at_all_scales(x, p, (spread){lf_plainest_place(&x->scan.image, graph), INFINITY}, err));
        if (volume_of(graph) > 0.8 * found)
            return LF_OK;
    }
    return route_at_all_scales(x, p, from, err);
}

static double any_link(const lf_graph *graph, const lf_link *link, const void *model)
{
    (void)graph, (void)link, (void)model;
    return LF_MAX_LINK;
}

/* Clicks show the grey values only roughly, so a first extraction, and any growing, learns them along the vessels. */
lf_status lf_trace(lf_extractor *x, lf_pass p, lf_error *err)
{
    const lf_image *image = &x->scan.image;
    const spread from = {lf_affine_apply(&image->world_to_grid, lf_vec_load(x->wanted.points.at->position)),
                         p.growth && p.growth->reach > 0 ? p.growth->reach / image->unit : INFINITY};
    const bool scouting = p.growth && !image->learnt && from.reach > LF_SCOUTING;
    LF_TRY(route_at_all_scales(x, p, (spread){from.seed, scouting ? LF_SCOUTING : from.reach}, err));
    for (int lesson = 0; (p.growth || !p.start->image.volume) && lesson < LESSONS && learn(x, p); lesson++)
        LF_TRY(route_again(x, p, from, err));
    if (scouting && !image->learnt && p.next->graph.links.count)
        LF_TRY(route_at_all_scales(x, p, from, err));
    p.next->image = *image;
    for (int split = 1; split;)
        if (!lf_bisect(&p.next->graph, any_link, NULL, 1, INT32_MAX, &split))
            return LF_NO_MEMORY(err);
    return LF_OK;
}
