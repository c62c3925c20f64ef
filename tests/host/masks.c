/* Masks against volumes that are known in closed form. */
#include "host/mask.h"
#include "lib/volume/volume.h"
#include "tests/drawing.h"
#include "tests/meshes.h"
#include "tests/studio.h"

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

/* Frees the mask. */
static double weigh(lf_volume *mask, lf_vec *centroid)
{
    const lf_vec *step = mask->to_world.column;
    const double voxel = fabs(lf_dot(lf_cross(step[0], step[1]), step[2]));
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
    return sum * voxel;
}

/* Frees the network. Returns the volume of its circles' partial mask, and gives its centroid. */
static double volume_of(lf_network *network, const lf_volume *grid, lf_device *device, lf_vec *centroid)
{
    lf_volume *mask;
    MUST(lf_voxelise(network, NULL, grid, LF_MASK_PARTIAL, device, &mask, &err));
    lf_network_free(network);
    return weigh(mask, centroid);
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

/* A slit of 6 by 1.6 mm with one end the fatter, which turns by a third of a turn along 16 mm. */
static double slit_reach(double angle, double distance)
{
    angle -= distance * LF_PI / 24;
    return (1 + 0.2 * cos(angle)) / hypot(cos(angle) / 3, sin(angle) / 0.8);
}

/* Returns the volume within the outlines, whose centres lie 1 mm along the normal. */
static double make_slit(lf_course *course)
{
    double squares = 0;
    for (lf_station *s = course->stations; s < course->stations + course->station_count; s++) {
        s->section.centre[0] = 1;
        for (int k = 0; k < LF_OUTLINE_POINTS; k++)
            s->section.reach[k] = slit_reach(2 * LF_PI * k / LF_OUTLINE_POINTS, s->distance);
        for (int k = 0; k < LF_OUTLINE_POINTS; k++) {
            const double a = s->section.reach[k], b = s->section.reach[(k + 1) % LF_OUTLINE_POINTS];
            squares += (a * a + a * b + b * b) / 3;
        }
    }
    return LF_PI * squares / LF_OUTLINE_POINTS / (double)course->station_count * course->length;
}

/* How many voxels are on the wrong side of the slit's wall, and not just beside it. */
static int misplaced(const lf_volume *mask, const lf_station *first)
{
    int wrong = 0;
    for (int v = 0; v < SIDE * SIDE * SIDE; v++) {
        const lf_vec at = lf_sub(centre_of(mask, v), lf_vec_load(first->position));
        const double x = lf_dot(at, lf_vec_load(first->normal)) - 1, y = lf_dot(at, lf_vec_load(first->binormal));
        const double z = lf_dot(at, lf_vec_load(first->tangent));
        const double depth = lf_min(1 - hypot(x, y) / slit_reach(atan2(y, x), z), 8 - fabs(z - 8));
        wrong += fabs(depth) > 0.06 && (depth > 0) != (value_at(mask, v) > 0);
    }
    return wrong;
}

static void masks_follow_the_outlines(void)
{
    lf_random random = {5};
    for (int trial = 0; trial < 4; trial++) {
        lf_device *device = trial ? opencl() : reference();
        lf_volume *grid = random_grid(&random, lf_xyz(0.5, 0.6, trial < 3 ? 0.5 : 2)), *mask;
        const lf_vec axis = lf_unit(lf_random_offset(&random, 1));
        drawing d = {0};
        draw(&d, draw(&d, -1, lf_scale(axis, -8), 1.2, NULL), lf_scale(axis, 8), 1.2, NULL);
        lf_network *network = finish(&d);
        lf_survey *survey;
        MUST(lf_survey_create(network, NULL, &survey, &err));
        const double wanted = make_slit(survey->courses);
        lf_vec centroid;
        MUST(lf_voxelise(network, survey, grid, LF_MASK_PARTIAL, device, &mask, &err));
        WITHIN_SHARE(weigh(mask, &centroid), wanted, 0.005);
        MUST(lf_voxelise(network, survey, grid, trial % 2 ? LF_MASK_BINARY : LF_MASK_LABELS, device, &mask, &err));
        AT_MOST(misplaced(mask, survey->courses->stations), 0);
        lf_volume_free(mask);
        lf_volume_free(grid);
        lf_survey_free(survey);
        lf_network_free(network);
    }
}

static double enclosed_by(const lf_network *network, const lf_survey *survey)
{
    lf_surface *surface;
    MUST(lf_surface_create(network, survey, NULL, &surface, &err));
    const double volume = examine_mesh(surface).volume;
    lf_surface_free(surface);
    return volume;
}

/* A fork with a sharp bend in one arm, whose sections are swollen to one side. */
static void a_mask_holds_what_the_surface_encloses(void)
{
    lf_random random = {6};
    lf_volume *grid = random_grid(&random, lf_xyz(0.6, 0.6, 0.7)), *mask;
    drawing d = {0};
    const int fork = draw(&d, draw(&d, -1, lf_xyz(-12, 0, 0), 2.2, NULL), lf_xyz(-2, 0, 0), 2.2, NULL);
    draw(&d, draw(&d, fork, lf_xyz(7, 5, 0), 1.6, NULL), lf_xyz(1, 10, 3), 1.4, NULL);
    draw(&d, fork, lf_xyz(8, -7, 0), 1.5, NULL);
    lf_network *network = finish(&d);
    lf_survey *survey;
    MUST(lf_survey_create(network, NULL, &survey, &err));
    for (lf_course *course = survey->courses; course < survey->courses + survey->course_count; course++)
        for (lf_station *s = course->stations; s < course->stations + course->station_count; s++) {
            s->section.diameter *= 1.15;
            for (int k = 0; k < LF_OUTLINE_POINTS; k++)
                s->section.reach[k] *= 1.15 + 0.15 * cos(2 * LF_PI * k / LF_OUTLINE_POINTS);
        }
    lf_vec centroid;
    for (int round = 0; round < 2; round++) {
        MUST(lf_voxelise(network, round ? NULL : survey, grid, LF_MASK_PARTIAL, opencl(), &mask, &err));
        WITHIN_SHARE(weigh(mask, &centroid), enclosed_by(network, round ? NULL : survey), 0.01);
    }
    survey->course_count--;
    FAILS_WITH(lf_voxelise(network, survey, grid, LF_MASK_PARTIAL, opencl(), &mask, &err), "another network");
    survey->course_count++;
    lf_survey_free(survey);
    lf_network_free(network);
    lf_volume_free(grid);
}

/* The sections cross each other in the bend, where the lumen is widest. The two sample it at different places, so they
 * differ by 5 %; without its balls, the mask would lack a third. */
static void a_kink_is_round_as_on_the_surface(void)
{
    lf_random random = {7};
    lf_volume *grid = random_grid(&random, lf_xyz(0.6, 0.6, 0.6));
    static const double path[][3] = {{-12, -7, 1.2}, {-3, -2, 1.2},  {-0.8, -0.7, 4.5}, {0, 0, 4.5},
                                     {-0.4, 1, 4.5}, {-1.8, 3, 1.2}, {-7, 11, 1.2}};
    drawing d = {0};
    for (int k = 0; k < LF_COUNT(path); k++)
        draw(&d, k - 1, lf_xyz(path[k][0], path[k][1], 0), path[k][2], NULL);
    lf_network *network = finish(&d);
    const double enclosed = enclosed_by(network, NULL);
    lf_vec centroid;
    WITHIN_SHARE(volume_of(network, grid, opencl(), &centroid), enclosed, 0.08);
    lf_volume_free(grid);
}

/* The ball in a kink just before it does not stand out beyond an end. */
static void an_end_after_a_kink_stays_flat(void)
{
    lf_random random = {8};
    lf_volume *grid = random_grid(&random, lf_xyz(0.5, 0.5, 0.5)), *mask;
    drawing d = {0};
    int last = draw(&d, -1, lf_xyz(-10, 0, 0), 3, NULL);
    for (int k = 0; k < 4; k++)
        last = draw(&d, last, lf_xyz(k < 2 ? k - 1 : 0, k < 2 ? 0 : 1.5 * (k - 1), 0), 3, NULL);
    lf_network *network = finish(&d);
    MUST(lf_voxelise(network, NULL, grid, LF_MASK_BINARY, opencl(), &mask, &err));
    double furthest = 0;
    for (int v = 0; v < SIDE * SIDE * SIDE; v++)
        furthest = value_at(mask, v) > 0 ? lf_max(furthest, centre_of(mask, v).y) : furthest;
    AT_MOST(fabs(furthest - 3), 0.25);
    lf_volume_free(mask);
    lf_volume_free(grid);
    lf_network_free(network);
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
        MUST(lf_voxelise(network, NULL, grid, LF_MASK_LABELS, opencl(), &labels, &err));
        MUST(lf_voxelise(network, NULL, grid, LF_MASK_BINARY, opencl(), &binary, &err));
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

static double dice_between(const char *path, const lf_volume *wanted)
{
    lf_volume *mask;
    lf_mask_score score;
    MUST(lf_volume_read(path, &mask, &err));
    MUST(lf_compare_masks(mask, wanted, &score, &err));
    lf_volume_free(mask);
    return score.dice;
}

static void the_command_masks_the_outlines_unless_told_to_be_round(void)
{
    studio s = open_studio((setting){.size = {22, 18, 36}, .voxel = {0.5}});
    upright(&s, -1, 3, LUMEN);
    upright(&s, 1, 3, LUMEN);
    scan_soft(&s, 0.35, 10);
    MUST(lf_network_write(FIT(&s, XYZ(0, 0, -14), XYZ(0, 0, 14)), "oval.json", &err));
    MUST(lf_volume_write(s.volume, "oval.nii", &err));
    RUNS("lumenfit export oval.json -v oval.nii -o a.binary.nii && lumenfit export oval.json -v oval.nii --round -o "
         "b.binary.nii",
         0, "");
    lf_volume *outlines;
    MUST(lf_mask_create_with(lf_extractor_get_network(s.extractor), survey_of(&s), s.volume, LF_MASK_BINARY, opencl(),
                             &outlines, &err));
    AT_MOST(0.995, dice_between("a.binary.nii", outlines));
    AT_MOST(dice_between("b.binary.nii", outlines), 0.95);
    lf_volume_free(outlines);
    close_studio(&s);
}

SUITE(masks, TEST(an_end_after_a_kink_stays_flat), TEST(a_kink_is_round_as_on_the_surface),
      TEST(masks_follow_the_outlines), TEST(a_mask_holds_what_the_surface_encloses),
      TEST(the_command_masks_the_outlines_unless_told_to_be_round), TEST(cones_keep_their_volume_and_place_on_any_grid),
      TEST(a_ring_has_the_volume_of_a_torus), TEST(a_short_stenosis_stays_open), TEST(labels_name_the_nearest_branch),
      TEST(a_fitted_tree_matches_its_truth), TEST(the_command_writes_each_kind));
