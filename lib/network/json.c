/* Loading a JSON file, and handing it to the reader of its format. */
#include "lib/network/json.h"

#include "lib/base/error.h"
#include "lib/base/file.h"

#include <string.h>
#include <strings.h>

#define MAX_FILE_SIZE ((size_t)128 << 20)

const char *const lf_role_names[] = {
    [LF_OUTLET] = "outlet", [LF_INLET] = "inlet", [LF_WAYPOINT] = "waypoint", [LF_ANCHOR] = "anchor"};
const char *const lf_model_names[] = {[LF_MODEL_DISC] = "disc", [LF_MODEL_PAPER] = "paper"};

lf_status lf_json_choice(const json_t *object, const char *key, const char *const *words, int count, int absent,
                         int *out, lf_error *err)
{
    const json_t *value = json_object_get(object, key);
    *out = absent;
    if (!value)
        return LF_OK;
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    char choices[128] = "";
    for (int w = 0; w < count; w++) {
        if (strcasecmp(text, words[w]) == 0) {
            *out = w;
            return LF_OK;
        }
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", w ? ", " : "", words[w]);
    }
    return LF_FAIL(err, LF_ERR_FORMAT, "\"%s\" is \"%.40s\", which is none of: %s", key, text, choices);
}

lf_status lf_json_is_lps(const json_t *object, const char *key, bool absent, bool *out, lf_error *err)
{
    static const char *const frames[] = {"RAS", "LPS"};
    int frame;
    LF_TRY(lf_json_choice(object, key, frames, LF_COUNT(frames), absent, &frame, err));
    *out = frame;
    return LF_OK;
}

lf_status lf_json_position(const json_t *object, bool lps, double out[3], lf_error *err)
{
    if (json_unpack(json_object_get(object, "position"), "[FFF!]", &out[0], &out[1], &out[2]) != 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "\"position\" must be a list of three numbers");
    for (int k = 0; lps && k < 2; k++)
        out[k] = 0 - out[k];
    return LF_OK;
}

lf_status lf_json_within(lf_status status, const char *key, size_t index, lf_error *err)
{
    if (status != LF_OK) {
        char context[64];
        snprintf(context, sizeof context, "%s[%zu]", key, index);
        lf_explain_within(err, context);
    }
    return status;
}

static lf_status parse(lf_bytes file, lf_network **out, lf_error *err)
{
    size_t mark = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *root = json_loadb((const char *)file.data + mark, file.size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "this is not JSON in UTF-8 (line %d, column %d: %s); points are read from a 3D Slicer "
                       ".mrk.json file or a lumenfit network",
                       fault.line, fault.column, fault.text);
    lf_status status;
    if (json_object_get(root, "markups"))
        status = lf_parse_markups(root, out, err);
    else if (json_object_get(root, "format"))
        status = lf_parse_network(root, out, err);
    else
        status = LF_FAIL(err, LF_ERR_FORMAT,
                         "it has neither \"markups\" (3D Slicer) nor \"format\": \"" LF_FORMAT_NAME "\"");
    json_decref(root);
    return status;
}

lf_status lf_network_read(const char *path, lf_network **out, lf_error *err)
{
    lf_bytes file = {0};
    lf_status status = lf_file_read(path, MAX_FILE_SIZE, &file, err);
    if (status == LF_OK)
        status = parse(file, out, err);
    if (status != LF_OK)
        lf_explain_within(err, path);
    free(file.data);
    return status;
}
