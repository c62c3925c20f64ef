#include "tools/output/rows.h"

#include "lib/base/error.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const column course_columns[] = {{"network", NULL, 0},
                                 {"branch", "branch", 0},
                                 {"from", "from", 0},
                                 {"to", "to", 0},
                                 {"through", "through", 0},
                                 {"length_mm", "length", 2},
                                 {"distance_mm", "distance", 2},
                                 {"tortuosity", "L/D-1", 3},
                                 {"curvature_per_mm", "curvature", 3},
                                 {"torsion_per_mm", "torsion", 3},
                                 {"mean_radius_mm", "radius", 2},
                                 {"least_radius_mm", "least", 2},
                                 {"greatest_radius_mm", "greatest", 2},
                                 {"volume_mm3", "volume", 1},
                                 {"resistance_per_mm3", "ds/r4", 3},
                                 {0}};

const column section_columns[] = {{"network", NULL, 0},
                                  {"branch", "branch", 0},
                                  {"along_mm", "along", 2},
                                  {"r", "R", 2},
                                  {"a", "A", 2},
                                  {"s", "S", 2},
                                  {"area_mm2", "area", 2},
                                  {"diameter_mm", "diameter", 2},
                                  {"least_width_mm", "least", 2},
                                  {"greatest_width_mm", "greatest", 2},
                                  {"curvature_per_mm", "curvature", 3},
                                  {"torsion_per_mm", "torsion", 3},
                                  {"shape", "shape", 0},
                                  {"diameter_error_mm", "error", 2},
                                  {0}};

const column narrowing_columns[] = {{"network", NULL, 0},
                                    {"branch", "branch", 0},
                                    {"finding", "finding", 0},
                                    {"diameter_percent", "% diameter", 0},
                                    {"area_percent", "% area", 0},
                                    {"least_width_mm", "width", 2},
                                    {"reference_width_mm", "reference", 2},
                                    {"least_area_mm2", NULL, 0},
                                    {"reference_area_mm2", NULL, 0},
                                    {"length_mm", "length", 1},
                                    {"along_mm", "along", 1},
                                    {"r", "R", 1},
                                    {"a", "A", 1},
                                    {"s", "S", 1},
                                    {"before_along_mm", "reference at", 1},
                                    {"before_r", NULL, 0},
                                    {"before_a", NULL, 0},
                                    {"before_s", NULL, 0},
                                    {"after_along_mm", "and", 1},
                                    {"after_r", NULL, 0},
                                    {"after_a", NULL, 0},
                                    {"after_s", NULL, 0},
                                    {"diameter_percent_error", "error", 1},
                                    {"area_percent_error", NULL, 0},
                                    {"reference", "against", 0},
                                    {"reason", "reason", 0},
                                    {0}};

const column angle_columns[] = {{"network", NULL, 0},
                                {"furcation", "at", 0},
                                {"r", "R", 1},
                                {"a", "A", 1},
                                {"s", "S", 1},
                                {"branch", "branch", 0},
                                {"other_branch", "and branch", 0},
                                {"angle_degrees", "angle", 1},
                                {0}};

/* The labels of the points that lie along a branch, which is how a user names it. */
static void list_marks(const lf_network *network, uint32_t id, const lf_course *course, lf_text *out)
{
    lf_text_put(out, "");
    for (const lf_branch *b = network->branches; b < network->branches + network->branch_count; b++) {
        const lf_edge *edges = &network->edges[b->first_edge];
        const bool whole = b->id == id && edges[0].from == course->from && edges[b->edge_count - 1].to == course->to;
        for (uint32_t e = 1; whole && e < b->edge_count; e++) {
            const uint32_t mark = network->vertices[edges[e].from].point;
            const lf_point *point = mark ? lf_network_find_point(network, mark) : NULL;
            if (point && point->label[0])
                lf_text_print(out, "%s%s", out->size ? "; " : "", point->label);
        }
    }
}

