/* The accuracy of cross-sections and of stenosis grades, on random lesions. */
#include "check.h"
#include "lib/base/array.h"
#include "lib/base/random.h"
#include "tests/lesion.h"

#include <popt.h>
#include <string.h>

typedef struct {
    const char *name;
    lesion features;
    bool slit, healthy;
} series;

typedef struct {
    double sum, absolute, largest;
    int count;
} errors;

static void note(errors *e, double error)
{
    *e = (errors){e->sum + error, e->absolute + fabs(error), lf_max(e->largest, fabs(error)), e->count + 1};
}

static void show(const errors *e)
{
    printf(" %+6.1f %5.1f %5.1f  ", e->sum / e->count, e->absolute / e->count, e->largest);
}

static lesion with_features(const series *s, uint64_t seed)
{
    lesion l = lesion_defaults(seed);
    l.eccentricity = s->features.eccentricity;
    l.calcium = s->features.calcium;
    l.crescent = s->features.crescent;
    l.side_branch = s->features.side_branch;
    l.dark_voxel = s->features.dark_voxel;
    l.fat = s->features.fat;
    return l;
}

/* Ellipses from 1:1 to 3:1, with a short axis of 4 to 8 voxels. Each section within 3 mm of the middle counts. */
static void measure_sections(const series *s, lf_device *device, int cases, uint64_t seed)
{
    errors area = {0}, width = {0};
    for (int c = 0; c < cases; c++) {
        lf_random random = {~seed - (uint64_t)c};
        lesion l = with_features(s, seed + (uint64_t)c);
        l.narrowest[0] = l.healthy[0] = c % 2 ? 0.8 : lf_uniform(&random, 0.8, 1.6);
        l.narrowest[1] = l.healthy[1] = l.healthy[0] * (c % 3 ? lf_uniform(&random, 1, 3) : 3);
        l.spacing[2] = 0.4;
        l.blur = 0.28;
        lesion_study study;
        lf_error err;
        check(study_lesion(&l, device, &study, &err), &err);
        for (const lf_station *at = study.middle - 7; at <= study.middle + 7; at++) {
            note(&area, 100 * (at->section.area / (LF_PI * l.healthy[0] * l.healthy[1]) - 1));
            note(&width, 100 * (at->section.least_width / (2 * l.healthy[0]) - 1));
        }
        free_study(&study);
    }
    printf("%-32s", s->name);
    show(&area);
    show(&width);
    putchar('\n');
}

/* A lesion that is missed or not graded counts as a grade of 0. */
static void measure_grades(const series *s, lf_device *device, int cases, uint64_t seed)
{
    errors diameter = {0}, area = {0};
    size_t extra = 0;
    for (int c = 0; c < cases; c++) {
        lf_random random = {~seed - (uint64_t)c};
        lesion l = with_features(s, seed + (uint64_t)c);
        l.narrowest[0] = l.narrowest[1] = s->healthy ? 2.5
                                          : s->slit  ? 0.5
                                                     : 2.5 * (0.7 - 0.55 * c / lf_imax(cases - 1, 1));
        l.narrowest[1] = s->slit ? 2 : l.narrowest[1];
        l.half_length = lf_uniform(&random, 4, 8);
        lesion_study study;
        lf_error err;
        check(study_lesion(&l, device, &study, &err), &err);
        const lf_narrowing *n = study.course->narrowings;
        const bool graded = study.course->narrowing_count && n->finding == LF_STENOSIS;
        note(&diameter, (graded ? n->by_diameter : 0) - 100 * (1 - l.narrowest[0] / 2.5));
        note(&area, (graded ? n->by_area : 0) - 100 * (1 - l.narrowest[0] * l.narrowest[1] / 6.25));
        extra += study.course->narrowing_count - (study.course->narrowing_count && !s->healthy);
        free_study(&study);
    }
    printf("%-32s", s->name);
    show(&diameter);
    show(&area);
    printf("%5zu\n", extra);
}

int main(int argc, const char **argv)
{
    static const series sections[] = {{.name = "plain"},
                                      {.name = "calcium", {.calcium = 1}},
                                      {.name = "side branch", {.side_branch = 0.6}},
                                      {.name = "dark voxel", {.dark_voxel = true}}};
    static const series grades[] = {{.name = "concentric"},
                                    {.name = "eccentric", {.eccentricity = 1}},
                                    {.name = "eccentric, in fat and muscle", {.eccentricity = 1, .fat = true}},
                                    {.name = "ball of calcium", {.calcium = 1.3}},
                                    {.name = "ball of calcium, eccentric", {.calcium = 1.3, .eccentricity = 1}},
                                    {.name = "sheet of calcium", {.crescent = 2}},
                                    {.name = "slit", .slit = true},
                                    {.name = "slit, eccentric", {.eccentricity = 1}, .slit = true},
                                    {.name = "healthy, with calcium", {.calcium = 1.3, .fat = true}, .healthy = true}};
    static const char *only = "";
    int cases = 24, seed = 1;
    struct poptOption table[] = {
        {"cases", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &cases, 0, "in each series", "N"},
        {"seed", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &seed, 0, "of the first", "N"},
        {"only", 0, POPT_ARG_STRING, &only, 0, "the series with this in their names", "WORD"},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    if (poptGetNextOpt(context) < -1 || cases < 1) {
        poptPrintHelp(context, stderr, 0);
        return 2;
    }
    lf_device *device;
    lf_error err;
    check(lf_device_open(LF_DEVICE_AUTO, &device, &err), &err);
    puts("Each error is given as its bias, its mean size and its largest size.\n\nSections, %                       "
         "area                 least width");
    for (int s = 0; s < LF_COUNT(sections); s++)
        if (strstr(sections[s].name, only))
            measure_sections(&sections[s], device, cases, (uint64_t)seed);
    puts("\nGrades of 30 to 85 %, points      by diameter          by area          false findings");
    for (int s = 0; s < LF_COUNT(grades); s++)
        if (strstr(grades[s].name, only))
            measure_grades(&grades[s], device, cases, (uint64_t)seed);
    lf_device_close(device);
    poptFreeContext(context);
    return 0;
}
