#include "lib/network/graph.h"
#include "tests/helpers.h"

static lf_graph random_graph(lf_random *random)
{
    lf_graph graph = {0};
    int count = 2 + (int)(lf_random_bits(random) % 30);
    for (int n = 0; n < count; n++)
        lf_graph_add_node(&graph, (lf_node){.at = lf_random_offset(random, 10), .radius = 1, .root = n == 1});
    for (int l = 0; l < count; l++) {
        int from = (int)(lf_random_bits(random) % (unsigned)count),
            step = 1 + (int)(lf_random_bits(random) % (unsigned)(count - 1));
        REQUIRE(lf_graph_add_link(&graph, from, (from + step) % count));
    }
    return graph;
}

static double total_length(const lf_graph *graph)
{
    double length = 0;
    LF_EACH (const lf_link, link, graph->links)
        length += lf_link_length(graph, link);
    return length;
}

static void tidying_keeps_the_shape_and_is_final(void)
{
    lf_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        lf_graph graph = random_graph(&random), again = {0};
        double length = total_length(&graph);
        REQUIRE(lf_graph_tidy(&graph) && lf_graph_copy(&again, &graph) && lf_graph_tidy(&again));
        AT_MOST(fabs(total_length(&graph) - length), 1e-9);
        LF_EACH (const lf_chain, chain, graph.chains)
            for (int l = chain->first + 1; l < chain->first + chain->count; l++)
                CU_ASSERT(graph.links.at[l].from == graph.links.at[l - 1].to &&
                          lf_degree(&graph, graph.links.at[l].from) == 2);
        for (int l = 0; l < graph.links.count; l++)
            CU_ASSERT(graph.links.at[l].from == again.links.at[l].from && graph.links.at[l].to == again.links.at[l].to);
        lf_graph_free(&graph);
        lf_graph_free(&again);
    }
}

static void the_nearest_place_is_the_nearest(void)
{
    lf_random random = {2};
    for (int trial = 0; trial < 300; trial++) {
        lf_graph graph = random_graph(&random);
        lf_vec at = lf_random_offset(&random, 12);
        double least = INFINITY;
        LF_EACH (const lf_link, link, graph.links)
            for (int step = 0; step <= 500; step++)
                least = lf_min(least, lf_distance(at, lf_step(graph.nodes.at[link->from].at,
                                                              lf_link_vector(&graph, link), step / 500.0)));
        AT_MOST(fabs(lf_graph_nearest(&graph, at).distance - least), 0.04);
        lf_graph_free(&graph);
    }
}

static void a_quantile_has_its_rank(void)
{
    lf_random random = {3};
    for (int count = 1; count < 200; count++) {
        double values[200], share = lf_uniform(&random, 0, 1);
        for (int i = 0; i < count; i++)
            values[i] = floor(lf_uniform(&random, 0, 20));
        double chosen = lf_quantile(values, count, share);
        int rank = (int)lround(share * (count - 1)), below = 0, up_to = 0;
        for (int i = 0; i < count; i++) {
            below += values[i] < chosen;
            up_to += values[i] <= chosen;
        }
        CU_ASSERT(below <= rank && rank < up_to);
    }
}

SUITE(graphs, TEST(tidying_keeps_the_shape_and_is_final), TEST(the_nearest_place_is_the_nearest),
      TEST(a_quantile_has_its_rank));
