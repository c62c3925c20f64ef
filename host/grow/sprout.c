/* From a flood to branches. The ways back form a tree, which is taken apart into strands: each follows, at every fork,
 * the way with the most vessel ahead. A strand is grafted if enough of it shows a vessel that the graph lacks. */
#include "host/grow/flood.h"
#include "host/grow/grow.h"
#include "host/image/evidence.h"
#include "host/trace/steps.h"

#define PLAIN_RIDGE 0.15 /* more makes a way no better */
#define LEAST_GAIN 4     /* of a strand that is worth a look */

/* What a length counts against a strand, where a vessel's counts one for it. */
#define NO_VESSEL 1.5
#define BONE 12 /* unless a wide vessel lies beyond, which makes it a plaque */

typedef struct {
    float gain; /* its length times its radius, less what is off a ridge */
    int end;    /* a visit */
} strand;

typedef LF_ARRAY(strand) strands;

static int greatest_first(const void *a, const void *b)
{
    const strand *p = a, *q = b;
    return p->gain != q->gain ? (p->gain < q->gain) - (p->gain > q->gain) : p->end - q->end;
}

/* A visit comes after its parent, so one pass backwards gives each the best strand that starts there. */
static bool list_strands(const lf_flood *flood, strands *list)
{
    strands best = {0};
    bool ok = LF_ZEROS(best, flood->visits.count);
    for (int v = flood->visits.count - 1; ok && v >= 0; v--) {
        const lf_visit *visit = &flood->visits.at[v];
        strand own = best.at[v].gain > 0 ? best.at[v] : (strand){0, v};
        if (visit->parent >= 0) {
            own.gain += (visit->length - flood->visits.at[visit->parent].length) *
                        (float)(lf_min(visit->ridge / PLAIN_RIDGE, 1) * visit->radius);
            if (own.gain > best.at[visit->parent].gain) {
                strand beaten = best.at[visit->parent];
                best.at[visit->parent] = own;
                own = beaten;
            }
        }
        ok = own.gain < LEAST_GAIN || LF_PUSH(*list, own);
    }
    free(best.at);
    if (ok && list->count)
        qsort(list->at, (size_t)list->count, sizeof *list->at, greatest_first);
    return ok;
}

static void cover(lf_flood *flood, lf_vec at, double radius)
{
    lf_flood_cover(flood,
                   (lf_bead){lf_affine_apply(&flood->tracer->to_traced, at), 1.1 * radius / flood->tracer->scale + 1});
}

static void cover_links(lf_flood *flood, const lf_graph *graph, int first)
{
    for (const lf_link *link = graph->links.at + first; link < graph->links.at + graph->links.count; link++) {
        const lf_node *a = &graph->nodes.at[link->from], *b = &graph->nodes.at[link->to];
        double radius = lf_max(lf_min(a->radius, b->radius), 1.3);
        int steps = (int)(lf_link_length(graph, link) / (0.7 * radius)) + 1;
        for (int s = 1; s <= steps; s++)
            cover(flood, lf_between(a->at, b->at, (double)s / steps), lf_max(radius, s == steps ? b->radius : 0));
    }
}

/* Where the strand that runs to `end` should stop: the visit up to which vessel most outweighs anything else since it
 * left the graph. Returns -1 if that makes no more than a stub. */
static int find_tip(const lf_flood *flood, int end)
{
    const lf_visit *visits = flood->visits.at;
    int tip = end;
    double balance = 0, widths = 0, length = 0;
    for (int v = end; !visits[v].covered && visits[v].parent >= 0; v = visits[v].parent) {
        double step = visits[v].length - visits[visits[v].parent].length;
        const lf_look *look = &flood->looks.at[visits[v].look];
        balance += look->vessel                                     ? step
                   : look->bone && widths < LF_PLAIN_WIDTH * length ? -BONE * step
                                                                    : -NO_VESSEL * step;
        length += look->vessel ? step : 0;
        widths += look->vessel ? step * visits[v].radius : 0;
        if (balance <= 0) {
            tip = visits[v].parent;
            balance = widths = length = 0;
        }
    }
    return length > 0 && balance > 2 * widths / length + 2.5 ? tip : -1;
}

