/* Scoring one network against another. */
#include "lib/base/error.h"
#include "lib/network/graph.h"

typedef struct {
    double length, distance, missed; /* each weighted by length */
    double plain_length, radius_error;
    lf_score score;
} tally;

static bool is_plain(const lf_graph *truth, lf_vec at)
{
    LF_EACH (const lf_chain, chain, truth->chains) {
        int start = truth->links.at[chain->first].from;
        const lf_node *node = &truth->nodes.at[start];
        if (lf_degree(truth, start) > 2 && lf_distance(at, node->at) < 3 * node->radius)
            return false;
    }
    return true;
}

/* Samples `own` every quarter of its radius, and measures to `other`. */
static void measure(const lf_graph *own, const lf_graph *other, bool own_is_truth, tally *sum)
{
    LF_EACH (const lf_link, link, own->links) {
        const lf_node *a = &own->nodes.at[link->from], *b = &own->nodes.at[link->to];
        double length = lf_link_length(own, link);
        int count = (int)lf_min(8 * length / (a->radius + b->radius), 1000) + 1;
        for (int i = 0; i < count; i++) {
            double t = (i + 0.5) / count, radius = lf_mix(a->radius, b->radius, t), share = length / count;
            lf_vec at = lf_between(a->at, b->at, t);
            lf_place place = lf_graph_nearest(other, at);
            sum->length += share;
            sum->distance += share * place.distance;
            sum->missed += place.distance > (own_is_truth ? radius : place.radius) ? share : 0;
            sum->score.centre_max = lf_max(sum->score.centre_max, place.distance);
            if (own_is_truth && is_plain(own, at)) {
                sum->plain_length += share;
                sum->radius_error += share * fabs(place.radius - radius);
                sum->score.radius_max = lf_max(sum->score.radius_max, fabs(place.radius - radius));
            }
        }
    }
}

static int count_ends(const lf_graph *graph)
{
    int ends = 0;
    for (int n = 0; n < graph->nodes.count; n++)
        ends += lf_degree(graph, n) == 1;
    return ends;
}

lf_status lf_network_compare(const lf_network *found, const lf_network *truth, lf_score *out, lf_error *err)
{
    LF_REQUIRE(err, found, truth, out);
    if (!found->edge_count || !truth->edge_count)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "only fitted networks, which have radii, can be compared");
    lf_graph a = {0}, b = {0};
    bool ok = lf_graph_import(&a, found) && lf_graph_import(&b, truth) && lf_graph_tidy(&a) && lf_graph_tidy(&b);
    if (ok) {
        tally sum = {.length = 1e-300, .plain_length = 1e-300};
        measure(&a, &b, false, &sum);
        measure(&b, &a, true, &sum);
        sum.score.centre_mean = sum.distance / sum.length;
        sum.score.radius_mean = sum.radius_error / sum.plain_length;
        sum.score.missed = sum.missed / sum.length;
        sum.score.topology = abs(count_ends(&a) - count_ends(&b)) +
                             abs((a.links.count - a.nodes.count) - (b.links.count - b.nodes.count));
        *out = sum.score;
    }
    lf_graph_free(&a);
    lf_graph_free(&b);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}
