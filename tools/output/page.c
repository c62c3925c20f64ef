#include "tools/output/page.h"

#include "lib/base/error.h"
#include "tools/output/nascet.h"

#include <math.h>

#define FEW_BRANCHES 32 /* beyond that, their numbers would hide the picture until they are pointed at */

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
    "'unsafe-inline'\">\n<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:1200px;margin:24px auto;"
    "padding:0 20px;overflow-wrap:anywhere}\n"
    "h1{font-size:24px;margin:0}h2{font-size:18px;margin:28px 0 4px;border-bottom:1px solid #d5dae1}\n"
    "p{margin:4px 0 8px}.note,label{color:#5b6675;font-size:13px}\n"
    ".warning{background:#fff4dc;border-left:4px solid #e09b00;padding:6px 10px}\n"
    ".headline{font-size:20px;font-weight:600}a{color:#1560bd;text-decoration:none}\n"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:2px 10px;text-align:left}.number{text-align:right;white-space:nowrap}\n"
    "th{position:sticky;top:0;background:#e8ecf1;white-space:nowrap}tr:nth-child(odd){background:#f5f7f9}\n"
    "svg{max-width:100%;display:block}svg text{font-size:11px;fill:#5b6675;text-anchor:middle}\n"
    "svg .end{text-anchor:end}path{fill:none;stroke-linejoin:round}\n"
    ".overview{background:#000;margin:auto}.overview path{stroke:transparent;stroke-width:12}\n"
    ".overview text{font-size:16px;fill:#fff;stroke:#000;stroke-width:3;paint-order:stroke;text-anchor:end}\n"
    ".overview a:hover path{stroke:#fff6}.many a:not(:hover) text{display:none}\n"
    ".overview circle{fill:none;stroke:#ffd732;stroke-width:2}.overview "
    ".grade{fill:#ffd732;font-size:18px;text-anchor:start}\n"
    "#show:not(:checked)~* .over{display:none}\n"
    ".cards{display:flex;flex-wrap:wrap;gap:10px}figure{margin:0;padding:6px 8px;border:1px solid #d5dae1;"
    "border-radius:6px;break-inside:avoid;min-width:200px}\n"
    "figure:target{outline:3px solid #1560bd}figcaption{font-size:13px;margin-bottom:4px;width:0;min-width:100%}\n"
    ".wall{stroke:#14a0ff;stroke-width:.8}.grid{stroke:#d5dae1}.diameter{stroke:#1560bd;stroke-width:1.5}\n"
    ".error{stroke:#1560bd;stroke-width:.6;stroke-dasharray:2 2}\n"
    ".range{fill:#1560bd38}.shared{fill:#0001}.unsupported{fill:#f3f5}.narrowing{fill:#e0301e22}\n"
    ".least{stroke:#e0301e}svg .grade{fill:#c42414;font-size:13px;font-weight:600}\n"
    ".reference{fill:#fff;stroke:#12843c;stroke-width:2}\n</style>\n";

static void put_table(lf_text *page, const char *note, table *rows)
{
    lf_text_print(page, "<p class=\"note\">%s</p>\n", note);
    table_as_html(rows, page);
    table_free(rows);
}

static void put_title(lf_text *page, const results *from)
{
    const lf_network *network = from->network;
    double length = 0;
    for (size_t b = 0; b < network->branch_count; b++)
        length += network->branches[b].length;
    for (int k = 0; k < 2; k++) {
        lf_text_put(page, k ? "<h1>" : "<title>");
        lf_text_markup(page, from->volume_name ? from->volume_name : "lumenfit report");
        lf_text_put(page, k ? "</h1>\n" : "</title></head><body>\n");
    }
    lf_text_print(
        page,
        "<p>%zu branch%s, %.4g mm in all. <span class=\"note\">Made by lumenfit, which is research software and "
        "not a medical device.</span></p>\n",
        network->branch_count, network->branch_count == 1 ? "" : "es", length);
    lf_text_put(page, "<p><a href=\"#narrowings\">Narrowings</a> · <a href=\"#branches\">Branches</a> · "
                      "<a href=\"#measures\">Measures</a> · <a href=\"#origin\">How this was made</a></p>\n");
}

static void put_warnings(lf_text *page, const results *from)
{
    const lf_network *network = from->network;
    if (lf_volume_get_warning(from->volume)[0]) {
        lf_text_put(page, "<p class=\"warning\">The scan: ");
        lf_text_markup(page, lf_volume_get_warning(from->volume));
        lf_text_put(page, "</p>\n");
    }
    for (size_t g = 0; g < network->gap_count; g++) {
        const lf_gap *gap = &network->gaps[g];
        lf_text_print(
            page,
            "<p class=\"warning\"><a href=\"#b%u\">Branch %u</a> has no support in the image for %.3g mm round "
            "RAS (%.1f, %.1f, %.1f). The route is wrong there, or the vessel is closed.</p>\n",
            gap->branch, gap->branch, gap->length, gap->position[0], gap->position[1], gap->position[2]);
    }
    size_t unresolved = 0;
    for (size_t v = 0; v < network->vertex_count; v++)
        unresolved += network->vertices[v].unresolved;
    if (unresolved)
        lf_text_print(page,
                      "<p class=\"warning\">At %zu of the %zu vertices the radius is below the scan's resolution, and "
                      "rests on the lumen's brightness.</p>\n",
                      unresolved, network->vertex_count);
}

