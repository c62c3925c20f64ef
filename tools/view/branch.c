/* What the page shows of the chosen branch. */
#include "lib/base/error.h"
#include "tools/output/rows.h"
#include "tools/view/voxels.h"

#include <lumenfit/straighten.h>

static json_t *describe_station(const lf_station *station)
{
    const lf_section *section = &station->section;
    json_t *reach = json_array();
    for (int k = 0; k < LF_OUTLINE_POINTS; k++)
        reach = append_item(reach, json_real(section->reach[k]));
    return json_pack("{s:o, s:f, s:f, s:b, s:[ff], s:o, s:f, s:f, s:f, s:f}", "position",
                     position_as_json(station->position), "distance", station->distance, "support", station->support,
                     "shared", station->shared, "centre", section->centre[0], section->centre[1], "reach", reach,
                     "area", section->area, "diameter", section->diameter, "leastWidth", section->least_width,
                     "greatestWidth", section->greatest_width);
}

/* Only a stenosis has grades. The others' are NaN, and become null. */
static json_t *describe_narrowing(const lf_narrowing *narrowing)
{
    return json_pack("{s:s, s:o?, s:I, s:I, s:I, s:o?, s:o?}", "finding", finding_name(narrowing->finding), "error",
                     json_real(narrowing->error), "first", (json_int_t)narrowing->first, "narrowest",
                     (json_int_t)narrowing->narrowest, "last", (json_int_t)narrowing->last, "byDiameter",
                     json_real(narrowing->by_diameter), "byArea", json_real(narrowing->by_area));
}

static json_t *describe_course(const lf_course *course)
{
    json_t *stations = json_array(), *narrowings = json_array();
    for (size_t s = 0; s < course->station_count; s++)
        stations = append_item(stations, describe_station(&course->stations[s]));
    for (size_t n = 0; n < course->narrowing_count; n++)
        if (course->narrowings[n].finding != LF_GAP) /* the stations' support shows those */
            narrowings = append_item(narrowings, describe_narrowing(&course->narrowings[n]));
    return json_pack("{s:f, s:o, s:o}", "length", course->length, "stations", stations, "narrowings", narrowings);
}

lf_status reply_branch(editor *self, json_t *request, lf_text *reply, lf_error *err)
{
    const lf_volume *scan = self->results.volume;
    uint32_t id = (uint32_t)json_integer_value(json_object_get(request, "branch"));
    lf_course *course;
    lf_volume *straight = NULL;
    LF_TRY(lf_course_of_branch(self->results.network, scan, id, &course, err));
    lf_status status = lf_course_straighten(course, scan, 0, &straight, err);
    if (status == LF_OK)
        pack_voxels(reply, describe_course(course), straight);
    lf_volume_free(straight);
    lf_course_free(course);
    return status;
}
