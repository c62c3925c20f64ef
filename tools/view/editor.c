#include "tools/view/editor.h"

#include "lib/base/array.h"
#include "lib/base/clock.h"
#include "lib/base/error.h"
#include "lib/base/roles.h"
#include "lib/base/vec.h"

#include <string.h>

/* An edit, with what its action does not need left at 0. */
typedef struct {
    const char *action, *role, *label;
    json_int_t point, other;
    double position[3];
} edit;

static lf_status take_points(editor *self, lf_error *err)
{
    lf_network *points;
    LF_TRY(lf_extractor_get_points(self->extractor, &points, err));
    lf_network_free(self->points);
    self->points = points;
    self->results.network = points->point_count < 2 ? points : lf_extractor_get_network(self->extractor);
    results_forget(&self->results);
    return LF_OK;
}

/* With fewer than two points the update fails, but still makes a step to undo. */
static lf_status update(editor *self, lf_error *err)
{
    LF_TRY(take_points(self, err));
    double start = lf_now();
    lf_status status = lf_extractor_update(self->extractor, err);
    self->seconds = lf_now() - start;
    if (status == LF_OK || self->points->point_count < 2)
        return LF_OK;
    lf_extractor_undo(self->extractor, NULL);
    self->redoable = 0;
    return status;
}

static lf_status add(editor *self, const edit *asked, lf_error *err)
{
    for (int role = 0; role < LF_COUNT(lf_role_names); role++)
        if (strcmp(asked->role, lf_role_names[role]) == 0)
            return lf_extractor_add_point(self->extractor, asked->position, (lf_role)role, NULL, &self->touched, err);
    return LF_FAIL(err, LF_ERR_ARGUMENT, "a point has no role \"%s\"", asked->role);
}

/* The scan's grey values are learnt round the first two points, so correcting one of those learns them again. */
static lf_status move(editor *self, const edit *asked, lf_error *err)
{
    LF_TRY(lf_extractor_move_point(self->extractor, self->touched, asked->position, err));
    if (self->points->point_count != 2)
        return LF_OK;
    LF_TRY(take_points(self, err));
    return lf_extractor_load(self->extractor, self->points, err);
}

static lf_status change_points(editor *self, const edit *asked, lf_error *err)
{
    if (strcmp(asked->action, "add") == 0)
        return add(self, asked, err);
    if (strcmp(asked->action, "move") == 0)
        return move(self, asked, err);
    if (strcmp(asked->action, "remove") == 0)
        return lf_extractor_remove_point(self->extractor, self->touched, err);
    if (strcmp(asked->action, "name") == 0)
        return lf_extractor_set_label(self->extractor, self->touched, asked->label, err);
    if (strcmp(asked->action, "join") == 0)
        return lf_extractor_connect(self->extractor, self->touched, (uint32_t)asked->other, err);
    return LF_FAIL(err, LF_ERR_ARGUMENT, "there is no action \"%s\"", asked->action);
}

static lf_status step_forward(editor *self, const edit *asked, lf_error *err)
{
    if (strcmp(asked->action, "grow") == 0) {
        LF_TRY(lf_extractor_grow(self->extractor, NULL, err));
    } else {
        LF_TRY(change_points(self, asked, err));
        LF_TRY(update(self, err));
    }
    self->undoable = lf_imin(self->undoable + 1, LF_UNDO_DEPTH);
    self->redoable = 0;
    return LF_OK;
}

/* The points that the editor started with are as far back as it goes. */
static lf_status travel(editor *self, int steps, lf_error *err)
{
    if ((steps < 0 ? self->undoable : self->redoable) == 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is nothing to %s", steps < 0 ? "undo" : "redo");
    LF_TRY(steps < 0 ? lf_extractor_undo(self->extractor, err) : lf_extractor_redo(self->extractor, err));
    self->undoable += steps;
    self->redoable -= steps;
    return LF_OK;
}

lf_status editor_edit(editor *self, json_t *request, lf_error *err)
{
    edit asked = {.role = "", .position = {NAN, NAN, NAN}};
    json_error_t why;
    if (json_unpack_ex(request, &why, JSON_STRICT, "{s:s, s?s, s?s, s?I, s?I, s?[FFF]}", "action", &asked.action,
                       "role", &asked.role, "label", &asked.label, "point", &asked.point, "other", &asked.other,
                       "position", &asked.position[0], &asked.position[1], &asked.position[2]) != 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "this is not an edit (%s)", why.text);
    if ((uint64_t)(asked.point | asked.other) > UINT32_MAX)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "no point has such an id");
    self->touched = (uint32_t)asked.point;
    self->seconds = 0;
    lf_status status = strcmp(asked.action, "undo") == 0   ? travel(self, -1, err)
                       : strcmp(asked.action, "redo") == 0 ? travel(self, 1, err)
                                                           : step_forward(self, &asked, err);
    self->unsaved |= status == LF_OK;
    LF_TRY(take_points(self, err));
    return status;
}

lf_status editor_start(editor *self, const lf_options *options, const lf_network *points, lf_error *err)
{
    LF_TRY(lf_extractor_create(self->results.volume, self->results.device, options, &self->extractor, err));
    if (points) {
        LF_TRY(lf_extractor_load(self->extractor, points, err));
        LF_TRY(update(self, err));
    }
    return take_points(self, err);
}

lf_status editor_save(editor *self, lf_error *err)
{
    if (!self->unsaved)
        return LF_OK;
    LF_TRY(lf_network_write(self->results.network, self->path, err));
    self->unsaved = false;
    self->saved = true;
    return LF_OK;
}

void editor_end(editor *self)
{
    results_forget(&self->results);
    lf_network_free(self->points);
    lf_extractor_free(self->extractor);
}
