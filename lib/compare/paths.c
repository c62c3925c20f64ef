/* Pairing the inlet-to-outlet paths of two networks. A network's edges come in the order of the flow, so one pass over
 * them finds the best way to each. */
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/compare/rotterdam.h"

#include <lumenfit/measure.h>

/* The best way that ends with some edge. */
typedef struct {
    double length, covered; /* in all, and inside the reference's path */
    int previous;           /* an edge, or -1 */
} way;

typedef struct {
    const lf_network *result, *reference;
    lf_ints result_ends, reference_ends; /* the last edge of each path */
    way *reference_ways;
    int *matches; /* for each path, an index into result_ends */
    lf_comparison *comparison;
} pairing;

static lf_vec position(const lf_network *network, uint32_t vertex)
{
    return lf_vec_load(network->vertices[vertex].position);
}

/* Whether a place lies within the curve's radius of it, to a quarter of a millimetre along it. */
static bool covers(const lf_curve *curve, double widest, lf_vec at)
{
    for (int i = 0; i < curve->points.count;) {
        double distance = lf_distance(at, curve->points.at[i]);
        if (distance < curve->radii.at[i])
            return true;
        i += (int)lf_clamp((distance - widest) / LF_LINK_STEP, 8, curve->points.count + 8);
    }
    return false;
}

/* Of several ways to a vertex, it takes the one with most of its length inside `curve`, or the shortest if that is
 * NULL.
 */
static way *find_ways(const lf_network *network, const lf_curve *curve)
{
    way *ways = calloc(network->edge_count, sizeof *ways);
    int *arrivals = calloc(network->vertex_count, sizeof *arrivals); /* an edge plus one */
    double widest = 0;
    for (int i = 0; curve && i < curve->radii.count; i++)
        widest = lf_max(widest, curve->radii.at[i]);
    for (int e = 0; ways && arrivals && e < (int)network->edge_count; e++) {
        const lf_edge edge = network->edges[e];
        lf_vec from = position(network, edge.from), to = position(network, edge.to);
        int previous = arrivals[edge.from] - 1, rival = arrivals[edge.to] - 1;
        way w = previous < 0 ? (way){0} : ways[previous];
        double length = lf_distance(from, to);
        for (int pieces = curve ? (int)lf_clamp(length / widest, 1, 64) : 0, k = 0; k < pieces; k++)
            w.covered += covers(curve, widest, lf_between(from, to, (k + 0.5) / pieces)) ? length / pieces : 0;
        ways[e] = (way){w.length + length, w.covered, previous};
        if (rival < 0 || 2 * w.covered - ways[e].length > 2 * ways[rival].covered - ways[rival].length)
            arrivals[edge.to] = e + 1;
    }
    if (!arrivals)
        free(ways);
    free(arrivals);
    return arrivals ? ways : NULL;
}

/* The edges that arrive at an outlet. */
static bool find_ends(const lf_network *network, lf_ints *ends)
{
    int *degrees = calloc(network->vertex_count, sizeof *degrees);
    bool ok = degrees;
    for (size_t e = 0; ok && e < network->edge_count; e++) {
        degrees[network->edges[e].from]++;
        degrees[network->edges[e].to]++;
    }
    for (size_t e = 0; ok && e < network->edge_count; e++)
        ok = degrees[network->edges[e].to] > 1 || LF_PUSH(*ends, (int)e);
    free(degrees);
    return ok;
}

/* Resamples the way that ends with `edge`, and returns the vertex where it starts, or -1 if memory runs out. */
static int64_t resample(const lf_network *network, const way *ways, int edge, lf_curve *curve)
{
    double length = ways[edge].length;
    int steps = (int)lf_max(round(length / LF_LINK_STEP), 1);
    if (!LF_RESIZE(curve->points, steps + 1) || !LF_RESIZE(curve->radii, steps + 1))
        return -1;
    for (int i = steps; i >= 0; i--) {
        double along = length * i / steps;
        while (ways[edge].previous >= 0 && ways[ways[edge].previous].length >= along)
            edge = ways[edge].previous;
        const lf_edge e = network->edges[edge];
        double start = ways[edge].previous < 0 ? 0 : ways[ways[edge].previous].length;
        double t = lf_min((along - start) / (ways[edge].length - start + 1e-300), 1);
        curve->points.at[i] = lf_between(position(network, e.from), position(network, e.to), t);
        curve->radii.at[i] = lf_mix(network->vertices[e.from].radius, network->vertices[e.to].radius, t);
    }
    return network->edges[edge].from;
}

/* The path whose overlap will be about the greatest. Among those that miss altogether, the one that ends nearest. */
static int best_match(const pairing *p, const way *ways, const lf_path_score *score)
{
    int best = 0;
    double most = -INFINITY;
    for (int k = 0; k < p->result_ends.count; k++) {
        const int edge = p->result_ends.at[k];
        double apart =
            lf_distance(position(p->result, p->result->edges[edge].to), position(p->reference, score->outlet));
        double merit = ways[edge].covered > 0 ? ways[edge].covered / (ways[edge].length + score->length) : -apart;
        if (merit > most) {
            most = merit;
            best = k;
        }
    }
    return best;
}

