#include "tools/cli/tables.h"

#include "lib/base/file.h"

static const char **paths; /* ends in NULL, or is NULL */

struct poptOption table_file_table[] = {{"output", 'o', POPT_ARG_ARGV, &paths, 0,
                                         "write a .csv or .json file instead of printing; may be repeated", "FILE"},
                                        POPT_TABLEEND};

bool any_table_files(void)
{
    return paths;
}

static int print_tables(const titled_table *tables, int count)
{
    lf_text text = {0};
    for (const titled_table *t = tables; t < tables + count; t++) {
        const char *heading = t->rows.cells.count ? t->title : t->none;
        if (heading)
            lf_text_print(&text, "%s%s\n", text.size ? "\n" : "", heading);
        if (t->rows.cells.count || t->rows.failed)
            table_as_text(&t->rows, &text);
    }
    bool written = !text.failed && (!text.size || fputs(text.at, stdout) >= 0) && fflush(stdout) == 0;
    free(text.at);
    return written ? EXIT_DONE : fail(text.failed ? "out of memory" : "cannot write to the standard output");
}

int check_table_files(const command *self)
{
    for (const char **path = paths; path && *path; path++) {
        if (!lf_has_ending(*path, ".csv") && !lf_has_ending(*path, ".json"))
            usage_error(self, "%s: the table's name must end in .csv or .json", *path);
        if (check_writable(*path))
            return EXIT_FAILED;
    }
    return EXIT_DONE;
}

static void tables_as_json(const titled_table *tables, int count, lf_text *text)
{
    json_t *root = json_object();
    for (const titled_table *t = tables; t < tables + count; t++)
        text->failed |= json_object_set_new(root, t->key, table_as_json(&t->rows)) != 0;
    put_json(root, text);
}

static int save_tables(const titled_table *tables, int count, const char *path)
{
    lf_text text = {0};
    lf_error err;
    if (lf_has_ending(path, ".csv"))
        table_as_csv(&tables->rows, &text);
    else
        tables_as_json(tables, count, &text);
    return lf_text_save(&text, path, &err) == LF_OK ? EXIT_DONE : fail("%s", err.message);
}

int show_tables(const titled_table *tables, int count)
{
    int code = paths ? EXIT_DONE : print_tables(tables, count);
    for (const char **path = paths; path && *path; path++)
        code |= save_tables(tables, count, *path);
    return code;
}

void free_tables(titled_table *tables, int count)
{
    for (int t = 0; t < count; t++)
        table_free(&tables[t].rows);
}
