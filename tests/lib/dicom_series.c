/* DICOM: choosing a series, placing its slices, and naming what cannot be read. */
#include "lib/volume/volume.h"
#include "tests/dicom.h"
#include "tests/helpers.h"

#include <sys/stat.h>
#include <unistd.h>

enum { ACROSS = 32, DEEP = 40, SLICES = 12 };

static lf_volume *last, *ramp;

/* Leaves the volume in `last`. */
static lf_status read_path(const char *path, int64_t frame, const char *series)
{
    lf_volume_free(last);
    last = NULL;
    return lf_volume_read_with(path, &(lf_volume_options){.frame = frame, .series = series}, &last, &err);
}

static double grey_at(lf_vec place)
{
    return lf_dot(place, lf_xyz(50, 100, 150));
}

/* A ramp of grey values whose slices are turned by `tilt` about x, and step along z or along their normal. */
static const lf_volume *make_ramp(double tilt, bool along_z)
{
    static int16_t voxels[SLICES][DEEP][ACROSS];
    const double c = cos(tilt), s = sin(tilt);
    lf_volume_layout layout = {
        {ACROSS, DEEP, SLICES},
        LF_INT16,
        .to_world = {{-1, 0, 0, 16}, {0, -c, along_z ? 0 : 2 * s, 20}, {0, s, along_z ? 2 : 2 * c, 5}}};
    lf_volume_free(ramp);
    MUST(lf_volume_wrap(&layout, voxels, &ramp, &err));
    for (int v = 0; v < SLICES * DEEP * ACROSS; v++) {
        int x = v % ACROSS, y = v / ACROSS % DEEP, z = v / ACROSS / DEEP;
        voxels[z][y][x] = (int16_t)lround(grey_at(lf_affine_apply(&ramp->to_world, lf_xyz(x, y, z))));
    }
    return ramp;
}

/* Adds the slices from `image.slice` to before `end` to the folder "s", numbered on from `image.instance`. */
static void add_slices(dicom_image image, int end)
{
    static int serial;
    mkdir("s", 0700);
    for (; image.slice < end; image.slice++, image.instance++) {
        char path[32];
        snprintf(path, sizeof path, "s/%d-%d-%d", image.series, image.instance, serial++);
        save_dicom_image(ramp, &image, path);
    }
}

static void start_afresh(void)
{
    RUNS("rm -rf s", 0, "");
    make_ramp(0, false);
}

/* The ramp's value says where a voxel lies, to about 0.01 mm. */
static void expect_ramp(double brighter)
{
    double worst = 0, grey;
    for (int z = 0; z < last->layout.size[2]; z++) {
        const lf_vec index = lf_xyz(z, 2 * z, z);
        lf_volume_interpolate(last, &index, 1, 0, 1, &grey);
        worst = lf_max(
            worst, fabs(grey + last->layout.intercept - brighter - grey_at(lf_affine_apply(&last->to_world, index))));
    }
    AT_MOST(worst, 1);
    CU_ASSERT(last->layout.size[2] == SLICES);
}

static void a_series_is_chosen(void)
{
    const char *const folder = "-a $(touch hit); b";
    save_dicom(make_ramp(0, false), folder, 10, "Neck CTA");
    save_dicom(make_ramp(0.3, false), folder, 2, " Neck:  CTA\xe9 ");
    FAILS_WITH(read_path(folder, -1, NULL),
               "2 DICOM series; choose one with --series, by its number or name: 2_Neck_CTAe, 10_Neck_CTA");
    FAILS_WITH(read_path(folder, -1, "1"), "not exactly one of its 2");
    MUST(read_path(folder, -1, "2"));
    expect_ramp(0);
    MUST(read_path(folder, -1, "10_Neck_CTA"));
    CU_ASSERT(last->layout.to_world[1][1] == -1 && !last->warning[0] && access("hit", F_OK) != 0);
    RUNS("mv ./-a* study; lumenfit info study", 1, "32 x 40 x 12 voxels\n  10_Neck_CTA");
    RUNS("TMPDIR=/none PATH=/none lumenfit info study --series 10", 0, "format   DICOM volume");
    RUNS("lumenfit info study/2-0", 1, "if it is a slice, give its folder");
    RUNS("mkdir empty; lumenfit info empty", 1, "holds no DICOM image");
}

static void echoes_and_phases_are_series_and_times_are_frames(void)
{
    start_afresh();
    add_slices((dicom_image){.series = 3, .echo = 1}, SLICES);
    add_slices((dicom_image){.series = 3, .echo = 2, .brighter = 7}, SLICES);
    add_slices((dicom_image){.series = 3, .echo = 2, .phase = true}, SLICES);
    add_slices((dicom_image){.series = 4, .instance = 20, .brighter = 9}, SLICES);
    add_slices((dicom_image){.series = 4}, SLICES);
    FAILS_WITH(read_path("s", -1, NULL), "3_e1, 3_e2, 3_e2_ph, 4");
    MUST(read_path("s", -1, "3_e2"));
    expect_ramp(7);
    FAILS_WITH(read_path("s", -1, "4"), "4-D series with 2 frames");
    MUST(read_path("s", 1, "4"));
    expect_ramp(9);
    RUNS("rm s/4-25-*", 0, "");
    FAILS_WITH(read_path("s", 1, "4"), "a 4-D series that lacks some files");
}

