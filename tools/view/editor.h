/* One extractor kept alive, the edits made to it, and the file that they are saved to. */
#ifndef EDITOR_H
#define EDITOR_H

#include "tools/output/output.h"

#include <jansson.h>

typedef struct {
    results results; /* its network is the fitted one, or `points` while there are too few to fit */
    lf_extractor *extractor;
    lf_network *points;
    const char *path;       /* where it is saved */
    bool unsaved, saved;    /* there is something to save; the file has been written */
    int undoable, redoable; /* steps */
    uint32_t touched;       /* the point that the last edit added or changed, or 0 */
    double seconds;         /* that the last edit spent in lf_extractor_update() */
} editor;

/* The caller has set `path`, and the volume and device in `results`. `points` may be NULL. */
lf_status editor_start(editor *self, const lf_options *options, const lf_network *points, lf_error *err);

/* Makes the edit that the request's "action" names, and updates the network. A failure changes nothing. */
lf_status editor_edit(editor *self, json_t *request, lf_error *err);

/* Writes the file if it is behind. */
lf_status editor_save(editor *self, lf_error *err);

void editor_end(editor *self);

#endif
