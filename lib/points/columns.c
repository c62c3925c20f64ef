/* What a point table's comments and headings say about its columns. */
#include "lib/base/words.h"
#include "lib/points/point_table.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MAX_TITLE_ROWS 200

typedef struct {
    char letter; /* in lower case; 0 if this is no coordinate */
    lf_space space;
    double unit;
} axis_heading;

static lf_space space_named(const char *word)
{
    return lf_is_one_of(word, "RAS")                                          ? LF_SPACE_RAS
           : lf_is_one_of(word, "LPS")                                        ? LF_SPACE_LPS
           : lf_is_one_of(word, "voxel|voxels|vox|ijk|index|px|pixel|pixels") ? LF_SPACE_VOXEL
                                                                              : LF_SPACE_UNKNOWN;
}

/* Takes the next run of letters and digits off `text`. */
static bool take_word(const char **text, char word[32])
{
    const char *const gaps = " \t\n#_-.,:=/()[]";
    *text += strspn(*text, gaps);
    size_t length = strcspn(*text, gaps);
    snprintf(word, 32, "%.*s", (int)length, *text);
    *text += length;
    return length > 0;
}

/* Reads such as "x", "Position X (mm)" and "x_lps". */
static axis_heading read_heading(const char *text)
{
    axis_heading heading = {.unit = 1};
    for (char word[32]; take_word(&text, word);)
        if (!heading.letter && lf_is_one_of(word, "x|y|z|r|a|s|l|p|i|j|k"))
            heading.letter = (char)tolower(word[0]);
        else if (space_named(word))
            heading.space = space_named(word);
        else if (lf_unit_length(word) != 0)
            heading.unit = lf_unit_length(word);
        else if (!lf_is_one_of(word, "pos|position|coord|coordinate|point|points|world|in"))
            return (axis_heading){0};
    return heading;
}

static bool find_axes(const lf_cells *cells, const lf_row *row, const char letters[3], lf_columns *out)
{
    int axis[3];
    for (int k = 0; k < 3; k++) {
        axis[k] = 0;
        while (axis[k] < row->count && read_heading(lf_cell(cells, row, axis[k])).letter != letters[k])
            axis[k]++;
        if (axis[k] == row->count)
            return false;
    }
    int mark = cells->separator == ' ' && strcmp(lf_cell(cells, row, 0), "#") == 0; /* as in NumPy's "# x y z" */
    for (int k = 0; k < 3; k++) {
        axis_heading heading = read_heading(lf_cell(cells, row, axis[k]));
        out->axis[k] = axis[k] - mark;
        out->unit[k] = heading.unit;
        out->source.space = heading.space ? heading.space : out->source.space;
    }
    out->width = row->count - mark;
    return true;
}

/* The column with one of these headings, or -1. Call it once the width is known. */
static int find_column(const lf_cells *cells, const lf_row *row, const char *names, const lf_columns *columns)
{
    for (int c = 0; c < row->count; c++) {
        const char *cell = lf_cell(cells, row, c);
        if (lf_is_one_of(cell + (*cell == '#'), names))
            return c - (row->count - columns->width);
    }
    return -1;
}

static bool read_headings(const lf_cells *cells, const lf_row *row, lf_columns *out)
{
    static const struct {
        const char *letters;
        lf_space space;
    } sets[] = {{"lps", LF_SPACE_LPS}, {"ras", LF_SPACE_RAS}, {"xyz", LF_SPACE_UNKNOWN}, {"ijk", LF_SPACE_VOXEL}};
    static const char *const labels[] = {"label", "name|point name", "vessel|artery|landmark", "point|description|id"};
    int s = 0;
    while (s < LF_COUNT(sets) && !find_axes(cells, row, sets[s].letters, out))
        s++;
    if (s == LF_COUNT(sets))
        return false;
    out->source.space = sets[s].space ? sets[s].space : out->source.space;
    for (int l = 0; l < LF_COUNT(labels) && out->label < 0; l++)
        out->label = find_column(cells, row, labels[l], out);
    out->role = find_column(cells, row, "role", out);
    out->selected = find_column(cells, row, "selected|sel", out);
    out->defined = find_column(cells, row, "defined", out);
    if (out->label < 0 && out->width == 4 && out->role < 0 && out->selected < 0 && out->defined < 0) {
        double number; /* a fourth column of words holds the labels, whatever the language of its heading */
        int other = 6 - out->axis[0] - out->axis[1] - out->axis[2];
        bool last = row + 1 == cells->rows.at + cells->rows.count;
        out->label = last || lf_read_number(lf_cell(cells, row + 1, other), &number) ? -1 : other;
    }
    return true;
}

