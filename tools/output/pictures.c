/* Pictures as outputs. */
#include "lib/base/error.h"
#include "tools/output/along.h"
#include "tools/output/output.h"
#include "tools/output/overview.h"
#include "tools/output/page.h"

#include <lumenfit/straighten.h>

static lf_status write_png(results *from, const char *path, lf_error *err)
{
    const lf_survey *survey;
    LF_TRY(results_survey(from, &survey, err));
    overview picture;
    lf_text file = {0};
    lf_status status = overview_create(from->network, survey, from->volume, true, &picture, err);
    if (status == LF_OK)
        put_png(&file, picture.canvas.pixels, picture.canvas.width, picture.canvas.height, true);
    overview_free(&picture);
    return status == LF_OK ? lf_text_save(&file, path, err) : status;
}

static lf_status write_straight(results *from, const char *path, lf_error *err)
{
    lf_course *course = NULL;
    lf_volume *straight = NULL;
    lf_status status = course_along(from->network, from->volume, from->options.along, &course, err);
    if (status == LF_OK)
        status = lf_course_straighten(course, from->volume, 0, &straight, err);
    if (status == LF_OK)
        status = lf_volume_write(straight, path, err);
    lf_volume_free(straight);
    lf_course_free(course);
    return status;
}

const output_kind picture_outputs[] = {
    {".png", "projections of the scan, with the network over them", NEEDS_VOLUME, write_png},
    {".html", "a report: pictures, measures and grades in one page", NEEDS_VOLUME, write_report},
    {".straight.nii.gz", "the scan straightened along a vessel; see --along", NEEDS_VOLUME, write_straight},
    {".straight.nii", "the same, not compressed", NEEDS_VOLUME, write_straight},
    {0}};
