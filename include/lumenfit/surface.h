/* The wall of a network's lumen, as one closed surface of triangles. Lengths are world millimetres (RAS). */
#ifndef LUMENFIT_SURFACE_H
#define LUMENFIT_SURFACE_H

#include <lumenfit/measure.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LF_MAX_TRIANGLES 20000000

typedef struct {
    double extension; /* of each end, straight on, in that end's diameters: 0 to 100 */
    double fineness;  /* 2 halves the triangles' edges: 0.5 to 8 */
    bool open;        /* leave out the caps' triangles */
} lf_surface_options;

/* The flat face that closes an end, at right angles to the vessel. */
typedef struct {
    char name[LF_LABEL_SIZE]; /* unique: the point's label, or else "inlet" or "outlet" and the point's id */
    uint32_t point, branch;   /* ids; `point` is 0 if the end stands for none */
    bool inlet;
    double centre[3], normal[3]; /* the normal is a unit vector out of the lumen */
    double area;
    double extension; /* from the network's end; more than was asked for, if the cap would lie in a furcation */
    bool shortened;   /* the extension stops short of a vessel that is in its way */
    size_t first_triangle, triangle_count;
} lf_cap;

/* Read its fields freely. Only the library makes and frees one. */
typedef struct {
    double (*vertices)[3];
    size_t vertex_count;
    uint32_t (*triangles)[3]; /* vertex indices, anticlockwise from outside: the wall's, then each cap's */
    size_t triangle_count, wall_count;
    lf_cap *caps; /* inlets first */
    size_t cap_count;
    size_t buried_ends; /* ends that lie inside another vessel, and so have no cap */
    size_t crossings;   /* places where vessels run so far into each other that they were made one */
    size_t flaws; /* places where the wall may pass through itself; they take radii that differ far more than tenfold */
} lf_surface;

typedef enum { LF_SURFACE_STL, LF_SURFACE_PLY, LF_SURFACE_OBJ, LF_SURFACE_VTP, LF_SURFACE_ASCII_STL } lf_surface_format;
typedef enum { LF_SURFACE_RAS, LF_SURFACE_LPS } lf_surface_frame;

LF_API lf_surface_options lf_surface_defaults(void);

/* The wall follows the sections of `survey`, which must be this network's; if it is NULL, the network's circles.
 * `options` may be NULL for the defaults. The same arguments give the same surface. */
LF_API lf_status lf_surface_create(const lf_network *network, const lf_survey *survey,
                                   const lf_surface_options *options, lf_surface **out, lf_error *err);

/* The file says which frame it is in. Its faces are numbered 1 on the wall, and 2 + i on cap number i. On failure an
 * existing file is left as it was. */
LF_API lf_status lf_surface_write(const lf_surface *surface, lf_surface_format format, lf_surface_frame frame,
                                  const char *path, lf_error *err);

/* Accepts NULL. */
LF_API void lf_surface_free(lf_surface *surface);

#ifdef __cplusplus
}
#endif
#endif
