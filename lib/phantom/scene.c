#include "lib/phantom/scene.h"

#include "lib/base/error.h"

#include <string.h>
#include <strings.h>

lf_scene lf_scene_begin(lf_vec size, const lf_phantom_options *imaging)
{
    lf_vessel *tubes = malloc(LF_MAX_TUBES * sizeof *tubes);
    return (lf_scene){.random = {imaging->seed},
                      .imaging = *imaging,
                      .scanner.lumen = 1000,
                      .size = size,
                      .pose.column = {lf_xyz(1, 0, 0), lf_xyz(0, 1, 0), lf_xyz(0, 0, 1)},
                      .tubes = tubes,
                      .failed = !tubes};
}

void lf_scene_free(lf_scene *scene)
{
    free(scene->tubes);
    lf_graph_free(&scene->truth);
    lf_sketch_free(&scene->clicks);
}

static lf_vessel *add_tube(lf_scene *scene, double grey)
{
    lf_vessel *tube = &scene->tubes[scene->tube_count++];
    tube->count = 0;
    tube->grey = grey;
    lf_vessel_cut(tube, lf_xyz(0, 0, 0), lf_xyz(0, 0, 0));
    return tube;
}

void lf_scene_tumble(lf_scene *scene)
{
    lf_vec x = lf_unit(lf_random_offset(&scene->random, 1)), y = lf_random_across(&scene->random, x);
    scene->pose =
        (lf_affine){{x, y, lf_cross(x, y)}, lf_add(lf_scale(scene->size, 0.5), lf_random_offset(&scene->random, 0.5))};
}

/* Catmull-Rom, with `s` from 0 to count - 1. */
static lf_vec spline_at(const lf_vec *through, int count, double s)
{
    int i = lf_imin((int)s, count - 2);
    double t = s - i;
    lf_vec a = through[i], b = through[i + 1], chord = lf_sub(b, a);
    lf_vec leave = i > 0 ? lf_scale(lf_sub(b, through[i - 1]), 0.5) : chord;
    lf_vec arrive = i + 2 < count ? lf_scale(lf_sub(through[i + 2], a), 0.5) : chord;
    return lf_step(lf_step(lf_between(a, b, t * t * (3 - 2 * t)), leave, t * (1 - t) * (1 - t)), arrive,
                   -t * t * (1 - t));
}

lf_vessel *lf_scene_tube(lf_scene *scene, const lf_vec *through, int count, const double *radii, int radius_count,
                         double grey)
{
    const int fine = 4096;
    lf_vessel *tube = add_tube(scene, grey);
    lf_vec last = through[0];
    double travelled = 0;
    for (int i = 0; i < fine * (count - 1) && tube->count < LF_MAX_AXIS - 1; i++) {
        lf_vec at = spline_at(through, count, (double)i / fine);
        travelled += lf_distance(at, last);
        last = at;
        if (travelled >= tube->count * LF_AXIS_STEP)
            tube->at[tube->count++] = lf_affine_apply(&scene->pose, at);
    }
    tube->at[tube->count - 1] = lf_affine_apply(&scene->pose, through[count - 1]);
    for (int i = 0; i < tube->count; i++) {
        double s = (double)i / (tube->count - 1) * (radius_count - 1);
        tube->radius[i] = lf_mix(radii[(int)s], radii[lf_imin((int)s + 1, radius_count - 1)], s - floor(s));
    }
    return tube;
}

void lf_scene_ball(lf_scene *scene, lf_vec centre, double radius, double grey)
{
    lf_vessel *ball = add_tube(scene, grey);
    ball->at[0] = centre;
    ball->radius[0] = radius;
    ball->count = 1;
}

void lf_scene_shade(lf_scene *scene, lf_vec centre, double radius, double depth)
{
    scene->shadows[scene->shadow_count++] = (lf_shadow){centre, radius, depth};
}

double lf_scene_brightness(const lf_scene *scene, lf_vec at)
{
    double left = 1;
    for (const lf_shadow *shadow = scene->shadows; shadow < scene->shadows + scene->shadow_count; shadow++) {
        double fading = lf_clamp(2 * lf_distance(at, shadow->centre) / shadow->radius - 1, 0, 1);
        left *= 1 - shadow->depth * (1 + cos(LF_PI * fading)) / 2;
    }
    return left;
}

void lf_vessel_cut(lf_vessel *tube, lf_vec through, lf_vec normal)
{
    tube->cut = normal;
    tube->cut_at = lf_dot(through, normal);
}

lf_vec lf_vessel_tangent(const lf_vessel *tube, int sample)
{
    return lf_unit(lf_sub(tube->at[lf_imin(sample + 1, tube->count - 1)], tube->at[lf_imax(sample - 1, 0)]));
}

void lf_vessel_narrow(lf_vessel *tube, int sample, double grade, double half_length)
{
    for (int i = 0; i < tube->count; i++)
        tube->radius[i] *=
            1 - grade * (1 + cos(LF_PI * lf_clamp((i - sample) * LF_AXIS_STEP / half_length, -1, 1))) / 2;
}

