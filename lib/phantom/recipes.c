/* The kinds of phantom. Random numbers are drawn in statements of their own, since C leaves the order of a call's
 * arguments open. */
#include "lib/phantom/scene.h"

#include <stdio.h>

#define LIST(type, ...) (const type[]){__VA_ARGS__}, LF_COUNT(((const type[]){__VA_ARGS__}))
#define THROUGH(...) LIST(lf_vec, __VA_ARGS__)
#define RADII(...) LIST(double, __VA_ARGS__)
#define AT(x, y, z)                                                                                                    \
    {                                                                                                                  \
        .v = { x, y, z }                                                                                               \
    }
#define CLICK_OFF 0.5 /* radii */

static double between(lf_scene *scene, double low, double high)
{
    return lf_uniform(&scene->random, low, high);
}

/* A lumen whose inner points are shaken by up to a millimetre. */
static lf_vessel *wobbly(lf_scene *scene, const lf_vec *through, int count, const double *radii, int radius_count)
{
    lf_vec shaken[8];
    for (int i = 0; i < count; i++)
        shaken[i] = lf_add(through[i], lf_random_offset(&scene->random, i == 0 || i == count - 1 ? 0 : 1));
    return lf_scene_tube(scene, shaken, count, radii, radius_count, 1);
}

static void want_inlet(lf_scene *scene, const lf_vessel *tube, double cut)
{
    lf_scene_want(scene, tube, cut, 0);
    lf_scene_click(scene, tube, lf_from_start(cut), CLICK_OFF, LF_INLET);
}

static void want_outlet(lf_scene *scene, const lf_vessel *tube, double cut)
{
    lf_scene_want(scene, tube, 0, cut);
    lf_scene_click(scene, tube, lf_from_end(tube, cut), CLICK_OFF, LF_OUTLET);
}

static void want_alone(lf_scene *scene, const lf_vessel *tube, double cut)
{
    lf_scene_want(scene, tube, cut, cut);
    lf_scene_click(scene, tube, lf_from_start(cut), CLICK_OFF, LF_INLET);
    lf_scene_click(scene, tube, lf_from_end(tube, cut), CLICK_OFF, LF_OUTLET);
}

/* A sketch of `count` points along a tube, with its ends on the axis, as the paper asks. */
static void sketch_along(lf_scene *scene, const lf_vessel *tube, double cut, int count)
{
    lf_scene_want(scene, tube, cut, cut);
    for (int p = 0; p < count; p++) {
        int sample = (int)lround(lf_mix(lf_from_start(cut), lf_from_end(tube, cut), (double)p / (count - 1)));
        lf_role role = p == 0 ? LF_INLET : p == count - 1 ? LF_OUTLET : LF_WAYPOINT;
        uint32_t id = lf_scene_click(scene, tube, sample, role == LF_WAYPOINT ? CLICK_OFF : 0, role);
        if (p > 0)
            lf_scene_connect(scene, id - 1, id);
    }
}

/* ---- The 2012 paper's phantoms ---- */

static void draw_curve(lf_scene *scene)
{
    lf_vec through[51];
    double sway = between(scene, 0, 2 * LF_PI), lift = between(scene, 0, 2 * LF_PI);
    for (int i = 0; i < LF_COUNT(through); i++) {
        double x = 4.0 * i;
        through[i] = lf_xyz(x, 29 + 15 * sin(sway + x / 16 + x * x / 9000), 29 + 7 * sin(lift + x / 27));
    }
    sketch_along(scene, lf_scene_tube(scene, through, LF_COUNT(through), RADII(3), 1), 18, 10);
}

static void draw_taper(lf_scene *scene)
{
    double y = between(scene, 28, 31), z = between(scene, 28, 31);
    sketch_along(scene, lf_scene_tube(scene, THROUGH(AT(0, y, z), AT(198, y, z)), RADII(8, 4, 6, 4, 8), 1), 12, 2);
}

