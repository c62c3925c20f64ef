/* Handing a file of points, or a network, to the reader of its format. */
#include "lib/base/error.h"
#include "lib/base/plain_locale.h"
#include "lib/network/json.h"
#include "lib/points/point_table.h"

#include <ctype.h>

/* An array that starts with a number is a typed point, such as "[1, 2, 3]". */
static bool is_json(lf_bytes file)
{
    for (file = lf_skip_mark(file); file.size && (isspace(*file.data) || *file.data == '['); file.size--)
        file.data++;
    return lf_starts_with(file, "{") || lf_starts_with(file, "]");
}

static lf_status read_table(lf_bytes file, const char *path, const lf_network_options *options, lf_network **out,
                            lf_network_source *source, lf_error *err)
{
    const char *foreign = lf_is_volume(path) ? "a volume" : lf_name_foreign(file, path);
    if (foreign)
        return LF_FAIL(
            err, LF_ERR_FORMAT,
            "this is %s; points are read from .mrk.json, .fcsv, CSV or text, and networks from lumenfit's JSON",
            foreign);
    lf_sketch sketch = {0};
    lf_status status = lf_parse_point_table(file, lf_has_ending(path, ".fcsv"), options->space, &sketch, source, err);
    if (status == LF_OK)
        status = lf_points_to_ras(sketch.points.at, sketch.points.count, source->space ? source->space : options->space,
                                  options->volume, err);
    if (status == LF_OK && !(*out = lf_network_create(&sketch)))
        status = LF_NO_MEMORY(err);
    lf_sketch_free(&sketch);
    return status;
}

static lf_status read_file(const char *path, const lf_network_options *options, lf_network **out,
                           lf_network_source *source, lf_error *err)
{
    lf_file file = {0};
    lf_status status = lf_file_open(path, &file, err);
    if (status == LF_OK)
        status = is_json(file.bytes) || lf_has_ending(path, ".json")
                     ? lf_parse_json(file.bytes, out, source, err)
                     : read_table(file.bytes, path, options, out, source, err);
    if (status == LF_OK && !lf_drop_repeated_vertices(*out))
        status = LF_NO_MEMORY(err);
    if (status != LF_OK)
        lf_explain_within(err, path);
    lf_file_close(&file);
    return status;
}

static lf_status add_typed_points(lf_network *network, const lf_network_options *options, lf_error *err)
{
    const int known = (int)network->point_count;
    lf_sketch sketch = {.points = {network->points, known, known}};
    LF_EACH (const lf_point, point, sketch.points)
        sketch.last_id = point->id > sketch.last_id ? point->id : sketch.last_id;
    lf_status status = LF_OK;
    for (const char *const *text = options->points; status == LF_OK && *text; text++) {
        status = lf_parse_point(*text, &sketch, err);
        if (status != LF_OK)
            lf_explain_within(err, *text);
    }
    network->points = sketch.points.at;
    network->point_count = (size_t)sketch.points.count;
    if (status == LF_OK)
        status = lf_points_to_ras(sketch.points.at + known, sketch.points.count - known, options->space,
                                  options->volume, err);
    if (status != LF_OK)
        lf_explain_within(err, "--point");
    return status;
}

lf_status lf_network_read_with(const char *path, const lf_network_options *options, lf_network **out,
                               lf_network_source *source, lf_error *err)
{
    LF_REQUIRE(err, out);
    const lf_network_options chosen = options ? *options : (lf_network_options){0};
    bool typed = chosen.points && chosen.points[0];
    if (!path && !typed)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "neither a file nor a point is given");
    locale_t own = lf_enter_plain_locale();
    lf_network_source found = {.format = ""};
    lf_network *network = path ? NULL : lf_network_create(&(lf_sketch){0});
    lf_status status = path ? read_file(path, &chosen, &network, &found, err) : network ? LF_OK : LF_NO_MEMORY(err);
    if (status == LF_OK && typed)
        status = add_typed_points(network, &chosen, err);
    lf_leave_plain_locale(own);
    if (status != LF_OK) {
        lf_network_free(network);
        return status;
    }
    if (source)
        *source = found;
    *out = network;
    return LF_OK;
}

lf_status lf_network_read(const char *path, lf_network **out, lf_error *err)
{
    return lf_network_read_with(path, NULL, out, NULL, err);
}
