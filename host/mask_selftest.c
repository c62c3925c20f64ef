/* A device's masks against the reference's. */
#include "host/mask.h"
#include "host/selftest.h"
#include "lib/base/error.h"
#include "lib/network/graph.h"
#include "lib/network/network.h"

/* Random walks that fork, cross each other and stray past the grid's border. */
static bool scatter_cones(const lf_volume *grid, int count, lf_random *random, lf_network *network)
{
    lf_graph graph = {0};
    lf_node node = {.at = lf_affine_apply(&grid->to_world, lf_xyz(6.3, 6.1, 3.4)), .radius = 1};
    bool ok = lf_graph_add_node(&graph, node) == 0;
    for (int n = 1; ok && n <= count; n++) {
        int from = n % 5 ? n - 1 : (int)lf_uniform(random, 0, n);
        node.at = lf_add(graph.nodes.at[from].at, lf_random_offset(random, 2));
        node.radius = lf_uniform(random, 0.1, 1.5);
        ok = lf_graph_add_node(&graph, node) == n && lf_graph_add_link(&graph, from, n);
    }
    ok = ok && lf_graph_tidy(&graph) && lf_graph_name_branches(&graph) && lf_graph_export(&graph, network);
    lf_graph_free(&graph);
    return ok;
}

/* Every other branch gets lopsided sections. */
static void dent_sections(lf_survey *survey)
{
    for (size_t c = 0; c < survey->course_count; c += 2)
        for (size_t s = 0; s < survey->courses[c].station_count; s++)
            for (int k = 0; k < LF_OUTLINE_POINTS; k++)
                survey->courses[c].stations[s].section.reach[k] *= 1 + 0.3 * sin(0.45 * k + 0.1 * (double)(c + s));
}

static lf_status compare_kind(lf_device *devices[2], const lf_network *network, const lf_survey *survey,
                              const lf_volume *grid, lf_mask_kind kind, lf_check *check, lf_error *err)
{
    lf_volume *masks[2] = {0};
    lf_status status = LF_OK;
    for (int s = 0; status == LF_OK && s < 2; s++)
        status = lf_voxelise(network, survey, grid, kind, devices[s], &masks[s], err);
    double total = 0, wrong = 0;
    for (int64_t v = 0; status == LF_OK && v < lf_voxel_count(&grid->layout); v++) {
        float got, want;
        lf_volume_convert(masks[0], v, 1, 0, 1, &got);
        lf_volume_convert(masks[1], v, 1, 0, 1, &want);
        total += kind == LF_MASK_PARTIAL ? want : (float)(want > 0);
        wrong += kind == LF_MASK_PARTIAL ? fabsf(got - want) : (float)(got != want);
    }
    check->difference = total > 0 ? wrong / total : INFINITY;
    lf_volume_free(masks[0]);
    lf_volume_free(masks[1]);
    return status;
}

lf_status lf_compare_mask_kernels(lf_device *devices[2], int count, uint64_t seed, lf_check out[LF_MASK_CHECKS],
                                  lf_error *err)
{
    static const uint8_t blank[21 * 19 * 10];
    const lf_volume_layout layout = {
        {21, 19, 10},
        LF_UINT8,
        {{-0.5, 0.1, 0, 300}, {0.2, 0.6, 0, -20}, {0, 0.1, 0.5 * (double)(1 + seed % 3), 7}},
        0,
        0};
    lf_random random = {seed};
    lf_volume *grid;
    LF_TRY(lf_volume_wrap(&layout, blank, &grid, err));
    lf_network *network = calloc(1, sizeof *network);
    lf_status status = network && scatter_cones(grid, count, &random, network) ? LF_OK : LF_NO_MEMORY(err);
    lf_survey *survey = NULL;
    if (status == LF_OK && (status = lf_survey_create(network, NULL, &survey, err)) == LF_OK)
        dent_sections(survey);
    /* Rounding may put a sample on the other side of a mitre, or a voxel's centre on the other side of a wall. */
    out[0] = (lf_check){"partial mask (share of volume)", 0, 2e-4};
    out[1] = (lf_check){"labelled mask (share of voxels)", 0, 2e-3};
    for (int c = 0; status == LF_OK && c < LF_MASK_CHECKS; c++)
        status = compare_kind(devices, network, survey, grid, c ? LF_MASK_LABELS : LF_MASK_PARTIAL, &out[c], err);
    lf_survey_free(survey);
    lf_network_free(network);
    lf_volume_free(grid);
    return status;
}

lf_status lf_device_selftest_masks(lf_device *device, uint64_t seed, lf_check out[LF_MASK_CHECKS], lf_error *err)
{
    LF_REQUIRE(err, device, out);
    lf_device *devices[2] = {device};
    LF_TRY(lf_device_open(LF_DEVICE_REFERENCE, &devices[1], err));
    lf_status status = lf_compare_mask_kernels(devices, 60, seed, out, err);
    lf_device_close(devices[1]);
    return status;
}
