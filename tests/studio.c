#include "tests/studio.h"

#include "lib/base/error.h"
#include "lib/volume/volume.h"

static double given_or(double value, double otherwise)
{
    return value != 0 ? value : otherwise;
}

studio open_studio(setting wanted)
{
    lf_phantom_options imaging = {.seed = wanted.seed};
    for (int k = 0; k < 3; k++)
        imaging.spacing[k] = given_or(wanted.voxel[k], wanted.voxel[0]);
    studio s = {.scene = lf_scene_begin(lf_vec_load(wanted.size), &imaging), .grain = given_or(wanted.grain, 0.7)};
    REQUIRE(!s.scene.failed);
    s.scene.scanner = (lf_scanner){.background = given_or(wanted.background, 45), .lumen = given_or(wanted.lumen, 360)};
    const lf_vec z = wanted.level ? XYZ(0, 0, 1) : lf_unit(XYZ(0.08, 0.11, 1)),
                 x = lf_unit(lf_across(XYZ(1, 0.15, 0), z));
    s.scene.pose =
        (lf_affine){{x, lf_cross(z, x), z}, lf_scale(lf_sub(s.scene.size, lf_vec_load(imaging.spacing)), 0.5)};
    return s;
}

static void drop_fit(studio *s)
{
    lf_survey_free(s->survey);
    lf_extractor_free(s->extractor);
    s->survey = NULL;
    s->extractor = NULL;
}

static void drop_scan(studio *s)
{
    drop_fit(s);
    lf_volume_free(s->volume);
    lf_volume_free(s->rendered);
    free(s->labels);
    s->volume = s->rendered = NULL;
    s->labels = NULL;
}

void close_studio(studio *s)
{
    drop_scan(s);
    lf_scene_free(&s->scene);
}

/* ---- Shapes ---- */

static lf_vec in_scene(const studio *s, lf_vec world)
{
    return lf_affine_apply(&s->scene.pose, world);
}

static double grey_of(const studio *s, double value)
{
    REQUIRE(s->scene.tube_count < LF_MAX_TUBES);
    return isnan(value) ? 1 : lf_scene_grey(&s->scene, value);
}

lf_vessel *bent(studio *s, const lf_vec *through, int count, double radius, double grey)
{
    lf_vessel *tube = lf_scene_tube(&s->scene, through, count, &radius, 1, grey_of(s, grey));
    REQUIRE(tube->count < LF_MAX_AXIS - 1);
    return tube;
}

lf_vessel *rod(studio *s, lf_vec from, lf_vec to, double radius, double grey)
{
    return bent(s, CLICKS(from, to), radius, grey);
}

lf_vessel *upright(studio *s, double x, double radius, double grey)
{
    const double half = 0.6 * s->scene.size.z + 0.2 * (fabs(x) + radius);
    return rod(s, XYZ(x, 0, -half), XYZ(x, 0, half), radius, grey);
}

void ball(studio *s, lf_vec centre, double radius, double grey)
{
    lf_scene_ball(&s->scene, in_scene(s, centre), radius, grey_of(s, grey));
}

void cut(const studio *s, lf_vessel *shape, lf_vec through, lf_vec normal)
{
    lf_vessel_cut(shape, in_scene(s, through), lf_affine_turn(&s->scene.pose, lf_unit(normal)));
}

void narrow(const studio *s, lf_vessel *shape, lf_vec at, double grade, double flat, double flank)
{
    for (int i = 0; i < shape->count; i++) {
        const double beyond = lf_clamp((lf_distance(shape->at[i], in_scene(s, at)) - flat) / flank, 0, 1);
        shape->radius[i] *= 1 - grade * lf_square(cos(LF_PI / 2 * beyond));
    }
}

void dim(studio *s, lf_vec centre, double radius, double depth)
{
    REQUIRE(s->scene.shadow_count < LF_MAX_SHADOWS);
    lf_scene_shade(&s->scene, in_scene(s, centre), radius, depth);
}

void paint_fork(studio *s, double stem, double arms, lf_vec clicks[3])
{
    const lf_vec ways[] = {XYZ(0, 0, -1), XYZ(0.6, 0, 0.8), XYZ(-0.6, 0, 0.8)};
    for (int limb = 0; limb < 3; limb++) {
        rod(s, XYZ(0, 0, 0), lf_scale(ways[limb], s->scene.size.z), limb ? arms : stem, LUMEN);
        clicks[limb] = lf_scale(ways[limb], (limb ? 0.45 : 0.36) * s->scene.size.z);
    }
}

/* ---- Scanners ---- */

static void scan(studio *s, lf_scanner scanner, double blur, double noise)
{
    lf_scene *scene = &s->scene;
    const double *spacing = scene->imaging.spacing;
    drop_scan(s);
    scanner.background = scene->scanner.background;
    scanner.lumen = scene->scanner.lumen;
    scene->imaging.blur = blur / spacing[0];
    scene->imaging.noise = noise / (scanner.lumen - scanner.background);
    scanner.crisp_slices = blur > 0 ? 1 - lf_max(blur / spacing[2], 0.35) / scene->imaging.blur : 0;
    scene->scanner = scanner;
    MUST(lf_scene_render(scene, &s->rendered, &err));
    lf_affine from_scene;
    REQUIRE(lf_affine_invert(&scene->pose, &from_scene));
    const lf_affine to_world = lf_affine_chain(&from_scene, &s->rendered->to_world);
    lf_volume_layout layout = s->rendered->layout;
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            layout.to_world[row][k] = (k < 3 ? to_world.column[k] : to_world.origin).v[row];
    MUST(lf_volume_wrap(&layout, s->rendered->voxels, &s->volume, &err));
}

