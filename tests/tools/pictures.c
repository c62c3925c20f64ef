/* Projections, straightened volumes and the report, on a scan whose one vessel is known. */
#include "lib/volume/volume.h"
#include "tests/drawing.h"
#include "tests/studio.h"

#include <lumenfit/projection.h>
#include <lumenfit/straighten.h>
#include <zlib.h>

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
            const double lumen = shade_at(view, middle), background = lumen * 0.15 / 1.15;
            AT_MOST(130, lumen);
            for (int way = -1; way <= 1; way += 2) {
                AT_MOST(fabs(shade_at(view, lf_step(middle, side, 2 * way)) - (lumen + background) / 2), 12);
                AT_MOST(fabs(shade_at(view, lf_step(middle, side, 3.7 * way)) - background), 12);
            }
        }
        lf_projections_free(p);
        lf_volume_free(volume);
    }
    lf_network_free(network);
}

/* A straight network that passes for a fit of the scan, wherever it lies. */
static lf_network *claimed_line(const studio *s, lf_vec from, lf_vec to, double radius)
{
    drawing d = {0};
    draw(&d, draw(&d, -1, from, radius, "from"), to, radius, "to");
    lf_network *network = finish(&d);
    network->scan_mark = lf_volume_mark(s->volume, from);
    network->imaging = (lf_imaging){.background = s->scene.scanner.background, .lumen = s->scene.scanner.lumen};
    return network;
}

/* The mean along the middle of a line, `aside` millimetres from it as the view shows it. */
static double shade_along(const lf_projection *view, lf_vec from, lf_vec to, double aside)
{
    const lf_vec side =
        lf_unit(lf_cross(lf_cross(lf_vec_load(view->right), lf_vec_load(view->down)), lf_sub(to, from)));
    double sum = 0;
    for (int i = 0; i < 100; i++)
        sum += shade_at(view, lf_step(lf_between(from, to, 0.25 + 0.005 * i), side, aside));
    return sum / 100;
}

/* The organ is brighter than its surroundings, or darker, or is not there. */
static void a_line_through_an_organ_or_noise_shows_no_vessel(void)
{
    const lf_vec from = XYZ(-12, -10, -11), to = XYZ(12, 10, 11);
    for (int organ = -1; organ <= 1; organ++) {
        studio s = open_studio((setting){.size = {44, 44, 44}, .voxel = {0.6}});
        rod(&s, from, to, 14, 45 + 60 * organ);
        scan_soft(&s, 0.4, 25);
        lf_network *network = claimed_line(&s, from, to, 1.2);
        lf_projections *p;
        MUST(lf_projections_create(network, s.volume, 600, 300, &p, &err));
        CU_ASSERT(p->lumen - p->background > 150);
        for (const lf_projection *view = p->views; view < p->views + 3; view++)
            for (int aside = -9; aside <= 9; aside += 3)
                AT_MOST(fabs(shade_along(view, from, to, aside) - shade_along(view, from, to, 0)), 20);
        lf_projections_free(p);
        lf_network_free(network);
        close_studio(&s);
    }
}

/* Far from the network too, where the slab passes from one branch's depth to another's. */
static void even_tissue_is_evenly_grey(void)
{
    studio s = open_studio((setting){.size = {70, 70, 60}, .voxel = {0.8, 0.8, 1.6}, .level = true});
    scan_soft(&s, 0, 0);
    drawing d = {0};
    const int bend = draw(&d, draw(&d, -1, XYZ(-18, -18, -18), 1, "from"), XYZ(0, 2, 18), 1, NULL);
    draw(&d, bend, XYZ(18, 18, -18), 1, "to");
    lf_network *network = finish(&d);
    network->scan_mark = lf_volume_mark(s.volume, lf_vec_load(network->points[0].position));
    lf_projections *p;
    MUST(lf_projections_create(network, s.volume, 300, 100, &p, &err));
    int uneven = 0;
    for (const lf_projection *view = p->views; view < p->views + 3; view++)
        for (int y = view->height / 8; y < view->height * 7 / 8; y++) /* the corners lie outside the scan's box */
            for (int x = view->width / 8; x < view->width * 7 / 8; x++)
                uneven += abs(view->shades[y * view->width + x] - 28) > 1;
    AT_MOST(uneven, 0);
    lf_projections_free(p);
    lf_network_free(network);
    close_studio(&s);
}

static const lf_vec foot = {.z = -22}, head = {.z = 22};

/* An artery with calcium and metal in its wall, a spine close behind it, and another vessel before it. */
static studio scan_of_artery(void)
{
    studio s = open_studio((setting){.size = {40, 44, 56}, .voxel = {0.5}, .level = true});
    rod(&s, XYZ(0, -14.5, -30), XYZ(0, -14.5, 30), 8, 800);
    rod(&s, XYZ(-20, 10, 5), XYZ(20, 10, 5), 1.2, LUMEN);
    upright(&s, 0, 6, LUMEN);
    ball(&s, XYZ(5, 4.5, -10), 1.5, 900);
    ball(&s, XYZ(-5, 0, -10), 1.5, 2500);
    scan_soft(&s, 0.35, 5);
    return s;
}