static int truth_node(lf_scene *scene, const lf_vessel *tube, int sample)
{
    lf_graph *truth = &scene->truth;
    const lf_scanner *scanner = &scene->scanner;
    const double lumen = lf_mix(scanner->background, scanner->lumen, lf_scene_brightness(scene, tube->at[sample]));
    for (int n = 0; (sample == 0 || sample == tube->count - 1) && n < truth->nodes.count; n++)
        if (lf_distance(truth->nodes.at[n].at, tube->at[sample]) < 1e-6)
            return n;
    return lf_graph_add_node(truth, (lf_node){.at = tube->at[sample],
                                              .radius = tube->radius[sample],
                                              .lumen = lumen,
                                              .background = scanner->background,
                                              .support = 1,
                                              .root = truth->nodes.count == 0});
}

void lf_scene_want(lf_scene *scene, const lf_vessel *tube, double cut_start, double cut_end)
{
    int node = truth_node(scene, tube, lf_from_start(cut_start));
    for (int i = lf_from_start(cut_start) + 1; i <= lf_from_end(tube, cut_end); i++) {
        int next = truth_node(scene, tube, i);
        scene->failed |= !lf_graph_add_link(&scene->truth, node, next);
        node = next;
    }
}

uint32_t lf_scene_click(lf_scene *scene, const lf_vessel *tube, int sample, double off, lf_role role)
{
    lf_vec direction = lf_random_across(&scene->random, lf_vessel_tangent(tube, sample));
    lf_vec at =
        lf_step(tube->at[sample], direction, off * tube->radius[sample] * sqrt(lf_uniform(&scene->random, 0, 1)));
    scene->failed |= lf_sketch_add(&scene->clicks, at.v, role, NULL, NULL) != LF_OK;
    return scene->clicks.last_id;
}

void lf_scene_connect(lf_scene *scene, uint32_t from, uint32_t to)
{
    scene->failed |= lf_sketch_connect(&scene->clicks, from, to, NULL) != LF_OK;
}

lf_phantom_options lf_phantom_defaults(void)
{
    return (lf_phantom_options){.seed = 1, .spacing = {-1, -1, -1}, .noise = -1, .blur = -1, .ramp = -1};
}

const char *lf_phantom_kind(size_t index, const char **about)
{
    if (index >= lf_phantom_recipe_count)
        return NULL;
    if (about)
        *about = lf_phantom_recipes[index].about;
    return lf_phantom_recipes[index].name;
}

static lf_status choose_imaging(const lf_phantom_recipe *recipe, lf_phantom_options *options, lf_error *err)
{
    const lf_phantom_options *own = &recipe->imaging;
    double voxels = 1;
    for (int k = 0; k < 3; k++) {
        options->spacing[k] = options->spacing[k] < 0 ? own->spacing[k] : options->spacing[k];
        voxels *= recipe->size[k] / options->spacing[k];
        if (!(options->spacing[k] <= recipe->size[k] / 4))
            return LF_FAIL(err, LF_ERR_ARGUMENT, "a spacing of %g mm is too coarse for a phantom %g mm wide",
                           options->spacing[k], recipe->size[k]);
    }
    options->noise = options->noise < 0 ? own->noise : options->noise;
    options->blur = options->blur < 0 ? own->blur : options->blur;
    options->ramp = options->ramp < 0 ? own->ramp : options->ramp;
    if (!(voxels <= 1e9))
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "that spacing gives more voxels than a phantom's limit of a thousand million");
    if (!(options->noise <= 5 && options->blur <= 5 && options->ramp < 2))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "a phantom's noise and blur may be up to 5, and its ramp must be under 2");
    return LF_OK;
}

static lf_status build(lf_scene *scene, const lf_phantom_recipe *recipe, lf_phantom *phantom, lf_error *err)
{
    recipe->draw(scene);
    phantom->points = lf_network_create(&scene->clicks);
    phantom->truth = lf_network_create(&(lf_sketch){0});
    if (scene->failed || !phantom->points || !phantom->truth || !lf_graph_tidy(&scene->truth) ||
        !lf_graph_name_branches(&scene->truth) || !lf_graph_export(&scene->truth, phantom->truth))
        return LF_NO_MEMORY(err);
    return lf_scene_render(scene, &phantom->volume, err);
}

lf_status lf_phantom_create(const char *kind, const lf_phantom_options *options, lf_phantom *out, lf_error *err)
{
    LF_REQUIRE(err, kind, out);
    const lf_phantom_recipe *recipe = lf_phantom_recipes;
    while (strcasecmp(recipe->name, kind) != 0)
        if (++recipe == lf_phantom_recipes + lf_phantom_recipe_count)
            return LF_FAIL(err, LF_ERR_ARGUMENT, "there is no phantom called \"%s\"", kind);
    lf_phantom_options imaging = options ? *options : lf_phantom_defaults();
    LF_TRY(choose_imaging(recipe, &imaging, err));
    lf_scene scene = lf_scene_begin(lf_vec_load(recipe->size), &imaging);
    lf_phantom phantom = {0};
    lf_status status = scene.failed ? LF_NO_MEMORY(err) : build(&scene, recipe, &phantom, err);
    lf_scene_free(&scene);
    if (status == LF_OK)
        *out = phantom;
    else
        lf_phantom_free(&phantom);
    return status;
}

void lf_phantom_free(lf_phantom *phantom)
{
    if (!phantom)
        return;
    lf_volume_free(phantom->volume);
    lf_network_free(phantom->points);
    lf_network_free(phantom->truth);
    *phantom = (lf_phantom){0};
}