static void tilted_and_missing_slices_stay_in_place(void)
{
    for (int trial = 0; trial < 16; trial++) {
        const bool missing = trial & 1, tilted = trial & 2;
        save_dicom(make_ramp(trial & 8 ? 0.3 : -0.3, tilted), "series", trial & 4 ? 1 : 2, "");
        if (missing)
            unlink(trial & 4 ? "series/1-7" : "series/2-1");
        MUST(read_path("series", -1, NULL));
        expect_ramp(0);
        CU_ASSERT(!strstr(last->warning, "missing") == !missing);
        RUNS("rm -r series", 0, "");
    }
}

static void slabs_that_overlap_stay_in_place(void)
{
    start_afresh();
    add_slices((dicom_image){0}, 6);
    add_slices((dicom_image){.slice = 4, .instance = 6}, SLICES);
    RUNS("mkdir s/copy; cp s/0-* s/copy", 0, "");
    MUST(read_path("s", -1, NULL));
    expect_ramp(0);
    CONTAINS(last->warning, "overlap at 2 slice positions");
    start_afresh();
    add_slices((dicom_image){0}, 6);
    add_slices((dicom_image){.slice = 6, .instance = 6, .aside = 3}, SLICES);
    FAILS_WITH(read_path("s", -1, NULL), "do not lie in one stack");
}

static void every_encoding_gives_the_same_voxels(void)
{
    static const char *const options[] = {"jpegls", "j2k", "jpeg", "rle", "deflated", "implicit"};
    for (int o = 0; o < LF_COUNT(options); o++) {
        char script[128];
        start_afresh();
        add_slices((dicom_image){0}, SLICES);
        snprintf(script, sizeof script, "for f in s/*; do gdcmconv --%s $f $f || exit; done", options[o]);
        RUNS(script, 0, "");
        MUST(read_path("s", -1, NULL));
        CU_ASSERT(memcmp(last->voxels, ramp->voxels, lf_byte_count(&ramp->layout)) == 0);
    }
    start_afresh();
    add_slices((dicom_image){.intercept = -1024, .overlaid = true}, 5);
    add_slices((dicom_image){.slice = 5, .instance = 5, .intercept = 100}, SLICES);
    MUST(read_path("s", -1, NULL));
    expect_ramp(0);
}

static void one_file_may_hold_every_slice(void)
{
    save_dicom_image(make_ramp(0.3, true), &(dicom_image){.form = ENHANCED}, "one");
    MUST(read_path("one", -1, NULL));
    expect_ramp(0);
    RUNS("gdcmconv --jpegls one one", 0, "");
    MUST(read_path("one", -1, NULL));
    CU_ASSERT(memcmp(last->voxels, ramp->voxels, lf_byte_count(&ramp->layout)) == 0);
    save_dicom_image(make_ramp(0, false), &(dicom_image){.form = MOSAIC}, "one");
    MUST(read_path("one", -1, NULL));
    CU_ASSERT(memcmp(last->voxels, ramp->voxels, lf_byte_count(&ramp->layout)) == 0);
    CU_ASSERT(last->layout.to_world[0][3] == 16 - 1.5 * ACROSS && last->layout.to_world[2][2] == 2);
}

static void what_cannot_be_read_is_named(void)
{
    start_afresh();
    add_slices((dicom_image){.series = 1}, SLICES);
    add_slices((dicom_image){.series = 2}, SLICES);
    RUNS("truncate -s -2 s/2-3-*", 0, "");
    FAILS_WITH(read_path("s", -1, NULL), "it holds 2 DICOM series");
    FAILS_WITH(read_path("s", -1, "2"), "its series 2 cannot be read: s/2-3-");
    RUNS("rm s/2-3-*; f=$(echo s/2-4-*); gdcmconv --jpeg $f $f; truncate -s -200 $f", 0, "");
    FAILS_WITH(read_path("s", -1, "2"), "truncated");
    RUNS("rm s/2-*", 0, "");
    add_slices((dicom_image){.series = 2, .syntax = "1.2.3.4"}, SLICES);
    FAILS_WITH(read_path("s", -1, NULL), "12 of its files cannot be read, such as s/2-0-");
    CONTAINS(err.message, "transfer syntax, 1.2.3.4");
    MUST(read_path("s", -1, "1"));
    CONTAINS(last->warning, "12 of its files cannot be read");
}

/* GDCM aborts on many of these. */
static void a_header_may_end_anywhere(void)
{
    start_afresh();
    add_slices((dicom_image){0}, SLICES);
    for (int size = 133; size < 520; size += 29) {
        save_dicom_image(ramp, &(dicom_image){.series = 1}, "s/0-0");
        REQUIRE(truncate("s/0-0", size) == 0);
        MUST(read_path("s", -1, NULL));
        CONTAINS(last->warning, "1 of its files cannot be read: s/0-0 (it is");
        expect_ramp(0);
    }
    RUNS("lumenfit info s/0-0 2>&1 | wc -l", 0, "1");
}

SUITE(dicom_series, TEST(a_series_is_chosen), TEST(echoes_and_phases_are_series_and_times_are_frames),
      TEST(tilted_and_missing_slices_stay_in_place), TEST(slabs_that_overlap_stay_in_place),
      TEST(every_encoding_gives_the_same_voxels), TEST(one_file_may_hold_every_slice),
      TEST(what_cannot_be_read_is_named), TEST(a_header_may_end_anywhere));