/* A comment may name the columns, as NumPy's does, or only speak of them. */
static bool fits_rows(const lf_cells *cells, const lf_row *row, const lf_columns *columns)
{
    if (lf_cell(cells, row, 0)[0] != '#')
        return true;
    while (row + 1 < cells->rows.at + cells->rows.count && lf_cell(cells, row, 0)[0] == '#')
        row++;
    double number;
    for (int k = 0; k < 3; k++)
        if (!lf_read_number(lf_cell(cells, row, columns->axis[k]), &number))
            return false;
    return true;
}

/* The value of the comment "# key = value", or NULL. */
static const char *comment_value(const char *cell, const char *keys)
{
    size_t length = strcspn(cell, "=:");
    return cell[0] == '#' && cell[length] && lf_spells(cell + 1, length - 1, keys) ? cell + length + 1 : NULL;
}

/* Slicer 3 wrote "label,x,y,z,sel,vis", in RAS. Later versions write
 * "id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID", and then perhaps a status and a flag. */
static void take_fcsv(bool versioned, bool stated, lf_columns *out)
{
    out->source.format = "3D Slicer fiducials (.fcsv)";
    if (!stated)
        out->source.space = versioned ? LF_SPACE_LPS : LF_SPACE_RAS;
    for (int k = 0; k < 3; k++)
        out->axis[k] = k + 1;
    out->label = versioned ? 11 : 0;
    out->selected = versioned ? 9 : 4;
    out->status = versioned ? 14 : -1;
    out->width = versioned ? 16 : 6;
}

bool lf_find_columns(const lf_cells *cells, bool named_fcsv, lf_columns *out)
{
    *out = (lf_columns){{-1, -1, -1}, -1, -1, -1, -1, -1, .unit = {1, 1, 1}, .source.format = "table of points"};
    bool fcsv = false, versioned = false, stated = false;
    const lf_row *data = NULL; /* the first row that starts as an .fcsv's do */
    for (const lf_row *row = cells->rows.at;
         row && row < cells->rows.at + cells->rows.count && row < cells->rows.at + MAX_TITLE_ROWS; row++) {
        char line[128] = "";
        for (int c = 0; c < (cells->separator == ' ' ? row->count : 1); c++)
            strncat(line, lf_cell(cells, row, c), sizeof line - 1 - strlen(line));
        const char *space = comment_value(line, "coordinate system|space");
        if (space) { /* of Slicer's numbers, 2 claimed voxel indices while RAS was written */
            out->source.space = lf_is_one_of(space, "0")   ? LF_SPACE_RAS
                                : lf_is_one_of(space, "1") ? LF_SPACE_LPS
                                                           : space_named(space);
            out->doubtful_space = !out->source.space;
            stated = true;
        }
        versioned |= comment_value(line, "Markups fiducial file version") != NULL;
        fcsv |= versioned || comment_value(line, "numPoints") ||
                (comment_value(line, "columns") && lf_is_one_of(comment_value(line, "columns"), "id|label"));
        lf_columns headed = *out;
        if (!fcsv && read_headings(cells, row, &headed) && fits_rows(cells, row, &headed)) {
            *out = headed;
            out->first_row = (int)(row - cells->rows.at) + 1;
            return true;
        }
        double number;
        if (!data && line[0] != '#' && row->count >= 4 && lf_read_number(lf_cell(cells, row, 1), &number))
            data = row;
    }
    if (!data || !(fcsv || named_fcsv))
        return false;
    take_fcsv(versioned || data->count > 9, stated, out);
    return true;
}