static void draw_fork(lf_scene *scene)
{
    scene->pose.origin = lf_add(lf_xyz(100, 39, 39), lf_random_offset(&scene->random, 1));
    const lf_vessel *stem = lf_scene_tube(scene, THROUGH(AT(-100, 0, 0), AT(0, 0, 0)), RADII(4, 3.25), 1);
    lf_scene_want(scene, stem, 10, 0);
    uint32_t inlet = lf_scene_click(scene, stem, lf_from_start(10), 0, LF_INLET);
    lf_vec guess = lf_add(scene->pose.origin, lf_random_offset(&scene->random, 3));
    guess.x += between(scene, -16, 16);
    scene->failed |= lf_sketch_add(&scene->clicks, guess.v, LF_WAYPOINT, NULL, NULL) != LF_OK;
    lf_scene_connect(scene, inlet, inlet + 1);
    for (int side = -1; side <= 1; side += 2) {
        const lf_vessel *arm =
            lf_scene_tube(scene, THROUGH(AT(0, 0, 0), AT(98, 30.0 * side, 5.0 * side)), RADII(3.25, 2), 1);
        lf_scene_want(scene, arm, 0, 12);
        lf_scene_connect(scene, inlet + 1, lf_scene_click(scene, arm, lf_from_end(arm, 12), 0, LF_OUTLET));
    }
}

/* ---- Trees ---- */

static lf_vessel *wander(lf_scene *scene, lf_vec start, lf_vec heading, double length, double radius)
{
    lf_vec through[5] = {start};
    for (int i = 1; i < LF_COUNT(through); i++) {
        through[i] = lf_step(through[i - 1], heading, length / 4);
        lf_vec swerve = lf_random_across(&scene->random, heading);
        heading = lf_unit(lf_step(heading, swerve, between(scene, 0.1, 0.5)));
    }
    return lf_scene_tube(scene, through, LF_COUNT(through), &radius, 1, 1);
}

/* Whether a new branch stays in the volume and, beyond its first `skip` millimetres, clear of all other tubes. */
static bool is_clear(const lf_scene *scene, const lf_vessel *branch, double skip)
{
    for (int i = branch->count - 1; i >= lf_from_start(skip); i -= 3) {
        for (int k = 0; k < 3; k++)
            if (branch->at[i].v[k] < 4 || branch->at[i].v[k] > scene->size.v[k] - 4)
                return false;
        for (const lf_vessel *other = scene->tubes; other < scene->tubes + scene->tube_count; other++)
            for (int j = 0; other != branch && j < other->count; j++) {
                double gap = lf_distance(branch->at[i], other->at[j]) - branch->radius[i] - other->radius[j] - 1.5;
                if (gap < 0)
                    return false;
                j += (int)(gap / LF_AXIS_STEP);
            }
    }
    return true;
}

static bool branch_out(lf_scene *scene, const lf_vessel *parent, double length, double shrink)
{
    lf_vec tip = parent->at[parent->count - 1], inward = lf_unit(lf_step(lf_scale(scene->size, 0.5), tip, -1));
    for (int attempt = 0; attempt < 400; attempt++) {
        /* Where there is no room ahead, the branches turn toward the middle of the volume. */
        lf_vec heading = lf_unit(lf_step(lf_vessel_tangent(parent, parent->count - 1), inward, attempt / 500.0));
        lf_vec side = lf_random_across(&scene->random, heading);
        double bias = between(scene, -0.1, 0.1), skip = 3 * parent->radius[0] + 3;
        for (int way = -1; way <= 1; way += 2) {
            double spread = between(scene, 0.5, 1.3), reach = between(scene, 0.8, 1.2);
            wander(scene, tip, lf_unit(lf_step(heading, side, way * spread)), reach * length,
                   lf_max(parent->radius[0] * (shrink + way * bias), 0.6));
        }
        if (is_clear(scene, &scene->tubes[scene->tube_count - 2], skip) &&
            is_clear(scene, &scene->tubes[scene->tube_count - 1], skip))
            return true;
        scene->tube_count -= 2;
    }
    return false;
}

