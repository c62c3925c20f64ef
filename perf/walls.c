/* The accuracy of surfaces and masks, on every kind of phantom. */
#include "check.h"
#include "lib/base/vec.h"

#include <lumenfit/lumenfit.h>

#define SAMPLES 2000

static lf_error err;

/* Outside the union of the truth's cones, or inside it. */
static double distance_to_wall(const lf_network *truth, lf_vec at)
{
    double least = INFINITY;
    for (const lf_edge *edge = truth->edges; edge < truth->edges + truth->edge_count; edge++) {
        const lf_vertex *a = &truth->vertices[edge->from], *b = &truth->vertices[edge->to];
        const lf_vec from = lf_vec_load(a->position), to = lf_vec_load(b->position);
        const double t = lf_nearest_on_segment(at, from, to);
        least = lf_min(least, lf_distance(at, lf_between(from, to, t)) - lf_mix(a->radius, b->radius, t));
    }
    return fabs(least);
}

static double triangle_at(const lf_surface *surface, size_t triangle, lf_vec *middle)
{
    lf_vec corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = lf_vec_load(surface->vertices[surface->triangles[triangle][k]]);
    *middle = lf_scale(lf_add(corners[0], lf_add(corners[1], corners[2])), 1.0 / 3);
    return lf_length(lf_cross(lf_sub(corners[1], corners[0]), lf_sub(corners[2], corners[0]))) / 2;
}

/* What 95 % of the wall's area lies within, in voxel diagonals. */
static double wall_error(const lf_network *network, const lf_phantom *phantom, const lf_volume *outlines)
{
    lf_survey *survey;
    lf_surface *surface;
    check(lf_survey_create(network, outlines, &survey, &err), &err);
    check(lf_surface_create(network, survey, NULL, &surface, &err), &err);
    double errors[SAMPLES] = {0}, total = 0, passed = 0;
    lf_vec middle;
    for (size_t t = 0; t < surface->wall_count; t++)
        total += triangle_at(surface, t, &middle);
    for (size_t t = 0, count = 0; t < surface->wall_count; t++) {
        passed += triangle_at(surface, t, &middle);
        for (; count < SAMPLES && total * ((double)count + 0.5) / SAMPLES < passed; count++)
            errors[count] = distance_to_wall(phantom->truth, middle);
    }
    lf_surface_free(surface);
    lf_survey_free(survey);
    const lf_affine to_world = lf_affine_from_rows(lf_volume_get_layout(phantom->volume)->to_world);
    return lf_quantile(errors, SAMPLES, 0.95) / lf_length(lf_affine_turn(&to_world, lf_xyz(1, 1, 1)));
}

static double dice_of(const lf_network *network, const lf_phantom *phantom, lf_device *device)
{
    lf_volume *found, *truth;
    lf_mask_score score;
    lf_survey *survey;
    check(lf_survey_create(network, phantom->volume, &survey, &err), &err);
    check(lf_mask_create_with(network, survey, phantom->volume, LF_MASK_PARTIAL, device, &found, &err), &err);
    check(lf_mask_create(phantom->truth, phantom->volume, LF_MASK_PARTIAL, device, &truth, &err), &err);
    check(lf_compare_masks(found, truth, &score, &err), &err);
    lf_survey_free(survey);
    lf_volume_free(found);
    lf_volume_free(truth);
    return score.dice;
}

int main(int argc, char **argv)
{
    lf_phantom_options options = lf_phantom_defaults();
    char *end = "";
    options.seed = argc > 1 ? strtoull(argv[1], &end, 10) : options.seed;
    if (argc > 2 || *end) {
        fputs("usage: walls [SEED]\n", stderr);
        return 2;
    }
    lf_device *device;
    check(lf_device_open(LF_DEVICE_AUTO, &device, &err), &err);
    printf("%-12s%s\n", "", "95 % of the wall within, in voxel diagonals: circles, outlines; the mask's Dice");
    for (size_t k = 0; lf_phantom_kind(k, NULL); k++) {
        lf_phantom phantom;
        lf_extractor *extractor;
        check(lf_phantom_create(lf_phantom_kind(k, NULL), &options, &phantom, &err), &err);
        check(lf_extractor_create(phantom.volume, device, NULL, &extractor, &err), &err);
        check(lf_extractor_load(extractor, phantom.points, &err), &err);
        check(lf_extractor_update(extractor, &err), &err);
        const lf_network *network = lf_extractor_get_network(extractor);
        printf("%-12s%6.2f%6.2f%8.3f\n", lf_phantom_kind(k, NULL), wall_error(network, &phantom, NULL),
               wall_error(network, &phantom, phantom.volume), dice_of(network, &phantom, device));
        lf_extractor_free(extractor);
        lf_phantom_free(&phantom);
    }
    lf_device_close(device);
    return 0;
}
