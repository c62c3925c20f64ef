/* Putting a reply together. */
#include "tools/view/replies.h"

#include <string.h>

void start_parcel(lf_text *reply, json_t *head)
{
    char *text = head ? json_dumps(head, JSON_COMPACT | JSON_REAL_PRECISION(10)) : NULL;
    if (text) {
        lf_text_put(reply, text);
        lf_text_bytes(reply, (const char[4]){0}, 4 - strlen(text) % 4);
    }
    reply->failed |= !text;
    free(text);
    json_decref(head);
}

json_t *append_item(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

json_t *position_as_json(const double position[3])
{
    return json_pack("[fff]", position[0], position[1], position[2]);
}