/* Lays the way to `tip` in the tracer's path, from well inside what is covered. */
static bool lay_path(const lf_flood *flood, int tip)
{
    const lf_visit *visits = flood->visits.at;
    lf_path *path = &flood->tracer->path;
    int count = 0;
    for (int v = tip, inside = 0; v >= 0 && inside < 4.0 * visits[v].radius + 40; v = visits[v].parent, count++)
        inside = visits[v].covered ? inside + 1 : 0;
    if (!LF_RESIZE(*path, count))
        return false;
    for (int v = tip; count--; v = visits[v].parent)
        path->at[count] = (lf_bead){visits[v].at, visits[v].radius};
    lf_tracer_finish_path(flood->tracer);
    return true;
}

static bool try_strand(const lf_route *r, lf_flood *flood, int end)
{
    while (flood->visits.at[end].covered && flood->visits.at[end].parent >= 0)
        end = flood->visits.at[end].parent;
    if (!lf_flood_look(flood, end))
        return false;
    int tip = find_tip(flood, end), links = r->graph->links.count;
    if (tip < 0)
        return true;
    lf_path *path = &r->tracer->path;
    if (!lay_path(flood, tip))
        return false;
    const lf_terminal head = {-1, 0, path->at[0].at}, tail = {-1, 0, path->at[path->count - 1].at};
    if (!(links ? lf_graft_branch(r->graph, path, head, tail, r->coarseness)
                : lf_graft_between(r->graph, path, head, tail, false, r->coarseness)))
        return false;
    cover_links(flood, r->graph, links);
    return true;
}

static lf_status harvest(const lf_route *r, lf_flood *flood, lf_error *err)
{
    strands list = {0};
    lf_status status = OR_NO_MEMORY(list_strands(flood, &list));
    cover_links(flood, r->graph, 0);
    for (int s = 0; status == LF_OK && s < list.count; s++) {
        status = OR_NO_MEMORY(try_strand(r, flood, list.at[s].end));
        if (status == LF_OK && s % 64 == 0)
            status = lf_job_report(r->job, "growing", 0.2 + 0.2 * s / list.count, err);
    }
    free(list.at);
    return status;
}

/* A lone point takes its place on what has grown. If that passes it by, it is dropped. */
static bool place_lone_point(const lf_route *r)
{
    const lf_vec click = lf_click_of(r, r->wanted->points.at);
    const lf_place place = lf_graph_nearest(r->graph, click);
    if (place.link >= 0 && place.distance < 1.5 * place.radius + 3 * lf_image_coarsest(r->image))
        return lf_mark_place(r->graph, place, r->wanted->points.at->id, click);
    r->graph->links.count = 0;
    return true;
}

lf_status lf_sprout(const lf_route *r, lf_vec seed, double reach, lf_error *err)
{
    const bool lone = !r->graph->nodes.count;
    lf_vectors sources = {0};
    LF_TRY(OR_NO_MEMORY(LF_RESIZE(sources, lf_imax(r->graph->nodes.count, 1))));
    sources.at[0] = seed;
    for (int n = 0; n < r->graph->nodes.count; n++)
        sources.at[n] = r->graph->nodes.at[n].at;
    lf_flood flood = {.tracer = r->tracer,
                      .reach = reach / r->tracer->scale,
                      .off_axis = lone ? r->tracer->costs.scan->image.widest : 0};
    lf_status status = lf_flood_run(&flood, sources.at, sources.count, err);
    if (status == LF_OK)
        status = harvest(r, &flood, err);
    lf_flood_free(&flood);
    free(sources.at);
    if (status == LF_OK && lone)
        status = OR_NO_MEMORY(place_lone_point(r));
    return status == LF_OK ? lf_settle(r, err) : status;
}

/* Where two vessels touch, they look wide and bright too, but are not dark all round. */
lf_vec lf_plainest_place(const lf_image *image, const lf_graph *graph)
{
    lf_vec best = graph->nodes.at[0].at;
    double most = -INFINITY;
    for (int n = 0; n < graph->nodes.count; n++) {
        const lf_node *node = &graph->nodes.at[n];
        if (lf_degree(graph, n) != 2)
            continue;
        const lf_tube tube = lf_tube_at(node->at, lf_graph_tangent(graph, n), node->radius);
        const lf_evidence e = lf_evidence_at(image, &tube);
        const double signal = lf_is_too_bright(image, &e) ? 0 : (lf_min(e.core, 1) - e.brightest) * node->radius;
        if (signal > most) {
            most = signal;
            best = node->at;
        }
    }
    return best;
}