static void grow_tree(lf_scene *scene, int depth)
{
    want_inlet(scene,
               wander(scene, lf_xyz(scene->size.x / 2, scene->size.y / 2, 4), lf_xyz(0, 0, 1), scene->size.z / 4, 2.6),
               4);
    for (int level = 0, first = 0; level <= depth; level++)
        for (int end = scene->tube_count; first < end; first++) {
            const lf_vessel *tube = &scene->tubes[first];
            bool forks = level < depth && branch_out(scene, tube, lf_max(scene->size.x / 5, 14) * pow(0.92, level),
                                                     pow(0.25, 1.0 / depth));
            if (level > 0 && forks)
                lf_scene_want(scene, tube, 0, 0);
            else if (level > 0)
                want_outlet(scene, tube, 3);
        }
}

static void draw_small_tree(lf_scene *scene)
{
    grow_tree(scene, 2);
}

static void draw_tree(lf_scene *scene)
{
    grow_tree(scene, 5);
}

static void draw_large_tree(lf_scene *scene)
{
    grow_tree(scene, 7);
}

/* ---- Loops ---- */

static void draw_loop(lf_scene *scene)
{
    lf_scene_tumble(scene);
    const lf_vessel *in = wobbly(scene, THROUGH(AT(-24, -2, 0), AT(-17, 0, 0), AT(-10, 0, 0)), RADII(2));
    const lf_vessel *out = wobbly(scene, THROUGH(AT(10, 0, 0), AT(17, 0, 0), AT(24, 2, 1)), RADII(1.8));
    lf_scene_want(scene, in, 4, 0);
    uint32_t inlet = lf_scene_click(scene, in, lf_from_start(4), CLICK_OFF, LF_INLET);
    uint32_t split = lf_scene_click(scene, in, in->count - 1, CLICK_OFF, LF_WAYPOINT);
    uint32_t rejoin = lf_scene_click(scene, out, 0, CLICK_OFF, LF_WAYPOINT);
    lf_scene_connect(scene, inlet, split);
    for (int side = -1; side <= 1; side += 2) {
        const lf_vessel *arc = wobbly(
            scene,
            THROUGH(AT(-10, 0, 0), AT(-6, 7.0 * side, 1), AT(0, 10.0 * side, 2), AT(6, 7.0 * side, 1), AT(10, 0, 0)),
            RADII(1.25 + 0.35 * side));
        lf_scene_want(scene, arc, 0, 0);
        uint32_t middle = lf_scene_click(scene, arc, arc->count / 2, CLICK_OFF, LF_WAYPOINT);
        lf_scene_connect(scene, split, middle);
        lf_scene_connect(scene, middle, rejoin);
    }
    want_outlet(scene, out, 4);
    lf_scene_connect(scene, rejoin, scene->clicks.last_id);
}

static void draw_ring(lf_scene *scene)
{
    lf_vec through[49];
    lf_scene_tumble(scene);
    for (int i = 0; i < LF_COUNT(through); i++) {
        double angle = 2 * LF_PI * i / (LF_COUNT(through) - 1);
        through[i] = lf_xyz(14 * cos(angle), 11 * sin(angle), 2 * sin(2 * angle));
    }
    const lf_vessel *ring = lf_scene_tube(scene, through, LF_COUNT(through), RADII(1.5), 1);
    lf_scene_want(scene, ring, 0, 0);
    for (int p = 0; p < 3; p++)
        lf_scene_click(scene, ring, p * ring->count / 3, CLICK_OFF, LF_WAYPOINT);
    for (uint32_t id = 1; id <= 3; id++)
        lf_scene_connect(scene, id, id % 3 + 1);
}

/* ---- Hard cases ---- */

