/* A vessel network: what the user said, and what was fitted. Lengths are world millimetres (RAS). */
#ifndef LUMENFIT_NETWORK_H
#define LUMENFIT_NETWORK_H

#include <lumenfit/volume.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LF_LABEL_SIZE 256 /* bytes of UTF-8, the terminator included */
#define LF_MAX_POINTS 10000

typedef enum {
    LF_OUTLET,   /* an end; it keeps its place along the vessel and slides to the lumen's centre */
    LF_INLET,    /* an end that branches run away from; with no inlet, the first point serves as one */
    LF_WAYPOINT, /* a hint along the way, which may lie outside the lumen */
    LF_ANCHOR,   /* the centreline passes exactly through it */
} lf_role;

typedef struct {
    uint32_t id; /* stable across edits and files; never 0 */
    lf_role role;
    double position[3]; /* as clicked */
    char label[LF_LABEL_SIZE];
} lf_point;

/* Says that a vessel runs between two points. A point without connections is joined to the nearest inlet. */
typedef struct {
    uint32_t from, to; /* point ids */
} lf_connection;

typedef struct {
    double position[3];
    double radius;            /* of the circle with the lumen's area; linear along an edge */
    double lumen, background; /* grey values of the intensity model */
    double support;           /* evidence for a vessel here, from 0 to 1; under 0.5 counts as none */
    uint32_t point;           /* the id of the point that this vertex stands for, or 0 */
    bool unresolved;          /* the radius is below what the scan resolves, and rests on the lumen's brightness */
} lf_vertex;

typedef struct {
    uint32_t from, to; /* vertex indices */
} lf_edge;

/* A run of edges between ends and furcations, each starting where the one before it stops, away from the inlet. */
typedef struct {
    uint32_t id; /* stable across edits and files; never 0 */
    uint32_t first_edge, edge_count;
    double length;
} lf_branch;

/* A stretch of a branch where the image shows no vessel. */
typedef struct {
    uint32_t branch;    /* its id */
    double position[3]; /* the middle of the stretch */
    double length;
} lf_gap;

/* What was learnt about the scan; all 0 where that is unknown. */
typedef struct {
    double background, lumen, noise; /* grey values */
    double blur;                     /* the Gaussian's standard deviation along the finest axis */
} lf_imaging;

typedef enum {
    LF_MODEL_DISC,  /* a blurred disc, with priors scaled by the noise */
    LF_MODEL_PAPER, /* the Butterworth profile and the strain term of Wong, So and Chung (2012) */
} lf_model;

/* Read its fields freely. Only the library makes and frees one. A list of points or a sketch has no vertices. */
typedef struct {
    lf_point *points;
    size_t point_count;
    lf_connection *connections;
    size_t connection_count;
    lf_vertex *vertices;
    size_t vertex_count;
    lf_edge *edges;
    size_t edge_count;
    lf_branch *branches;
    size_t branch_count;
    lf_gap *gaps;
    size_t gap_count;
    lf_imaging imaging;
    lf_model model;
    uint32_t scan_mark;    /* a checksum of the scan round the first point, by which it is known again; 0 if unknown */
    double *radius_errors; /* the standard error of each vertex's radius, or 0 where that is unknown; may be NULL */
} lf_network;

/* Reads 3D Slicer's markups (.mrk.json, .fcsv), a table of points as text, a sketch or a saved network, told apart by
 * content. */
LF_API lf_status lf_network_read(const char *path, lf_network **out, lf_error *err);

typedef enum {
    LF_SPACE_UNKNOWN,
    LF_SPACE_RAS,
    LF_SPACE_LPS,
    LF_SPACE_VOXEL, /* indices from 0, which may be fractions; a whole number is a voxel's centre */
} lf_space;

/* A zeroed one has the defaults. Messages name these as the command does: --space, --point. */
typedef struct {
    /* Of `points`, and of a table that does not state its own. If it is unknown they are taken as RAS, and refused with
     * LF_ERR_ARGUMENT if they then miss the vessels of `volume` but would hit them in another space. */
    lf_space space;
    const lf_volume *volume;   /* may be NULL, except for voxel indices */
    const char *const *points; /* further points, each "X,Y,Z" or "X,Y,Z,LABEL"; it ends in NULL, or is NULL */
} lf_network_options;

typedef struct {
    const char *format; /* a static description of the file's */
    lf_space space;     /* as the file states it; of several, the first */
} lf_network_source;

/* `options` and `source` may be NULL, and so may `path` if the options give points. */
LF_API lf_status lf_network_read_with(const char *path, const lf_network_options *options, lf_network **out,
                                      lf_network_source *source, lf_error *err);

/* Writes lumenfit's JSON format. On failure an existing file is left as it was. */
LF_API lf_status lf_network_write(const lf_network *network, const char *path, lf_error *err);

/* The point with that id, or NULL. */
LF_API const lf_point *lf_network_find_point(const lf_network *network, uint32_t id);

/* Accepts NULL. */
LF_API void lf_network_free(lf_network *network);

typedef struct {
    double centre_mean, centre_max; /* distance between the two axes, taken both ways */
    double radius_mean, radius_max; /* absolute radius error, further than three radii from any furcation */
    double missed;                  /* the share of both axes that lies further apart than the true radius, 0 to 1 */
    int topology;                   /* the differences in the numbers of ends and of independent loops, summed */
} lf_score;

/* Scores a fitted network against another one that is taken as the truth. */
LF_API lf_status lf_network_compare(const lf_network *found, const lf_network *truth, lf_score *out, lf_error *err);

#ifdef __cplusplus
}
#endif
#endif
