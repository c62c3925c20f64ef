/* Points as text: 3D Slicer's .fcsv files and tables, and whatever people type. */
#ifndef LF_POINT_TABLE_H
#define LF_POINT_TABLE_H

#include "lib/network/network.h"
#include "lib/points/cells.h"

/* Which column holds what. Each is -1 if there is none. */
typedef struct {
    int axis[3], label, role, selected;
    int defined; /* 0 marks a point that is not placed */
    int status;  /* anything but 2 does */
    int width;   /* a row with more cells is faulty; 0 allows any */
    int first_row;
    double unit[3];
    bool doubtful_space; /* the file names one that cannot be trusted */
    lf_network_source source;
} lf_columns;

/* Finds the columns from the comments and the headings. Returns false if they say nothing: the rows are then bare. */
bool lf_find_columns(const lf_cells *cells, bool named_fcsv, lf_columns *out);

/* Appends the points in the space that `source` then names, which may be unknown. */
lf_status lf_parse_point_table(lf_bytes file, bool named_fcsv, lf_space given, lf_sketch *sketch,
                               lf_network_source *source, lf_error *err);

/* Appends the point "X,Y,Z" or "X,Y,Z,LABEL". */
lf_status lf_parse_point(const char *text, lf_sketch *sketch, lf_error *err);

/* Moves the points from `space` to RAS. If the space is unknown they stay, unless `volume` shows that to be wrong. */
lf_status lf_points_to_ras(lf_point *points, int count, lf_space space, const lf_volume *volume, lf_error *err);

#endif