static bool score_path(void *context, int index)
{
    pairing *p = context;
    const int last = p->reference_ends.at[index];
    lf_path_score *score = &p->comparison->paths[index];
    lf_curve result = {0}, reference = {0};
    int64_t inlet = resample(p->reference, p->reference_ways, last, &reference);
    way *ways = inlet >= 0 ? find_ways(p->result, &reference) : NULL;
    bool ok = ways;
    if (ok) {
        *score = (lf_path_score){
            .inlet = (uint32_t)inlet, .outlet = p->reference->edges[last].to, .length = p->reference_ways[last].length};
        p->matches[index] = best_match(p, ways, score);
        int edge = p->result_ends.at[p->matches[index]];
        score->match = p->result->edges[edge].to;
        ok = resample(p->result, ways, edge, &result) >= 0 && lf_rotterdam(&result, &reference, &score->overlap);
    }
    free(ways);
    free(result.points.at);
    free(result.radii.at);
    free(reference.points.at);
    free(reference.radii.at);
    return ok;
}

static void sum_up(pairing *p)
{
    lf_comparison *c = p->comparison;
    lf_overlap sum = {0};
    double with_ot = 0, with_ai = 0, count = (double)c->path_count;
    c->unmatched = (size_t)p->result_ends.count;
    for (size_t i = 0; i < c->path_count; i++) {
        const lf_overlap *o = &c->paths[i].overlap;
        sum = (lf_overlap){sum.ov + o->ov, sum.of + o->of, sum.ot + fmax(o->ot, 0), sum.ai + fmax(o->ai, 0)};
        with_ot += !isnan(o->ot);
        with_ai += !isnan(o->ai);
        c->unmatched -= p->result_ends.at[p->matches[i]] >= 0;
        p->result_ends.at[p->matches[i]] = -1;
    }
    c->mean = (lf_overlap){sum.ov / count, sum.of / count, with_ot > 0 ? sum.ot / with_ot : NAN,
                           with_ai > 0 ? sum.ai / with_ai : NAN};
}

static lf_status find_outlets(const lf_network *network, const char *role, lf_ints *ends, lf_error *err)
{
    lf_status status = lf_network_check(network, NULL, err);
    way *ways = status == LF_OK ? find_ways(network, NULL) : NULL;
    if (status == LF_OK && !(ways && find_ends(network, ends)))
        status = LF_NO_MEMORY(err);
    if (status == LF_OK && !ends->count)
        status = LF_FAIL(err, LF_ERR_ARGUMENT, "it is closed, so no path leads to an outlet; compare masks instead");
    for (size_t e = 0; status == LF_OK && e < network->edge_count; e++)
        if (!(ways[e].length <= LF_MAX_PATH_LENGTH))
            status = LF_FAIL(err, LF_ERR_ARGUMENT, "a path is longer than the limit of %d mm; is it in millimetres?",
                             LF_MAX_PATH_LENGTH);
    if (status != LF_OK)
        lf_explain_within(err, role);
    free(ways);
    return status;
}

static lf_status pair_up(pairing *p, lf_error *err)
{
    LF_TRY(find_outlets(p->result, "the result", &p->result_ends, err));
    LF_TRY(find_outlets(p->reference, "the reference", &p->reference_ends, err));
    if (!(p->reference->vertices[0].radius > 0))
        return LF_FAIL(
            err, LF_ERR_ARGUMENT,
            "the reference has no radii (in text, a fourth number on each line); it is the second of the two");
    lf_comparison *c = p->comparison;
    c->path_count = (size_t)p->reference_ends.count;
    c->paths = calloc(c->path_count, sizeof *c->paths);
    p->matches = calloc(c->path_count, sizeof *p->matches);
    p->reference_ways = find_ways(p->reference, NULL);
    if (!c->paths || !p->matches || !p->reference_ways || !lf_parallel(p->reference_ends.count, score_path, p))
        return LF_NO_MEMORY(err);
    sum_up(p);
    return LF_OK;
}

lf_status lf_compare_paths(const lf_network *result, const lf_network *reference, lf_comparison **out, lf_error *err)
{
    LF_REQUIRE(err, result, reference, out);
    pairing p = {result, reference, .comparison = calloc(1, sizeof *p.comparison)};
    lf_status status = p.comparison ? pair_up(&p, err) : LF_NO_MEMORY(err);
    if (status == LF_OK)
        *out = p.comparison;
    else
        lf_comparison_free(p.comparison);
    free(p.result_ends.at);
    free(p.reference_ends.at);
    free(p.reference_ways);
    free(p.matches);
    return status;
}

void lf_comparison_free(lf_comparison *comparison)
{
    if (comparison)
        free(comparison->paths);
    free(comparison);
}
