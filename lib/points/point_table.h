/* Points as text: 3D Slicer's .fcsv files and tables, and whatever people type. */
#ifndef LF_POINT_TABLE_H
#define LF_POINT_TABLE_H

#include "lib/network/network.h"
#include "lib/points/cells.h"

/* Which column holds what. Each is -1 if there is none. */
typedef struct {
    int axis[3], label, role, selected, space, row_unit;
    int defined; /* 0 marks a point that is not placed */
    int status;  /* anything but 2 does */
    int width;   /* a row with more cells is faulty; 0 allows any */
    int first_row;
    double unit[3];
    bool has_unit;       /* the headings give it */
    bool doubtful_space; /* the file names one that cannot be trusted */
    bool fcsv;
    lf_network_source source;
} lf_columns;

/* Finds the columns from the comments and the headings. Returns false if they say nothing: the rows are then bare. */
bool lf_find_columns(const lf_cells *cells, bool named_fcsv, lf_columns *out);

#define LF_WORD_SIZE 32

/* Takes the next word off `text`; "PosX" is two. Returns false, and an empty word, at the end. */
bool lf_take_word(const char **text, char word[LF_WORD_SIZE]);
lf_space lf_space_named(const char *word);

/* remarks.c */

/* What a table's remarks and cells say of its space. */
typedef struct {
    lf_space space;
    int doubt, conflict; /* the first line that hints at one, and the first that states a second; 0 if there is none */
} lf_hints;

void lf_hint_space(lf_hints *hints, lf_space space, int line);

/* Takes what a title or a comment says of the space and the unit. */
lf_status lf_take_remark(const char *text, int line, lf_columns *columns, lf_hints *hints, lf_error *err);

/* Whether it suggests that three bare numbers are anything but x, y and z in that order. */
bool lf_speaks_of_other_axes(const char *text);

/* summaries.c */

/* Whether a cell says such as "Total" or "Mean". */
bool lf_names_summary(const char *cell);

/* "Min", "max" and "median" may be labels too, so they count only where the position is that of the earlier points. */
bool lf_is_order_statistic(const char *cell, const double position[3], const lf_sketch *earlier);

/* point_table.c */

/* Appends the points in the space that `source` then names, which may be unknown. */
lf_status lf_parse_point_table(lf_bytes file, bool named_fcsv, lf_space given, lf_sketch *sketch,
                               lf_network_source *source, lf_error *err);

/* Appends the point "X,Y,Z" or "X,Y,Z,LABEL". */
lf_status lf_parse_point(const char *text, lf_sketch *sketch, lf_error *err);

/* Moves the points from `space` to RAS. If the space is unknown they stay, unless `volume` shows that to be wrong. */
lf_status lf_points_to_ras(lf_point *points, int count, lf_space space, const lf_volume *volume, lf_error *err);

#endif
