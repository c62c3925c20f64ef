#include "host/fit/system.h"
#include "tests/helpers.h"

#define BLOCKS 25

/* Rows whose residuals come from a known step must give that step back, however the blocks are coupled. */
static void random_systems_are_solved(void)
{
    lf_random random = {1};
    lf_system system = {0};
    for (int trial = 0; trial < 20; trial++) {
        double truth[BLOCKS][LF_SLOTS];
        REQUIRE(lf_system_reset(&system, BLOCKS));
        for (int i = 0; i < BLOCKS * LF_SLOTS; i++)
            truth[i / LF_SLOTS][i % LF_SLOTS] = lf_uniform(&random, -1, 1);
        for (int row = 0; row < 40 * BLOCKS; row++) {
            lf_term terms[3];
            double residual = 0;
            for (int t = 0; t < 3; t++) {
                int far = (int)(lf_random_bits(&random) % (BLOCKS + 1)) - 1;
                lf_vec by = lf_random_offset(&random, 1);
                terms[t] = (lf_term){
                    row % 50 ? (row + t / 2) % BLOCKS : far, (int)(lf_random_bits(&random) % 4), 3, {by.x, by.y, by.z}};
                residual += terms[t].block < 0 ? 0 : lf_dot(by, lf_vec_load(&truth[terms[t].block][terms[t].slot]));
            }
            lf_system_add_row(&system, terms, 3, residual, lf_uniform(&random, 0.1, 10));
        }
        REQUIRE(lf_system_solve(&system));
        for (int i = 0; i < BLOCKS * LF_SLOTS; i++)
            AT_MOST(fabs(system.side.at[i / LF_SLOTS].at[i % LF_SLOTS] - truth[i / LF_SLOTS][i % LF_SLOTS]), 1e-9);
    }
    lf_system_free(&system);
}

static void products_are_read_and_idle_unknowns_stay(void)
{
    lf_system system = {0};
    const lf_term terms[] = {lf_single(0, 1, 1), lf_single(2, 4, 2)};
    const float products[] = {2, 1, 3, /* with the residual, for changes of 1 and 2: */ 4, 7};
    REQUIRE(lf_system_reset(&system, 3));
    lf_system_add_products(&system, terms, 2, products, 5);
    REQUIRE(lf_system_solve(&system));
    AT_MOST(fabs(system.side.at[0].at[1] - 1) + fabs(system.side.at[2].at[4] - 1), 1e-12);
    CU_ASSERT(system.side.at[1].at[0] == 0 && system.side.at[2].at[5] == 0);
    lf_system_free(&system);
}

SUITE(solver, TEST(random_systems_are_solved), TEST(products_are_read_and_idle_unknowns_stay));