void add_course_row(table *rows, const results *from, const lf_course *c)
{
    const uint32_t branch = c->stations[0].branch;
    const place_name start = vertex_name(from->network, c->from), end = vertex_name(from->network, c->to);
    lf_text marks = {0};
    list_marks(from->network, branch, c, &marks);
    rows->failed |= marks.failed;
    TABLE_ADD(rows, WORDS(results_name(from)),
              NUMBER(branch == c->stations[c->station_count - 1].branch ? branch : (double)NAN), WORDS(start.text),
              WORDS(end.text), WORDS(marks.at), NUMBER(c->length), NUMBER(c->distance), NUMBER(c->tortuosity),
              NUMBER(c->curvature), NUMBER(c->torsion), NUMBER(c->mean_radius), NUMBER(c->least_radius),
              NUMBER(c->greatest_radius), NUMBER(c->volume), NUMBER(lf_course_resistance(c)));
    free(marks.at);
}

void add_section_rows(table *rows, const results *from, const lf_course *course)
{
    static const char *const shapes[] = {"circle", "outline", "ellipse"};
    for (const lf_station *s = course->stations; s < course->stations + course->station_count; s++)
        TABLE_ADD(rows, WORDS(results_name(from)), NUMBER(s->branch), NUMBER(s->distance), POSITION(s->position),
                  NUMBER(s->section.area), NUMBER(s->section.diameter), NUMBER(s->section.least_width),
                  NUMBER(s->section.greatest_width), NUMBER(s->curvature), NUMBER(s->torsion),
                  WORDS(s->shared ? "furcation" : shapes[s->section.kind]), NUMBER(s->section.error));
}

static const char *reference_name(const results *from, const lf_course *course, const lf_narrowing *n)
{
    if (n->finding != LF_STENOSIS)
        return "";
    if (course == from->carotid)
        return "distal ICA (NASCET)";
    return n->reference_before != n->reference_after ? "both sides"
           : n->reference_before < n->narrowest      ? "lumen before"
                                                     : "lumen after";
}

void add_narrowing_rows(table *rows, const results *from, const lf_course *course)
{
    static const lf_station nowhere = {.position = {NAN, NAN, NAN}, .distance = NAN};
    const lf_station *stations = course->stations;
    for (size_t i = 0; i < course->narrowing_count; i++) {
        const lf_narrowing *n = &course->narrowings[i];
        const lf_station *least = &stations[n->narrowest];
        const lf_station *before = n->finding == LF_GAP ? &nowhere : &stations[n->reference_before];
        const lf_station *after = n->reference_after == n->reference_before ? &nowhere : &stations[n->reference_after];
        TABLE_ADD(rows, WORDS(results_name(from)), NUMBER(least->branch), WORDS(finding_name(n->finding)),
                  NUMBER(n->by_diameter), NUMBER(n->by_area), NUMBER(n->least_width), NUMBER(n->reference_width),
                  NUMBER(n->least_area), NUMBER(n->reference_area),
                  NUMBER(stations[n->last].distance - stations[n->first].distance), NUMBER(least->distance),
                  POSITION(least->position), NUMBER(before->distance), POSITION(before->position),
                  NUMBER(after->distance), POSITION(after->position), NUMBER(n->error),
                  NUMBER(2 * n->error * sqrt(1 - n->by_area / 100)), WORDS(reference_name(from, course, n)),
                  WORDS(finding_reason(n->finding)));
    }
}

void add_survey_rows(table *rows, const results *from, const lf_survey *survey, course_rows *add)
{
    for (size_t c = 0; c < survey->course_count; c++)
        add(rows, from, &survey->courses[c]);
}

void add_angle_rows(table *rows, const results *from, const lf_survey *survey)
{
    for (size_t i = 0; i < survey->angle_count; i++) {
        const lf_angle *a = &survey->angles[i];
        const place_name name = vertex_name(from->network, a->vertex);
        TABLE_ADD(rows, WORDS(results_name(from)), WORDS(name.text),
                  POSITION(from->network->vertices[a->vertex].position), NUMBER(a->branches[0]), NUMBER(a->branches[1]),
                  NUMBER(a->angle));
    }
}

