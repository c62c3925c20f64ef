/* What a point table's comments and headings say about its columns. */
#include "lib/base/words.h"
#include "lib/points/point_table.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MAX_TITLE_ROWS 200
#define AXIS_FILLERS "pos|position|coord|coords|coordinate|point|points|world|loc|location|center|centre|centroid|axis"

typedef struct {
    char letter; /* in lower case; 0 if this is no coordinate */
    lf_space space;
    double unit; /* 0 if it names none */
} axis_heading;

lf_space lf_space_named(const char *word)
{
    return lf_is_one_of(word, "RAS")                                          ? LF_SPACE_RAS
           : lf_is_one_of(word, "LPS")                                        ? LF_SPACE_LPS
           : lf_is_one_of(word, "voxel|voxels|vox|ijk|index|px|pixel|pixels") ? LF_SPACE_VOXEL
                                                                              : LF_SPACE_UNKNOWN;
}

/* As in "PosX", "XPos" and "xPos". */
static bool starts_word(const char *word, size_t at)
{
    return isupper((unsigned char)word[at]) &&
           (islower((unsigned char)word[at - 1]) ||
            (isupper((unsigned char)word[at - 1]) && islower((unsigned char)word[at + 1])));
}

bool lf_take_word(const char **text, char word[LF_WORD_SIZE])
{
    const char *const gaps = " \t\n#_-+*.,;:=/|()[]<>\"'!?";
    *text += strspn(*text, gaps);
    size_t length = **text != 0;
    while ((*text)[length] && !strchr(gaps, (*text)[length]) && !starts_word(*text, length))
        length++;
    snprintf(word, LF_WORD_SIZE, "%.*s", (int)length, *text);
    *text += length;
    return length > 0;
}

/* The axis in such as "x", "posx" or "xpos", or 0. */
static char axis_letter(const char *word)
{
    const size_t rest = strlen(word) - 1;
    if (lf_is_one_of(word, "x|y|z|r|a|s|l|p|i|j|k") ||
        (strchr("xyzXYZ", word[0]) && lf_is_one_of(word + 1, AXIS_FILLERS)))
        return (char)tolower(word[0]);
    return (char)(strchr("xyzXYZ", word[rest]) && lf_spells(word, rest, AXIS_FILLERS) ? tolower(word[rest]) : 0);
}

/* Reads such as "x", "Position X (mm)", "PosX" and "x_lps". */
static axis_heading read_heading(const char *text)
{
    axis_heading heading = {0};
    for (char word[LF_WORD_SIZE]; lf_take_word(&text, word);)
        if (!heading.letter && axis_letter(word))
            heading.letter = axis_letter(word);
        else if (lf_space_named(word))
            heading.space = lf_space_named(word);
        else if (lf_unit_length(word) != 0)
            heading.unit = lf_unit_length(word);
        else if (!lf_is_one_of(word, AXIS_FILLERS "|in"))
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
        out->unit[k] = heading.unit != 0 ? heading.unit : 1;
        out->has_unit |= heading.unit != 0;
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

/* R writes each row's name, or its number, under no heading. */
static bool rows_have_names(const lf_cells *cells, const lf_row *headings, const lf_columns *columns)
{
    int count = 0, counting = 0, worded = 0;
    for (const lf_row *row = headings + 1; row < cells->rows.at + cells->rows.count; row++) {
        double number;
        if (lf_cell(cells, row, 0)[0] == '#')
            continue;
        if (row->count != columns->width + 1)
            return false;
        count++;
        if (lf_read_number(lf_cell(cells, row, 0), &number))
            counting += number == count;
        else
            worded++;
    }
    return (count > 1 && counting == count) || (count && worded == count && columns->label < 0);
}

static void shift_columns(lf_columns *columns)
{
    int *const all[] = {columns->axis,      columns->axis + 1, columns->axis + 2, &columns->label,   &columns->role,
                        &columns->selected, &columns->defined, &columns->space,   &columns->row_unit};
    for (int c = 0; c < LF_COUNT(all); c++)
        *all[c] += *all[c] >= 0;
    columns->width++;
}

/* The one column that is left holds the labels if it has words, whatever the language of its heading. */
static void guess_label(const lf_cells *cells, const lf_row *row, int first, lf_columns *out)
{
    if (out->label >= 0 || out->width != first + 4 || out->role >= 0 || out->selected >= 0 || out->defined >= 0 ||
        out->space >= 0 || out->row_unit >= 0)
        return;
    double number;
    const int other = 4 * first + 6 - out->axis[0] - out->axis[1] - out->axis[2];
    const bool last = row + 1 == cells->rows.at + cells->rows.count;
    out->label = last || lf_read_number(lf_cell(cells, row + 1, other), &number) ? -1 : other;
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
    out->space = find_column(cells, row, "space|coordinate system|coordinate_system", out);
    out->row_unit = find_column(cells, row, "unit|units", out);
    const bool named = rows_have_names(cells, row, out);
    double number;
    if (named)
        shift_columns(out);
    guess_label(cells, row, named, out);
    if (named && out->label < 0 && !lf_read_number(lf_cell(cells, row + 1, 0), &number))
        out->label = 0;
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
    out->fcsv = true;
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
    *out =
        (lf_columns){{-1, -1, -1}, -1, -1, -1, -1, -1, -1, -1, .unit = {1, 1, 1}, .source.format = "table of points"};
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
                                                           : lf_space_named(space);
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
