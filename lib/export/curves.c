/* 3D Slicer's markups curves, with radii where SlicerVMTK looks for them. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/export/labels.h"

#include <jansson.h>
#include <lumenfit/export.h>
#include <lumenfit/measure.h>

/* Slicer wants this name, and does not fetch it. */
#define SCHEMA                                                                                                         \
    "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/Markups/Resources/Schema/"                \
    "markups-schema-v1.0.3.json#"

/* Slicer draws a spline through the control points, and slows down with thousands. This leaves one a radius or so. */
enum { STATIONS_A_POINT = 4 };

static json_t *make_curve(const lf_network *network, const lf_course *course)
{
    json_t *points = json_array(), *radii = json_array();
    const char *from = lf_vertex_label(network, course->from), *to = lf_vertex_label(network, course->to);
    size_t steps = course->station_count - 1, spans = (steps + STATIONS_A_POINT - 1) / STATIONS_A_POINT;
    bool failed = false;
    for (size_t k = 0; k <= spans; k++) {
        const lf_station *station = &course->stations[k * steps / spans];
        const double *at = station->position;
        const char *label = k == 0 ? from : k == spans ? to : "";
        failed |= json_array_append_new(
                      points, json_pack("{s:s, s:[fff]}", "label", label, "position", -at[0], -at[1], at[2])) != 0;
        failed |= json_array_append_new(radii, json_real(station->radius)) != 0;
    }
    json_t *name = failed ? NULL : json_sprintf("branch %u%s%s", course->stations->branch, *to ? " to " : "", to);
    return json_pack("{s:s, s:o, s:s, s:s, s:o, s:[{s:s, s:b, s:s, s:s, s:o}], s:{s:b, s:b, s:f}}", "type", "Curve",
                     "name", name, "coordinateSystem", "LPS", "coordinateUnits", "mm", "controlPoints", points,
                     "measurements", "name", "Radius", "enabled", true, "units", "mm", "printFormat", "",
                     "controlPointValues", radii, "display", "pointLabelsVisibility", false,
                     "propertiesLabelVisibility", false, "glyphScale", 1.0);
}

static int append(const char *bytes, size_t size, void *text)
{
    lf_text_bytes(text, bytes, size);
    return 0;
}

lf_status lf_export_curves(const lf_network *network, const char *path, lf_error *err)
{
    LF_REQUIRE(err, network, path);
    lf_survey *survey;
    LF_TRY(lf_survey_create(network, NULL, &survey, err));
    lf_text text = {0};
    lf_text_put(&text, "{\"@schema\": \"" SCHEMA "\",\n \"markups\": [");
    for (size_t c = 0; c < survey->course_count; c++) {
        json_t *curve = make_curve(network, &survey->courses[c]);
        lf_text_put(&text, c ? ",\n  " : "\n  ");
        text.failed |= json_dump_callback(curve, append, &text, JSON_REAL_PRECISION(9)) != 0;
        json_decref(curve);
    }
    lf_text_put(&text, "]}\n");
    lf_survey_free(survey);
    return lf_text_save(&text, path, err);
}
