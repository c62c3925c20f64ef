/* The fit's sparse normal equations, in blocks of six unknowns, and their Cholesky solution.
 *
 * Blocks are eliminated from the last to the first. A tidy graph numbers its nodes away from the inlet, so that order
 * fills in nothing on a tree and little round a loop, and neither an ordering nor a symbolic pass is needed. */
#ifndef LF_SYSTEM_H
#define LF_SYSTEM_H

#include "lib/base/array.h"

#define LF_SLOTS 6

typedef struct {
    double at[LF_SLOTS][LF_SLOTS];
    int column, next; /* the block that it couples to, which has a lower number; the row's next entry, or -1 */
} lf_entry;

typedef struct {
    double at[LF_SLOTS];
} lf_slots;

/* A zeroed system is empty. */
typedef struct {
    LF_ARRAY(lf_entry) entries; /* the diagonal first */
    LF_ARRAY(lf_slots) side;    /* the right-hand side, and after solving the steps */
    bool out_of_memory;
} lf_system;

/* A quantity that changes with up to three consecutive unknowns of one block. A `block` of -1 makes it a constant. */
typedef struct {
    int block, slot, count;
    double by[3];
} lf_term;

static inline lf_term lf_single(int block, int slot, double by)
{
    return (lf_term){block, slot, 1, {by}};
}

void lf_system_free(lf_system *system);
bool lf_system_reset(lf_system *system, int blocks);

/* Adds weight * (the terms' change - residual)^2 to what is minimised. */
void lf_system_add_row(lf_system *system, const lf_term *terms, int count, double residual, double weight);

/* Adds many such rows at once, from the packed lower triangle of the products of their derivatives by each term. The
 * products with the residual follow as one more row of the triangle. */
void lf_system_add_products(lf_system *system, const lf_term *terms, int count, const float *products, double weight);

/* Unknowns that nothing depends on get a step of zero. Returns false if memory ran out at any time since the reset. */
bool lf_system_solve(lf_system *system);

#endif