static void calcium_and_metal_stand_out_from_the_lumen(void)
{
    studio s = scan_of_artery();
    lf_network *network = claimed_line(&s, foot, head, 6);
    lf_projections *p;
    MUST(lf_projections_create(network, s.volume, 600, 300, &p, &err));
    const double lumen = shade_at(p->views, XYZ(0, 0, -10)), calcium = shade_at(p->views, XYZ(5, 0, -10));
    AT_MOST(shade_at(p->views, XYZ(8, 0, -10)) + 80, lumen);
    AT_MOST(lumen + 50, calcium);
    AT_MOST(calcium + 40, shade_at(p->views, XYZ(-5, 0, -10)));
    AT_MOST(0.25, lf_projection_shade(1, 1e30));
    CU_ASSERT(lf_projection_shade(1.1, 1) > lf_projection_shade(1, 1));
    lf_projections_free(p);
    lf_network_free(network);
    close_studio(&s);
}

static void the_whole_depth_shows_what_the_slab_leaves_out(void)
{
    studio s = scan_of_artery();
    lf_network *network = claimed_line(&s, foot, head, 6);
    lf_projections *slab, *whole;
    MUST(lf_projections_create(network, s.volume, 600, 300, &slab, &err));
    MUST(lf_projections_create_whole(network, s.volume, 600, 300, &whole, &err));
    AT_MOST(shade_at(slab->views, XYZ(10, 0, 5)) + 80, shade_at(whole->views, XYZ(10, 0, 5)));
    AT_MOST(shade_at(slab->views, XYZ(0, 0, 15)) + 40, shade_at(whole->views, XYZ(0, 0, 15)));
    lf_projections_free(slab);
    lf_projections_free(whole);
    lf_network_free(network);
    close_studio(&s);
}

static size_t big_endian(const uint8_t *bytes)
{
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

/* One row of a PNG file of RGBA without filters; valid until the next call. */
static const uint8_t *png_row(const char *path, int y)
{
    static uint8_t packed[1 << 20], rows[1 << 24];
    const uint8_t *file = (const uint8_t *)read_text(path), *chunk = file + 8;
    uLongf size = 0, room = sizeof rows;
    for (; memcmp(chunk + 4, "IEND", 4) != 0; chunk += big_endian(chunk) + 12) {
        REQUIRE(chunk[4] && (size_t)(chunk - file) + big_endian(chunk) + 20 < sizeof packed);
        if (memcmp(chunk + 4, "IDAT", 4) == 0) {
            memcpy(packed + size, chunk + 8, big_endian(chunk));
            size += big_endian(chunk);
        }
    }
    const uint8_t *row = rows + (size_t)y * (4 * big_endian(file + 16) + 1);
    REQUIRE(uncompress(rows, &room, packed, size) == Z_OK && row < rows + room && *row == 0);
    return row + 1;
}

/* From the first blue pixel to the last on a row of the upper left view, in millimetres. */
static double wall_width(const char *path, const lf_projection *view)
{
    const uint8_t *pixel = png_row(path, view->height / 3);
    int first = -1, last = -1;
    for (int x = 0; x < view->width; x++, pixel += 4)
        if (pixel[2] > pixel[0] + 60) {
            first = first < 0 ? x : first;
            last = x;
        }
    return (last - first) * view->pixel;
}

static void the_drawn_wall_follows_the_outlines(void)
{
    studio s = open_studio((setting){.size = {22, 18, 40}, .voxel = {0.5}, .level = true});
    upright(&s, -1.2, 3, LUMEN);
    upright(&s, 1.2, 3, LUMEN);
    scan_soft(&s, 0.35, 10);
    const lf_network *network = FIT(&s, XYZ(0, 0, -16), XYZ(0, 0, 16));
    MUST(lf_network_write(network, "oval.json", &err));
    MUST(lf_volume_write(s.volume, "oval.nrrd", &err));
    RUNS("lumenfit export oval.json -v oval.nrrd -o oval.png && lumenfit export oval.json -v oval.nrrd --round -o "
         "round.png",
         0, "");
    lf_projections *p;
    MUST(lf_projections_create(network, s.volume, 1488, 760, &p, &err));
    WITHIN_SHARE(wall_width("oval.png", p->views), 8.4, 0.04);
    WITHIN_SHARE(wall_width("round.png", p->views), 2 * radius_of_rank(network, 0.5), 0.04);
    lf_projections_free(p);
    close_studio(&s);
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

SUITE(pictures, TEST(the_vessel_shows_where_it_is_despite_bone), TEST(a_line_through_an_organ_or_noise_shows_no_vessel),
      TEST(even_tissue_is_evenly_grey), TEST(calcium_and_metal_stand_out_from_the_lumen),
      TEST(the_whole_depth_shows_what_the_slab_leaves_out), TEST(the_drawn_wall_follows_the_outlines),
      TEST(a_straightened_volume_holds_the_scan_at_its_stations), TEST(labels_and_names_stay_text),
      TEST(the_demo_names_a_report_with_its_stenosis));
