/* A device against the reference: each kernel on random work, then whole fits. */
#include "host/selftest.h"
#include "host/fit/fit.h"
#include "lib/base/error.h"
#include "lib/base/random.h"

#include <lumenfit/phantom.h>
#include <string.h>

#define MAX_BRICKS 32

typedef struct {
    lf_scan scan;
    lf_job job;
    lf_graph graph;
    lf_fit fit;
} side;

/* Keeps the greatest difference. One that is not a number counts as infinite. */
static void note_difference(lf_check *check, double difference)
{
    check->difference = isnan(difference) ? INFINITY : lf_max(check->difference, fabs(difference));
}

static lf_status compare_costs(side sides[2], int count, lf_random *random, lf_check out[2], lf_error *err)
{
    lf_brick bricks[MAX_BRICKS];
    for (int b = 0; b < count; b++)
        for (int k = 0; k < 3; k++) {
            int last = (sides[0].scan.image.size[k] - 1) / LF_BRICK;
            bricks[b].at[k] = b == 0 ? 0 : b == 1 ? last : (int)lf_uniform(random, 0, last + 1);
        }
    lf_cost_brick *costs = malloc(2 * (size_t)count * sizeof *costs);
    if (!costs)
        return LF_NO_MEMORY(err);
    memset(costs, 0xff, 2 * (size_t)count * sizeof *costs); /* NaN, so that a value left unwritten shows */
    lf_status status = LF_OK;
    for (int s = 0; status == LF_OK && s < 2; s++)
        status =
            sides[s].scan.backend->trace_cost(sides[s].scan.backend, bricks, count, s ? costs + count : costs, err);
    /* The cube multiplies the relative error of 0.05 + middleness by three. Scales are rounded to whole numbers. */
    out[0] = (lf_check){"tracing cost (relative)", 0, 1e-3};
    out[1] = (lf_check){"tracing scale (steps)", 0, 1};
    for (int b = 0; status == LF_OK && b < count; b++)
        for (int v = 0; v < LF_BRICK_VOXELS; v++) {
            note_difference(&out[0], costs[b].cost[v] / costs[count + b].cost[v] - 1);
            note_difference(&out[1], costs[b].scale[v] - costs[count + b].scale[v]);
        }
    free(costs);
    return status;
}

/* Random walks that cross each other and stray past the volume's border. */
static bool scatter_links(const lf_image *image, int count, lf_random *random, lf_graph *graph)
{
    lf_vec at = {0};
    for (int n = 0; graph->links.count < count; n++) {
        for (int k = 0; n % 4 == 0 && k < 3; k++)
            at.v[k] = image->spacing[k] * lf_uniform(random, -6, image->size[k] + 6);
        at = lf_add(at, lf_random_offset(random, 7));
        int node = lf_graph_add_node(graph, (lf_node){.at = at, .active = true});
        if (node < 0 || (n % 4 && !lf_graph_add_link(graph, node - 1, node)))
            return false;
    }
    return lf_graph_tidy(graph);
}

static lf_status project_at_random(side *s, int count, lf_random random, lf_error *err)
{
    lf_fit *fit = &s->fit;
    *fit = (lf_fit){.scan = &s->scan, .job = &s->job, .graph = &s->graph};
    if (!scatter_links(&s->scan.image, count, &random, &s->graph) || !LF_RESIZE(fit->spans, count))
        return LF_NO_MEMORY(err);
    LF_EACH (lf_span, span, fit->spans) {
        span->radius = lf_uniform(&random, 1, 5);
        span->inner = lf_max(span->radius - 3.5, 0);
        span->outer = span->radius + 3;
    }
    if (!lf_fit_frame(fit))
        return LF_NO_MEMORY(err);
    LF_EACH (lf_line, line, fit->lines)
        for (int sector = 0; sector < LF_SECTORS; sector++) {
            line->offset[sector] = (float)lf_uniform(&random, -0.2, 0.2);
            line->doubt[sector] = (float)lf_uniform(&random, 0, 2);
        }
    return lf_fit_project(fit, err);
}

lf_parameters lf_random_parameters(lf_shape shape, lf_random *random)
{
    static const double ranges[][2] = {{-0.7, 0.7}, {-0.7, 0.7}, {0.6, 5}, {-0.2, 0.2}, {0.7, 1.5}};
    lf_parameters parameters;
    for (int p = 0; p < LF_SHAPE; p++)
        parameters.value[p] = (float)lf_uniform(random, ranges[p / 2][0], ranges[p / 2][1]);
    parameters.value[LF_SHAPE] =
        (float)(shape != LF_BUTTERWORTH ? lf_uniform(random, 0.4, 1.5) : lf_uniform(random, 1.5, 12));
    parameters.per_cutoff = (float)lf_uniform(random, 0, 2);
    return parameters;
}

static lf_status sum_at_random(side *s, lf_shape shape, lf_random random, lf_error *err)
{
    LF_EACH (lf_parameters, parameters, s->fit.parameters)
        *parameters = lf_random_parameters(shape, &random);
    memset(s->fit.normals.at, 0xff, (size_t)s->fit.normals.count * sizeof *s->fit.normals.at);
    return s->scan.backend->normal_equations(s->scan.backend, shape, s->fit.parameters.at, s->fit.normals.at, err);
}

/* The worst sum of any line, scaled by the diagonal because the other sums cancel. Rounding may put a voxel on the
 * other side of a cylinder's surface; that counts against the projection, and not here. */
