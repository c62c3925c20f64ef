/* The whole table of two paths has some 25 million cells. So it is filled only for thinned curves, and each finer level
 * searches a corridor round the links of the one before, which widens for as long as the links touch its walls. */
#include "lib/compare/warp.h"

#include "lib/base/array.h"

#include <stdint.h>

#define THINNING 4
#define WHOLE_TABLE 262144 /* cells */
#define NARROWEST 16
#define WIDEST 384

typedef struct {
    const lf_vec *a, *b;
    int rows, columns;
    lf_links *corridor, *links;
    double *totals;                  /* of one row */
    LF_ARRAY(unsigned char) by_side; /* for each cell of the corridor: it is best reached along its row */
} table;

static void fill(table *t)
{
    double *totals = t->totals;
    for (int j = 0; j < t->columns; j++)
        totals[j] = j ? INFINITY : 0;
    unsigned char *by_side = t->by_side.at;
    for (int i = 0; i < t->rows; i++) {
        const lf_vec at = t->a[i];
        const lf_links span = t->corridor[i];
        double total = INFINITY;
        for (int j = span.first; j <= span.last; j++) {
            *by_side++ = total < totals[j];
            totals[j] = total = lf_min(total, totals[j]) + lf_distance(at, t->b[j]);
        }
    }
}

/* Follows the choices back from the last cell, and returns whether that touched a wall. */
static bool trace_back(table *t)
{
    bool touched = false;
    const unsigned char *row = t->by_side.at + t->by_side.count;
    for (int i = t->rows - 1, j = t->columns - 1; i >= 0; i--) {
        const lf_links span = t->corridor[i];
        row -= span.last - span.first + 1;
        t->links[i].last = j;
        while (row[j - span.first])
            j--;
        t->links[i].first = j;
        touched |= (j > 0 && j == span.first) || (span.last < t->columns - 1 && t->links[i].last == span.last);
    }
    return touched;
}

/* Improves the links within `width` cells of where they are. */
static bool search(table *t, int width)
{
    for (bool touched = true; touched; width *= 2) {
        int64_t cells = 0;
        for (int i = 0; i < t->rows; i++) {
            t->corridor[i] =
                (lf_links){lf_imax(t->links[lf_imax(i - width, 0)].first - width, 0),
                           lf_imin(t->links[lf_imin(i + width, t->rows - 1)].last + width, t->columns - 1)};
            cells += t->corridor[i].last - t->corridor[i].first + 1;
        }
        if (!LF_RESIZE(t->by_side, cells))
            return false;
        fill(t);
        touched = trace_back(t) && width < WIDEST;
    }
    return true;
}

static int thinned_count(int count, int stride)
{
    return (count + stride - 1) / stride;
}

/* The middle one of every `stride` points. */
static const lf_vec *thin(const lf_vec *points, int count, int stride, lf_vec *out)
{
    for (int i = 0; stride > 1 && i < thinned_count(count, stride); i++)
        out[i] = points[lf_imin(i * stride + stride / 2, count - 1)];
    return stride > 1 ? out : points;
}

bool lf_warp(const lf_vec *a, int a_count, const lf_vec *b, int b_count, lf_links *links)
{
    lf_vec *thinned = malloc((size_t)(a_count + b_count) * sizeof *thinned);
    table t = {.corridor = malloc((size_t)a_count * sizeof *t.corridor),
               .links = links,
               .totals = malloc((size_t)b_count * sizeof *t.totals)};
    int top = 1;
    while ((int64_t)thinned_count(a_count, top) * thinned_count(b_count, top) > WHOLE_TABLE)
        top *= THINNING;
    bool ok = thinned && t.corridor && t.totals;
    for (int stride = top; ok && stride >= 1; stride /= THINNING) {
        t.rows = thinned_count(a_count, stride);
        t.columns = thinned_count(b_count, stride);
        t.a = thin(a, a_count, stride, thinned);
        t.b = thin(b, b_count, stride, thinned + a_count);
        for (int i = t.rows - 1; i >= 0; i--)
            links[i] = stride == top ? (lf_links){0, t.columns - 1}
                                     : (lf_links){links[i / THINNING].first * THINNING,
                                                  (links[i / THINNING].last + 1) * THINNING - 1};
        ok = search(&t, NARROWEST);
    }
    free(thinned);
    free(t.corridor);
    free(t.totals);
    free(t.by_side.at);
    return ok;
}
