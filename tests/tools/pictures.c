/* Projections, straightened volumes and the report, on a scan whose one vessel is known. */
#include "lib/volume/volume.h"
#include "tests/drawing.h"

#include <lumenfit/projection.h>
#include <lumenfit/straighten.h>

enum { SIDE = 48 };
static const lf_vec start = {.x = 93, .y = -44, .z = 12}, end = {.x = 107, .y = -37, .z = 27};

/* A tube of radius 2 on an oblique, anisotropic, mirrored grid, with a wall of bone 9 mm to its side. */
static lf_volume *scan_of_tube(double contrast)
{
    static float voxels[SIDE * SIDE * SIDE];
    lf_volume_layout layout = {
        {SIDE, SIDE, SIDE}, LF_FLOAT32, {{0.2, -0.8, 0, 114.4}, {0, 0.2, 1.2, -73.6}, {0.7, 0.2, -0.3, 5.6}}, 2, -50};
    lf_affine to_world = lf_affine_from_rows((const double(*)[4])layout.to_world);
    for (int v = 0; v < SIDE * SIDE * SIDE; v++) {
        int x = v % SIDE, y = v / SIDE % SIDE, z = v / SIDE / SIDE;
        lf_vec at = lf_affine_apply(&to_world, lf_xyz(x, y, z));
        double distance = lf_length(lf_across(lf_sub(at, start), lf_unit(lf_sub(end, start))));
        voxels[v] = (float)(500 + contrast * (distance > 9 && at.y > -40 ? 4 : lf_clamp(1.5 - distance / 2, 0, 1)));
    }
    lf_volume *volume;
    MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
    return volume;
}

static lf_network *tube(const char *label)
{
    drawing d = {0};
    draw(&d, draw(&d, -1, start, 2, "in"), end, 2, label);
    return finish(&d);
}

static double shade_at(const lf_projection *view, lf_vec at)
{
    lf_vec offset = lf_scale(lf_sub(at, lf_vec_load(view->origin)), 1 / view->pixel);
    long x = lround(lf_dot(offset, lf_vec_load(view->right))), y = lround(lf_dot(offset, lf_vec_load(view->down)));
    REQUIRE(x >= 0 && x < view->width && y >= 0 && y < view->height);
    return view->shades[y * view->width + x];
}

static void the_vessel_shows_where_it_is_despite_bone(void)
{
    lf_network *network = tube(NULL);
    for (int sign = -1; sign <= 1; sign += 2) {
        lf_volume *volume = scan_of_tube(100 * sign);
        lf_projections *p;
        MUST(lf_projections_create(network, volume, 600, 300, &p, &err));
        AT_MOST(fabs(p->background - 950) + fabs(p->lumen - 950 - 200 * sign), 10);
        AT_MOST(p->views[0].width + p->views[1].width + p->views[2].width, 600);
        CU_ASSERT(p->views[0].right[0] < -0.9 && p->views[1].down[2] < -0.9 && p->views[2].down[1] < -0.9);
        for (const lf_projection *view = p->views; view < p->views + 3; view++) {
            lf_vec middle = lf_between(start, end, 0.5),
                   sight = lf_cross(lf_vec_load(view->right), lf_vec_load(view->down));
            lf_vec side = lf_unit(lf_cross(sight, lf_sub(end, start)));
            AT_MOST(190, shade_at(view, middle));
            for (int way = -1; way <= 1; way += 2) {
                AT_MOST(fabs(shade_at(view, lf_step(middle, side, 2 * way)) - 106), 12);
                AT_MOST(shade_at(view, lf_step(middle, side, 3.7 * way)), 20);
            }
        }
        lf_projections_free(p);
        lf_volume_free(volume);
    }
    lf_network_free(network);
}

static void a_straightened_volume_holds_the_scan_at_its_stations(void)
{
    lf_network *network = tube(NULL);
    lf_volume *volume = scan_of_tube(100), *straight;
    lf_course *course;
    MUST(lf_course_of_branch(network, NULL, 1, &course, &err));
    MUST(lf_course_straighten(course, volume, 12, &straight, &err));
    const int64_t *size = straight->layout.size;
    CU_ASSERT(size[0] == size[1] && size[0] % 2 == 1 && size[2] == (int64_t)course->station_count);
    lf_random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        int64_t v = (int64_t)(lf_random_bits(&random) % (uint64_t)lf_voxel_count(&straight->layout));
        int64_t x = v % size[0], y = v / size[0] % size[1], z = v / size[0] / size[1];
        const lf_station *s = &course->stations[z];
        lf_vec own = lf_affine_apply(&straight->to_world, lf_xyz((double)x, (double)y, (double)z));
        lf_vec at =
            lf_step(lf_step(lf_vec_load(s->position), lf_vec_load(s->normal), own.x), lf_vec_load(s->binormal), own.y);
        lf_vec index = lf_affine_apply(&volume->to_index, at);
        double stored;
        lf_volume_interpolate(volume, &index, 1, 0, 1, &stored);
        AT_MOST(fabs(((const float *)straight->voxels)[v] - (2 * stored - 50)) + fabs(own.z - s->distance), 1e-3);
    }
    FAILS_WITH(lf_course_straighten(course, volume, -1, &straight, &err), "half width");
    lf_volume_free(straight);
    lf_course_free(course);
    lf_volume_free(volume);
    lf_network_free(network);
}

static void labels_and_names_stay_text(void)
{
    lf_volume *volume = scan_of_tube(100);
    MUST(lf_volume_write(volume, "<b>&.nii", &err));
    lf_volume_free(volume);
    lf_network_free(tube("<script>a, b</script>"));
    RUNS("lumenfit export drawn.json -v '<b>&.nii' -o r.html -o p.png && head -c 4 p.png", 0, "PNG");
    RUNS("grep -c -e '<script' -e '<b>&' -e 'http:' -e 'https:' r.html", 1, "0");
    RUNS("grep -o '<h1>.*</h1>' r.html", 0, "&#60;b&#62;&#38;.nii");
    RUNS("grep -o '<figcaption>.*</figcaption>' r.html", 0, "in → &#60;script&#62;");
    RUNS("grep -E 'Version|Command' r.html", 0, "-o r.html");
    RUNS("lumenfit export drawn.json -v *.nii --along '<script>a, b</script>, in' -o s.straight.nii.gz", 0, "");
    RUNS("lumenfit export drawn.json -v *.nii --along in,out -o s.straight.nii.gz", 1, "\"out\"");
    RUNS("lumenfit export drawn.json -v *.nii --along 7 -o s.straight.nii.gz", 1, "no branch with the id 7");
    RUNS("lumenfit export drawn.json -v *.nii --along in -o s.straight.nii.gz", 1, "neither");
}

static void the_demo_names_a_report_with_its_stenosis(void)
{
    RUNS("export TMPDIR=.; report=$(lumenfit demo --phantom carotid | sed -n 's/^report *//p'); "
         "grep -c '<figure' \"$report\"; grep -c 'class=\"narrowing\"' \"$report\"",
         0, "3\n1\n");
}

SUITE(pictures, TEST(the_vessel_shows_where_it_is_despite_bone),
      TEST(a_straightened_volume_holds_the_scan_at_its_stations), TEST(labels_and_names_stay_text),
      TEST(the_demo_names_a_report_with_its_stenosis));
