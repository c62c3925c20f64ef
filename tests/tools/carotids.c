/* lumenfit carotid, on bifurcations drawn from their radii. */
#include "lib/base/text.h"
#include "tests/helpers.h"

enum { ACROSS = 72, DEEP = 40, HIGH = 170 };
#define SPACING 0.5
#define FORK 22.0

typedef struct {
    double least, distal; /* the ICA's diameter 12 mm above the fork, and beyond that */
    double eca;           /* its diameter; 0 gives 3.6 */
    bool slender;         /* the CCA has 5 mm, not 6.6 */
    bool twig;            /* the ECA has a side branch */
} carotid;

static double bump(double z, double middle, double half_length)
{
    return fabs(z - middle) < half_length ? (1 + cos(LF_PI * (z - middle) / half_length)) / 2 : 0;
}

/* The ICA is on the side 1, with a bulb, and the ECA on the side -1. Below the fork both are the CCA. */
static double axis_of(int side, double z)
{
    return 18 + side * 9 * tanh(lf_max(z - FORK, 0) / 18);
}

static double radius_of(const carotid *c, int side, double z)
{
    const double above = lf_clamp((z - FORK) / 14, 0, 1), cca = c->slender ? 2.5 : 3.3;
    if (side < 0)
        return lf_mix(cca, c->eca > 0 ? c->eca / 2 : 1.8, lf_min(3 * above, 1));
    const double healthy = lf_mix(cca, c->distal / 2, above * above) + 0.7 * bump(z, FORK + 3, 8);
    return c->least < c->distal ? lf_mix(healthy, c->least / 2, lf_min(1.15 * bump(z, FORK + 12, 7), 1)) : healthy;
}

static void write_scan(carotid c)
{
    static float voxels[HIGH][DEEP][ACROSS];
    lf_random random = {5};
    for (int k = 0; k < HIGH; k++)
        for (int j = 0; j < DEEP; j++)
            for (int i = 0; i < ACROSS; i++) {
                double share = 0;
                for (int side = -1; side <= 1; side += 2) {
                    const double z = k * SPACING, slope = axis_of(side, z + 0.5) - axis_of(side, z - 0.5),
                                 radius = radius_of(&c, side, z);
                    const double away = hypot((i * SPACING - axis_of(side, z)) / hypot(1, slope), j * SPACING - 10);
                    share = lf_max(share, radius > 0 ? lf_clamp(0.5 + (radius - away) / SPACING, 0, 1) : 0);
                }
                if (c.twig && i * SPACING < axis_of(-1, 50))
                    share =
                        lf_max(share, lf_clamp(0.5 + (1 - hypot(j * SPACING - 10, k * SPACING - 50)) / SPACING, 0, 1));
                voxels[k][j][i] = (float)(50 + 350 * share + 8 * lf_gaussian(&random));
            }
    const lf_volume_layout layout = {
        {ACROSS, DEEP, HIGH}, LF_FLOAT32, {{SPACING, 0, 0, 0}, {0, SPACING, 0, 0}, {0, 0, SPACING, 0}}, 0, 0};
    lf_volume *volume;
    MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
    MUST(lf_volume_write(volume, "scan.nii", &err));
    lf_volume_free(volume);
}

#define CCA " --point 18,10,3"
#define ICA " --point 27,10,80"
#define ECA " --point 9.2,10,65"
#define CAROTID "lumenfit carotid scan.nii"

static double saved_grade(void)
{
    const char *key = strstr(read_text("g.nascet.json"), "\"diameter_percent\": ");
    REQUIRE(key);
    return strtod(strchr(key, ' '), NULL);
}

static void the_grade_is_against_the_distal_ica(void)
{
    write_scan((carotid){.least = 2, .distal = 5});
    RUNS(CAROTID CCA ICA ECA " -o g.nascet.json -o n.json", 0, "by diameter (moderate)");
    AT_MOST(fabs(saved_grade() - 60), 3);
    RUNS("lumenfit measure n.json --between CCA,ICA", 0, "ICA");
    RUNS(CAROTID ECA ",L-ECA" ICA ",'left internal'" CCA ",lcca -q -o g.nascet.json", 0, "");
    AT_MOST(fabs(saved_grade() - 60), 3);
    RUNS("lumenfit export n.json -v scan.nii -o g.nascet.json", 0, "");
    AT_MOST(fabs(saved_grade() - 60), 3);
}

