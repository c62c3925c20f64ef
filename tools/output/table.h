/* Tables of words and numbers, and their forms: aligned text, CSV, JSON and HTML. */
#ifndef TABLE_H
#define TABLE_H

#include "lib/base/array.h"
#include "lib/base/text.h"

#include <jansson.h>

typedef struct {
    const char *key;     /* in CSV and JSON; NULL ends the list */
    const char *heading; /* for people; NULL leaves the column out of text and HTML */
    int decimals;        /* for people; files get six significant digits or more */
} column;

/* Words if `text` is set, else a number. NaN is an empty cell. */
typedef struct {
    const char *text;
    double number;
} cell;

#define WORDS(string) ((cell){string, 0})
#define NUMBER(value) ((cell){NULL, (double)(value)})
#define POSITION(at) NUMBER((at)[0]), NUMBER((at)[1]), NUMBER((at)[2])

/* Start one as `{.columns = ...}`. Once memory has run out, `failed` is set, and passed on to what it is written to. */
typedef struct {
    const column *columns;
    LF_ARRAY(cell) cells; /* row after row; the words are copies */
    bool failed;
} table;

/* Appends cells; a row is complete when it has one for each column. */
void table_append(table *self, const cell *cells, size_t count);
#define TABLE_ADD(self, ...)                                                                                           \
    table_append(self, (const cell[]){__VA_ARGS__}, sizeof((const cell[]){__VA_ARGS__}) / sizeof(cell))

void table_as_text(const table *self, lf_text *out);
void table_as_html(const table *self, lf_text *out);

/* Words that a spreadsheet would take for a formula get an apostrophe before them. */
void table_as_csv(const table *self, lf_text *out);

/* A new array with an object for each row, or NULL if memory runs out. */
json_t *table_as_json(const table *self);

/* Appends `root`, which may be NULL after a failure, and releases it. */
void put_json(json_t *root, lf_text *out);

/* Writes CSV, and frees the table. */
lf_status table_save(table *self, const char *path, lf_error *err);

void table_free(table *self);

#endif