static void draw_kissing(lf_scene *scene)
{
    lf_vec own[13], other[13];
    double thin = between(scene, 1.1, 1.6), wide = between(scene, 1.6, 2.4), phase = between(scene, 0, 6);
    lf_scene_tumble(scene);
    for (int i = 0; i < LF_COUNT(own); i++) {
        double x = 4.0 * (i - 6), apart = 0.02 * lf_square(lf_max(fabs(x) - 6, 0)), z = 2 * sin(x / 9 + phase);
        own[i] = lf_xyz(x, -thin - apart, z);
        other[i] = lf_xyz(x, wide + apart, z);
    }
    lf_scene_tube(scene, other, LF_COUNT(other), &wide, 1, 1);
    want_alone(scene, lf_scene_tube(scene, own, LF_COUNT(own), &thin, 1, 1), 6);
}

static void draw_crossing(lf_scene *scene)
{
    double own = between(scene, 1.2, 2), other = between(scene, 1.2, 2.4), slant = between(scene, -12, 12);
    lf_scene_tumble(scene);
    lf_scene_tube(scene, THROUGH(AT(-slant, -20, own + other), AT(slant, 20, own + other)), &other, 1, 1);
    want_alone(scene, lf_scene_tube(scene, THROUGH(AT(-22, 3, -2), AT(0, 0, 0), AT(22, 3, -2)), &own, 1, 1), 5);
}

static void draw_hairpin(lf_scene *scene)
{
    lf_vec through[47];
    double radius = between(scene, 1.2, 1.8), turn = radius + between(scene, 0.5, 0.9), phase = between(scene, 0, 6);
    lf_scene_tumble(scene);
    for (int i = 0; i < LF_COUNT(through); i++) {
        int from_tip = i - 23;
        double angle = lf_clamp(from_tip * LF_PI / 6, -LF_PI / 2, LF_PI / 2);
        double x = 14 + turn * cos(angle) - 1.6 * lf_imax(abs(from_tip) - 3, 0);
        through[i] = lf_xyz(x, turn * sin(angle), 2.5 * sin(x / 12 + phase));
    }
    want_alone(scene, lf_scene_tube(scene, through, LF_COUNT(through), &radius, 1, 1), 4);
}

static void draw_aneurysm(lf_scene *scene)
{
    lf_scene_tumble(scene);
    const lf_vessel *parent =
        wobbly(scene, THROUGH(AT(-22, -10, 0), AT(-11, -3, 1), AT(0, 0, 0), AT(11, -3, 0), AT(22, -10, 2)), RADII(2));
    double sac = between(scene, 3, 5);
    lf_scene_ball(scene, lf_step(parent->at[parent->count / 2], scene->pose.column[1], sac + 0.8), sac, 1);
    want_alone(scene, parent, 6);
}

static void draw_narrowing(lf_scene *scene, double grade)
{
    lf_scene_tumble(scene);
    lf_vessel *artery = wobbly(scene, THROUGH(AT(-24, 0, 0), AT(-8, 1, 0), AT(8, -1, 1), AT(24, 0, 0)), RADII(2.5));
    lf_vessel_narrow(artery, (int)(between(scene, 0.4, 0.6) * artery->count), grade, 7);
    for (int i = 0; i < artery->count; i++)
        artery->radius[i] = lf_max(artery->radius[i], 1e-3);
    want_alone(scene, artery, 5);
}

static void draw_stenosis(lf_scene *scene)
{
    draw_narrowing(scene, between(scene, 0.7, 0.85));
}

static void draw_occlusion(lf_scene *scene)
{
    draw_narrowing(scene, 1.3);
}

