#include "tools/output/table.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static int column_count(const table *self)
{
    int count = 0;
    while (self->columns[count].key)
        count++;
    return count;
}

void table_append(table *self, const cell *cells, size_t count)
{
    self->failed |= !LF_RESERVE(self->cells, (size_t)self->cells.count + count);
    for (const cell *c = cells; !self->failed && c < cells + count; c++) {
        cell copy = {c->text ? lf_copy_as_utf8(c->text) : NULL, c->number};
        self->failed = c->text && !copy.text;
        self->cells.at[self->cells.count++] = copy;
    }
}

/* A cell as people read it. Row -1 is the headings. The result is valid while `scratch` is unchanged. */
static const char *shown(const table *self, int row, int c, lf_text *scratch)
{
    if (row < 0)
        return self->columns[c].heading;
    const cell *item = &self->cells.at[row * column_count(self) + c];
    scratch->size = 0;
    lf_text_put(scratch, item->text ? item->text : "");
    if (!item->text && isfinite(item->number))
        lf_text_print(scratch, "%.*f", self->columns[c].decimals, item->number);
    if (scratch->failed)
        return "";
    for (char *at = scratch->at; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    return scratch->at;
}

static int characters(const char *words)
{
    int count = 0;
    for (; *words; words++)
        count += (*words & 0xc0) != 0x80;
    return count;
}

static bool holds_words(const table *self, int c)
{
    return c < self->cells.count && self->cells.at[c].text;
}

void table_as_text(const table *self, lf_text *out)
{
    const int columns = column_count(self), rows = columns ? self->cells.count / columns : 0;
    lf_text scratch = {0};
    lf_ints widths = {0};
    out->failed |= self->failed || !LF_ZEROS(widths, columns);
    for (int pass = 0; pass < 2 && !out->failed; pass++)
        for (int row = -1; row < rows; row++) {
            for (int c = 0, owed = 0; c < columns; c++) {
                if (!self->columns[c].heading)
                    continue;
                const char *words = shown(self, row, c, &scratch);
                int spare = widths.at[c] - characters(words), before = holds_words(self, c) ? 0 : spare;
                widths.at[c] -= spare < 0 ? spare : 0;
                if (pass && *words)
                    lf_text_print(out, "%*s%s", owed + before, "", words);
                owed = 2 + (*words ? spare - before : owed + spare);
            }
            lf_text_put(out, pass ? "\n" : "");
        }
    out->failed |= scratch.failed;
    free(scratch.at);
    free(widths.at);
}

void table_as_html(const table *self, lf_text *out)
{
    const int columns = column_count(self), rows = columns ? self->cells.count / columns : 0;
    lf_text scratch = {0};
    lf_text_put(out, "<table>\n");
    for (int row = -1; row < rows; row++) {
        const char *tag = row < 0 ? "th" : "td";
        lf_text_put(out, "<tr>");
        for (int c = 0; c < columns; c++)
            if (self->columns[c].heading) {
                lf_text_print(out, "<%s%s>", tag, holds_words(self, c) ? "" : " class=\"number\"");
                lf_text_markup(out, shown(self, row, c, &scratch));
                lf_text_print(out, "</%s>", tag);
            }
        lf_text_put(out, "</tr>\n");
    }
    lf_text_put(out, "</table>\n");
    out->failed |= self->failed || scratch.failed;
    free(scratch.at);
}

/* Spreadsheets may trim a cell before they look at it. */
static bool looks_like_formula(const char *words)
{
    const char *first = words;
    while (*first && ((unsigned char)*first <= ' ' || strncmp(first, "\u00a0", 2) == 0))
        first += *first & 0x80 ? 2 : 1;
    return *words == '\t' || *words == '\r' || (*first && strchr("=+-@", *first));
}

static void put_csv_words(const char *words, lf_text *out)
{
    lf_text guarded = {0};
    lf_text_print(&guarded, "%s%s", looks_like_formula(words) ? "'" : "", words);
    size_t room = 2 * guarded.size + 2;
    char *quoted = guarded.failed ? NULL : malloc(room);
    if (quoted && *words)
        lf_text_bytes(out, quoted, csv_write(quoted, room, guarded.at, guarded.size));
    out->failed |= !quoted;
    free(quoted);
    free(guarded.at);
}

void table_as_csv(const table *self, lf_text *out)
{
    const int columns = column_count(self);
    for (int c = 0; c < columns; c++)
        lf_text_print(out, "%s%c", self->columns[c].key, c + 1 < columns ? ',' : '\n');
    for (int i = 0; columns && i < self->cells.count; i++) {
        const cell *item = &self->cells.at[i];
        if (item->text)
            put_csv_words(item->text, out);
        else if (isfinite(item->number))
            lf_text_print(out, "%.8g", item->number);
        lf_text_put(out, (i + 1) % columns ? "," : "\n");
    }
    out->failed |= self->failed;
}

static json_t *cell_as_json(const cell *item)
{
    if (item->text)
        return json_string(item->text);
    if (fabs(item->number) < 1e15 && item->number == floor(item->number))
        return json_integer((json_int_t)item->number);
    return isfinite(item->number) ? json_real(item->number) : json_null();
}

json_t *table_as_json(const table *self)
{
    const int columns = column_count(self);
    json_t *rows = json_array();
    int failed = self->failed;
    for (int i = 0; columns && !failed && i < self->cells.count; i++) {
        if (i % columns == 0)
            failed = json_array_append_new(rows, json_object());
        failed |= json_object_set_new_nocheck(json_array_get(rows, (size_t)(i / columns)),
                                              self->columns[i % columns].key, cell_as_json(&self->cells.at[i]));
    }
    if (failed)
        json_decref(rows);
    return failed ? NULL : rows;
}

void put_json(json_t *root, lf_text *out)
{
    char *dumped = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(8));
    out->failed |= !dumped;
    lf_text_put(out, dumped ? dumped : "");
    lf_text_put(out, "\n");
    free(dumped);
    json_decref(root);
}

lf_status table_save(table *self, const char *path, lf_error *err)
{
    lf_text text = {0};
    table_as_csv(self, &text);
    table_free(self);
    return lf_text_save(&text, path, err);
}

void table_free(table *self)
{
    LF_EACH (cell, item, self->cells)
        free((char *)item->text);
    free(self->cells.at);
    *self = (table){.columns = self->columns};
}
