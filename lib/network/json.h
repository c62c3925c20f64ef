/* What the JSON readers and the writer share. */
#ifndef LF_JSON_H
#define LF_JSON_H

#include "lib/base/file.h"
#include "lib/network/network.h"

#include <jansson.h>

#define LF_FORMAT_NAME "lumenfit-network"
#define LF_FORMAT_VERSION 1

extern const char *const lf_model_names[LF_MODEL_PAPER + 1];

/* The index in `words` of the string at `key`, in any letter case; `absent` if there is no such key. */
lf_status lf_json_choice(const json_t *object, const char *key, const char *const *words, int count, int absent,
                         int *out, lf_error *err);

/* Whether the string at `key` says LPS or RAS. */
lf_status lf_json_is_lps(const json_t *object, const char *key, bool absent, bool *out, lf_error *err);

/* An object's "position", as RAS. */
lf_status lf_json_position(const json_t *object, bool lps, double out[3], lf_error *err);

/* Names item `index` of the list `key` in the message that `err` holds, if `status` is a failure, and returns it. */
lf_status lf_json_within(lf_status status, const char *key, size_t index, lf_error *err);

lf_status lf_parse_json(lf_bytes file, lf_network **out, lf_network_source *source, lf_error *err);
lf_status lf_parse_markups(const json_t *root, lf_network **out, lf_error *err);
lf_status lf_parse_network(const json_t *root, lf_network **out, lf_error *err);

/* repeats.c: leaves out each vertex inside a branch that only repeats its neighbour, and so gives the branch no
 * direction there. Returns false if memory runs out. */
bool lf_drop_repeated_vertices(lf_network *network);

#endif
