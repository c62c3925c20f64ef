#include "tests/lesion.h"

#include "lib/base/error.h"
#include "lib/base/random.h"

#include <stdlib.h>

#define HALF_LENGTH 24.0
#define MUSCLE 55.0
#define FAT (-85.0)
#define CALCIUM 1100.0

typedef struct {
    const lesion *shape;
    lf_vec along, u, v; /* u is the section's short axis */
    double lumen, bend, side;
} artery;

lesion lesion_defaults(uint64_t seed)
{
    return (lesion){seed, {2.5, 2.5}, {2.5, 2.5}, 7, .spacing = {0.4, 0.4, 0.6}, .blur = 0.4, .noise = 20};
}

static double depth_at(const artery *a, double s)
{
    return fabs(s) < a->shape->half_length ? (1 + cos(LF_PI * s / a->shape->half_length)) / 2 : 0;
}

static lf_vec centre_at(const artery *a, double s)
{
    const lesion *l = a->shape;
    lf_vec straight = lf_step(lf_scale(a->along, s), a->v, a->bend * s * s);
    return lf_step(straight, a->u, l->eccentricity * depth_at(a, s) * (l->healthy[0] - l->narrowest[0]));
}

/* The share of a sample that lies inside a wall `distance` away. */
static double inside(double distance)
{
    return lf_clamp(0.5 - distance / 0.15, 0, 1);
}

static double tissue_at(const artery *a, lf_vec at)
{
    const lesion *l = a->shape;
    const double s = lf_dot(at, a->along), depth = depth_at(a, s);
    const lf_vec offset = lf_sub(at, centre_at(a, s)),
                 aside = lf_step(lf_scale(a->u, -cos(a->side)), a->v, sin(a->side));
    const double half[2] = {lf_mix(l->healthy[0], l->narrowest[0], depth),
                            lf_mix(l->healthy[1], l->narrowest[1], depth)};
    const double x = lf_dot(offset, a->u) / half[0], y = lf_dot(offset, a->v) / half[1],
                 reach = sqrt(x * x + y * y) + 1e-9;
    const double edge = 1 + l->corners * x * (x * x - 3 * y * y) / (reach * reach * reach);
    const double wall = (reach - edge) * reach / sqrt(lf_square(x / half[0]) + lf_square(y / half[1]) + 1e-18);
    const double out = lf_dot(offset, aside);
    double grey =
        l->fat && lf_dot(at, lf_add(a->u, a->v)) > 0 && lf_length(offset) > l->healthy[1] * depth ? FAT : MUSCLE;
    if (l->side_branch > 0 && out > 0)
        grey =
            lf_mix(grey, a->lumen, inside(lf_length(lf_across(lf_sub(at, centre_at(a, 0)), aside)) - l->side_branch));
    if (l->calcium > 0)
        grey =
            lf_mix(grey, CALCIUM,
                   inside(lf_distance(at, lf_step(centre_at(a, 0), aside, l->narrowest[0] + l->calcium)) - l->calcium));
    if (l->crescent > 0 && fabs(s) < 3 && out > lf_length(offset) * cos(l->crescent / 2))
        grey = lf_mix(grey, CALCIUM, inside(wall - 1));
    return lf_mix(grey, a->lumen, inside(wall));
}

static lf_vec world_of(const lf_volume_layout *layout, lf_vec index)
{
    const lf_affine to_world = lf_affine_from_rows(layout->to_world);
    return lf_affine_apply(&to_world, index);
}

/* Voxels that are far from the artery need only one sample. */
static float voxel_at(const artery *a, const lf_volume_layout *layout, lf_vec index)
{
    const lf_vec at = world_of(layout, index);
    if (lf_distance(at, centre_at(a, lf_dot(at, a->along))) > a->shape->healthy[1] + 3)
        return (float)tissue_at(a, at);
    double sum = 0;
    for (int i = 0; i < 13; i++) { /* a lattice that is even along each axis */
        lf_vec sample = at;
        for (int k = 0, stride = 1; k < 3; k++, stride *= 3)
            sample.v[k] += a->shape->spacing[k] * ((i * stride + 4 * k) % 13 - 6) / 13;
        sum += tissue_at(a, sample);
    }
    return (float)(sum / 13);
}