static void draw_carotid(lf_scene *scene)
{
    const double bone = 3, marrow = 0.8, vein = between(scene, 0.3, 0.55);
    scene->patches = 0.4;
    scene->pose.origin = lf_add(lf_xyz(22, 18, 24), lf_random_offset(&scene->random, 1));
    lf_scene_tube(scene, THROUGH(AT(7.5, 0, -24), AT(8.8, -1, 0), AT(13, 1, 13), AT(15, 4, 28), AT(14, 6, 58)),
                  RADII(5), vein);
    lf_scene_tube(scene, THROUGH(AT(3, 20, -24), AT(5, 17.5, 58)), RADII(8), bone);
    lf_scene_tube(scene, THROUGH(AT(3, 20, -24), AT(5, 17.5, 58)), RADII(6.4), marrow);
    const lf_vessel *common = wobbly(scene, THROUGH(AT(-2, 2, -24), AT(-1, 0, -12), AT(0, 0, 0)), RADII(3.4));
    const lf_vessel *external =
        wobbly(scene, THROUGH(AT(0, 0, 0), AT(-5, -4, 12), AT(-8, -7, 25), AT(-9, -10, 38)), RADII(2.2, 1.7));
    lf_vessel *internal =
        wobbly(scene, THROUGH(AT(0, 0, 0), AT(5, 2, 13), AT(7, 5, 28), AT(5, 7, 58)), RADII(3, 2.5, 2.4, 2.4, 2.4));
    int worst = lf_from_start(between(scene, 12, 17));
    lf_vessel_narrow(internal, worst, between(scene, 0.5, 0.7), 7);
    lf_vec side = lf_random_across(&scene->random, lf_vessel_tangent(internal, worst));
    lf_scene_ball(scene, lf_step(internal->at[worst], side, internal->radius[worst] + 1.3), 1.3, bone);
    want_inlet(scene, common, 6);
    want_outlet(scene, internal, 6);
    want_outlet(scene, external, 6);
    const char *const labels[] = {"CCA", "ICA", "ECA"};
    for (int p = 0; p < lf_imin(scene->clicks.points.count, LF_COUNT(labels)); p++)
        snprintf(scene->clicks.points.at[p].label, LF_LABEL_SIZE, "%s", labels[p]);
}

/* The artery comes within half a millimetre of a chamber that is as bright as itself. */
static void draw_coronary(lf_scene *scene)
{
    const double chamber = 14, heights[] = {6, 4.5, 3, 1.8, 1.7, 2.5, 3.5};
    lf_vec through[LF_COUNT(heights)];
    double phase = between(scene, 0, 6);
    scene->patches = 0.4;
    lf_scene_tumble(scene);
    lf_scene_ball(scene, scene->pose.origin, chamber + 1.5, 0.2);
    lf_scene_ball(scene, scene->pose.origin, chamber, 1);
    for (int i = 0; i < LF_COUNT(through); i++)
        through[i] = lf_scale(lf_unit(lf_xyz(sin(0.5 * i), 0.2 * sin(i + phase), cos(0.5 * i))), chamber + heights[i]);
    want_alone(scene, lf_scene_tube(scene, through, LF_COUNT(through), RADII(1.8, 1.3, 0.9), 1), 4);
}

static void draw_trunk(lf_scene *scene)
{
    scene->pose.origin = lf_add(lf_xyz(24, 24, 36), lf_random_offset(&scene->random, 1));
    want_inlet(scene, lf_scene_tube(scene, THROUGH(AT(0, 1, -44), AT(0, 0, 0)), RADII(15), 1), 16);
    want_outlet(scene, lf_scene_tube(scene, THROUGH(AT(0, 0, 0), AT(0, -1, 44)), RADII(15), 1), 16);
    want_outlet(scene, wobbly(scene, THROUGH(AT(0, 0, 0), AT(14, 2, 3), AT(28, 4, 6), AT(42, 10, 8)), RADII(1.5)), 4);
}

/* Two limbs side by side, wall to wall, each ringed by struts. */
static void draw_graft(lf_scene *scene)
{
    const double radius = 6;
    scene->patches = 0.3;
    scene->pose.origin = lf_add(lf_xyz(40, 24, 30), lf_random_offset(&scene->random, 1));
    want_inlet(scene, lf_scene_tube(scene, THROUGH(AT(0, 0, -30), AT(0, 0, 0)), RADII(9), 1), 8);
    for (int side = -1; side <= 1; side += 2)
        want_outlet(scene,
                    lf_scene_tube(scene,
                                  THROUGH(AT(0, 0, 0), AT(5.0 * side, 0, 14), AT(6.3 * side, 0, 30),
                                          AT(6.3 * side, 0, 48), AT(10.0 * side, 2, 66), AT(20.0 * side, 4, 88)),
                                  &radius, 1, 1),
                    10);
    for (int strut = 0; strut < 240; strut++) {
        const lf_vessel *limb = &scene->tubes[1 + strut % 2];
        int sample = lf_from_start(between(scene, 18, 70));
        lf_vec side = lf_random_across(&scene->random, lf_vessel_tangent(limb, sample));
        lf_scene_ball(scene, lf_step(limb->at[sample], side, radius + 0.3), 0.8, 6);
    }
}