const char *finding_name(lf_finding finding)
{
    static const char *const names[] = {"stenosis", "near-occlusion", "occlusion or, on MRA, flow void"};
    return finding > LF_GAP ? "indeterminate" : names[finding];
}

const char *finding_reason(lf_finding finding)
{
    static const char *const reasons[] = {[LF_UNRESOLVED] = "below the scan's resolution",
                                          [LF_CALCIFIED] = "hidden by calcium",
                                          [LF_UNCLEAR] = "the wall is not clear"};
    return finding > LF_GAP ? reasons[finding] : "";
}

place_name vertex_name(const lf_network *network, uint32_t vertex)
{
    place_name name;
    const lf_point *point = lf_network_find_point(network, network->vertices[vertex].point);
    int degree = 0;
    for (size_t e = 0; !point && e < network->edge_count; e++)
        degree += network->edges[e].from == vertex || network->edges[e].to == vertex;
    if (point && point->label[0])
        memcpy(name.text, point->label, sizeof name.text);
    else
        snprintf(name.text, sizeof name.text, "%s %u",
                 point        ? "point"
                 : degree > 2 ? "furcation"
                              : "end",
                 point ? point->id : vertex);
    return name;
}

static lf_status no_such_point(const lf_network *network, const char *name, lf_error *err)
{
    lf_text labels = {0};
    for (size_t p = 0; p < network->point_count && labels.size < 400; p++)
        if (network->points[p].label[0])
            lf_text_print(&labels, "%s\"%s\"", labels.size ? ", " : "", network->points[p].label);
    if (labels.size)
        lf_explain(err, "no point has the label or id \"%s\"; the labels are %s%s", name, labels.at,
                   labels.size < 400 ? "" : " ...");
    else
        lf_explain(err, "no point has the label or id \"%s\"; none has a label, so give an id", name);
    free(labels.at);
    return LF_ERR_ARGUMENT;
}

lf_status find_point(const lf_network *network, const char *name, uint32_t *id, lf_error *err)
{
    for (int rule = 0; rule < 3; rule++) {
        int matches = 0;
        for (size_t p = 0; p < network->point_count; p++) {
            const lf_point *point = &network->points[p];
            char number[16];
            snprintf(number, sizeof number, "%u", point->id);
            if (*name &&
                (rule == 0 ? strcmp(name, point->label) : strcasecmp(name, rule == 1 ? point->label : number)) == 0) {
                *id = point->id;
                matches++;
            }
        }
        if (matches > 1)
            return LF_FAIL(err, LF_ERR_ARGUMENT, "%d points have the label \"%s\"; give an id, such as %u", matches,
                           name, *id);
        if (matches)
            return LF_OK;
    }
    return no_such_point(network, name, err);
}

/* With no function for its courses, a table is of angles. */
static lf_status write_rows(results *from, const column *columns, course_rows *add, const char *path, lf_error *err)
{
    const lf_survey *survey;
    table rows = {.columns = columns};
    LF_TRY(results_survey(from, &survey, err));
    if (add)
        add_survey_rows(&rows, from, survey, add);
    else
        add_angle_rows(&rows, from, survey);
    return table_save(&rows, path, err);
}

static lf_status write_measures(results *from, const char *path, lf_error *err)
{
    return write_rows(from, course_columns, add_course_row, path, err);
}

static lf_status write_sections(results *from, const char *path, lf_error *err)
{
    return write_rows(from, section_columns, add_section_rows, path, err);
}

static lf_status write_angles(results *from, const char *path, lf_error *err)
{
    return write_rows(from, angle_columns, NULL, path, err);
}

static lf_status write_stenoses(results *from, const char *path, lf_error *err)
{
    return write_rows(from, narrowing_columns, add_narrowing_rows, path, err);
}

const output_kind table_outputs[] = {
    {".measures.csv", "each branch's length, tortuosity, radii and volume", 0, write_measures},
    {".sections.csv", "each cross-section's area and widths", 0, write_sections},
    {".angles.csv", "the angles at each furcation", 0, write_angles},
    {".stenoses.csv", "each narrowing's place and grades", 0, write_stenoses},
    {0}};
