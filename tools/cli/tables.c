#include "tools/cli/tables.h"

#include <string.h>
#include <strings.h>

static bool ends_in(const char *path, const char *extension)
{
    return strrchr(path, '.') && strcasecmp(strrchr(path, '.'), extension) == 0;
}

int print_tables(const titled_table *tables, int count)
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

int check_table_path(const command *self, const char *path)
{
    if (!ends_in(path, ".csv") && !ends_in(path, ".json"))
        usage_error(self, "%s: the table's name must end in .csv or .json", path);
    return check_writable(path);
}

static void tables_as_json(const titled_table *tables, int count, lf_text *text)
{
    json_t *root = json_object();
    for (const titled_table *t = tables; t < tables + count; t++)
        text->failed |= json_object_set_new(root, t->key, table_as_json(&t->rows)) != 0;
    put_json(root, text);
}

int save_tables(const titled_table *tables, int count, const char *path)
{
    lf_text text = {0};
    lf_error err;
    if (ends_in(path, ".csv"))
        table_as_csv(&tables->rows, &text);
    else
        tables_as_json(tables, count, &text);
    return lf_text_save(&text, path, &err) == LF_OK ? EXIT_DONE : fail("%s", err.message);
}
