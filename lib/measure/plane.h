/* One cross-section while its shape is being fitted. Lengths are in units of the blur, and grey values run from the
 * background (0) to the lumen (1). */
#ifndef LF_PLANE_H
#define LF_PLANE_H

#include "lib/measure/calcium.h"
#include "lib/measure/section.h"

#define LF_RESOLVED 2.5 /* the least half width at which a wall is seen apart from the opposite one */
#define LF_MAX_RAYS 32

typedef struct {
    const lf_optics *optics;
    const lf_station *station;
    lf_matrix to_blur;   /* from the plane, in radii */
    lf_vec origin, u, v; /* in voxel indices: the axis, and a unit's step along each direction */
    double lumen;
    lf_contour shape, expected;
    int terms, rays;
    lf_wall *wall;
    lf_calcium calcium;
} lf_plane;

typedef struct {
    int point; /* of the wall */
    lf_flat at, outward;
    double length;
} lf_ray;

/* What the scan shows at the wall. Each ray has a spot inside and one outside; those in the lumen's core follow. */
typedef struct {
    int count;
    lf_flat spots[LF_MAX_SPOTS];
    double grey[LF_MAX_SPOTS], background[LF_MAX_SPOTS], variance[LF_MAX_SPOTS]; /* infinite where the wall is hidden */
    double seen, brightest;
    double misfit; /* the root mean square of the residuals where the wall shows */
} lf_reading;

/* plane.c */

/* From a station's plane, in its radii, to units of the blur. */
lf_matrix lf_whitening(const lf_optics *optics, const lf_station *station);

void lf_plane_start(const lf_optics *optics, const lf_station *station, lf_plane *p);

bool lf_plane_has_spot(const lf_plane *p, lf_flat spot);

void lf_plane_read_scan(const lf_plane *p, const lf_flat *spots, int count, double *out);

/* Without the bloom of any calcium that has been found. */
void lf_plane_read(const lf_plane *p, const lf_flat *spots, int count, double *out);

/* The shape's least and greatest half widths. */
lf_flat lf_plane_half_widths(const lf_plane *p);

void lf_plane_place_wall(lf_plane *p);

lf_ray lf_plane_ray(const lf_plane *p, int k);

/* The network's circle is expected, less and less firmly as the image leads away from it. */
void lf_plane_add_priors(const lf_plane *p, double firmness, lf_equations *e);

/* Takes a step that moves no part of the wall further than `limit`, and returns how far it moved. */
double lf_plane_advance(lf_plane *p, lf_equations *e, double limit);

/* edges.c */

/* Draws the shape to where the image is half as bright as at its middle. That is rough, but reaches far. */
void lf_approach_wall(lf_plane *p, int steps);

/* A disc can settle in one corner of a flat or a wide lumen, from where the rest looks like a side branch. So rays are
 * cast from the shape's middle until they leave the lumen. A side branch or a neighbour leaves notches in what they
 * span. Returns whether it has none, and has become the shape. */
bool lf_span_lumen(lf_plane *p);

/* Calcium can mimic any lumen beside it, so the grey values do not place the wall there. Its own edge does, which
 * for a thin sheet lies a little beyond the steepest rise. */
void lf_add_calcium_edges(const lf_plane *p, lf_equations *e);

/* match.c */

void lf_read_wall(const lf_plane *p, lf_reading *r);

/* The normal equations of the shape's terms, and after them the optics' if those are wanted. */
void lf_match_wall(const lf_plane *p, lf_reading *r, bool with_optics, lf_equations *e);

void lf_add_optics_evidence(const lf_plane *p, lf_reading *r, lf_equations *evidence);

#endif
