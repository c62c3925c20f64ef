#include "lib/points/rows.h"

#include "lib/base/error.h"
#include "lib/base/roles.h"
#include "lib/base/words.h"
#include "lib/network/network.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MAX_ROWS (2 * LF_MAX_POINTS) /* titles, comments and unplaced points included */
#define TRIAL_ROWS 300
#define NO "0|0.0|0,0|false|no"
#define YES "1|1.0|1,0|true|yes"

/* How well the text falls into points when split like this. */
static int rate_split(const lf_cells *cells, bool named_fcsv)
{
    lf_columns columns;
    if (lf_find_columns(cells, named_fcsv, &columns))
        return 4 * TRIAL_ROWS;
    int rating = 0, last[3] = {0};
    LF_EACH (const lf_row, row, cells->rows) {
        int numbers = lf_is_remark(cells, row) ? 0 : lf_find_numbers(cells, row, last);
        rating += numbers == 3 ? 3 : numbers > 3 ? 2 : numbers == 2;
    }
    return rating;
}

static bool split_best(const lf_text *text, bool named_fcsv, lf_cells *out)
{
    char best = 0;
    int best_rating = -1;
    for (const char *separator = ",;\t| "; *separator; separator++) {
        bool split = lf_cells_split(out, text, *separator, TRIAL_ROWS);
        int rating = split ? rate_split(out, named_fcsv) : 0;
        lf_cells_free(out);
        if (!split)
            return false;
        if (rating > best_rating) {
            best = *separator;
            best_rating = rating;
        }
    }
    return lf_cells_split(out, text, best, MAX_ROWS);
}

static lf_status read_position(lf_table *r, const lf_row *row, const int axis[3], double out[3], lf_error *err)
{
    const char *unit = lf_cell(&r->cells, row, r->columns.row_unit);
    if (*unit && lf_unit_length(unit) == 0 && lf_space_named(unit) != LF_SPACE_VOXEL)
        return LF_FAIL(err, LF_ERR_FORMAT, "the unit \"%.40s\" is not a known length", unit);
    for (int k = 0; k < 3; k++) {
        const char *cell = lf_cell(&r->cells, row, axis[k]);
        if (!*cell)
            return LF_FAIL(err, LF_ERR_FORMAT, "the coordinate in column %d is missing", axis[k] + 1);
        if (!lf_read_number(cell, &out[k]))
            return LF_FAIL(err, LF_ERR_FORMAT, "\"%.40s\" is not a plain number, such as -1234.5 or -1234,5", cell);
        out[k] *= !r->columns.has_unit && lf_unit_length(unit) != 0 ? lf_unit_length(unit) : r->columns.unit[k];
        char mark = lf_decimal_mark(cell);
        if (mark && r->decimal && mark != r->decimal)
            return LF_FAIL(err, LF_ERR_FORMAT,
                           "\"%.40s\" has a '%c' where earlier numbers have a '%c'; use one decimal mark, and no "
                           "thousands separator",
                           cell, mark, r->decimal);
        if (mark)
            r->decimal = mark;
    }
    return LF_OK;
}

/* Joins the cells from `first` to before `end`, as one line of text. */
static void join_label(const lf_table *r, const lf_row *row, int first, int end, lf_text *label)
{
    const lf_cells *cells = &r->cells;
    for (int c = first; c < end; c++)
        if (*lf_cell(cells, row, c) && !(r->spaced && lf_space_named(lf_cell(cells, row, c))))
            lf_text_print(label, "%s%s", label->size ? " " : "", lf_cell(cells, row, c));
    for (size_t at = 0; at < label->size; at++)
        if (iscntrl((unsigned char)label->at[at]))
            label->at[at] = ' ';
}

/* Three numbers, and any words round them. */
static lf_status read_bare_row(lf_table *r, const lf_row *row, double position[3], lf_text *label, lf_error *err)
{
    int axis[3] = {0}, numbers = lf_find_numbers(&r->cells, row, axis);
    if (numbers > 3 + r->numbered)
        return LF_FAIL(
            err, LF_ERR_FORMAT, "this row has %d numbers, and no heading above it says which are x, y and z%s", numbers,
            r->cells.separator == ',' && numbers <= 6 ? "; decimal commas need semicolons between the numbers" : "");
    if (numbers < 3 || axis[2] != axis[0] + 2)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "a point needs three plain numbers side by side, separated as in the other rows");
    join_label(r, row, r->numbered, axis[0], label);
    if (label->size && strchr(":,", label->at[label->size - 1]))
        label->at[--label->size] = 0;
    join_label(r, row, axis[2] + 1, row->count, label);
    return read_position(r, row, axis, position, err);
}

static lf_status read_role(const lf_table *r, const lf_row *row, lf_role *role, lf_error *err)
{
    const char *name = lf_cell(&r->cells, row, r->columns.role),
               *selected = lf_cell(&r->cells, row, r->columns.selected);
    if (!lf_is_one_of(selected, NO "|" YES "|"))
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "column %d says whether the point is selected, and must be 0 or 1, not \"%.40s\"",
                       r->columns.selected + 1, selected);
    *role = lf_is_one_of(selected, NO) ? LF_INLET : LF_OUTLET;
    for (int k = 0; k < LF_COUNT(lf_role_names); k++)
        if (lf_is_one_of(name, lf_role_names[k])) {
            *role = (lf_role)k;
            return LF_OK;
        }
    return *name ? LF_FAIL(err, LF_ERR_FORMAT, "the role \"%.40s\" is none of: inlet, outlet, waypoint, anchor", name)
                 : LF_OK;
}

