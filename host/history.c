/* Undo and redo. Each swaps the current state with its neighbour in the history. */
#include "host/extractor.h"
#include "lib/base/error.h"

#include <string.h>

void lf_note_edit(lf_extractor *x)
{
    x->edited = true;
    while (x->redo_count)
        lf_state_free(&x->history[x->undo_count + --x->redo_count]);
}

void lf_remember(lf_extractor *x, lf_state before)
{
    lf_note_edit(x);
    if (x->undo_count == LF_UNDO_DEPTH) {
        lf_state_free(&x->history[0]);
        memmove(x->history, x->history + 1, (size_t)--x->undo_count * sizeof *x->history);
    }
    x->history[x->undo_count++] = before;
    x->edited = x->reloaded = false;
}

lf_status lf_remember_too_few(lf_extractor *x, lf_error *err)
{
    if (!x->edited || x->wanted.points.count >= 2)
        return LF_OK;
    lf_state bare = {0};
    if (!lf_sketch_copy(&bare.sketch, &x->wanted)) {
        lf_state_free(&bare);
        return LF_NO_MEMORY(err);
    }
    lf_remember(x, x->state);
    x->state = bare;
    return LF_OK;
}

lf_status lf_go_to(lf_extractor *x, lf_state *state, lf_error *err)
{
    lf_sketch wanted = {0};
    lf_status status = !lf_sketch_copy(&wanted, &state->sketch) ? LF_NO_MEMORY(err)
                       : state == &x->state                     ? LF_OK
                                                                : lf_publish(x, state, err);
    lf_sketch_free(status == LF_OK ? &x->wanted : &wanted);
    LF_TRY(status);
    x->wanted = wanted;
    x->edited = x->reloaded = false;
    return LF_OK;
}

lf_status lf_extractor_undo(lf_extractor *extractor, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    lf_extractor *x = extractor;
    LF_TRY(lf_remember_too_few(x, err));
    if (x->edited)
        return lf_go_to(x, &x->state, err);
    if (x->undo_count == 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is nothing to undo");
    LF_TRY(lf_go_to(x, &x->history[x->undo_count - 1], err));
    x->undo_count--;
    x->redo_count++;
    return LF_OK;
}

lf_status lf_extractor_redo(lf_extractor *extractor, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    lf_extractor *x = extractor;
    if (x->redo_count == 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is nothing to redo");
    LF_TRY(lf_go_to(x, &x->history[x->undo_count], err));
    x->undo_count++;
    x->redo_count--;
    return LF_OK;
}
