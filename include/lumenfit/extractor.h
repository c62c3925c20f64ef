/* An extractor holds one volume on one device, the user's points, and the network fitted to them. Edit the points,
 * then update. Lengths are world millimetres (RAS). Use an extractor from one thread at a time. */
#ifndef LUMENFIT_EXTRACTOR_H
#define LUMENFIT_EXTRACTOR_H

#include <lumenfit/device.h>
#include <lumenfit/network.h>
#include <lumenfit/volume.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The parameters of LF_MODEL_PAPER. Grey values are scaled so that the background is 0 and the clicked lumen 1. */
typedef struct {
    double strain_weight;          /* lambda */
    double strain_factor;          /* m, which multiplies lambda in the second stage */
    double min_radius, max_radius; /* Rmin and Rmax; 0 leaves the bound to the voxel size */
    double min_height;             /* Hmin */
    double max_background;         /* Bmax */
} lf_paper_options;

/* Called now and then during an update, in the caller's thread, with a fraction from 0 to 1. Return false to cancel. */
typedef bool (*lf_progress)(void *user, const char *stage, double fraction);

typedef struct {
    lf_model model;
    lf_paper_options paper;
    bool straight;         /* start each connection as a straight line instead of tracing it */
    const lf_volume *mask; /* a segmentation (not 0 inside), on any grid, to trace in; it must outlive the extractor */
    lf_progress progress;  /* may be NULL */
    void *user;
} lf_options;

/* Where the last update's time went, in seconds, and how much work it did. */
typedef struct {
    double calibrate, trace, fit, check;
    double trace_cost, project, normal_equations; /* the back end's share of `trace` and `fit`, transfers included */
    size_t bricks_traced, lines_projected, voxels_projected, steps;
} lf_profile;

typedef struct lf_extractor lf_extractor;

LF_API lf_options lf_options_defaults(void);

/* The volume and the device must outlive the extractor. `options` may be NULL for the defaults. */
LF_API lf_status lf_extractor_create(const lf_volume *volume, lf_device *device, const lf_options *options,
                                     lf_extractor **out, lf_error *err);

/* Accepts NULL. */
LF_API void lf_extractor_free(lf_extractor *extractor);

/* Edits. Each changes the points alone, or nothing if it fails; the network follows at the next update. */

/* Replaces the points and connections by those of `network`. If it is a fitted one, the next update starts from
 * it. That update learns the scan's grey values afresh; other edits keep them. */
LF_API lf_status lf_extractor_load(lf_extractor *extractor, const lf_network *network, lf_error *err);

/* An outlet becomes a new branch, or marks its place if it lies along one. An anchor pins the centreline if it lies in
 * the lumen of a branch, and otherwise reroutes the nearest branch through itself. `label` and `id` may be NULL. */
LF_API lf_status lf_extractor_add_point(lf_extractor *extractor, const double position[3], lf_role role,
                                        const char *label, uint32_t *id, lf_error *err);
LF_API lf_status lf_extractor_move_point(lf_extractor *extractor, uint32_t id, const double position[3], lf_error *err);

/* `label` may be NULL, for none. */
LF_API lf_status lf_extractor_set_label(lf_extractor *extractor, uint32_t id, const char *label, lf_error *err);

/* Its connections go with it, except that a point with just two leaves one between its neighbours. */
LF_API lf_status lf_extractor_remove_point(lf_extractor *extractor, uint32_t id, lf_error *err);

/* Asks for the vessel between two points. Between two that are already in the network, this closes a loop. */
LF_API lf_status lf_extractor_connect(lf_extractor *extractor, uint32_t from, uint32_t to, lf_error *err);
LF_API lf_status lf_extractor_disconnect(lf_extractor *extractor, uint32_t from, uint32_t to, lf_error *err);

/* A new network with the points and connections as edited, pending or not, and nothing else. The caller frees it. */
LF_API lf_status lf_extractor_get_points(const lf_extractor *extractor, lf_network **out, lf_error *err);

/* Traces, fits and checks what the edits since the last update touch. On failure or cancellation the network stays
 * as it was and the edits stay pending. A branch that the image does not support is no failure: see `gaps`.
 * With fewer than two points it fails, but still counts as a step to undo, and the next network is made afresh. */
LF_API lf_status lf_extractor_update(lf_extractor *extractor, lf_error *err);

/* Bounds on growing; 0 is none. */
typedef struct {
    double min_radius; /* a branch ends where it stays thinner than this */
    double reach;      /* how far along the vessels to go from the network, or from a lone point */
} lf_grow_options;

LF_API lf_grow_options lf_grow_defaults(void);

/* An update that also finds the vessels which lead on from the network, and follows each as far as the image supports
 * it. One point is enough. Each end found becomes an outlet, and each loop three waypoints with their connections. It
 * is one step to undo, and fails or is cancelled as an update is. `options` may be NULL for the defaults. */
LF_API lf_status lf_extractor_grow(lf_extractor *extractor, const lf_grow_options *options, lf_error *err);

#define LF_UNDO_DEPTH 64

/* Drops the pending edits if there are any, and otherwise returns to the points and the network that the last update
 * started from. It fails when there is nothing left to undo. */
LF_API lf_status lf_extractor_undo(lf_extractor *extractor, lf_error *err);

/* Takes back an undo. It fails when there is none, or an edit has been made since. */
LF_API lf_status lf_extractor_redo(lf_extractor *extractor, lf_error *err);

/* The result of the last update; empty before the first. It is valid until the next update, undo or redo. */
LF_API const lf_network *lf_extractor_get_network(const lf_extractor *extractor);

LF_API const lf_profile *lf_extractor_get_profile(const lf_extractor *extractor);

#ifdef __cplusplus
}
#endif
#endif
