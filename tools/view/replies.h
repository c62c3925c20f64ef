/* What the page can ask for. A request is a JSON object. A reply is a parcel: a JSON object, one to four 0 bytes up to
 * a multiple of four, and then perhaps binary data. page/server.ts has the type of each. */
#ifndef REPLIES_H
#define REPLIES_H

#include "lib/base/text.h"
#include "tools/view/editor.h"

typedef lf_status replier(editor *self, json_t *request, lf_text *reply, lf_error *err);

/* The scan's name and voxels, and the kinds of download. */
replier reply_scan;

/* The points and the network, as they are or after an edit. */
replier reply_network, reply_edit;

/* Nothing, once the file is up to date. */
replier reply_saved;

/* The sections, narrowings and straightened voxels of the request's "branch". */
replier reply_branch;

/* The output with the request's "ending". */
replier reply_download;

/* Starts a parcel, and releases `head`. A NULL for it fails the reply. */
void start_parcel(lf_text *reply, json_t *head);

/* Appends `item`, or releases `list` and returns NULL if that fails. Either may be NULL. */
json_t *append_item(json_t *list, json_t *item);

json_t *position_as_json(const double position[3]);

#endif
