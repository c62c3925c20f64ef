/* Telling a branch from a vessel that only touches. Followed backwards, a branch ends in its parent, and a neighbour
 * passes it by. */
#include "host/grow/grow.h"
#include "host/grow/ridge.h"
#include "host/trace/steps.h"
#include "lib/measure/constants.h"

#define MOST_BEADS 32

/* Clearances. They are low because the tracing overrates the radii of vessels that touch. */
#define INSIDE 0.42
#define OUTSIDE 0.7
#define BESIDE 2.0

/* The way along one of a furcation's links, and then always straight on. */
typedef struct {
    lf_bead at[MOST_BEADS];
    int links[MOST_BEADS]; /* by which each bead was reached */
    int count;
    int own;       /* beads up to the next furcation */
    double radius; /* the usual one */
} arm;

/* One arm of a furcation, and the vessel that goes through there without it. */
typedef struct {
    lf_bead fork;
    arm side, parent[2];
} junction;

static lf_vec heading_of(const lf_graph *graph, int node, int k)
{
    const lf_node *from = &graph->nodes.at[node];
    return lf_unit(lf_sub(lf_graph_along(graph, node, k, 1.5 * from->radius + 2), from->at));
}

static double cosine_between(const lf_graph *graph, int node, int i, int j)
{
    return lf_dot(heading_of(graph, node, i), heading_of(graph, node, j));
}

/* The link that best continues `link` beyond `node`, or -1 at an end. */
static int straight_on(const lf_graph *graph, int node, int link)
{
    int back = 0, best = -1;
    while (lf_incident(graph, node, back) != link)
        back++;
    for (int k = 0; k < lf_degree(graph, node); k++)
        if (k != back && (best < 0 || cosine_between(graph, node, back, k) < cosine_between(graph, node, back, best)))
            best = k;
    return best < 0 ? -1 : lf_incident(graph, node, best);
}

/* Beads are half a radius apart, or a little over a voxel. None is left much wider than the rest. */
static void follow_arm(const lf_graph *graph, int node, int k, arm *a)
{
    double radii[MOST_BEADS];
    bool own = true;
    a->count = a->own = 0;
    for (int link = lf_incident(graph, node, k); link >= 0 && a->count < MOST_BEADS;
         link = straight_on(graph, node, link)) {
        const lf_node *from = &graph->nodes.at[node];
        node = lf_other_end(&graph->links.at[link], node);
        const lf_node *to = &graph->nodes.at[node];
        int steps = (int)(lf_distance(from->at, to->at) / lf_max(0.5 * to->radius, 1.2)) + 1;
        for (int s = 1; s <= steps && a->count < MOST_BEADS; s++, a->count++) {
            a->links[a->count] = link;
            a->at[a->count] = (lf_bead){lf_between(from->at, to->at, (double)s / steps), to->radius};
            radii[a->count] = to->radius;
        }
        a->own = own ? a->count : a->own;
        own &= lf_degree(graph, node) == 2;
    }
    a->radius = lf_quantile(radii, lf_imin(a->count, 20), 0.5);
    for (int b = 0; b < lf_imin(a->count, 20); b++)
        a->at[b].radius = lf_min(a->at[b].radius, 1.1 * a->radius);
}

/* Returns false if no vessel goes through the furcation without its link number `k`. */
static bool survey(const lf_graph *graph, int node, int k, junction *j)
{
    int through[2] = {-1, -1};
    double least = LF_IN_LINE;
    for (int a = 0; a < lf_degree(graph, node); a++)
        for (int b = 0; b < a && a != k; b++) {
            double cosine = b == k ? 1 : cosine_between(graph, node, a, b);
            if (cosine < least) {
                least = cosine;
                through[0] = a;
                through[1] = b;
            }
        }
    if (through[0] < 0)
        return false;
    j->fork = (lf_bead){graph->nodes.at[node].at, graph->nodes.at[node].radius};
    follow_arm(graph, node, k, &j->side);
    follow_arm(graph, node, through[0], &j->parent[0]);
    follow_arm(graph, node, through[1], &j->parent[1]);
    return true;
}

/* The distance to the parent's axis, as a share of what it would be if the walls just touched. */
static double clearance(const junction *j, lf_bead bead)
{
    double least = INFINITY;
    for (const arm *a = j->parent; a < j->parent + 2; a++)
        for (const lf_bead *b = a->at; b < a->at + a->count; b++)
            least = lf_min(least, lf_distance(b->at, bead.at) / (b->radius + bead.radius));
    return least;
}

/* Follows a ridge to well past the furcation. It is a neighbour's if it lasts most of the way, and comes by the parent
 * without entering it. `nearest` receives it as it was beside the furcation, and is `lost` if it is no neighbour's. */