void scan_soft(studio *s, double blur, double noise)
{
    scan(s, (lf_scanner){.grain = lf_max(s->grain, 0)}, blur, noise);
}

void scan_sharp(studio *s, double blur, double noise)
{
    scan(s, (lf_scanner){.overshoot = 0.8, .grain = lf_max(0.7 * s->grain, 0)}, blur, noise);
}

void scan_mr(studio *s, double band, double noise)
{
    scan(s, (lf_scanner){.band = band}, 0, noise);
}

void scan_as_mask(studio *s, int (*label)(lf_vec at))
{
    scan(s, (lf_scanner){0}, 0, 0);
    lf_volume_layout layout = s->volume->layout;
    const int16_t *grey = s->volume->voxels;
    uint8_t *out = s->labels = malloc((size_t)lf_voxel_count(&layout));
    REQUIRE(out != NULL);
    for (int z = 0; z < layout.size[2]; z++)
        for (int y = 0; y < layout.size[1]; y++)
            for (int x = 0; x < layout.size[0]; x++) {
                const int value = label ? label(lf_affine_apply(&s->volume->to_world, XYZ(x, y, z))) : 1;
                *out++ = (uint8_t)(lf_scene_grey(&s->scene, *grey++) > 0.5 ? value : 0);
            }
    layout.type = LF_UINT8;
    lf_volume_free(s->volume);
    MUST(lf_volume_wrap(&layout, s->labels, &s->volume, &err));
}

/* ---- Fits ---- */

static lf_status click(studio *s, const lf_vec *clicks, int count)
{
    drop_fit(s);
    LF_TRY(lf_extractor_create(s->volume, opencl(), NULL, &s->extractor, &err));
    for (int c = 0; c < count; c++)
        LF_TRY(lf_extractor_add_point(s->extractor, clicks[c].v, c ? LF_OUTLET : LF_INLET, NULL, NULL, &err));
    return LF_OK;
}

static const lf_network *checked(const studio *s)
{
    check_network(lf_extractor_get_network(s->extractor));
    return lf_extractor_get_network(s->extractor);
}

lf_status try_clicks(studio *s, const lf_vec *clicks, int count)
{
    LF_TRY(click(s, clicks, count));
    return lf_extractor_update(s->extractor, &err);
}

const lf_network *fit_clicks(studio *s, const lf_vec *clicks, int count)
{
    MUST(try_clicks(s, clicks, count));
    return checked(s);
}

const lf_network *grow_from(studio *s, lf_vec at)
{
    MUST(click(s, &at, 1));
    MUST(lf_extractor_grow(s->extractor, NULL, &err));
    return checked(s);
}

const lf_survey *survey_of(studio *s)
{
    if (!s->survey)
        MUST(lf_survey_create(lf_extractor_get_network(s->extractor), s->volume, &s->survey, &err));
    return s->survey;
}

int count_findings(studio *s, double *worst)
{
    const lf_survey *survey = survey_of(s);
    int count = 0;
    double grade = 0;
    for (const lf_course *course = survey->courses; course < survey->courses + survey->course_count; course++)
        for (size_t n = 0; n < course->narrowing_count; n++) {
            const lf_finding finding = course->narrowings[n].finding;
            count += finding == LF_STENOSIS || finding == LF_NEAR_OCCLUSION || finding == LF_GAP;
            grade = finding == LF_STENOSIS ? lf_max(grade, course->narrowings[n].by_diameter) : grade;
        }
    if (worst)
        *worst = grade;
    return count;
}

static double of_rank(lf_doubles values, double share)
{
    REQUIRE(values.count > 0);
    const double value = lf_quantile(values.at, values.count, share);
    free(values.at);
    return value;
}

double area_near(studio *s, lf_vec at, double reach, double share)
{
    const lf_survey *survey = survey_of(s);
    lf_doubles areas = {0};
    for (const lf_course *course = survey->courses; course < survey->courses + survey->course_count; course++)
        for (size_t i = 0; i < course->station_count; i++)
            if (lf_distance(lf_vec_load(course->stations[i].position), at) <= reach)
                REQUIRE(LF_PUSH(areas, course->stations[i].section.area));
    return of_rank(areas, share);
}

double network_length(const lf_network *network)
{
    double length = 0;
    for (size_t b = 0; b < network->branch_count; b++)
        length += network->branches[b].length;
    return length;
}

double radius_of_rank(const lf_network *network, double share)
{
    lf_doubles radii = {0};
    for (size_t v = 0; v < network->vertex_count; v++)
        REQUIRE(LF_PUSH(radii, network->vertices[v].radius));
    return of_rank(radii, share);
}
