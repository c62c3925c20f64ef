/* Telling a table's points from the rows round them, and reading what those say. */
#include "lib/points/rows.h"

#include "lib/base/error.h"
#include "lib/base/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define UNKNOWN_AXES                                                                                                   \
    "these words may name the columns, but are not understood; use the headings x, y, z (or r, a, s; l, p, s; i, j, "  \
    "k)"

int lf_find_numbers(const lf_cells *cells, const lf_row *row, int last[3])
{
    int count = 0;
    double number;
    for (int c = 0; c < row->count; c++)
        if (lf_read_number(lf_cell(cells, row, c), &number)) {
            memmove(last, last + 1, 2 * sizeof *last);
            last[2] = c;
            count++;
        }
    return count;
}

/* Such as "#DIV/0!", "#N/A", or the "####" of a column that is too narrow. */
static bool is_spreadsheet_error(const char *cell)
{
    const size_t length = strspn(cell, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return length > 2 &&
           (lf_is_one_of(cell + length, "!|?") || lf_is_one_of(cell, "#N/A|#NV|#N/D") || !cell[strspn(cell, "#")]);
}

bool lf_is_remark(const lf_cells *cells, const lf_row *row)
{
    const char *first = lf_cell(cells, row, 0);
    int last[3] = {0};
    if (first[0] == '#' && is_spreadsheet_error(first))
        return lf_find_numbers(cells, row, last) < 2;
    if (first[0] == '#')
        return !isdigit((unsigned char)first[1]) || lf_find_numbers(cells, row, last) < 3;
    return strncmp(first, "```", 3) == 0 || (cells->separator == '|' && strstr(lf_cell(cells, row, 1), "---"));
}

/* A row before the first point is passed over only if it cannot be a mistyped point. */
static bool is_title(const lf_cells *cells, const lf_row *row)
{
    int last[3] = {0}, words = 0;
    for (int c = 0; c < row->count; c++)
        for (const char *at = lf_cell(cells, row, c); *at; at += strspn(at, " \t,;")) {
            size_t length = strcspn(at, " \t,;");
            words += length && length == strspn(at, "0123456789+-.");
            at += length;
        }
    return words < 3 && lf_find_numbers(cells, row, last) < 2;
}

bool lf_is_summary(const lf_table *r, const lf_row *row)
{
    return lf_names_summary(lf_cell(&r->cells, row, 0)) ||
           lf_names_summary(lf_cell(&r->cells, row, r->bare ? row->count - 1 : r->columns.label));
}

static bool rows_are_numbered(const lf_table *r)
{
    double number, next = -1;
    int count = 0, last[3] = {0};
    for (const lf_row *row = r->cells.rows.at + r->columns.first_row; row < r->cells.rows.at + r->cells.rows.count;
         row++) {
        if (lf_is_remark(&r->cells, row) || lf_is_summary(r, row))
            continue;
        if (lf_find_numbers(&r->cells, row, last) != 4 || !lf_read_number(lf_cell(&r->cells, row, 0), &number) ||
            (count ? number != next : number != 0 && number != 1))
            return false;
        next = number + 1;
        count++;
    }
    return count > 1;
}

lf_status lf_at_line(lf_status status, const lf_row *row, lf_error *err)
{
    char where[32];
    snprintf(where, sizeof where, "line %d", row->line);
    if (status != LF_OK)
        lf_explain_within(err, where);
    return status;
}

/* Whether the cells only number the columns, as "V1,V2,V3" and "Points:0,Points:1,Points:2" do. */
static bool numbers_columns(const lf_cells *cells, const lf_row *row, const int axis[3], const char *stems)
{
    long first = 0;
    for (int k = 0; k < 3; k++) {
        const char *cell = lf_cell(cells, row, axis[k]);
        const size_t stem = strcspn(cell, "0123456789");
        char *end;
        const long number = strtol(cell + stem, &end, 10);
        first = k ? first : number;
        if (!cell[stem] || *end || number - k != first || !lf_spells(cell, stem, stems))
            return false;
    }
    return true;
}

/* pandas heads its columns 0, 1, 2, which could be a point unless an index comes first or the rows have fractions. */
static lf_status skip_numbered_heading(lf_table *r, lf_error *err)
{
    const lf_row *row = r->cells.rows.at + r->columns.first_row;
    const int indexed = !*lf_cell(&r->cells, row, 0);
    if (r->columns.first_row + 1 >= r->cells.rows.count || strcmp(lf_cell(&r->cells, row, indexed), "0") != 0 ||
        !numbers_columns(&r->cells, row, (int[]){indexed, indexed + 1, indexed + 2}, "") ||
        (row->count > indexed + 3 && strcmp(lf_cell(&r->cells, row, indexed + 3), "3") != 0))
        return LF_OK;
    bool certain = indexed || row->count > 3;
    for (int c = 0; c < row[1].count; c++)
        certain |= lf_decimal_mark(lf_cell(&r->cells, row + 1, c)) != 0;
    r->columns.first_row++;
    return certain
               ? LF_OK
               : lf_at_line(
                     LF_FAIL(
                         err, LF_ERR_FORMAT,
                         "0, 1, 2 may be headings or a point; put the headings x, y, z in their place, or above them"),
                     row, err);
}

/* Words that stand over the three numbers, as headings do, may mean any order or space. */
static bool has_foreign_headings(const lf_table *r)
{
    const lf_row *row = r->cells.rows.at + r->columns.first_row;
    int axis[3] = {0};
    double number;
    if (!r->columns.first_row || r->cells.separator == ' ' || row[-1].count != row->count ||
        lf_find_numbers(&r->cells, row, axis) < 3 || lf_is_remark(&r->cells, row - 1))
        return false;
    for (int k = 0; k < 3; k++)
        if (!*lf_cell(&r->cells, row - 1, axis[k]) || lf_read_number(lf_cell(&r->cells, row - 1, axis[k]), &number))
            return false;
    return !numbers_columns(&r->cells, row - 1, axis, "V|X|Var|col|column|Points:|Points_");
}

lf_status lf_find_first_point(lf_table *r, lf_error *err)
{
    const lf_row *rows = r->cells.rows.at;
    int *first = &r->columns.first_row;
    if (*first > 0)
        return LF_OK;
    while (*first < r->cells.rows.count &&
           (lf_is_remark(&r->cells, &rows[*first]) || is_title(&r->cells, &rows[*first])))
        ++*first;
    if (!r->bare || *first == r->cells.rows.count)
        return LF_OK;
    if (has_foreign_headings(r))
        return lf_at_line(LF_FAIL(err, LF_ERR_FORMAT, UNKNOWN_AXES), &rows[*first - 1], err);
    LF_TRY(skip_numbered_heading(r, err));
    r->numbered = rows_are_numbered(r);
    return LF_OK;
}

static bool is_axis(const lf_table *r, int column)
{
    return column == r->columns.axis[0] || column == r->columns.axis[1] || column == r->columns.axis[2];
}

/* A row that is no point. Of the headings, only those over empty columns are remarks. */
static lf_status read_remark(lf_table *r, const lf_row *row, lf_error *err)
{
    const bool headings = !r->bare && row + 1 == r->cells.rows.at + r->columns.first_row;
    int last[3] = {0};
    if (lf_find_numbers(&r->cells, row, last) >= 3) /* a point that is commented out */
        return LF_OK;
    lf_text text = {0};
    lf_text_put(&text, "");
    for (int c = 0; c < row->count; c++)
        if (!headings ||
            (!is_axis(r, c) && r->columns.first_row < r->cells.rows.count && !*lf_cell(&r->cells, row + 1, c)))
            lf_text_print(&text, "%s ", lf_cell(&r->cells, row, c));
    const lf_status status = text.failed ? LF_NO_MEMORY(err)
                             : r->bare && lf_speaks_of_other_axes(text.at)
                                 ? LF_FAIL(err, LF_ERR_FORMAT, UNKNOWN_AXES)
                                 : lf_take_remark(text.at, row->line, &r->columns, &r->hints, err);
    free(text.at);
    return status;
}

/* Returns the space that a label's cell names: that is a statement only if every row makes it. */
static lf_space read_space_cells(lf_table *r, const lf_row *row)
{
    lf_space in_label = LF_SPACE_UNKNOWN;
    for (int c = 0; c < row->count; c++) {
        const char *cell = lf_cell(&r->cells, row, c);
        const lf_space space = lf_space_named(cell);
        if (r->bare || c == r->columns.label)
            in_label = space ? space : in_label;
        else if (space && (space != LF_SPACE_VOXEL || c == r->columns.space || c == r->columns.row_unit))
            lf_hint_space(&r->hints, space, row->line);
        else if (c == r->columns.space && *cell && !r->hints.doubt)
            r->hints.doubt = row->line;
    }
    return in_label;
}

lf_status lf_read_surroundings(lf_table *r, lf_error *err)
{
    lf_hints labels = {0};
    r->spaced = true;
    LF_EACH (const lf_row, row, r->cells.rows)
        if (row < r->cells.rows.at + r->columns.first_row || lf_is_remark(&r->cells, row)) {
            LF_TRY(lf_at_line(read_remark(r, row, err), row, err));
        } else if (!lf_is_summary(r, row)) {
            const lf_space space = read_space_cells(r, row);
            r->spaced &= space != LF_SPACE_UNKNOWN;
            labels.doubt = space == LF_SPACE_LPS && !labels.doubt ? row->line : labels.doubt;
            if (space)
                lf_hint_space(&labels, space, row->line);
        }
    if (r->spaced && labels.space) {
        lf_hint_space(&r->hints, labels.space, r->cells.rows.at[r->columns.first_row].line);
        r->hints.conflict = labels.conflict ? labels.conflict : r->hints.conflict;
    } else if (!r->hints.doubt) {
        r->hints.doubt = labels.doubt;
    }
    return LF_OK;
}

lf_status lf_settle_space(const lf_table *r, lf_space given, lf_network_source *source, lf_error *err)
{
    const lf_hints *hints = &r->hints;
    *source = r->columns.source;
    if (hints->conflict)
        return LF_FAIL(err, LF_ERR_FORMAT, "line %d states another space than an earlier one; give all points in one",
                       hints->conflict);
    if (source->space && hints->space && hints->space != source->space)
        return LF_FAIL(err, LF_ERR_FORMAT, "it states two different spaces for its points; remove the wrong one");
    if (!source->space && !hints->doubt)
        source->space = hints->space;
    if (source->space || given)
        return LF_OK;
    if (hints->doubt)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "line %d speaks of the points' space, but not plainly as RAS, LPS or voxel indices; say which "
                       "it is with --space",
                       hints->doubt);
    if (r->columns.doubtful_space)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "its coordinate system is neither RAS nor LPS; say which it is with --space");
    return LF_OK;
}
