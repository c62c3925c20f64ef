/* A table of points while it is read, and the kinds of its rows. */
#ifndef LF_ROWS_H
#define LF_ROWS_H

#include "lib/points/point_table.h"

typedef struct {
    lf_cells cells;
    lf_columns columns;
    bool bare;     /* there are no headings */
    bool numbered; /* each bare row starts with its own number */
    bool spaced;   /* each row has a cell that names the space */
    lf_hints hints;
    char decimal; /* the mark seen so far, or 0 */
    lf_sketch *sketch;
} lf_table;

/* Counts the cells that are numbers, and gives the columns of the last three. */
int lf_find_numbers(const lf_cells *cells, const lf_row *row, int last[3]);

/* A comment, a code fence or a Markdown table's rule. Before three numbers, "#1" is a label. */
bool lf_is_remark(const lf_cells *cells, const lf_row *row);
bool lf_is_summary(const lf_table *r, const lf_row *row);

/* Names the row's line in the message, if `status` is a failure, and returns it. */
lf_status lf_at_line(lf_status status, const lf_row *row, lf_error *err);

/* Sets `columns.first_row` and `numbered`. This and the next need at least one row. */
lf_status lf_find_first_point(lf_table *r, lf_error *err);

/* Reads all but the points themselves: sets `hints`, `spaced`, and perhaps the unit. */
lf_status lf_read_surroundings(lf_table *r, lf_error *err);

/* Sets `source`. A space that the headings state outweighs a hint, but not another statement. */
lf_status lf_settle_space(const lf_table *r, lf_space given, lf_network_source *source, lf_error *err);

#endif