static void the_order_is_checked_against_the_fork(void)
{
    write_scan((carotid){.least = 2, .distal = 5});
    RUNS(CAROTID CCA ",F-1" ICA ",F-2" ECA ",F-3 -q -o n.json", 0,
         "ICA      point 2 at RAS (27.0, 10.0, 80.0), by its order");
    CONTAINS(read_text("n.json"), "\"F-2 ICA\"");
    RUNS(CAROTID CCA ",ACC" ECA ",ACE" ICA ",ACI -o g.nascet.json", 0,
         "ICA      point 3 at RAS (27.0, 10.0, 80.0), by its label");
    AT_MOST(fabs(saved_grade() - 60), 3);
    RUNS(CAROTID CCA ",stem" ECA ",outer" ICA ",inner", 1, "the label \"stem\" names no carotid artery");
    RUNS(CAROTID CCA ECA ICA " -o swapped.json", 1, "and a wider ECA");
    RUNS("lumenfit export swapped.json -o g.nascet.csv", 1, "and a wider ECA");
    RUNS(CAROTID ICA CCA ECA, 1, "give a CCA of");
    write_scan((carotid){.least = 6.6, .distal = 6.6});
    RUNS(CAROTID ICA CCA ECA, 1, "is not its stem");
}

static void branches_tell_arms_of_one_width_apart(void)
{
    write_scan((carotid){.least = 2, .distal = 4.2, .eca = 4.2});
    RUNS(CAROTID CCA ICA ECA, 0, "warning: only the order of the points");
    write_scan((carotid){.least = 2, .distal = 4.2, .eca = 4.2, .twig = true});
    RUNS(CAROTID CCA ICA ECA, 0, "network  3 branches");
    CU_ASSERT(!strstr(read_text("output"), "warning"));
    RUNS(CAROTID CCA ECA ICA, 1, "more branches than the ECA");
}

static void a_short_ica_is_followed_on(void)
{
    write_scan((carotid){.least = 2, .distal = 5, .twig = true});
    RUNS(CAROTID CCA " --point 26.4,10,52" ECA " -o g.nascet.json -o n.json", 0, "mm further\n");
    CONTAINS(read_text("output"), "network  3 branches");
    AT_MOST(fabs(saved_grade() - 60), 3);
    RUNS("rm g.*; lumenfit export n.json -v scan.nii -o g.nascet.json", 0, "");
    AT_MOST(fabs(saved_grade() - 60), 3);
    RUNS("lumenfit extract scan.nii" CCA " --point 26.4,10,52" ECA " -o x.nascet.csv", 1, "mm further up the ICA");
    RUNS(CAROTID CCA " --point 26.4,10,52" ECA ICA " -o g.nascet.json", 0, "");
    AT_MOST(fabs(saved_grade() - 60), 3);
    RUNS(CAROTID CCA ICA, 1, "no point for the ECA");
    RUNS(CAROTID CCA ICA " --point 26.4,10,52", 1, "three arms of a fork");
    RUNS(CAROTID CCA ",CCA" ICA ECA ",cca", 1, "two points are labelled CCA");
}

static void the_network_is_written_without_a_grade(void)
{
    write_scan((carotid){.least = 2, .distal = 5});
    /* NIfTI's dim[3], so that the scan ends 58 mm up. */
    RUNS("printf '\\164' | dd of=scan.nii bs=1 seek=46 conv=notrunc", 0, "");
    RUNS(CAROTID CCA " --point 26.4,10,52 --point 9.6,10,52 -o short.nascet.csv -o short.json", 1,
         "mm further up the ICA");
    RUNS("test ! -e short.nascet.csv && lumenfit info short.json", 0, "3 branches");
}

static void a_bulb_a_collapse_and_a_gap_get_no_grade(void)
{
    write_scan((carotid){.least = 5, .distal = 5});
    RUNS(CAROTID CCA ICA ECA " -o g.nascet.csv && cat g.nascet.csv", 0, "\"no stenosis\",0,0");
    write_scan((carotid){.least = 0.9, .distal = 2.4});
    RUNS(CAROTID CCA ICA ",ICA" ECA, 0, "not graded: near-occlusion");
    write_scan((carotid){.least = 0.9, .distal = 3.2, .eca = 2.8, .slender = true});
    RUNS(CAROTID CCA ICA ",ICA" ECA, 0, "not graded: near-occlusion");
    write_scan((carotid){.least = 0.9, .distal = 3.2, .eca = 2.2, .slender = true});
    RUNS(CAROTID CCA ICA ",ICA" ECA, 0, "by diameter");
    write_scan((carotid){.least = -1, .distal = 5});
    RUNS(CAROTID CCA ICA ECA, 3, "not graded: occlusion or, on MRA, flow void");
}

SUITE(carotids, TEST(the_grade_is_against_the_distal_ica), TEST(the_order_is_checked_against_the_fork),
      TEST(branches_tell_arms_of_one_width_apart), TEST(a_short_ica_is_followed_on),
      TEST(the_network_is_written_without_a_grade), TEST(a_bulb_a_collapse_and_a_gap_get_no_grade));
