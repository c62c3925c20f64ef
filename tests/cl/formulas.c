/* The formulas that the kernels and the reference share, against the truth. */
#include "cl/formulas.h"

#include "host/selftest.h"
#include "tests/helpers.h"

/* The disc as a stack of strips, each blurred exactly along its length. */
static double disc_by_quadrature(double distance, double radius, double sigma)
{
    const int strips = 2000;
    double sum = 0;
    for (int s = 0; s < strips; s++) {
        double angle = LF_PI * ((s + 0.5) / strips - 0.5), y = radius * sin(angle), half = radius * cos(angle);
        sum += exp(-0.5 * lf_square(y / sigma)) * half *
               (erf((half - distance) / sigma / sqrt(2)) + erf((half + distance) / sigma / sqrt(2)));
    }
    return sum * LF_PI / strips / (2 * sigma * sqrt(2 * LF_PI));
}

static void the_table_is_a_blurred_disc(void)
{
    lf_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        double radius = exp(lf_uniform(&random, -1.5, 4)), sigma = lf_uniform(&random, 0.25, 2);
        double distance = fabs(radius + sigma * lf_uniform(&random, -5, 5));
        AT_MOST(
            fabs(lf_disc(lf_disc_table(), distance, radius, sigma).share - disc_by_quadrature(distance, radius, sigma)),
            1.5e-3);
    }
}

static void butterworth_is_equation_7(void)
{
    AT_MOST(fabs(lf_butterworth_share(3, 3, 4).share - 0.5), 1e-12);
    AT_MOST(fabs(lf_butterworth_share(4, 2, 1.5).share - 1.0 / 9), 1e-12);
}

static double residual_with(lf_shape shape, const lf_line *line, lf_parameters parameters, lf_sample sample, int which,
                            float step)
{
    double row[LF_COLUMNS];
    parameters.value[which] += step;
    lf_row(shape, lf_disc_table(), line, &parameters, sample, 1, row, 1);
    return row[LF_RESIDUAL];
}

/* The disc's table is piecewise linear. Where a step crosses from cell to cell, the derivative matches one side. */
static void check_derivatives(lf_shape shape, const lf_line *line, lf_parameters parameters, lf_sample sample,
                              double seen[LF_PARAMETERS])
{
    const float step = 0x1p-16F;
    double row[LF_COLUMNS];
    for (int p = 0; p < LF_PARAMETERS; p++)
        parameters.value[p] = roundf(parameters.value[p] / step) * step;
    parameters.per_cutoff = 0;
    lf_row(shape, lf_disc_table(), line, &parameters, sample, 1, row, 1);
    for (int p = 0; p < LF_PARAMETERS; p++) {
        double ahead = (row[LF_RESIDUAL] - residual_with(shape, line, parameters, sample, p, step)) / step;
        double behind = (residual_with(shape, line, parameters, sample, p, -step) - row[LF_RESIDUAL]) / step;
        AT_MOST(fabs(row[p] - (ahead + behind) / 2), 1e-4 + fabs(ahead - behind) / 2);
        seen[p] = lf_max(seen[p], fabs(row[p]));
    }
}

static void every_derivative_matches_central_differences(void)
{
    lf_random random = {2};
    for (int shape = 0; shape < LF_SHAPES; shape++) {
        double seen[LF_PARAMETERS] = {0};
        for (int trial = 0; trial < 2000; trial++) {
            lf_vec axis = lf_unit(lf_random_offset(&random, 1)), u = lf_random_across(&random, axis),
                   v = lf_cross(axis, u);
            lf_line line = {
                .step = {{1}, {0.1F, 1.2F}, {0, 0, 1.7F}}, .segment.length = 5, .round = 1.1F, .smear = {0.8F, -0.5F}};
            for (int k = 0; k < 3; k++) {
                line.segment.start[k] = (float)lf_uniform(&random, 3, 6);
                line.segment.axis[k] = (float)axis.v[k];
                line.across[0][k] = (float)u.v[k];
                line.across[1][k] = (float)v.v[k];
            }
            lf_sample sample = {(int)lf_random_bits(&random) & lf_pack_place(7, 7, 7), 0.5, 0.1, 0};
            check_derivatives((lf_shape)shape, &line, lf_random_parameters((lf_shape)shape, &random), sample, seen);
        }
        for (int p = 0; p < LF_PARAMETERS; p++)
            CU_ASSERT(seen[p] > 0.02);
    }
}

static void sectors_are_evenly_spread(void)
{
    float cosines[LF_SECTORS], sines[LF_SECTORS];
    for (int s = 0; s < LF_SECTORS; s++) {
        cosines[s] = (float)cos(2 * LF_PI * s / LF_SECTORS);
        sines[s] = (float)sin(2 * LF_PI * s / LF_SECTORS);
    }
    for (int degree = 0; degree < 360; degree++) {
        double u = cos(degree * LF_PI / 180), v = sin(degree * LF_PI / 180);
        AT_MOST(hypot(lf_by_direction(cosines, 3 * u, 3 * v) - u, lf_by_direction(sines, 3 * u, 3 * v) - v), 0.025);
    }
}

SUITE(formulas, TEST(the_table_is_a_blurred_disc), TEST(butterworth_is_equation_7),
      TEST(every_derivative_matches_central_differences), TEST(sectors_are_evenly_spread));
