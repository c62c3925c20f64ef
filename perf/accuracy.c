/* Accuracy on the project's phantoms: the paper's experiments with both models, then routes on random hard cases. */
#include "check.h"

#include <lumenfit/lumenfit.h>
#include <math.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>

static lf_device *device;

typedef struct {
    lf_score score;
    bool flagged;
} outcome;

static outcome extract(const char *kind, const lf_phantom_options *imaging, const lf_options *options)
{
    lf_error err;
    lf_phantom phantom;
    lf_extractor *extractor;
    outcome result;
    check(lf_phantom_create(kind, imaging, &phantom, &err), &err);
    check(lf_extractor_create(phantom.volume, device, options, &extractor, &err), &err);
    check(lf_extractor_load(extractor, phantom.points, &err), &err);
    check(lf_extractor_update(extractor, &err), &err);
    check(lf_network_compare(lf_extractor_get_network(extractor), phantom.truth, &result.score, &err), &err);
    result.flagged = lf_extractor_get_network(extractor)->gap_count > 0;
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
    return result;
}

static const struct {
    const char *name;
    lf_phantom_options imaging;
} conditions[] = {
    {"baseline", {.spacing = {2, 2, 2}, .noise = 0.1, .ramp = 0.2}},
    {"INU 0 %", {.spacing = {2, 2, 2}, .noise = 0.1}},
    {"INU 40 %", {.spacing = {2, 2, 2}, .noise = 0.1, .ramp = 0.4}},
    {"DF 1", {.spacing = {1, 1, 1}, .noise = 0.1, .ramp = 0.2}},
    {"DF 4", {.spacing = {4, 4, 4}, .noise = 0.1, .ramp = 0.2}},
    {"DF 4 in z", {.spacing = {1, 1, 4}, .noise = 0.1, .ramp = 0.2}},
    {"5 dB", {.spacing = {2, 2, 2}, .noise = 0.32, .ramp = 0.2}},
    {"2.5 dB", {.spacing = {2, 2, 2}, .noise = 0.56, .ramp = 0.2}},
};

/* Each figure is the mean over the seeds. */
static lf_score mean_score(const char *kind, lf_phantom_options imaging, lf_model model, int first_seed, int seeds)
{
    lf_options options = lf_options_defaults();
    options.model = model;
    options.paper.min_radius = 2;
    options.paper.max_radius = 9;
    lf_score mean = {0};
    for (int seed = first_seed; seed < first_seed + seeds; seed++) {
        imaging.seed = (uint64_t)seed;
        lf_score score = extract(kind, &imaging, &options).score;
        mean.centre_max += score.centre_max / seeds;
        mean.radius_mean += score.radius_mean / seeds;
        mean.radius_max += score.radius_max / seeds;
    }
    return mean;
}

static void run_paper(int first_seed, int seeds)
{
    printf("The paper's experiments, %d seeds. Centre: the curved tube's largest error, in voxel diagonals.\n"
           "Width: the straight tube's mean and largest error, in millimetres.\n\n"
           "%-10s %13s %13s %13s %13s\n",
           seeds, "", "centre, paper", "centre, disc", "width, paper", "width, disc");
    for (size_t c = 0; c < sizeof conditions / sizeof *conditions; c++) {
        const double *spacing = conditions[c].imaging.spacing;
        printf("%-10s", conditions[c].name);
        for (int model = LF_MODEL_PAPER; model >= LF_MODEL_DISC; model--)
            printf(" %13.2f",
                   mean_score("curve", conditions[c].imaging, (lf_model)model, first_seed, seeds).centre_max /
                       hypot(hypot(spacing[0], spacing[1]), spacing[2]));
        for (int model = LF_MODEL_PAPER; model >= LF_MODEL_DISC; model--) {
            lf_score score = mean_score("taper", conditions[c].imaging, (lf_model)model, first_seed, seeds);
            printf("   %5.2f %5.2f", 2 * score.radius_mean, 2 * score.radius_max);
        }
        putchar('\n');
    }
    printf("%-10s", "fork");
    for (int model = LF_MODEL_PAPER; model >= LF_MODEL_DISC; model--)
        printf(" %13.2f",
               mean_score("fork", conditions[0].imaging, (lf_model)model, first_seed, seeds).centre_max / sqrt(12));
    putchar('\n');
}

/* A route is wrong if any of it, or of the truth, is further from the other than the true radius. */
static bool run_routes(int first_seed, int count)
{
    static const char *const kinds[] = {"kissing", "hairpin", "aneurysm", "stenosis", "carotid"};
    const int kind_count = sizeof kinds / sizeof *kinds, each = (count + kind_count - 1) / kind_count;
    int all_wrong = 0, all_silent = 0;
    printf("\nRoutes on random hard phantoms, with default settings.\n\n%-10s %6s %6s %16s %13s %11s %11s\n", "",
           "cases", "wrong", "wrong, unflagged", "false alarms", "centre, mm", "radius, mm");
    for (int k = 0; k < kind_count; k++) {
        int wrong = 0, silent = 0, alarms = 0;
        double centre = 0, radius = 0;
        lf_phantom_options imaging = lf_phantom_defaults();
        for (int seed = first_seed; seed < first_seed + each; seed++) {
            imaging.seed = (uint64_t)seed;
            outcome result = extract(kinds[k], &imaging, NULL);
            bool is_wrong = result.score.missed > 0 || result.score.topology;
            if (is_wrong != result.flagged)
                fprintf(stderr, "%s, seed %d: %.1f %% missed, %s\n", kinds[k], seed, 100 * result.score.missed,
                        result.flagged ? "flagged" : "not flagged");
            wrong += is_wrong;
            silent += is_wrong && !result.flagged;
            alarms += !is_wrong && result.flagged;
            centre += result.score.centre_mean / each;
            radius += result.score.radius_mean / each;
        }
        printf("%-10s %6d %6d %16d %13d %11.3f %11.3f\n", kinds[k], each, wrong, silent, alarms, centre, radius);
        all_wrong += wrong;
        all_silent += silent;
    }
    return 100 * all_wrong <= each * kind_count && all_silent == 0;
}

int main(int argc, const char **argv)
{
    int seed = 1, seeds = 10, count = 200, which = LF_DEVICE_AUTO;
    const unsigned number = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption table[] = {{"seed", 0, number, &seed, 0, "the first seed", "N"},
                                 {"seeds", 0, number, &seeds, 0, "for each of the paper's experiments", "N"},
                                 {"routes", 0, number, &count, 0, "how many hard phantoms", "N"},
                                 {"device", 0, POPT_ARG_INT, &which, 0, "a number from `lumenfit devices`", "N"},
                                 POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    if (poptGetNextOpt(context) < -1 || poptPeekArg(context)) {
        poptPrintUsage(context, stderr, 0);
        return 2;
    }
    poptFreeContext(context);
    lf_error err;
    check(lf_device_open(which, &device, &err), &err);
    if (seeds > 0)
        run_paper(seed, seeds);
    bool passed = count <= 0 || run_routes(seed, count);
    lf_device_close(device);
    return !passed;
}
