#include "tools/output/along.h"

#include "lib/base/error.h"
#include "tools/output/rows.h"

#include <stdio.h>
#include <string.h>

static uint32_t longest_branch(const lf_network *network)
{
    lf_branch longest = {.length = -1};
    for (size_t b = 0; b < network->branch_count; b++)
        if (network->branches[b].length > longest.length)
            longest = network->branches[b];
    return longest.id;
}

static lf_status find_trimmed(const lf_network *network, const char *start, const char *end, uint32_t *id,
                              lf_error *err)
{
    char name[LF_LABEL_SIZE];
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    snprintf(name, sizeof name, "%.*s", (int)(end - start), start);
    return find_point(network, name, id, err);
}

/* A label may hold a comma itself, so each one is tried. */
static lf_status find_pair(const lf_network *network, const char *pair, uint32_t ids[2], lf_error *err)
{
    lf_status status = LF_FAIL(err, LF_ERR_ARGUMENT, "\"%s\" is neither a branch's id nor two points as FROM,TO", pair);
    for (const char *comma = strchr(pair, ','); comma && status != LF_OK; comma = strchr(comma + 1, ',')) {
        status = find_trimmed(network, pair, comma, &ids[0], err);
        if (status == LF_OK)
            status = find_trimmed(network, comma + 1, pair + strlen(pair), &ids[1], err);
    }
    return status;
}

lf_status course_along(const lf_network *network, const lf_volume *volume, const char *along, lf_course **out,
                       lf_error *err)
{
    if (!along)
        return lf_course_of_branch(network, volume, longest_branch(network), out, err);
    size_t digits = strspn(along, "0123456789");
    if (digits > 0 && digits < 10 && !along[digits])
        return lf_course_of_branch(network, volume, (uint32_t)strtoul(along, NULL, 10), out, err);
    uint32_t ids[2] = {0};
    LF_TRY(find_pair(network, along, ids, err));
    return lf_course_between(network, volume, ids[0], ids[1], out, err);
}
