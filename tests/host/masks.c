/* Masks against volumes that are known in closed form. */
#include "host/mask.h"
#include "lib/volume/volume.h"
#include "tests/drawing.h"

#include <lumenfit/compare.h>

enum { SIDE = 56 };

/* An empty scan round the origin, turned at random and mirrored half of the time. */
static lf_volume *random_grid(lf_random *random, lf_vec spacing)
{
    static const uint8_t blank[SIDE * SIDE * SIDE];
    lf_volume_layout layout = {.size = {SIDE, SIDE, SIDE}};
    lf_vec x = lf_unit(lf_random_offset(random, 1)), y = lf_random_across(random, x);
    const lf_vec axes[3] = {x, y, lf_scale(lf_cross(x, y), lf_random_bits(random) % 2 ? 1 : -1)};
    for (int k = 0; k < 9; k++) {
        layout.to_world[k / 3][k % 3] = axes[k % 3].v[k / 3] * spacing.v[k % 3];
        layout.to_world[k / 3][3] -= layout.to_world[k / 3][k % 3] * SIDE / 2;
    }
    lf_volume *grid;
    MUST(lf_volume_wrap(&layout, blank, &grid, &err));
    return grid;
}

static double value_at(const lf_volume *mask, int64_t voxel)
{
    float value;
    lf_volume_convert(mask, voxel, 1, 0, mask->layout.slope, &value);
    return value;
}

static lf_vec centre_of(const lf_volume *mask, int voxel)
{
    int x = voxel % SIDE, y = voxel / SIDE % SIDE, z = voxel / SIDE / SIDE;
    return lf_affine_apply(&mask->to_world, lf_xyz(x, y, z));
}

/* Frees the network. Returns the partial mask's volume, and gives its centroid. */
static double volume_of(lf_network *network, const lf_volume *grid, lf_device *device, lf_vec *centroid)
{
    lf_volume *mask;
    MUST(lf_voxelise(network, grid, LF_MASK_PARTIAL, device, &mask, &err));
    double sum = 0, greatest = 0;
    lf_vec moment = {0};
    for (int v = 0; v < SIDE * SIDE * SIDE; v++) {
        double value = value_at(mask, v);
        sum += value;
        greatest = lf_max(greatest, value);
        moment = lf_step(moment, centre_of(mask, v), value);
    }
    AT_MOST(greatest, 1);
    *centroid = lf_scale(moment, 1 / sum);
    lf_volume_free(mask);
    lf_network_free(network);
    const lf_vec *step = grid->to_world.column;
    return sum * fabs(lf_dot(lf_cross(step[0], step[1]), step[2]));
}

static void cones_keep_their_volume_and_place_on_any_grid(void)
{
    lf_random random = {1};
    for (int trial = 0; trial < 24; trial++) {
        lf_volume *grid = random_grid(&random, lf_xyz(0.5, lf_uniform(&random, 0.5, 0.7), trial % 3 ? 0.6 : 2.5));
        const double a = trial % 4 ? lf_uniform(&random, 0.4, 4) : 0.3, b = trial % 2 ? a : lf_uniform(&random, 0.4, 4);
        const lf_vec start = lf_random_offset(&random, 1), axis = lf_unit(lf_random_offset(&random, 1));
        const int pieces = 1 + trial * trial / 3; /* from one edge to edges far shorter than a voxel */
        drawing d = {0};
        for (int k = 0; k <= pieces; k++)
            draw(&d, k - 1, lf_step(start, axis, 14.0 * k / pieces - 7), lf_mix(a, b, (double)k / pieces), NULL);
        lf_vec centroid;
        double volume = volume_of(finish(&d), grid, trial < 3 ? reference() : opencl(), &centroid);
        double sum = a * a + a * b + b * b, along = 14 * (a * a + 2 * a * b + 3 * b * b) / (4 * sum) - 7;
        AT_MOST(fabs(volume / (LF_PI / 3 * 14 * sum) - 1), a < 0.4 ? 0.01 : 0.003);
        AT_MOST(lf_distance(centroid, lf_step(start, axis, along)), 0.15);
        lf_volume_free(grid);
    }
}

static void a_ring_has_the_volume_of_a_torus(void)
{
    lf_random random = {2};
    lf_volume *grid = random_grid(&random, lf_xyz(0.5, 0.5, 0.8));
    drawing d = {0};
    for (int k = 0; k < 90; k++)
        draw(&d, k - 1, lf_xyz(6 * cos(k * LF_PI / 45), 6 * sin(k * LF_PI / 45), 0), 3, NULL);
    lf_text_put(&d.edges, ",[89, 0]");
    lf_vec centroid;
    AT_MOST(fabs(volume_of(finish(&d), grid, opencl(), &centroid) / (2 * LF_PI * 6 * LF_PI * 9) - 1), 0.002);
    AT_MOST(lf_length(centroid), 0.01);
    lf_volume_free(grid);
}