/* ---- What real scanners and real bodies add. CT is in Hounsfield units. ---- */

static void draw_sharp(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 45, .lumen = 380, .overshoot = 0.9, .grain = 0.5};
    draw_narrowing(scene, between(scene, 0.5, 0.7));
}

static void draw_ringing(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 100, .lumen = 1000, .band = 0.65};
    grow_tree(scene, 2);
}

static void draw_grainy(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 50, .lumen = 300, .grain = 0.9};
    grow_tree(scene, 2);
}

static void draw_thick(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 45, .lumen = 350, .crisp_slices = 0.55, .grain = 0.6};
    grow_tree(scene, 2);
}

/* Slow flow and flow within the slice lose signal: beside the wall of a wide vessel, and at its furcation. */
static void draw_uneven(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 150, .lumen = 1000, .band = 0.8};
    scene->pose.origin = lf_add(lf_xyz(28, 18, 40), lf_random_offset(&scene->random, 1));
    const lf_vessel *stem = wobbly(scene, THROUGH(AT(2, 0, -42), AT(-1, 1, -20), AT(0, 0, 0)), RADII(6));
    lf_scene_shade(scene, scene->pose.origin, 12, between(scene, 0.4, 0.55));
    for (int patch = 0; patch < 3; patch++) {
        const int sample = lf_from_start(8 + 9 * patch);
        const lf_vec side = lf_random_across(&scene->random, lf_vessel_tangent(stem, sample));
        lf_scene_shade(scene, lf_step(stem->at[sample], side, 5), 8, between(scene, 0.2, 0.4));
    }
    want_inlet(scene, stem, 9);
    for (int side = -1; side <= 1; side += 2)
        want_outlet(scene,
                    wobbly(scene, THROUGH(AT(0, 0, 0), AT(9.0 * side, 1, 16), AT(17.0 * side, 3, 34)), RADII(4.2, 3.5)),
                    8);
}

/* Vertebral bodies, each a shell of cortex round marrow, with discs between them. */
static void lay_spine(lf_scene *scene, double y, double radius)
{
    const lf_vec *axes = scene->pose.column;
    for (int level = -2; level <= 1; level++) {
        const double top = 26.0 * level + 21;
        const lf_vec middle = lf_affine_apply(&scene->pose, lf_xyz(0, y, top - 10));
        for (int layer = 0; layer < 2; layer++)
            for (int way = -1; way <= 1; way += 2) {
                const double thinner = radius - 1.6 * layer;
                lf_vessel *half =
                    lf_scene_tube(scene, THROUGH(AT(0, y, top - 10 + 9 * way), AT(0, y, top - 10 + 10 * way)), &thinner,
                                  1, lf_scene_grey(scene, layer ? 190 : 650));
                lf_vessel_cut(half, lf_step(middle, axes[2], way * (10 - 1.6 * layer)), lf_scale(axes[2], way));
            }
    }
}

/* A ball of enhancing tissue, with brighter and darker spots. */
static void lay_organ(lf_scene *scene, lf_vec at, double radius, double value)
{
    const lf_vec centre = lf_affine_apply(&scene->pose, at);
    lf_scene_ball(scene, centre, radius, lf_scene_grey(scene, value));
    for (int spot = 0; spot < 40; spot++) {
        const lf_vec place = lf_add(centre, lf_random_offset(&scene->random, 0.55 * radius));
        lf_scene_ball(scene, place, between(scene, 1, 3), lf_scene_grey(scene, value + (spot < 20 ? -30 : 30)));
    }
}