static lf_status put_card(lf_text *page, const results *from, const lf_course *course, const overview *picture,
                          lf_error *err)
{
    const uint32_t id = course->stations[0].branch;
    if (course == from->carotid)
        lf_text_put(page, "<figure><figcaption>");
    else
        lf_text_print(page, "<figure id=\"b%u\"><figcaption><b>%u</b> &nbsp;", id, id);
    lf_text_markup(page, vertex_name(from->network, course->from).text);
    lf_text_put(page, " → ");
    lf_text_markup(page, vertex_name(from->network, course->to).text);
    lf_text_put(page, "</figcaption>");
    if (course->length > 0)
        LF_TRY(put_profile(page, course, from->volume, picture->projections, err));
    lf_text_put(page, "</figure>\n");
    return LF_OK;
}

static lf_status put_nascet(lf_text *page, const results *from, const overview *picture, lf_error *err)
{
    const lf_narrowing *n = from->carotid->narrowings;
    lf_text_put(page, "<h2>NASCET</h2><p class=\"headline\">");
    if (from->carotid->narrowing_count && n->finding == LF_STENOSIS)
        lf_text_print(page, "%.0f %% by diameter, %.0f %% by area, against the distal ICA", n->by_diameter, n->by_area);
    else
        lf_text_print(page, "%s%s",
                      from->carotid->narrowing_count ? "Not graded: " : "No stenosis from the CCA to the ICA",
                      from->carotid->narrowing_count ? finding_name(n->finding) : "");
    lf_text_put(page, "</p><div class=\"cards\">");
    LF_TRY(put_card(page, from, from->carotid, picture, err));
    lf_text_put(page, "</div>");
    table rows = {.columns = narrowing_columns};
    add_nascet_row(&rows, from);
    put_table(page, "In mm; <i>along</i> counts from the CCA's point.", &rows);
    return LF_OK;
}

static void put_branch_link(lf_text *page, const overview *picture, const lf_course *course)
{
    const lf_station *stations = course->stations;
    const size_t last = course->station_count - 1, pieces = last < 16 ? last : 16;
    lf_text_print(page, "<a href=\"#b%u\"><path d=\"", stations->branch);
    for (int view = 0; view < 3; view++)
        for (size_t k = 0; k <= pieces; k++) {
            dot at = overview_place(picture, view, stations[k * last / pieces].position, 0);
            lf_text_print(page, "%c%.0f %.0f", k ? ' ' : 'M', at.x, at.y);
        }
    lf_text_put(page, "\"/>");
    for (int view = 0; view < 3; view++) {
        dot at = overview_place(picture, view, stations[last / 2].position, 0);
        lf_text_print(page, "<text x=\"%.0f\" y=\"%.0f\">%u</text>", at.x - 5, at.y - 4, stations->branch);
    }
    lf_text_put(page, "</a>\n");
}

static void put_rings(lf_text *page, const overview *picture, const lf_course *course)
{
    for (size_t n = 0; n < course->narrowing_count; n++)
        for (int view = 0; view < 3; view++) {
            dot at = overview_place(picture, view, course->stations[course->narrowings[n].narrowest].position, 0);
            lf_text_print(page,
                          "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"16\"/><text class=\"grade\" x=\"%.0f\" y=\"%.0f\">",
                          at.x, at.y, at.x + 19, at.y + 22);
            put_grade(page, &course->narrowings[n]);
            lf_text_put(page, "</text>");
        }
}

static void put_overview(lf_text *page, const results *from, const overview *picture)
{
    const lf_survey *survey = from->survey;
    const int width = picture->canvas.width, height = picture->canvas.height;
    lf_text_print(
        page,
        "<h2>Projections</h2><input type=\"checkbox\" id=\"show\" checked> <label for=\"show\">Show the network: "
        "its axis red, its wall blue, the inlet green, other points yellow, and unsupported stretches magenta. "
        "Above is a slab that holds the network, and below the whole depth. "
        "Click a branch above to go to it.</label>\n"
        "<svg class=\"overview%s\" width=\"%d\" viewBox=\"0 0 %d %d\"><image width=\"%d\" height=\"%d\" href=",
        survey->course_count > FEW_BRANCHES ? " many" : "", width, width, height, width, height);
    put_png_address(page, picture->greys, width, height, false);
    lf_text_print(page, "/>\n<g class=\"over\"><image width=\"%d\" height=\"%d\" href=", width, height);
    put_png_address(page, picture->canvas.pixels, width, height, true);
    lf_text_put(page, "/>\n");
    for (size_t c = 0; c < survey->course_count; c++)
        put_branch_link(page, picture, &survey->courses[c]);
    for (size_t c = 0; c < (from->carotid ? 1 : survey->course_count); c++)
        put_rings(page, picture, from->carotid ? from->carotid : &survey->courses[c]);
    lf_text_put(page, "</g></svg>\n");
}