static lf_status read_headed_row(lf_table *r, const lf_row *row, double position[3], lf_text *label, lf_error *err)
{
    const lf_columns *columns = &r->columns;
    int surplus = row->count > columns->width ? row->count - columns->width : 0, axis[3], last[3] = {0};
    bool worded =
        r->cells.separator == ' ' && columns->label >= 0 && lf_find_numbers(&r->cells, row, last) < columns->width;
    if (surplus && !worded)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "this row has %d cells for %d columns; quote a label or number that holds a '%c'", row->count,
                       columns->width, r->cells.separator);
    for (int k = 0; k < 3; k++)
        axis[k] = columns->axis[k] + (columns->axis[k] > columns->label ? surplus : 0);
    join_label(r, row, columns->label, columns->label + surplus + 1, label);
    return read_position(r, row, axis, position, err);
}

static bool is_unplaced(const lf_table *r, const lf_row *row)
{
    return lf_is_one_of(lf_cell(&r->cells, row, r->columns.defined), NO) ||
           lf_is_one_of(lf_cell(&r->cells, row, r->columns.status), "0|1|3");
}

/* Takes a row of units under the headings, if this is one. */
static bool take_units(lf_table *r, const lf_row *row)
{
    double unit[3];
    for (int k = 0; k < 3; k++) {
        const char *cell = lf_cell(&r->cells, row, r->columns.axis[k]);
        char name[32];
        cell += strspn(cell, "([");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(cell, ")]"), cell);
        unit[k] = strcmp(name, "-") == 0 ? r->columns.unit[k] : lf_unit_length(name);
        if (unit[k] == 0)
            return false;
    }
    memcpy(r->columns.unit, unit, sizeof unit);
    return true;
}

static lf_status read_row(lf_table *r, const lf_row *row, lf_error *err)
{
    if (lf_is_remark(&r->cells, row) || is_unplaced(r, row) || lf_is_summary(r, row) ||
        (!r->sketch->points.count && take_units(r, row)))
        return LF_OK;
    double position[3];
    lf_role role;
    lf_text label = {0};
    LF_TRY(read_role(r, row, &role, err));
    lf_status status = (r->bare ? read_bare_row : read_headed_row)(r, row, position, &label, err);
    if (status == LF_OK && !(label.size && lf_is_order_statistic(label.at, position, r->sketch)))
        status = label.failed ? LF_NO_MEMORY(err) : lf_sketch_add(r->sketch, position, role, label.at, err);
    free(label.at);
    return status;
}

static lf_status read_rows(lf_table *r, lf_error *err)
{
    if (r->cells.cut)
        return LF_FAIL(err, LF_ERR_FORMAT, "it has far more rows than the limit of %d points", LF_MAX_POINTS);
    if (r->cells.open_quote)
        return LF_FAIL(err, LF_ERR_FORMAT, "line %d: a quotation mark is never closed", r->cells.open_quote);
    const lf_row *rows = r->cells.rows.at;
    if (rows)
        LF_TRY(lf_find_first_point(r, err));
    if (rows && !r->columns.fcsv)
        LF_TRY(lf_read_surroundings(r, err));
    for (int k = r->columns.first_row; rows && k < r->cells.rows.count; k++)
        LF_TRY(lf_at_line(read_row(r, &rows[k], err), &rows[k], err));
    if (!r->sketch->points.count)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "it holds no placed point; a point is a row of three numbers, with or without a label");
    lf_settle_inlets(r->sketch);
    return LF_OK;
}

lf_status lf_parse_point_table(lf_bytes file, bool named_fcsv, lf_space given, lf_sketch *sketch,
                               lf_network_source *source, lf_error *err)
{
    lf_text text = {0};
    lf_table r = {.sketch = sketch};
    lf_status status = lf_decode_text(file, &text, err);
    if (status == LF_OK && !split_best(&text, named_fcsv, &r.cells))
        status = LF_NO_MEMORY(err);
    if (status == LF_OK) {
        r.bare = !lf_find_columns(&r.cells, named_fcsv, &r.columns);
        status = read_rows(&r, err);
    }
    if (status == LF_OK)
        status = lf_settle_space(&r, given, source, err);
    lf_cells_free(&r.cells);
    free(text.at);
    return status;
}

lf_status lf_parse_point(const char *text, lf_sketch *sketch, lf_error *err)
{
    double position[3];
    lf_text plain = {0};
    lf_status status = lf_decode_text((lf_bytes){(unsigned char *)text, strlen(text)}, &plain, err);
    char *at = plain.at, *end;
    for (int k = 0; k < 3 && status == LF_OK; k++) {
        position[k] = strtod(at, &end);
        bool read = end > at;
        end += strspn(end, " ");
        if (!read || (*end != ',' && (k < 2 || *end)))
            status = LF_FAIL(err, LF_ERR_ARGUMENT, "expected X,Y,Z or X,Y,Z,LABEL");
        at = end + (*end == ',');
        at += strspn(at, " ");
    }
    if (status == LF_OK && isdigit((unsigned char)*at) && at[strspn(at, "0123456789")] == ',')
        status = LF_FAIL(err, LF_ERR_ARGUMENT, "there are too many numbers; write them with decimal points");
    if (status == LF_OK)
        status = lf_sketch_add(sketch, position, sketch->points.count ? LF_OUTLET : LF_INLET, at, err);

    free(plain.at);
    return status;
}