static lf_status follow_back(const lf_route *r, const junction *j, lf_ridge ridge, lf_ridge *nearest, lf_error *err)
{
    double length = lf_distance(ridge.bead.at, j->fork.at) + 4 * (j->fork.radius + ridge.bead.radius) + 6,
           least = INFINITY;
    int steps = (int)ceil(length / lf_ridge_stride(&ridge));
    *nearest = ridge;
    bool entered = false;
    int s = 0;
    for (; s < steps && !ridge.lost && !entered; s++) {
        lf_vec last = ridge.bead.at;
        LF_TRY(lf_ridge_advance(r->tracer, &ridge, err));
        least = lf_min(least, clearance(j, ridge.bead));
        entered = least < INSIDE || clearance(j, (lf_bead){ridge.bead.at, 0}) < 1;
        lf_vec near = lf_between(last, ridge.bead.at, lf_nearest_on_segment(j->fork.at, last, ridge.bead.at));
        if (lf_distance(near, j->fork.at) < lf_distance(nearest->bead.at, j->fork.at)) {
            *nearest = ridge;
            nearest->bead.at = near;
        }
    }
    nearest->lost = entered || s < 0.7 * steps || least > BESIDE;
    return LF_OK;
}

/* Two vessels count as joined where the image would show a wall and shows none, and where they are too thin for it to
 * show one. Those that touch side by side do so for some length; a bright link in one place is a communicating vessel.
 */
static bool are_joined(const lf_image *image, const junction *j, lf_ridge other)
{
    const arm *parent = j->parent;
    lf_vec along = lf_unit(
        lf_sub(parent[0].at[lf_imin(2, parent[0].count - 1)].at, parent[1].at[lf_imin(2, parent[1].count - 1)].at));
    lf_vec middle = lf_between(j->fork.at, other.bead.at, j->fork.radius / (j->fork.radius + other.bead.radius));
    double level = lf_min(lf_image_at(image, j->fork.at), lf_image_at(image, other.bead.at));
    double link = lf_image_at(image, middle), doubt = 2 * image->noise;
    const double widest = lf_max(lf_max(parent[0].radius, parent[1].radius), j->side.radius);
    const bool side_by_side = fabs(lf_dot(along, other.heading)) > 0.6;
    if (widest < (side_by_side ? LF_THIN_CONTACT : LF_THIN_CROSSING))
        return true;
    const double away = lf_min(j->fork.radius, other.bead.radius) + 1.5;
    const double before = lf_image_at(image, lf_step(middle, along, -away)),
                 after = lf_image_at(image, lf_step(middle, along, away));
    if (!side_by_side)
        return link - doubt > 0.97 * level;
    return link > 0.6 * level && lf_max(before, after) + doubt < 0.85 * link;
}

/* Lists the first links of the side arm if they are a step across to a neighbour. */
static lf_status judge(const lf_route *r, const junction *j, lf_ints *steps, lf_error *err)
{
    const arm *side = &j->side;
    int mouth = 0;
    while (mouth < side->count && clearance(j, side->at[mouth]) < OUTSIDE)
        mouth++;
    int near = mouth + 3, far = lf_imin(near + 4, side->count - 1); /* past the corner */
    if (far <= near)
        return LF_OK;
    lf_ridge back = {.bead = {side->at[near].at, side->at[far].radius},
                     .heading = lf_unit(lf_sub(side->at[near].at, side->at[far].at))},
             other;
    LF_TRY(follow_back(r, j, back, &other, err));
    const bool step = !other.lost && !are_joined(r->image, j, other);
    for (int b = 0; step && b < lf_imin(mouth + 1, side->own); b++)
        LF_TRY(OR_NO_MEMORY(LF_PUSH(*steps, side->links[b])));
    return LF_OK;
}

static lf_status find_steps(const lf_route *r, lf_ints *steps, lf_error *err)
{
    const lf_graph *graph = r->graph;
    junction j;
    for (int n = 0; n < graph->nodes.count; n++)
        for (int k = 0; lf_degree(graph, n) > 2 && k < lf_degree(graph, n); k++)
            if (lf_is_grown(graph, lf_incident(graph, n, k)) && survey(graph, n, k, &j))
                LF_TRY(judge(r, &j, steps, err));
    return LF_OK;
}

/* One step can hide another close by, so this goes on until none is found. */
lf_status lf_part_neighbours(const lf_route *r, lf_error *err)
{
    lf_ints steps = {0};
    lf_status status;
    do {
        steps.count = 0;
        status = find_steps(r, &steps, err);
        LF_EACH (const int, link, steps)
            if (r->graph->links.at[*link].from >= 0 && lf_is_grown(r->graph, *link))
                lf_prune_link(r->graph, *link);
        if (status == LF_OK)
            status = OR_NO_MEMORY(lf_graph_tidy(r->graph) && lf_prune_loose(r->graph));
    } while (status == LF_OK && steps.count);
    free(steps.at);
    return status;
}
