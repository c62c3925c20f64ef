/* Writing lumenfit's own format, with a line for each item of each list. */
#include "lib/base/error.h"
#include "lib/base/file.h"
#include "lib/base/roles.h"
#include "lib/network/json.h"

#include <math.h>

typedef json_t *(*item_maker)(const lf_network *network, size_t index);

/* Keeps the digits that `scale` has in six significant figures. Fitted values hold no more than that. */
static double tidy_number(double value, double scale)
{
    double unit = scale == 0 ? 1 : pow(10, 5 - floor(log10(fabs(scale))));
    return round(value * unit) / unit;
}

static json_t *make_position(const double p[3], double scale)
{
    return json_pack("[fff]", tidy_number(p[0], scale), tidy_number(p[1], scale), tidy_number(p[2], scale));
}

static json_t *exact_position(const lf_point *point)
{
    return json_pack("[fff]", point->position[0], point->position[1], point->position[2]);
}

static json_t *make_point(const lf_network *network, size_t index)
{
    const lf_point *point = &network->points[index];
    return json_pack("{s:I, s:s, s:o, s:s}", "id", (json_int_t)point->id, "role", lf_role_names[point->role],
                     "position", exact_position(point), "label", point->label);
}

static json_t *make_connection(const lf_network *network, size_t index)
{
    return json_pack("[II]", (json_int_t)network->connections[index].from, (json_int_t)network->connections[index].to);
}

static json_t *make_vertex(const lf_network *network, size_t index)
{
    const lf_vertex *vertex = &network->vertices[index];
    const lf_point *point = vertex->point ? lf_network_find_point(network, vertex->point) : NULL;
    bool anchor = point && point->role == LF_ANCHOR;
    double contrast = vertex->lumen - vertex->background;
    double error = network->radius_errors ? network->radius_errors[index] : 0;
    return json_pack("{s:o, s:f, s:o*, s:f, s:f, s:f, s:o*, s:o*, s:s*, s:o*}", "position",
                     anchor ? exact_position(point) : make_position(vertex->position, vertex->radius), "radius",
                     tidy_number(vertex->radius, vertex->radius), "radius_error",
                     error > 0 ? json_real(tidy_number(error, 100 * error)) : NULL, "lumen",
                     tidy_number(vertex->lumen, contrast), "background", tidy_number(vertex->background, contrast),
                     "support", floor(vertex->support * 1000 + 1e-6) / 1000, "unresolved",
                     vertex->unresolved ? json_true() : NULL, "point", point ? json_integer(point->id) : NULL, "label",
                     point && point->label[0] ? point->label : NULL, "anchor", anchor ? json_true() : NULL);
}

static json_t *make_edge(const lf_network *network, size_t index)
{
    return json_pack("[II]", (json_int_t)network->edges[index].from, (json_int_t)network->edges[index].to);
}

static json_t *make_branch(const lf_network *network, size_t index)
{
    const lf_branch *branch = &network->branches[index];
    return json_pack("{s:I, s:I, s:I, s:f}", "id", (json_int_t)branch->id, "first_edge", (json_int_t)branch->first_edge,
                     "edge_count", (json_int_t)branch->edge_count, "length",
                     tidy_number(branch->length, 100 * branch->length));
}

static json_t *make_gap(const lf_network *network, size_t index)
{
    const lf_gap *gap = &network->gaps[index];
    return json_pack("{s:I, s:o, s:f}", "branch", (json_int_t)gap->branch, "position",
                     make_position(gap->position, gap->length), "length", tidy_number(gap->length, gap->length));
}

static json_t *make_imaging(const lf_imaging *imaging)
{
    double contrast = imaging->lumen - imaging->background;
    return json_pack("{s:f, s:f, s:f, s:f}", "background", tidy_number(imaging->background, contrast), "lumen",
                     tidy_number(imaging->lumen, contrast), "noise", tidy_number(imaging->noise, contrast), "blur",
                     tidy_number(imaging->blur, imaging->blur));
}

/* Writes `before`, then `value`, which it releases. */
static bool put(FILE *text, const char *before, json_t *value)
{
    bool ok = value && fputs(before, text) >= 0 && json_dumpf(value, text, JSON_REAL_PRECISION(15)) == 0;
    json_decref(value);
    return ok;
}

static bool put_list(FILE *text, const char *key, const lf_network *network, size_t count, item_maker make_item)
{
    fprintf(text, ",\n \"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        if (!put(text, i ? ",\n  " : "\n  ", make_item(network, i)))
            return false;
    return fputs("]", text) >= 0;
}

static bool put_network(FILE *text, const lf_network *network)
{
    fprintf(text, "{\"format\": \"%s\", \"version\": %d, \"space\": \"RAS\", \"generator\": \"lumenfit %s\"",
            LF_FORMAT_NAME, LF_FORMAT_VERSION, lf_version());
    if (network->imaging.lumen != network->imaging.background) {
        fprintf(text, ",\n \"model\": \"%s\"", lf_model_names[network->model]);
        if (!put(text, ",\n \"imaging\": ", make_imaging(&network->imaging)))
            return false;
    }
    if (network->scan_mark)
        fprintf(text, ",\n \"scan_mark\": %u", network->scan_mark);
    return put_list(text, "points", network, network->point_count, make_point) &&
           put_list(text, "connections", network, network->connection_count, make_connection) &&
           put_list(text, "branches", network, network->branch_count, make_branch) &&
           put_list(text, "gaps", network, network->gap_count, make_gap) &&
           put_list(text, "vertices", network, network->vertex_count, make_vertex) &&
           put_list(text, "edges", network, network->edge_count, make_edge) && fputs("}\n", text) >= 0;
}

lf_status lf_network_write(const lf_network *network, const char *path, lf_error *err)
{
    LF_REQUIRE(err, network, path);
    char *data = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&data, &size);
    if (!text)
        return LF_NO_MEMORY(err);
    bool ok = put_network(text, network);
    lf_status status =
        fclose(text) == 0 && ok
            ? lf_file_write(path, data, size, err)
            : LF_FAIL(err, LF_ERR_ARGUMENT, "a label is not UTF-8, a number is not finite, or memory ran out");
    if (status != LF_OK)
        lf_explain_within(err, path);
    free(data);
    return status;
}
