#include "lib/points/cells.h"

#include "lib/base/error.h"

#include <csv.h>
#include <ctype.h>
#include <iconv.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define MAX_FILE_SIZE ((size_t)16 << 20)
#define MAX_COLUMNS 256 /* further cells are left out */

static void make_plain(lf_text *text)
{
    static const char *const swaps[][2] = {{"\u00a0", " "}, {"\u202f", " "}, {"\u2212", "-"}, {"\ufeff", ""}};
    const bool line_feeds = memchr(text->at, '\n', text->size);
    char *to = text->at;
    for (const char *from = text->at; from < text->at + text->size;) {
        int s = *from & 0x80 ? 0 : LF_COUNT(swaps);
        while (s < LF_COUNT(swaps) && strncmp(from, swaps[s][0], strlen(swaps[s][0])) != 0)
            s++;
        bool swapped = s < LF_COUNT(swaps);
        *to = *(swapped ? swaps[s][1] : from);
        /* Fixed-width exports pad with zeros, and 3D Slicer leaves the CR of a file that it loaded in its last cell. */
        to += *to != 0 && !(line_feeds && *to == '\r' && from[1] == ',');
        from += swapped ? strlen(swaps[s][0]) : 1;
    }
    *to = 0;
    text->size = (size_t)(to - text->at);
}

lf_status lf_decode_text(lf_bytes file, lf_text *out, lf_error *err)
{
    LF_TRY(lf_check_file_size(file.size, MAX_FILE_SIZE, err));
    bool wide = lf_starts_with(file, "\xff\xfe") || lf_starts_with(file, "\xfe\xff");
    iconv_t decoder = iconv_open("UTF-8", wide ? "UTF-16" : "UTF-8");
    if ((intptr_t)decoder == -1)
        return LF_FAIL(err, LF_ERR_FORMAT, "this system cannot decode it; save it as UTF-8");
    size_t room = 2 * file.size, left = file.size;
    *out = (lf_text){malloc(room + 1), .capacity = room + 1};
    char *from = (char *)file.data, *to = out->at;
    if (to)
        iconv(decoder, &from, &left, &to, &room);
    iconv_close(decoder);
    if (!to)
        return LF_NO_MEMORY(err);
    *to = 0;
    out->size = (size_t)(to - out->at);
    make_plain(out);
    if (!left)
        return LF_OK;
    int line = 1;
    for (const char *c = out->at; *c; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return LF_FAIL(err, LF_ERR_FORMAT,
                   "line %d is not text in UTF-8; in a spreadsheet, save the points as \"CSV UTF-8\"", line);
}

typedef struct {
    lf_cells *cells;
    lf_row row;
    bool failed;
} splitter;

static void take_cell(void *data, size_t size, void *context)
{
    splitter *s = context;
    lf_cells *cells = s->cells;
    const char *text = data;
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    for (; size && isspace((unsigned char)*text); size--)
        text++;
    int column = cells->starts.count - s->row.first;
    bool bare = size == 0 || (size == 1 && strchr("[]()|", *text));
    if ((bare && cells->separator == ' ') || column >= MAX_COLUMNS)
        return;
    s->failed |= !LF_PUSH(cells->starts, (int)cells->text.size);
    lf_text_bytes(&cells->text, text, size);
    lf_text_bytes(&cells->text, "", 1);
    if (size)
        s->row.count = column + 1;
}

static void take_row(int end, void *context)
{
    (void)end;
    splitter *s = context;
    if (s->row.count)
        s->failed |= !LF_PUSH(s->cells->rows, s->row);
    s->cells->starts.count = s->row.first + s->row.count;
    s->row = (lf_row){.first = s->cells->starts.count};
}

bool lf_cells_split(lf_cells *cells, const lf_text *text, char separator, int most_rows)
{
    *cells = (lf_cells){.separator = separator};
    splitter s = {.cells = cells};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, text->size + 2);
    lf_bytes rest = {(unsigned char *)text->at, text->size};
    for (int line = 1; rest.size && !cells->cut && !s.failed; line++) {
        lf_bytes part = lf_take_line(&rest);
        s.row.line = s.row.line ? s.row.line : line;
        for (const unsigned char *at = part.data, *end = at + part.size, *tab; at < end; at = tab + 1) {
            tab = separator == ' ' ? memchr(at, '\t', (size_t)(end - at)) : NULL;
            tab = tab ? tab : end;
            csv_parse(&parser, at, (size_t)(tab - at), take_cell, take_row, &s);
            csv_parse(&parser, " ", tab < end, take_cell, take_row, &s);
        }
        csv_parse(&parser, "\n", 1, take_cell, take_row, &s);
        cells->cut = cells->rows.count > most_rows || line > 100 * most_rows;
    }
    cells->open_quote = s.row.line;
    s.failed |= csv_error(&parser) != CSV_SUCCESS || cells->text.failed;
    csv_free(&parser);
    return !s.failed;
}

void lf_cells_free(lf_cells *cells)
{
    free(cells->rows.at);
    free(cells->starts.at);
    free(cells->text.at);
    *cells = (lf_cells){0};
}

const char *lf_cell(const lf_cells *cells, const lf_row *row, int column)
{
    return column >= 0 && column < row->count ? cells->text.at + cells->starts.at[row->first + column] : "";
}

char lf_decimal_mark(const char *cell)
{
    char mark = 0;
    for (; *cell; cell++)
        if (strchr(".,", *cell) && isdigit((unsigned char)cell[1]))
            mark = *cell;
    return mark;
}

bool lf_read_number(const char *cell, double *out)
{
    char digits[64], *to = digits, *end;
    size_t opening = strspn(cell, "(["), length = strspn(cell + opening, "0123456789+-.,eE '");
    const char *first = cell + opening, *closing = first + length;
    if (length == 0 || length >= sizeof digits || closing[opening ? 0 : strspn(closing, ")],")])
        return false; /* also "(5)", which is negative to an accountant */
    const char mark = lf_decimal_mark(cell);
    for (const char *c = first; c < closing - (closing[-1] == ','); c++) {
        bool groups = mark && *c != mark && strchr(".,' ", *c) && c > first && isdigit((unsigned char)c[-1]) &&
                      strspn(c + 1, "0123456789") == 3 && (c[4] == mark || c[4] == *c);
        if (!groups)
            *to++ = (char)(*c == mark ? '.' : *c);
    }
    *to = 0;
    *out = strtod(digits, &end);
    return end > digits && !*end && isfinite(*out);
}
