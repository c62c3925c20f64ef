/* lumenfit carotid */
#include "lib/base/clock.h"
#include "tools/cli/commands.h"
#include "tools/common/extraction.h"
#include "tools/output/nascet.h"

/* Makes the CCA's point the only inlet, and names the three if they have no labels. */
static int prepare_points(lf_network *network)
{
    size_t at[CAROTID_ARTERIES];
    lf_error err;
    if (find_carotid_points(network, at, &err) != LF_OK)
        return fail("%s", err.message);
    for (int artery = 0; artery < CAROTID_ARTERIES; artery++) {
        lf_point *point = &network->points[at[artery]];
        if (point->role == LF_INLET || point->role == LF_OUTLET)
            point->role = artery == CCA ? LF_INLET : LF_OUTLET;
        if (!point->label[0])
            snprintf(point->label, sizeof point->label, "%s", carotid_names[artery]);
    }
    return EXIT_DONE;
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
        print_place(finding_name(n->finding), &course->stations[n->narrowest]);
    } else {
        printf("NASCET   %.0f %% by diameter (%s), %.0f %% by area\n", n->by_diameter,
               n->by_diameter < 49.5   ? "mild"
               : n->by_diameter < 69.5 ? "moderate"
                                       : "severe",
               n->by_area);
        printf("         least lumen %.2f mm and %.2f mm²", n->least_width, n->least_area);
        print_place("", &course->stations[n->narrowest]);
        printf("         reference %.2f mm and %.2f mm²", n->reference_width, n->reference_area);
        print_place("", &course->stations[n->reference_after]);
    }
}

static int grade(extraction *job)
{
    lf_error err;
    job->results.options = chosen_options();
    if (results_carotid(&job->results, &err) != LF_OK) {
        report_gaps(job->results.network);
        return fail("%s", err.message);
    }
    if (write_outputs(&job->results))
        return EXIT_FAILED;
    if (!job->quiet)
        print_summary(job->results.network, job->results.device, lf_now() - job->bar.start);
    if (!job->quiet || !any_outputs())
        print_grades(job->results.carotid);
    return report_gaps(job->results.network);
}

static int run(int argc, const char **argv)
{
    static extraction job;
    struct poptOption options[] = {POPT_TABLEEND};
    bool failed = start_extraction(&carotid_command, argc, argv, options, false, &job) || prepare_points(job.points) ||
                  run_extraction(&job);
    int code = failed ? EXIT_FAILED : grade(&job);
    end_extraction(&job);
    return code;
}

const command carotid_command = {
    "carotid",
    "VOLUME POINTS [-o FILE...] [OPTION...]",
    "Extract a carotid bifurcation from three points, and grade it by NASCET",
    "POINTS has one point in each of the common, internal and external carotid arteries, labelled\n"
    "CCA, ICA and ECA or in that order. The ICA's must lie at least 30 mm beyond the stenosis.\n"
    "\nExamples:\n"
    "  lumenfit carotid neck.nii.gz left.mrk.json\n"
    "  lumenfit carotid neck.nii.gz left.mrk.json -o left.json -o lumen.nii.gz -o left.nascet.csv\n",
    run,
    print_output_kinds};
