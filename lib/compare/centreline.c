/* The Rotterdam challenge's reference.txt and result.txt. */
#include "lib/base/error.h"
#include "lib/base/plain_locale.h"
#include "lib/base/words.h"
#include "lib/network/graph.h"
#include "lib/network/network.h"
#include "lib/points/cells.h"

#include <lumenfit/compare.h>

#define MAX_ROWS 400000
#define TRIAL_ROWS 100
#define MAX_NUMBERS 5 /* the fifth says how far the observers differ */

/* How many of a row's cells are numbers. The first few go to `out`. */
static int read_numbers(const lf_cells *cells, const lf_row *row, double out[MAX_NUMBERS])
{
    int count = 0;
    for (int c = 0; c < row->count; c++)
        count += lf_read_number(lf_cell(cells, row, c), &out[lf_imin(c, MAX_NUMBERS - 1)]);
    return count;
}

/* A spreadsheet's "#N/A" before numbers is none. */
static bool is_remark(const lf_cells *cells, const lf_row *row)
{
    const char *first = lf_cell(cells, row, 0);
    return first[0] == '#' && !(first[1] >= 'A' && read_numbers(cells, row, (double[MAX_NUMBERS]){0}) > 1);
}

/* The separator is the one that finds the most points. */
static bool split(const lf_text *text, lf_cells *cells)
{
    char best = ' ';
    int most = 0;
    for (const char *separator = " ;,"; *separator; separator++) {
        if (!lf_cells_split(cells, text, *separator, TRIAL_ROWS))
            return false;
        int count = 0;
        LF_EACH (const lf_row, row, cells->rows)
            count += read_numbers(cells, row, (double[MAX_NUMBERS]){0}) >= 3;
        lf_cells_free(cells);
        if (count > most) {
            best = *separator;
            most = count;
        }
    }
    return lf_cells_split(cells, text, best, MAX_ROWS);
}

/* Titles and headings are passed over, unless they put the columns in another order. */
static lf_status check_heading(const lf_cells *cells, const lf_row *row, lf_error *err)
{
    static const char *const names[] = {"x|x_mm|x(mm)|x[mm]", "y|y_mm|y(mm)|y[mm]", "z|z_mm|z(mm)|z[mm]",
                                        "r|radius|radius_mm|radius(mm)|radius[mm]"};
    for (int k = 0; k < LF_COUNT(names) && !lf_is_one_of(lf_cell(cells, row, 1), "(mm)|[mm]|mm"); k++)
        for (int c = 0; c < row->count; c++)
            if (c != k && lf_is_one_of(lf_cell(cells, row, c), names[k]) &&
                (cells->separator != ' ' || c <= MAX_NUMBERS))
                return LF_FAIL(err, LF_ERR_FORMAT, "line %d: the columns must be x, y, z and the radius, in that order",
                               row->line);
    return LF_OK;
}

static lf_status read_row(const lf_cells *cells, const lf_row *row, double flip, int *width, lf_graph *graph,
                          lf_error *err)
{
    double v[MAX_NUMBERS] = {0};
    int numbers = read_numbers(cells, row, v);
    if (!*width && numbers < 2)
        return check_heading(cells, row, err);
    if (numbers != row->count || numbers < 3 || numbers > MAX_NUMBERS)
        return LF_FAIL(err, LF_ERR_FORMAT, "line %d is not 3 to 5 plain numbers: x y z [radius [variability]]",
                       row->line);
    if (*width && numbers != *width)
        return LF_FAIL(err, LF_ERR_FORMAT, "line %d has %d numbers, and those before it have %d", row->line, numbers,
                       *width);
    if (numbers > 3 && !(v[3] > 0))
        return LF_FAIL(err, LF_ERR_FORMAT, "line %d: the radius, %g, is not above zero", row->line, v[3]);
    *width = numbers;
    int node = lf_graph_add_node(graph, (lf_node){.at = lf_xyz(flip * v[0], flip * v[1], v[2]),
                                                  .radius = v[3],
                                                  .support = 1,
                                                  .root = !graph->nodes.count});
    return node < 0 || (node && !lf_graph_add_link(graph, node - 1, node)) ? LF_NO_MEMORY(err) : LF_OK;
}

static lf_status read_rows(const lf_text *text, double flip, lf_graph *graph, lf_error *err)
{
    lf_cells cells = {0};
    lf_status status = split(text, &cells) ? LF_OK : LF_NO_MEMORY(err);
    if (status == LF_OK && cells.cut)
        status = LF_FAIL(err, LF_ERR_FORMAT, "it has more than the limit of %d points", MAX_ROWS);
    if (status == LF_OK && cells.open_quote)
        status = LF_FAIL(err, LF_ERR_FORMAT, "line %d has a quotation mark that is never closed", cells.open_quote);
    for (int r = 0, width = 0; status == LF_OK && r < cells.rows.count; r++)
        if (!is_remark(&cells, &cells.rows.at[r]))
            status = read_row(&cells, &cells.rows.at[r], flip, &width, graph, err);
    if (status == LF_OK && graph->nodes.count < 2)
        status = LF_FAIL(err, LF_ERR_FORMAT, "a centreline needs two or more lines of \"x y z\"");
    lf_cells_free(&cells);
    return status;
}

static lf_status make_network(lf_graph *graph, lf_network **out, lf_error *err)
{
    lf_sketch sketch = {0};
    lf_node *ends[2] = {graph->nodes.at, graph->nodes.at + graph->nodes.count - 1};
    lf_status status = LF_OK;
    for (int e = 0; status == LF_OK && e < 2; e++) {
        status = lf_sketch_add(&sketch, ends[e]->at.v, e ? LF_OUTLET : LF_INLET, e ? "end" : "start", err);
        ends[e]->point = sketch.last_id;
    }
    lf_network *network = status == LF_OK ? lf_network_create(&sketch) : NULL;
    if (status == LF_OK &&
        !(network && lf_graph_tidy(graph) && lf_graph_name_branches(graph) && lf_graph_export(graph, network)))
        status = LF_NO_MEMORY(err);
    if (status == LF_OK)
        *out = network;
    else
        lf_network_free(network);
    lf_sketch_free(&sketch);
    return status;
}

lf_status lf_centreline_read(const char *path, lf_space space, lf_network **out, lf_error *err)
{
    LF_REQUIRE(err, path, out);
    if (space == LF_SPACE_VOXEL)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%s: a centreline must be in millimetres, LPS or RAS", path);
    lf_file file = {0};
    lf_text text = {0};
    lf_graph graph = {0};
    locale_t own = lf_enter_plain_locale();
    lf_status status = lf_file_open(path, &file, err);
    const char *foreign = status == LF_OK ? lf_name_foreign(file.bytes, path) : NULL;
    if (foreign)
        status = LF_FAIL(err, LF_ERR_FORMAT, "this is %s, not a centreline as text", foreign);
    if (status == LF_OK)
        status = lf_decode_text(file.bytes, &text, err);
    if (status == LF_OK)
        status = read_rows(&text, space == LF_SPACE_RAS ? 1 : -1, &graph, err);
    if (status == LF_OK)
        status = make_network(&graph, out, err);
    if (status != LF_OK)
        lf_explain_within(err, path);
    lf_leave_plain_locale(own);
    lf_graph_free(&graph);
    lf_file_close(&file);
    free(text.at);
    return status;
}
