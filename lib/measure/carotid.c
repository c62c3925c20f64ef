/* The NASCET grades, with the reference segment of Wong, So and Chung (2009). */
#include "lib/base/error.h"
#include "lib/measure/course.h"

#define REFERENCE_START 20.0 /* millimetres beyond the minimum */
#define REFERENCE_LENGTH 10.0

/* The median least width of the course's stations outside furcations and narrowings, from number `first` to before
 * `end`; NaN if there are none. */
static double usual_width(const lf_course *course, size_t first, size_t end)
{
    double widths[64];
    int count = 0;
    for (size_t i = first, n = 0; i < end; i += (end - first) / LF_COUNT(widths) + 1) {
        while (n < course->narrowing_count && course->narrowings[n].last < i)
            n++;
        if (!course->stations[i].shared && (n == course->narrowing_count || i < course->narrowings[n].first))
            widths[count++] = course->stations[i].section.least_width;
    }
    return count ? lf_quantile(widths, count, 0.5) : NAN;
}

/* A gap, else the narrowing with the least lumen; NULL if there is none. */
static const lf_narrowing *worst_of(const lf_course *course)
{
    const lf_narrowing *worst = NULL;
    for (size_t n = 0; n < course->narrowing_count; n++) {
        const lf_narrowing *other = &course->narrowings[n];
        if (other->finding == LF_GAP)
            return other;
        worst = !worst || other->least_width < worst->least_width ? other : worst;
    }
    return worst;
}

/* The reference moves on past any further narrowing that it would lie in. */
static double reference_start(const lf_course *course, const lf_narrowing *worst)
{
    double start = course->stations[worst->narrowest].distance + REFERENCE_START;
    for (const lf_narrowing *n = worst; n < course->narrowings + course->narrowing_count; n++)
        if (course->stations[n->first].distance < start + REFERENCE_LENGTH)
            start = lf_max(start, course->stations[n->last].distance);
    return start;
}

/* Behind a thread of lumen, an ICA that has collapsed is no reference: the ratio would understate the stenosis. These
 * are the three criteria of Bartlett et al. (AJNR 27:632) that need only one side. */
static bool has_collapsed(const lf_course *external, const lf_narrowing *worst)
{
    const double distal = worst->reference_width;
    return worst->least_width <= 1.3 && distal <= 3.5 &&
           distal <= 1.27 * usual_width(external, 0, external->station_count);
}

/* The station at which the way to the ECA leaves the way to the ICA, or 0 if the three points do not form a Y. Cuts the
 * part before it off `external`. */
static size_t find_fork(const lf_course *internal, lf_course *external)
{
    size_t fork = 0, common = 0;
    for (size_t e = 0; e < external->station_count; e++)
        for (size_t i = fork; i < internal->station_count; i++)
            if (internal->stations[i].branch == external->stations[e].branch) {
                fork = i;
                common = e;
                break;
            }
    while (fork + 1 < internal->station_count && internal->stations[fork + 1].branch == internal->stations[fork].branch)
        fork++;
    for (size_t e = 0; e <= common; e++)
        external->stations[e].shared = true;
    return fork + 1 < internal->station_count && common + 1 < external->station_count ? fork : 0;
}

static lf_status grade(lf_course *internal, lf_course *external, lf_error *err)
{
    const size_t fork = find_fork(internal, external);
    if (!fork)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "the three points do not lie in three arms of a fork; put the ICA's and the ECA's each in its "
                       "own vessel, above the bifurcation");
    const lf_narrowing *worst = worst_of(internal);
    if (!worst)
        return LF_OK;
    const double start = reference_start(internal, worst), lacking = start + REFERENCE_LENGTH - internal->length;
    internal->narrowings[0] = *worst;
    internal->narrowing_count = 1;
    if (internal->narrowings->finding != LF_STENOSIS)
        return LF_OK;
    if (lacking > 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "the reference segment lies %.0f to %.0f mm beyond the narrowest place, past the ICA's point; "
                       "give a point at least %.0f mm further up the ICA",
                       start - internal->stations[internal->narrowings->narrowest].distance,
                       start + REFERENCE_LENGTH - internal->stations[internal->narrowings->narrowest].distance,
                       ceil(lacking));
    LF_TRY(lf_course_set_reference(internal, start, start + REFERENCE_LENGTH, err));
    if (has_collapsed(external, internal->narrowings)) {
        internal->narrowings->finding = LF_NEAR_OCCLUSION;
        internal->narrowings->by_diameter = internal->narrowings->by_area = NAN;
        internal->narrowings->error = NAN;
    }
    return LF_OK;
}

/* Whether there is a lesion is for the survey to say, so that the two never disagree. */
static lf_status take_lesions(const lf_network *network, const lf_volume *volume, lf_course *internal, lf_error *err)
{
    lf_survey *survey;
    LF_TRY(lf_survey_create(network, volume, &survey, err));
    bool ok = true;
    internal->narrowing_count = 0;
    for (const lf_course *c = survey->courses; c < survey->courses + survey->course_count; c++)
        for (size_t n = 0; ok && n < c->narrowing_count; n++)
            ok = lf_course_take_narrowing(internal, c, &c->narrowings[n]);
    lf_survey_free(survey);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}

lf_status lf_carotid_grade(const lf_network *network, const lf_volume *volume, uint32_t cca, uint32_t ica, uint32_t eca,
                           lf_course **out, lf_error *err)
{
    LF_REQUIRE(err, network, out);
    lf_course *internal = NULL, *external = NULL;
    lf_status status = lf_course_between(network, volume, cca, ica, &internal, err);
    if (status == LF_OK)
        status = lf_course_between(network, NULL, cca, eca, &external, err);
    if (status == LF_OK)
        status = take_lesions(network, volume, internal, err);
    if (status == LF_OK)
        status = grade(internal, external, err);
    if (status == LF_OK)
        *out = internal;
    else
        lf_course_free(internal);
    lf_course_free(external);
    return status;
}
