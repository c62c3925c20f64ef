/* Showing tables: on the terminal, or in the files that -o names. */
#ifndef TABLES_H
#define TABLES_H

#include "tools/common/outputs.h"
#include "tools/output/rows.h"

typedef struct {
    const char *key;          /* in JSON */
    const char *title, *none; /* for people: over the table, and in its place if it is empty; each may be NULL */
    table rows;
} titled_table;

extern struct poptOption table_file_table[];
#define TABLE_OPTION                                                                                                   \
    {                                                                                                                  \
        NULL, 0, POPT_ARG_INCLUDE_TABLE, table_file_table, 0, NULL, NULL                                               \
    }

bool any_table_files(void);

/* This and the next return an exit status. */
int check_table_files(const command *self);

/* Prints the tables, or writes all of them to each JSON file and the first to each CSV file. */
int show_tables(const titled_table *tables, int count);

void free_tables(titled_table *tables, int count);

#endif
