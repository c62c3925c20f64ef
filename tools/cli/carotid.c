/* lumenfit carotid */
#include "lib/base/clock.h"
#include "lib/base/error.h"
#include "tools/cli/commands.h"
#include "tools/cli/follow.h"
#include "tools/common/extraction.h"
#include "tools/output/arms.h"

#include <math.h>

#define FOLLOW_REACH 35.0 /* millimetres: the reference segment ends 30 beyond the narrowest place */
#define FOLLOW_ROUNDS 3   /* it moves on past any further narrowing */
#define BRANCH_REACH 10.0 /* enough of a side branch to know it */

typedef struct {
    extraction job;
    uint32_t ids[CAROTID_ARTERIES];
    carotid_points points;
    double followed; /* millimetres of the ICA past its point */
} grading;

/* Makes the CCA's point the only inlet. */
static int prepare_points(grading *g)
{
    lf_error err;
    if (find_carotid_points(g->job.points, &g->points, &err) != LF_OK)
        return fail("%s", err.message);
    for (int artery = 0; artery < CAROTID_ARTERIES; artery++) {
        lf_point *point = &g->job.points->points[g->points.at[artery]];
        if (point->role == LF_INLET || point->role == LF_OUTLET)
            point->role = artery == CCA ? LF_INLET : LF_OUTLET;
        g->ids[artery] = point->id;
    }
    return EXIT_DONE;
}

/* Where the widths do not tell the two apart, the ECA's side branches may. */
static lf_status check_order(grading *g, lf_error *err)
{
    lf_extractor *extractor = g->job.extractor;
    bool sure;
    LF_TRY(check_arms(lf_extractor_get_network(extractor), g->ids, g->points.named, &sure, err));
    if (sure)
        return LF_OK;
    lf_grow_options options = lf_grow_defaults();
    options.reach = BRANCH_REACH;
    LF_TRY(lf_extractor_grow(extractor, &options, err));
    const lf_status status = check_arms(lf_extractor_get_network(extractor), g->ids, g->points.named, &sure, err);
    LF_TRY(lf_extractor_undo(extractor, err));
    if (status == LF_OK && !sure)
        warn(UNSURE_OF_ORDER);
    return status;
}

/* Only once their order is checked, since a label is believed from then on. */
static lf_status name_points(grading *g, lf_error *err)
{
    bool changed = false;
    for (int artery = 0; artery < CAROTID_ARTERIES; artery++) {
        const char *own = g->job.points->points[g->points.at[artery]].label;
        char label[LF_LABEL_SIZE];
        snprintf(label, sizeof label, "%.240s%s%s", own, *own ? " " : "", carotid_names[artery]);
        if (!g->points.named[artery])
            LF_TRY(lf_extractor_set_label(g->job.extractor, g->ids[artery], label, err));
        changed |= !g->points.named[artery];
    }
    return changed ? lf_extractor_update(g->job.extractor, err) : LF_OK;
}

/* With three arms, all that can be wrong with the points is that the ICA's is too near. */
static lf_status find_grades(grading *g, lf_error *err)
{
    results *found = &g->job.results;
    LF_TRY(check_order(g, err));
    LF_TRY(name_points(g, err));
    for (int round = 0;; round++) {
        found->network = lf_extractor_get_network(g->job.extractor);
        const lf_status status = results_carotid(found, err);
        if (status != LF_ERR_ARGUMENT || round == FOLLOW_ROUNDS)
            return status;
        double gained;
        LF_TRY(follow_vessel(g->job.extractor, furthest_point(found->network, g->ids[ICA]), FOLLOW_REACH,
                             "ICA, followed", &gained, err));
        if (gained == 0)
            return status;
        g->followed += gained;
    }
}

