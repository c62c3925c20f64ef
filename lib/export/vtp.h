/* Writing VTK's XML PolyData (.vtp), with its frame tagged for 3D Slicer. */
#ifndef LF_VTP_H
#define LF_VTP_H

#include <lumenfit/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The values' C types are double, float, int32_t and `const char *`. */
typedef enum { LF_VTP_DOUBLE, LF_VTP_FLOAT, LF_VTP_INT, LF_VTP_STRING } lf_vtp_type;

typedef struct {
    const char *name; /* NULL ends a list */
    lf_vtp_type type;
    int components;
    const void *values;
    size_t count; /* of tuples, in field data only; elsewhere there is one for each point or cell */
} lf_vtp_array;

typedef struct {
    lf_vtp_type point_type; /* LF_VTP_DOUBLE or LF_VTP_FLOAT */
    const void *points;     /* x, y and z of each, in millimetres */
    size_t point_count;
    const uint32_t *corners; /* the indices of each cell's points, cell after cell */
    const uint32_t *ends;    /* for polylines, where each one stops in `corners`; NULL if the cells are triangles */
    size_t cell_count;
    const lf_vtp_array *point_data, *cell_data, *field_data; /* lists; each may be NULL */
    bool lps;                                                /* the points are in LPS, not RAS */
} lf_vtp;

/* On failure an existing file is left as it was, and the message names the path. */
lf_status lf_vtp_write(const lf_vtp *data, const char *path, lf_error *err);

#endif
