/* One phantom, stored in other ways, gives one network. */
#include "lib/volume/volume.h"
#include "tests/helpers.h"

typedef struct {
    lf_voxel_type type;
    double gain, zero; /* stored = zero + gain * the phantom's value */
    bool flip, swap, binary, holes, reverse_points;
    int margin;  /* voxels added on each side, or cut off if negative */
    double unit; /* by which the world is scaled */
    bool turn;
} variant;

static void store(void *voxels, lf_voxel_type type, int64_t v, double value)
{
    if (type == LF_UINT8)
        ((uint8_t *)voxels)[v] = (uint8_t)lround(lf_clamp(value, 0, 255));
    else if (type == LF_UINT16)
        ((uint16_t *)voxels)[v] = (uint16_t)lround(lf_clamp(value, 0, 65535));
    else
        ((float *)voxels)[v] = (float)value;
}

/* The phantom's voxels are cubes, as many along each axis. */
static void *restore(const lf_volume *source, variant how, const lf_affine *world, lf_volume **out)
{
    int64_t side = source->layout.size[0] + 2 * (int64_t)how.margin;
    lf_affine old_index = {
        {lf_xyz(how.flip ? -1 : 1, 0, 0), lf_xyz(0, !how.swap, how.swap), lf_xyz(0, how.swap, !how.swap)},
        lf_xyz(how.flip ? (double)side - 1 - how.margin : -how.margin, -how.margin, -how.margin)};
    lf_affine old_world = lf_affine_chain(&source->to_world, &old_index), to_world = lf_affine_chain(world, &old_world);
    lf_volume_layout layout = {.size = {side, side, side}, .type = how.type};
    for (int i = 0; i < 12; i++)
        layout.to_world[i / 4][i % 4] = (i % 4 < 3 ? to_world.column[i % 4] : to_world.origin).v[i / 4];
    void *voxels = calloc((size_t)lf_voxel_count(&layout), sizeof(float));
    REQUIRE(voxels);
    for (int64_t v = 0; v < lf_voxel_count(&layout); v++) {
        const int64_t index[] = {v % side, v / side % side, v / side / side};
        lf_vec at = lf_affine_apply(&old_index, lf_xyz((double)index[0], (double)index[1], (double)index[2]));
        double value = 0;
        if (lf_volume_contains(source, lf_affine_apply(&source->to_world, at)))
            lf_volume_interpolate(source, &at, 1, 0, 1, &value);
        store(voxels, how.type, v,
              how.holes && v % 997 == 0 ? NAN : how.zero + how.gain * (how.binary ? value > 500 : value));
    }
    MUST(lf_volume_wrap(&layout, voxels, out, &err));
    return voxels;
}

static void move_network(lf_network *network, const lf_affine *world, double unit)
{
    for (lf_point *p = network->points; p < network->points + network->point_count; p++)
        lf_vec_store(lf_affine_apply(world, lf_vec_load(p->position)), p->position);
    for (lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++) {
        lf_vec_store(lf_affine_apply(world, lf_vec_load(v->position)), v->position);
        v->radius *= unit;
    }
}

/* `voxels` is the mean difference allowed. */
static void expect_same(variant how, double voxels)
{
    lf_phantom phantom = make_phantom("small-tree", 4);
    lf_extractor *plain = extract(phantom.volume, phantom.points, NULL);
    lf_network *expected;
    MUST(lf_network_write(lf_extractor_get_network(plain), "plain.json", &err));
    MUST(lf_network_read("plain.json", &expected, &err));
    lf_vec x = how.turn ? lf_unit(lf_xyz(1, 2, -3)) : lf_xyz(1, 0, 0), y = lf_normal_to(x);
    lf_affine world = {{lf_scale(x, how.unit), lf_scale(y, how.unit), lf_scale(lf_cross(x, y), how.unit)},
                       lf_scale(lf_xyz(900, -700, 50), how.turn)};
    move_network(expected, &world, how.unit);
    move_network(phantom.points, &world, how.unit);
    for (size_t i = 1, j = phantom.points->point_count - 1; how.reverse_points && i < j; i++, j--) {
        lf_point held = phantom.points->points[i];
        phantom.points->points[i] = phantom.points->points[j];
        phantom.points->points[j] = held;
    }
    lf_volume *volume;
    void *stored = restore(phantom.volume, how, &world, &volume);
    lf_extractor *other = extract(volume, phantom.points, NULL);
    EXPECT_FIT(other, expected, voxels * 0.5 * how.unit, voxels * 0.5 * how.unit);
    lf_extractor_free(other);
    lf_extractor_free(plain);
    lf_network_free(expected);
    lf_volume_free(volume);
    free(stored);
    lf_phantom_free(&phantom);
}

static void types_gains_and_polarity_do_not_matter(void)
{
    expect_same((variant){LF_UINT8, 0.12, 65, .unit = 1}, 0.05);
    expect_same((variant){LF_UINT16, 28, 16000, .unit = 1}, 0.05);
    expect_same((variant){LF_FLOAT32, 4e-4, 0.3, .unit = 1}, 0.05);
    expect_same((variant){LF_FLOAT32, -1, 2000, .unit = 1}, 0.05);
}

static void the_grid_does_not_matter(void)
{
    expect_same((variant){LF_FLOAT32, 1, .flip = true, .swap = true, .unit = 1, .turn = true}, 0.05);
    expect_same((variant){LF_FLOAT32, 1, .margin = 5, .unit = 1}, 0.05);
    expect_same((variant){LF_FLOAT32, 1, .margin = -3, .unit = 1}, 0.05);
}

static void units_and_the_order_of_points_do_not_matter(void)
{
    expect_same((variant){LF_FLOAT32, 1, .unit = 0.1, .reverse_points = true}, 0.001);
    expect_same((variant){LF_FLOAT32, 1, .unit = 1000}, 0.001);
}

static void voxels_that_are_not_numbers_do_little_harm(void)
{
    expect_same((variant){LF_FLOAT32, 1, .holes = true, .unit = 1}, 0.05);
}

/* A threshold thins the thinnest branches, so this is the same network only roughly. */
static void a_binary_mask_serves_as_the_volume(void)
{
    expect_same((variant){LF_UINT8, 1, .binary = true, .unit = 1}, 0.35);
}

SUITE(invariance, TEST(types_gains_and_polarity_do_not_matter), TEST(the_grid_does_not_matter),
      TEST(units_and_the_order_of_points_do_not_matter), TEST(voxels_that_are_not_numbers_do_little_harm),
      TEST(a_binary_mask_serves_as_the_volume));
