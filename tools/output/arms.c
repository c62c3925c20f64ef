#include "tools/output/arms.h"

#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/vec.h"

#define CLEARLY 1.1       /* a ratio of widths that the fit's errors do not explain */
#define HEADING_LENGTH 15 /* millimetres from the fork, over which an arm's direction is taken */
#define ADVICE "; check the points, and label them CCA, ICA and ECA"

typedef struct {
    double width; /* the upper quartile, which a stenosis leaves alone */
    lf_vec heading;
    int side_branches;
} arm;

/* The arm is the first `length` millimetres of the course. */
static arm measure_arm(const lf_course *course, double length)
{
    const lf_station *stations = course->stations;
    size_t fork = 0, near = 0;
    while (fork + 1 < course->station_count && stations[fork].distance < length)
        fork++;
    while (stations[near].distance < stations[fork].distance - HEADING_LENGTH)
        near++;
    arm found = {.heading =
                     lf_unit(lf_sub(lf_vec_load(stations[near].position), lf_vec_load(stations[fork].position)))};
    double widths[64] = {2 * stations->radius};
    int count = 1;
    for (size_t s = 1; s < fork; s += fork / (LF_COUNT(widths) - 1) + 1)
        if (!stations[s].shared)
            widths[count++] = 2 * stations[s].radius;
    found.width = lf_quantile(widths, count, 0.75);
    for (size_t s = 1; stations[s].distance < stations[fork].distance - stations[fork].radius; s++)
        found.side_branches += stations[s].branch != stations[s - 1].branch;
    return found;
}

static lf_status measure_arms(const lf_network *network, const uint32_t ids[CAROTID_ARTERIES], arm *arms, lf_error *err)
{
    lf_course *onward[CAROTID_ARTERIES] = {0}; /* from each point to the next */
    lf_status status = LF_OK;
    for (int a = 0; status == LF_OK && a < CAROTID_ARTERIES; a++)
        status = lf_course_between(network, NULL, ids[a], ids[(a + 1) % 3], &onward[a], err);
    for (int a = 0; status == LF_OK && a < CAROTID_ARTERIES; a++) {
        const double length = (onward[a]->length + onward[(a + 2) % 3]->length - onward[(a + 1) % 3]->length) / 2;
        if (length > onward[a]->stations->radius / 2)
            arms[a] = measure_arm(onward[a], length);
        else
            status = LF_FAIL(err, LF_ERR_ARGUMENT,
                             "the three points do not lie in three arms of a fork; put the CCA's below the "
                             "bifurcation, and the ICA's and the ECA's each in its own vessel above it");
    }
    for (int a = 0; a < CAROTID_ARTERIES; a++)
        lf_course_free(onward[a]);
    return status;
}

/* The CCA is the widest arm, and the other two leave it side by side. */
static lf_status check_stem(const arm *arms, const bool named[CAROTID_ARTERIES], lf_error *err)
{
    for (int other = ICA; other <= ECA; other++) {
        const lf_vec third = arms[ICA + ECA - other].heading;
        if (named[CCA] || named[other])
            continue;
        if (arms[other].width > CLEARLY * arms[CCA].width)
            return LF_FAIL(err, LF_ERR_ARGUMENT,
                           "by their order, the points give a CCA of %.1f mm and a wider %s of %.1f mm" ADVICE,
                           arms[CCA].width, carotid_names[other], arms[other].width);
        if (lf_dot(arms[CCA].heading, third) > lf_dot(arms[other].heading, third) + 0.5)
            return LF_FAIL(err, LF_ERR_ARGUMENT,
                           "by their order, the points give a CCA that runs beside the %s, and is not its stem" ADVICE,
                           carotid_names[ICA + ECA - other]);
    }
    return LF_OK;
}

lf_status check_arms(const lf_network *network, const uint32_t ids[CAROTID_ARTERIES],
                     const bool named[CAROTID_ARTERIES], bool *sure, lf_error *err)
{
    arm arms[CAROTID_ARTERIES];
    LF_TRY(measure_arms(network, ids, arms, err));
    LF_TRY(check_stem(arms, named, err));
    *sure = named[ICA] || named[ECA] || arms[ICA].width > CLEARLY * arms[ECA].width;
    if (*sure)
        return LF_OK;
    if (arms[ECA].width > CLEARLY * arms[ICA].width)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "by their order, the points give an ICA of %.1f mm and a wider ECA of %.1f mm" ADVICE,
                       arms[ICA].width, arms[ECA].width);
    if (arms[ICA].side_branches > arms[ECA].side_branches)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "by their order, the points give an ICA with more branches than the ECA, and no wider" ADVICE);
    *sure = arms[ECA].side_branches > arms[ICA].side_branches;
    return LF_OK;
}