/* Round joints would fill it. */
static void a_short_stenosis_stays_open(void)
{
    static const double profile[][2] = {{-8, 3}, {-1, 3}, {-1, 3}, {0, 0.5}, {1, 3}, {8, 3}};
    lf_random random = {3};
    lf_volume *grid = random_grid(&random, lf_xyz(0.5, 0.5, 0.5));
    drawing d = {0};
    for (int k = 0; k < LF_COUNT(profile); k++)
        draw(&d, k - 1, lf_xyz(profile[k][0], 0, 0), profile[k][1], NULL);
    lf_vec centroid;
    double wanted = LF_PI * (14 * 9 + 2 * (9 + 1.5 + 0.25) / 3);
    AT_MOST(fabs(volume_of(finish(&d), grid, opencl(), &centroid) / wanted - 1), 0.003);
    lf_volume_free(grid);
}

static void labels_name_the_nearest_branch(void)
{
    static const uint32_t first_ids[] = {1, 254, 65534};
    const lf_vec tips[3] = {lf_xyz(-10, 0, 0), lf_xyz(6, 8, 0), lf_xyz(6, -8, 0)};
    lf_random random = {4};
    drawing d = {0};
    int fork = draw(&d, draw(&d, -1, tips[0], 2, NULL), lf_xyz(0, 0, 0), 2, NULL);
    draw(&d, fork, tips[1], 2, NULL);
    draw(&d, fork, tips[2], 2, NULL);
    lf_network *network = finish(&d);
    for (int trial = 0; trial < 3; trial++) {
        lf_volume *grid = random_grid(&random, lf_xyz(0.5, 0.6, 1)), *labels, *binary;
        for (uint32_t b = 0; b < 3; b++)
            network->branches[b].id = first_ids[trial] + b;
        MUST(lf_voxelise(network, grid, LF_MASK_LABELS, opencl(), &labels, &err));
        MUST(lf_voxelise(network, grid, LF_MASK_BINARY, opencl(), &binary, &err));
        CU_ASSERT(lf_voxel_size(labels->layout.type) == 1U << trial);
        int wrong = 0;
        for (int v = 0; v < SIDE * SIDE * SIDE; v++) {
            double least = 2, wanted = 0;
            for (int b = 0; b < 3; b++) {
                lf_vec at = centre_of(grid, v);
                double t = lf_dot(at, tips[b]) / 100, distance = lf_distance(at, lf_scale(tips[b], lf_max(t, 0)));
                wanted = t < 1 && distance < least ? (double)(first_ids[trial] + (uint32_t)b) : wanted;
                least = t < 1 ? lf_min(least, distance) : least;
            }
            wrong += value_at(labels, v) != wanted || value_at(binary, v) != (wanted > 0);
        }
        AT_MOST(wrong, 3); /* of about 1200, for ties */
        lf_volume_free(binary);
        lf_volume_free(labels);
        lf_volume_free(grid);
    }
    lf_network_free(network);
}

static void a_fitted_tree_matches_its_truth(void)
{
    lf_phantom phantom = make_phantom("small-tree", 2), other = make_phantom("small-tree", 5);
    lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
    lf_volume *found, *truth;
    lf_mask_score score;
    MUST(lf_mask_create(lf_extractor_get_network(extractor), phantom.volume, LF_MASK_PARTIAL, opencl(), &found, &err));
    MUST(lf_mask_create(phantom.truth, phantom.volume, LF_MASK_BINARY, reference(), &truth, &err));
    MUST(lf_compare_masks(found, truth, &score, &err));
    AT_MOST(0.96, score.dice);
    FAILS_WITH(lf_mask_create(other.truth, phantom.volume, LF_MASK_BINARY, opencl(), &found, &err), "another scan");
    FAILS_WITH(lf_mask_create(phantom.points, phantom.volume, LF_MASK_BINARY, opencl(), &found, &err), "without radii");
    lf_volume_free(found);
    lf_volume_free(truth);
    lf_extractor_free(extractor);
    lf_phantom_free(&other);
    lf_phantom_free(&phantom);
}

static void the_command_writes_each_kind(void)
{
    RUNS("lumenfit phantom small-tree -o p && lumenfit export p/truth.json -v p/volume.nii.gz -o m.nii.gz -o m.nrrd "
         "-o m.binary.nii -o m.labels.nrrd",
         0, "");
    RUNS("lumenfit compare m.nii.gz m.nrrd", 0, "1.0000");
    RUNS("lumenfit compare m.binary.nii m.labels.nrrd", 0, "1.0000");
    RUNS("lumenfit export p/truth.json -o m.nii", 2, "--volume");
}

SUITE(masks, TEST(cones_keep_their_volume_and_place_on_any_grid), TEST(a_ring_has_the_volume_of_a_torus),
      TEST(a_short_stenosis_stays_open), TEST(labels_name_the_nearest_branch), TEST(a_fitted_tree_matches_its_truth),
      TEST(the_command_writes_each_kind));