static void compare_sums(const lf_fit *got, const lf_fit *want, lf_check *check)
{
    for (int l = 0; l < want->normals.count; l++) {
        const float *a = got->normals.at[l].sum, *b = want->normals.at[l].sum;
        for (int i = 0; got->frames.at[l].voxels == want->frames.at[l].voxels && i < LF_COLUMNS; i++)
            for (int j = 0; j <= i; j++)
                note_difference(check, (a[LF_SUM(i, j)] - b[LF_SUM(i, j)]) /
                                           sqrt((b[LF_SUM(i, i)] + 0.1) * (b[LF_SUM(j, j)] + 0.1)));
    }
}

static lf_status compare_lines(side sides[2], int count, lf_random random, lf_check out[3], lf_error *err)
{
    for (int s = 0; s < 2; s++)
        LF_TRY(project_at_random(&sides[s], count, random, err));
    /* Rounding may move a voxel or two across a cylinder's surface. */
    out[0] = (lf_check){"projection (voxels of a line)", 0, 3};
    for (int l = 0; l < count; l++)
        note_difference(&out[0], sides[0].fit.frames.at[l].voxels - sides[1].fit.frames.at[l].voxels);
    /* The disc's slope steps from cell to cell of its table, and rounding may choose the other cell. The worst
     * lines of 25 seeds are off by 2.4e-3 and 1.6e-5. */
    out[1] = (lf_check){"normal equations, disc", 0, 1e-2};
    out[2] = (lf_check){"normal equations, Butterworth", 0, 1e-4};
    for (int shape = 0; shape < LF_SHAPES; shape++) {
        for (int s = 0; s < 2; s++)
            LF_TRY(sum_at_random(&sides[s], (lf_shape)shape, random, err));
        compare_sums(&sides[0].fit, &sides[1].fit, &out[shape == LF_BUTTERWORTH ? 2 : 1]);
    }
    return LF_OK;
}

lf_status lf_compare_kernels(lf_device *devices[2], const lf_image *image, int work, uint64_t seed,
                             lf_check out[LF_KERNEL_CHECKS], lf_error *err)
{
    side sides[2] = {{.scan.image = *image}, {.scan.image = *image}};
    lf_random random = {seed};
    lf_status status = LF_OK;
    for (int s = 0; status == LF_OK && s < 2; s++)
        status = lf_scan_open(&sides[s].scan, devices[s], err);
    if (status == LF_OK)
        status = compare_costs(sides, lf_imin(work, MAX_BRICKS), &random, out, err);
    if (status == LF_OK)
        status = compare_lines(sides, work, random, out + 2, err);
    for (int s = 0; s < 2; s++) {
        lf_fit_free(&sides[s].fit);
        lf_graph_free(&sides[s].graph);
        lf_scan_close(&sides[s].scan);
    }
    return status;
}

static lf_status compare_fits(lf_device *devices[2], const lf_phantom *phantom, lf_model model, lf_check *out,
                              lf_error *err)
{
    lf_extractor *extractors[2] = {0};
    lf_options options = lf_options_defaults();
    options.model = model;
    lf_status status = LF_OK;
    for (int s = 0; status == LF_OK && s < 2; s++) {
        status = lf_extractor_create(phantom->volume, devices[s], &options, &extractors[s], err);
        if (status == LF_OK)
            status = lf_extractor_load(extractors[s], phantom->points, err);
        if (status == LF_OK)
            status = lf_extractor_update(extractors[s], err);
    }
    lf_score score;
    if (status == LF_OK)
        status = lf_network_compare(lf_extractor_get_network(extractors[0]), lf_extractor_get_network(extractors[1]),
                                    &score, err);
    if (status == LF_OK)
        *out = (lf_check){
            model == LF_MODEL_DISC ? "whole fit, disc (voxels)" : "whole fit, paper (voxels)",
            lf_max(score.centre_mean, score.radius_mean) / lf_image_of(phantom->volume).unit + score.topology, 0.02};
    lf_extractor_free(extractors[0]);
    lf_extractor_free(extractors[1]);
    return status;
}

/* Each model gets a phantom of the kind that it is meant for. The kernels run on the first. */
static lf_status test_model(lf_device *devices[2], lf_model model, uint64_t seed, lf_check out[LF_SELFTEST_CHECKS],
                            lf_error *err)
{
    lf_phantom_options options = lf_phantom_defaults();
    options.seed = seed;
    options.spacing[2] = model == LF_MODEL_DISC ? 0.8 : -1;
    lf_phantom phantom;
    LF_TRY(lf_phantom_create(model == LF_MODEL_DISC ? "small-tree" : "fork", &options, &phantom, err));
    lf_image image = lf_image_of(phantom.volume);
    image.gain = 0.001;
    image.widest = 20;
    lf_status status = model == LF_MODEL_DISC ? lf_compare_kernels(devices, &image, 300, seed, out, err) : LF_OK;
    if (status == LF_OK)
        status = compare_fits(devices, &phantom, model, &out[LF_KERNEL_CHECKS + model], err);
    lf_phantom_free(&phantom);
    return status;
}

lf_status lf_device_selftest(lf_device *device, uint64_t seed, lf_check out[LF_SELFTEST_CHECKS], lf_error *err)
{
    LF_REQUIRE(err, device, out);
    lf_device *devices[2] = {device};
    lf_status status = lf_device_open(LF_DEVICE_REFERENCE, &devices[1], err);
    for (int model = LF_MODEL_DISC; status == LF_OK && model <= LF_MODEL_PAPER; model++)
        status = test_model(devices, (lf_model)model, seed, out, err);
    lf_device_close(devices[1]);
    return status;
}