/* In the portal phase, the organs, the vena cava and the marrow are nearly as bright as the aorta. */
static void draw_abdomen(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 45, .lumen = 220, .crisp_slices = 0.5, .grain = 0.7};
    scene->patches = -lf_scene_grey(scene, -90);
    scene->pose.origin = lf_add(lf_xyz(60, 36, 44), lf_random_offset(&scene->random, 1));
    lay_spine(scene, 27, 16);
    lay_organ(scene, lf_xyz(-48, -16, 26), 30, 125);
    lay_organ(scene, lf_xyz(52, 20, -4), 20, 190);
    lf_scene_tube(scene, THROUGH(AT(-22, 4, -50), AT(-23, 2, 50)), RADII(10), lf_scene_grey(scene, 140));
    want_inlet(scene, wobbly(scene, THROUGH(AT(1, 0, 50), AT(0, 0, 33), AT(0, 0, 16)), RADII(10)), 16);
    lf_scene_want(scene, lf_scene_tube(scene, THROUGH(AT(0, 0, 16), AT(0, 0, 0)), RADII(10, 9.5), 1), 0, 0);
    want_outlet(scene, wobbly(scene, THROUGH(AT(0, 0, 0), AT(1, 0, -25), AT(0, 0, -50)), RADII(9.5, 8.5)), 16);
    want_outlet(scene, wobbly(scene, THROUGH(AT(0, 0, 0), AT(14, 2, -1), AT(26, 8, -4), AT(40, 15, -4)), RADII(2.6)),
                10);
    want_outlet(
        scene, wobbly(scene, THROUGH(AT(0, 0, 16), AT(0, -14, 15), AT(-8, -23, 17), AT(-26, -22, 22)), RADII(3.2, 2.2)),
        6);
}

/* A horseshoe of calcium, as thick as the lumen that it leaves is wide, with the jugular vein against it. */
static void draw_calcified(lf_scene *scene)
{
    scene->scanner = (lf_scanner){.background = 60, .lumen = 420, .grain = 0.6};
    lf_scene_tumble(scene);
    const lf_vec middle = scene->pose.origin, open = lf_random_across(&scene->random, scene->pose.column[0]);
    lf_scene_tube(scene, THROUGH(AT(-26, 8, 3), AT(0, 8.5, 0), AT(26, 8, -2)), RADII(4.5), lf_scene_grey(scene, 270));
    lf_vessel *plaque = lf_scene_tube(scene, THROUGH(AT(-3, 0, 0), AT(3, 0, 0)), RADII(3.5),
                                      lf_scene_grey(scene, between(scene, 1000, 1400)));
    lf_vessel_cut(plaque, lf_step(middle, open, 0.8), open);
    lf_vessel *artery = lf_scene_tube(scene, THROUGH(AT(-25, -2, 1), AT(0, 0, 0), AT(25, -2, 1)), RADII(2.4), 1);
    lf_vessel_narrow(artery, artery->count / 2, between(scene, 0.45, 0.6), 9);
    want_alone(scene, artery, 5);
}

#define PAPER                                                                                                          \
    {                                                                                                                  \
        .spacing = {2, 2, 2}, .noise = 0.1, .ramp = 0.2                                                                \
    }
#define MRA                                                                                                            \
    {                                                                                                                  \
        .spacing = {0.5, 0.5, 0.5}, .noise = 0.1, .blur = 0.7, .ramp = 0.2                                             \
    }
#define CTA                                                                                                            \
    {                                                                                                                  \
        .spacing = {0.4, 0.4, 0.6}, .noise = 0.06, .blur = 0.9                                                         \
    }

