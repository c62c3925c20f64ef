#include "host/fit/system.h"

#include <math.h>

#define EACH_SLOT(i) _Pragma("GCC unroll 6") for (int i = 0; i < LF_SLOTS; i++)

void lf_system_free(lf_system *system)
{
    free(system->entries.at);
    free(system->side.at);
    *system = (lf_system){0};
}

bool lf_system_reset(lf_system *system, int blocks)
{
    if (!LF_ZEROS(system->entries, blocks) || !LF_ZEROS(system->side, blocks))
        return false;
    for (int b = 0; b < blocks; b++) {
        system->entries.at[b].column = b;
        system->entries.at[b].next = -1;
    }
    system->out_of_memory = false;
    return true;
}

/* The index of the entry at row >= column, made if need be. Without memory it is the diagonal's, and all is lost. */
static int entry_at(lf_system *system, int row, int column)
{
    int last = row;
    for (int e = row; e >= 0; last = e, e = system->entries.at[e].next)
        if (system->entries.at[e].column == column)
            return e;
    if (!LF_PUSH(system->entries, (lf_entry){.column = column, .next = -1})) {
        system->out_of_memory = true;
        return row;
    }
    system->entries.at[last].next = system->entries.count - 1;
    return system->entries.count - 1;
}

static inline void add_outer(lf_entry *entry, const lf_term *row, const lf_term *column, double weight)
{
    for (int i = 0; i < row->count; i++)
        for (int j = 0; j < column->count; j++)
            entry->at[row->slot + i][column->slot + j] += weight * row->by[i] * column->by[j];
}

static inline void add_product(lf_system *system, const lf_term *a, const lf_term *b, double weight)
{
    if (a->block < 0 || b->block < 0)
        return;
    const lf_term *row = a->block >= b->block ? a : b, *column = a->block >= b->block ? b : a;
    int entry = entry_at(system, row->block, column->block);
    add_outer(&system->entries.at[entry], row, column, weight);
    if (a != b && a->block == b->block)
        add_outer(&system->entries.at[entry], column, row, weight);
}

static inline void add_side(lf_system *system, const lf_term *term, double weight)
{
    for (int i = 0; term->block >= 0 && i < term->count; i++)
        system->side.at[term->block].at[term->slot + i] += weight * term->by[i];
}

void lf_system_add_row(lf_system *system, const lf_term *terms, int count, double residual, double weight)
{
    for (int i = 0; i < count; i++) {
        add_side(system, &terms[i], weight * residual);
        for (int j = 0; j <= i; j++)
            add_product(system, &terms[i], &terms[j], weight);
    }
}

void lf_system_add_products(lf_system *system, const lf_term *terms, int count, const float *products, double weight)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++)
            add_product(system, &terms[i], &terms[j], weight * *products++);
    for (int i = 0; i < count; i++)
        add_side(system, &terms[i], weight * products[i]);
}

/* Replaces the lower triangle by its Cholesky factor, with the reciprocals on the diagonal. A pivot that is lost in
 * rounding, or was never there, gets a reciprocal of zero, which holds its unknown still. */
static void factor(double a[LF_SLOTS][LF_SLOTS])
{
    EACH_SLOT(j)
    {
        double pivot = a[j][j];
        for (int k = 0; k < j; k++)
            pivot -= a[j][k] * a[j][k];
        a[j][j] = pivot > 1e-13 * a[j][j] && pivot > 0 ? 1 / sqrt(pivot) : 0;
        for (int i = j + 1; i < LF_SLOTS; i++) {
            for (int k = 0; k < j; k++)
                a[i][j] -= a[i][k] * a[j][k];
            a[i][j] *= a[j][j];
        }
    }
}

/* rows = inverse(factor) * rows, for rows of `width` numbers. */
static inline void divide(const lf_entry *factor, double *restrict rows, int width)
{
    EACH_SLOT(i)
    for (int c = 0; c < width; c++) {
        double value = rows[i * width + c];
        for (int k = 0; k < i; k++)
            value -= factor->at[i][k] * rows[k * width + c];
        rows[i * width + c] = value * factor->at[i][i];
    }
}

/* target -= transpose(a) * b */
static void subtract_product(lf_entry *restrict target, const lf_entry *a, const lf_entry *b)
{
    EACH_SLOT(i)
    EACH_SLOT(k)
    for (int j = 0; j < LF_SLOTS; j++)
        target->at[i][j] -= a->at[k][i] * b->at[k][j];
}

static void eliminate(lf_system *system, int row)
{
    factor(system->entries.at[row].at);
    divide(&system->entries.at[row], system->side.at[row].at, 1);
    for (int e = system->entries.at[row].next; e >= 0; e = system->entries.at[e].next) {
        lf_entry *entry = &system->entries.at[e];
        divide(&system->entries.at[row], (double *)entry->at, LF_SLOTS);
        EACH_SLOT(k)
        EACH_SLOT(i)
        system->side.at[entry->column].at[i] -= entry->at[k][i] * system->side.at[row].at[k];
    }
    for (int e = system->entries.at[row].next; e >= 0; e = system->entries.at[e].next)
        for (int f = system->entries.at[row].next; f >= 0; f = system->entries.at[f].next)
            if (system->entries.at[f].column <= system->entries.at[e].column) {
                int target = entry_at(system, system->entries.at[e].column, system->entries.at[f].column);
                subtract_product(&system->entries.at[target], &system->entries.at[e], &system->entries.at[f]);
            }
}

static void substitute(lf_system *system, int row)
{
    const lf_entry *diagonal = &system->entries.at[row];
    double *x = system->side.at[row].at;
    for (int e = diagonal->next; e >= 0; e = system->entries.at[e].next)
        EACH_SLOT(i)
    EACH_SLOT(j)
    x[i] -= system->entries.at[e].at[i][j] * system->side.at[system->entries.at[e].column].at[j];
    for (int i = LF_SLOTS - 1; i >= 0; i--) {
        for (int k = i + 1; k < LF_SLOTS; k++)
            x[i] -= diagonal->at[k][i] * x[k];
        x[i] *= diagonal->at[i][i];
    }
}

bool lf_system_solve(lf_system *system)
{
    for (int row = system->side.count - 1; row >= 0; row--)
        eliminate(system, row);
    for (int row = 0; row < system->side.count; row++)
        substitute(system, row);
    return !system->out_of_memory;
}
