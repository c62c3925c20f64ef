/* Text as rows of cells, and cells as numbers. */
#ifndef LF_CELLS_H
#define LF_CELLS_H

#include "lib/base/array.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

typedef struct {
    int line;         /* where it starts, from 1 */
    int first, count; /* of its cells, without the empty ones at its end */
} lf_row;

/* The rows that are not empty. A zeroed one has none. */
typedef struct {
    char separator; /* ' ' stands for any run of blanks */
    LF_ARRAY(lf_row) rows;
    lf_ints starts; /* of each cell in `text` */
    lf_text text;
    int open_quote; /* the line of a row whose quotation mark is never closed, or 0 */
    bool cut;       /* there were too many rows, and the rest are left out */
} lf_cells;

/* Decodes UTF-8, or UTF-16 that has its byte-order mark. Typographic spaces and minus signs become plain ones. Free
 * `out`, which comes zeroed, even after a failure. */
lf_status lf_decode_text(lf_bytes file, lf_text *out, lf_error *err);

/* Returns false if memory runs out. */
bool lf_cells_split(lf_cells *cells, const lf_text *text, char separator, int most_rows);
void lf_cells_free(lf_cells *cells);

/* A trimmed cell; "" for any column that the row lacks. */
const char *lf_cell(const lf_cells *cells, const lf_row *row, int column);

/* The last point or comma that a digit follows, or 0. */
char lf_decimal_mark(const char *cell);

/* Reads a finite number such as "1234.5", "1234,5" or "1.234,5", which may start or end a list, as "(1," and "3)" do.
 */
bool lf_read_number(const char *cell, double *out);

#endif