const lf_phantom_recipe lf_phantom_recipes[] = {
    {"curve", "the paper's curved tube, 6 mm wide; a sketch of 10 points", {200, 60, 60}, PAPER, draw_curve},
    {"taper", "the paper's straight tube, 8 to 16 mm wide", {200, 60, 60}, PAPER, draw_taper},
    {"fork", "the paper's Y, with a rough click for the junction", {200, 80, 80}, PAPER, draw_fork},
    {"small-tree", "a tree with 4 outlets, in 96^3 voxels", {48, 48, 48}, MRA, draw_small_tree},
    {"tree", "a tree with up to 32 outlets and 1.2 m of vessel, in 256^3 voxels", {128, 128, 128}, MRA, draw_tree},
    {"large-tree", "a tree with up to 128 outlets, in 362 x 434 x 362 voxels", {181, 217, 181}, MRA, draw_large_tree},
    {"loop", "a vessel that splits and rejoins; a sketch", {48, 48, 48}, MRA, draw_loop},
    {"ring", "a closed ring with no end; a sketch", {40, 40, 40}, MRA, draw_ring},
    {"kissing", "a vessel that runs wall to wall with a wider one", {48, 48, 48}, MRA, draw_kissing},
    {"hairpin", "a U-turn whose legs are 1 to 2 mm apart", {48, 48, 48}, MRA, draw_hairpin},
    {"aneurysm", "a bend with a sac on its outer wall", {48, 48, 48}, MRA, draw_aneurysm},
    {"stenosis", "CT of a narrowing by 70 to 85 %", {48, 48, 48}, CTA, draw_stenosis},
    {"occlusion", "CT of a vessel that is closed for 4 mm", {48, 48, 48}, CTA, draw_occlusion},
    {"carotid", "CT of a calcified stenosis, with a vein, bone and fat", {48, 48, 84}, CTA, draw_carotid},
    {"trunk", "a 3 mm branch off a 30 mm trunk", {72, 48, 72}, MRA, draw_trunk},
    {"graft",
     "CT of a stent graft's touching limbs, with bright struts",
     {80, 48, 120},
     {.spacing = {0.84, 0.84, 3.2}, .noise = 0.06, .blur = 0.6},
     draw_graft},
    {"crossing", "a vessel that another one touches in passing over it", {48, 48, 48}, MRA, draw_crossing},
    {"coronary", "CT of an artery that runs round a heart chamber", {48, 48, 48}, CTA, draw_coronary},
    {"sharp",
     "CT of a narrowing by 50 to 70 %, with a sharp kernel that overshoots",
     {48, 48, 48},
     {.spacing = {0.4, 0.4, 0.6}, .noise = 0.09, .blur = 0.8},
     draw_sharp},
    {"ringing",
     "MR of a small tree, with ringing and Rician noise",
     {48, 48, 48},
     {.spacing = {0.5, 0.5, 0.5}, .noise = 0.07, .ramp = 0.2},
     draw_ringing},
    {"grainy",
     "CT of a small tree, with correlated noise of a fifth of its contrast",
     {48, 48, 48},
     {.spacing = {0.5, 0.5, 0.5}, .noise = 0.2, .blur = 0.7},
     draw_grainy},
    {"thick",
     "CT of a small tree, in slices of 2 mm",
     {48, 48, 48},
     {.spacing = {0.4, 0.4, 2}, .noise = 0.04, .blur = 0.8},
     draw_thick},
    {"uneven",
     "MR of a wide Y of even width, whose lumen is dim in places",
     {56, 36, 72},
     {.spacing = {0.6, 0.6, 0.8}, .noise = 0.05, .ramp = 0.2},
     draw_uneven},
    {"abdomen",
     "late-phase CT of an aorta and two branches, among organs, a vein and the spine",
     {128, 84, 88},
     {.spacing = {0.7, 0.7, 1.6}, .noise = 0.1, .blur = 0.8},
     draw_abdomen},
    {"calcified",
     "CT of a narrowing by 45 to 60 % in a horseshoe of calcium, beside a vein",
     {48, 48, 48},
     {.spacing = {0.5, 0.5, 0.7}, .noise = 0.04, .blur = 1},
     draw_calcified},
};

const size_t lf_phantom_recipe_count = sizeof lf_phantom_recipes / sizeof *lf_phantom_recipes;