static void print_points(const grading *g)
{
    for (int artery = 0; artery < CAROTID_ARTERIES; artery++) {
        const lf_point *point = &g->job.points->points[g->points.at[artery]];
        printf("%-9spoint %zu at RAS (%.1f, %.1f, %.1f), by its %s", carotid_names[artery], g->points.at[artery] + 1,
               point->position[0], point->position[1], point->position[2], g->points.named[artery] ? "label" : "order");
        if (artery == ICA && g->followed > 0)
            printf(", and followed %.0f mm further", g->followed);
        putchar('\n');
    }
}

static void print_place(const char *what, const lf_station *station)
{
    printf("%s, %.1f mm from the CCA's point, at RAS (%.1f, %.1f, %.1f)\n", what, station->distance,
           station->position[0], station->position[1], station->position[2]);
}

static void print_grades(const lf_course *course)
{
    const lf_narrowing *n = course->narrowings;
    if (!course->narrowing_count) {
        puts("NASCET   no stenosis");
    } else if (n->finding != LF_STENOSIS) {
        printf("NASCET   not graded: ");
        printf("%s%s", finding_name(n->finding), *finding_reason(n->finding) ? ", " : "");
        print_place(finding_reason(n->finding), &course->stations[n->narrowest]);
    } else {
        printf("NASCET   %.0f %% by diameter (%s), %.0f %% by area\n", n->by_diameter,
               n->by_diameter < 49.5   ? "mild"
               : n->by_diameter < 69.5 ? "moderate"
                                       : "severe",
               n->by_area);
        if (!isnan(n->error))
            printf("         standard error %.1f points by diameter; the reference is the distal ICA\n", n->error);
        printf("         least lumen %.2f mm and %.2f mm²", n->least_width, n->least_area);
        print_place("", &course->stations[n->narrowest]);
        printf("         reference %.2f mm and %.2f mm²", n->reference_width, n->reference_area);
        print_place("", &course->stations[n->reference_after]);
    }
}

/* Whatever can be written without a grade is. An output that needs one says itself why there is none. */
static int grade(grading *g)
{
    extraction *job = &g->job;
    lf_error err;
    job->results.options = chosen_options();
    const lf_status status = find_grades(g, &err);
    clear_progress(&job->bar);
    job->results.network = lf_extractor_get_network(job->extractor);
    if (status != LF_OK)
        job->results.ungraded = err;
    const bool failed = write_outputs(&job->results) || status != LF_OK;
    if (!failed && !job->quiet)
        print_summary(job->results.network, job->results.device, lf_now() - job->bar.start);
    if (status == LF_OK && (!job->quiet || !any_outputs()))
        print_grades(job->results.carotid);
    print_points(g);
    const int code = report_gaps(job->results.network);
    if (status != LF_OK && !(output_needs() & NEEDS_GRADE))
        fail("%s%s", err.message, any_outputs() ? "; the outputs have no grade" : "");
    return failed ? EXIT_FAILED : code;
}

static int run(int argc, const char **argv)
{
    static grading g;
    struct poptOption options[] = {POPT_TABLEEND};
    bool failed = start_extraction(&carotid_command, argc, argv, options, false, &g.job) || prepare_points(&g) ||
                  run_extraction(&g.job);
    int code = failed ? EXIT_FAILED : grade(&g);
    end_extraction(&g.job);
    return code;
}

const command carotid_command = {
    "carotid",
    "VOLUME POINTS [-o FILE...] [OPTION...]",
    "Extract a carotid bifurcation from three points, and grade it by NASCET",
    "POINTS has one point in each of the common, internal and external carotid arteries, labelled\n"
    "CCA, ICA and ECA or in that order. The ICA's must lie beyond the stenosis; the ICA is followed\n"
    "on from there if the reference segment needs it.\n"
    "\nExamples:\n"
    "  lumenfit carotid neck.nii.gz left.mrk.json\n"
    "  lumenfit carotid neck.nii.gz left.mrk.json -o left.json -o lumen.nii.gz -o left.nascet.csv\n",
    run,
    print_output_kinds};