static void put_narrowings(lf_text *page, const results *from)
{
    table narrowings = {.columns = narrowing_columns};
    add_survey_rows(&narrowings, from, from->survey, add_narrowing_rows);
    lf_text_put(page, "<h2 id=\"narrowings\">Narrowings</h2>");
    if (narrowings.cells.count || narrowings.failed)
        put_table(page, "In mm, against the healthy lumen within the branch; <i>along</i> counts from its start.",
                  &narrowings);
    else
        lf_text_put(page, "<p>None within any branch.</p>\n");
}

static void put_measures(lf_text *page, const results *from)
{
    table courses = {.columns = course_columns}, angles = {.columns = angle_columns};
    add_survey_rows(&courses, from, from->survey, add_course_row);
    add_angle_rows(&angles, from, from->survey);
    lf_text_put(page, "<h2 id=\"measures\">Measures</h2>");
    put_table(page, "Lengths and radii in mm, curvature and torsion per mm, volumes in mm³.", &courses);
    if (angles.cells.count || angles.failed) {
        lf_text_print(page, "<details%s><summary>Angles at the furcations</summary>",
                      from->survey->course_count > FEW_BRANCHES ? "" : " open");
        put_table(page, "In degrees; 180 is straight on.", &angles);
        lf_text_put(page, "</details>\n");
    }
}

/* Those with a narrowing come first. */
static lf_status put_branches(lf_text *page, const results *from, const overview *picture, lf_error *err)
{
    lf_text_put(page, "<h2 id=\"branches\">Branches</h2><p class=\"note\">Each is straightened, and cut along its axis "
                      "twice at right "
                      "angles. The plot has its diameter in mm, within a band from the least to the greatest width; "
                      "the dashed lines are two standard errors away. "
                      "Grey is shared with another branch, magenta is unsupported, red is a narrowing, and green rings "
                      "are its reference.</p>\n<div class=\"cards\">");
    for (int healthy = 0; healthy < 2; healthy++)
        for (size_t c = 0; c < from->survey->course_count; c++)
            if ((from->survey->courses[c].narrowing_count == 0) == healthy)
                LF_TRY(put_card(page, from, &from->survey->courses[c], picture, err));
    lf_text_put(page, "</div>\n");
    return LF_OK;
}

static void put_origin(lf_text *page, const results *from)
{
    const lf_volume_layout *layout = lf_volume_get_layout(from->volume);
    lf_text voxels = {0};
    for (int k = 0; k < 3; k++)
        lf_text_print(&voxels, "%s%lld", k ? " × " : "", (long long)layout->size[k]);
    for (int k = 0; k < 3; k++)
        lf_text_print(&voxels, "%s%.3g%s", k ? " × " : " of ",
                      hypot(hypot(layout->to_world[0][k], layout->to_world[1][k]), layout->to_world[2][k]),
                      k == 2 ? " mm" : "");
    const char *facts[][2] = {
        {"Version", lf_version()},
        {"Command", from->command_line},
        {"Scan", from->volume_name},
        {"Voxels", voxels.failed ? NULL : voxels.at},
        {"Network", from->network_name},
        {"Model", from->network->model == LF_MODEL_DISC ? "blurred disc" : "the 2012 paper's"},
        {"Sections", from->options.round ? "the network's circles" : "outlined from the grey values"},
        {"Device", from->device ? lf_device_get_info(from->device)->name : NULL}};
    lf_text_put(page, "<h2 id=\"origin\">How this was made</h2><table>\n");
    for (int k = 0; k < LF_COUNT(facts); k++)
        if (facts[k][1]) {
            lf_text_print(page, "<tr><th>%s</th><td>", facts[k][0]);
            lf_text_markup(page, facts[k][1]);
            lf_text_put(page, "</td></tr>\n");
        }
    lf_text_put(page, "</table>\n");
    free(voxels.at);
}

static lf_status put_page(lf_text *page, const results *from, const overview *picture, lf_error *err)
{
    lf_text_put(page, head);
    put_title(page, from);
    put_warnings(page, from);
    if (from->carotid)
        LF_TRY(put_nascet(page, from, picture, err));
    put_overview(page, from, picture);
    put_narrowings(page, from);
    LF_TRY(put_branches(page, from, picture, err));
    put_measures(page, from);
    put_origin(page, from);
    lf_text_put(page, "</body></html>\n");
    return LF_OK;
}

lf_status write_report(results *from, const char *path, lf_error *err)
{
    const lf_survey *survey;
    LF_TRY(results_survey(from, &survey, err));
    overview picture;
    lf_text page = {0};
    lf_status status = overview_create(from->network, survey, from->volume, false, &picture, err);
    if (status == LF_OK)
        status = put_page(&page, from, &picture, err);
    if (status == LF_OK)
        status = lf_text_save(&page, path, err);
    overview_free(&picture);
    free(page.at);
    return status;
}
