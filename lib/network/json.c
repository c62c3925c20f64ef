/* Parsing JSON, and handing it to the reader of its format. */
#include "lib/network/json.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/words.h"

#include <ctype.h>
#include <string.h>

#define MAX_FILE_SIZE ((size_t)128 << 20)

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
        if (lf_is_one_of(text, words[w])) {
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

static long count_key(lf_bytes file, const char *key)
{
    long count = 0;
    for (const unsigned char *at = file.data, *end = at + file.size; (at = memchr(at, key[0], (size_t)(end - at)));
         at++)
        count += lf_starts_with((lf_bytes){(unsigned char *)at, (size_t)(end - at)}, key);
    return count;
}

/* Parsing a large file takes seconds, so one with far too many points is known by its keys beforehand. */
static lf_status check_size(lf_bytes file, lf_error *err)
{
    LF_TRY(lf_check_file_size(file.size, MAX_FILE_SIZE, err));
    if (count_key(file, "position\"") - count_key(file, "radius\"") > 3 * LF_MAX_POINTS)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there are far more points than the limit of %d", LF_MAX_POINTS);
    return LF_OK;
}

/* 3D Slicer writes NaN and Infinity, which are not JSON, for measurements that it lacks. They become null here. */
static json_t *load_markups_with_nan(lf_bytes file)
{
    lf_text text = {0};
    bool quoted = false;
    for (const char *at = (const char *)file.data, *end = at + file.size, *next; at < end; at = next) {
        for (next = at; !quoted && next < end && (isalpha((unsigned char)*next) || *next == '-');)
            next++;
        const bool special = lf_spells(at, (size_t)(next - at), "NaN|-NaN|Inf|-Inf|Infinity|-Infinity");
        if (next == at)
            next += quoted && *at == '\\' && at + 1 < end ? 2 : 1;
        quoted ^= *at == '"';
        lf_text_bytes(&text, special ? "null" : at, special ? strlen("null") : (size_t)(next - at));
    }
    json_t *root = text.failed ? NULL : json_loadb(text.at, text.size, JSON_REJECT_DUPLICATES, NULL);
    free(text.at);
    if (json_object_get(root, "markups"))
        return root;
    json_decref(root);
    return NULL;
}

lf_status lf_parse_json(lf_bytes file, lf_network **out, lf_network_source *source, lf_error *err)
{
    LF_TRY(check_size(file, err));
    file = lf_skip_mark(file);
    json_error_t fault;
    json_t *root = json_loadb((const char *)file.data, file.size, JSON_REJECT_DUPLICATES, &fault);
    if (!root && !(root = load_markups_with_nan(file)))
        return LF_FAIL(err, LF_ERR_FORMAT, "this is not JSON in UTF-8 (line %d, column %d: %s)", fault.line,
                       fault.column, fault.text);
    const json_t *markups = json_object_get(root, "markups");
    lf_status status;
    if (markups)
        status = lf_parse_markups(root, out, err);
    else if (json_object_get(root, "format"))
        status = lf_parse_network(root, out, err);
    else
        status = LF_FAIL(err, LF_ERR_FORMAT,
                         "it has neither \"markups\" (3D Slicer) nor \"format\": \"" LF_FORMAT_NAME "\"");
    bool lps = false;
    lf_json_is_lps(markups ? json_array_get(markups, 0) : root, markups ? "coordinateSystem" : "space", true, &lps,
                   NULL);
    *source =
        (lf_network_source){markups ? "3D Slicer markups" : "lumenfit network", lps ? LF_SPACE_LPS : LF_SPACE_RAS};
    json_decref(root);
    return status;
}
