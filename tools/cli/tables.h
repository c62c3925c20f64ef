/* Showing tables: on the terminal, or in the files that -o names. */
#ifndef TABLES_H
#define TABLES_H

#include "tools/cli/outputs.h"
#include "tools/output/rows.h"

typedef struct {
    const char *key;          /* in JSON */
    const char *title, *none; /* for people: over the table, and in its place if it is empty; each may be NULL */
    table rows;
} titled_table;

/* Each returns an exit status. */
int print_tables(const titled_table *tables, int count);

/* `path` ends in .json, which gets all the tables, or in .csv, which gets the first. */
int check_table_path(const command *self, const char *path);
int save_tables(const titled_table *tables, int count, const char *path);

#endif