static void blur_along(float *voxels, const int64_t size[3], int axis, double sigma)
{
    const int64_t stride = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1], count = size[0] * size[1] * size[2];
    const int length = (int)size[axis];
    double kernel[13], sum = 0, line[1024];
    for (int t = 0; t < 13; t++)
        sum += kernel[t] = exp(-lf_square((t - 6) / sigma) / 2);
    for (int64_t first = 0; first < count; first++) {
        if (first / stride % length)
            continue;
        for (int i = 0; i < length; i++)
            line[i] = voxels[first + i * stride];
        for (int i = 0; i < length; i++) {
            double value = 0;
            for (int t = 0; t < 13; t++)
                value += kernel[t] * line[lf_iclamp(i + t - 6, 0, length - 1)];
            voxels[first + i * stride] = (float)(value / sum);
        }
    }
}

static bool render(const artery *a, lf_random *random, lf_volume_layout *layout, float **out)
{
    const lesion *l = a->shape;
    const int64_t *size = layout->size;
    *layout = (lf_volume_layout){.type = LF_FLOAT32};
    for (int k = 0; k < 3; k++) {
        const double half = k == 2 ? HALF_LENGTH : l->healthy[1] + 6 + HALF_LENGTH * fabs(a->along.v[k]);
        layout->size[k] = (int64_t)(2 * half / l->spacing[k]);
        layout->to_world[k][k] = l->spacing[k];
        layout->to_world[k][3] = lf_uniform(random, 0, l->spacing[k]) - half;
    }
    const int64_t count = size[0] * size[1] * size[2];
    float *voxels = *out = calloc(2 * (size_t)count, sizeof *voxels), *grain = voxels + count;
    if (!voxels)
        return false;
    int64_t darkest = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t row = i / size[0], slice = row / size[1];
        const lf_vec index = lf_xyz((double)(i % size[0]), (double)(row % size[1]), (double)slice);
        voxels[i] = voxel_at(a, layout, index);
        grain[i] = (float)lf_gaussian(random);
        if (lf_distance(world_of(layout, index), lf_step(centre_at(a, 0), a->u, l->narrowest[0] - 0.5)) < 0.45)
            darkest = i;
    }
    for (int k = 0; k < 3; k++) {
        blur_along(voxels, size, k, l->blur / l->spacing[k]);
        blur_along(grain, size, k, 0.5);
    }
    for (int64_t i = 0; i < count; i++) /* that blur leaves 0.514 of the grain */
        voxels[i] = l->dark_voxel && i == darkest ? -200 : voxels[i] + grain[i] * (float)(l->noise / 0.514);
    return true;
}

lf_status study_lesion(const lesion *shape, lf_device *device, lesion_study *out, lf_error *err)
{
    lf_random random = {shape->seed};
    artery a = {.shape = shape, .along = lf_unit(lf_add(lf_xyz(0, 0, 1), lf_random_offset(&random, 0.2)))};
    a.u = lf_random_across(&random, a.along);
    a.v = lf_cross(a.along, a.u);
    a.lumen = lf_uniform(&random, 320, 450);
    a.bend = lf_uniform(&random, -0.002, 0.002);
    a.side = lf_uniform(&random, -0.5, 0.5);
    lf_volume_layout layout;
    *out = (lesion_study){0};
    if (!render(&a, &random, &layout, &out->voxels))
        return LF_NO_MEMORY(err);
    LF_TRY(lf_volume_wrap(&layout, out->voxels, &out->volume, err));
    LF_TRY(lf_extractor_create(out->volume, device, NULL, &out->extractor, err));
    for (int end = -1; end <= 1; end += 2)
        LF_TRY(lf_extractor_add_point(out->extractor,
                                      lf_add(centre_at(&a, end * (HALF_LENGTH - 3)), lf_random_offset(&random, 0.4)).v,
                                      LF_OUTLET, NULL, NULL, err));
    LF_TRY(lf_extractor_update(out->extractor, err));
    LF_TRY(lf_course_between(lf_extractor_get_network(out->extractor), out->volume, 1, 2, &out->course, err));
    out->middle = out->course->stations;
    while (out->middle < out->course->stations + out->course->station_count - 1 &&
           lf_dot(lf_vec_load(out->middle->position), a.along) < -0.2)
        out->middle++;
    return LF_OK;
}

void free_study(lesion_study *study)
{
    lf_course_free(study->course);
    lf_extractor_free(study->extractor);
    lf_volume_free(study->volume);
    free(study->voxels);
}
