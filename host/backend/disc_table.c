/* The blurred disc's table. With r = R / sigma, its slope at distance d is -r exp(-(r^2 + d^2) / 2) I1(r d), which is
 * integrated inward from where the share is zero. */
#include "host/backend/backend.h"

#include <pthread.h>

static float table[LF_DISC_ENTRIES];

/* exp(-x) I1(x) for x >= 0, by its power series or its asymptotic one. */
static double scaled_bessel(double x)
{
    if (x > 10)
        return (1 - (3 / 8.0 + (15 / 128.0 + 105 / 1024.0 / x) / x) / x) / sqrt(2 * LF_PI * x);
    double term = x / 2, sum = term;
    for (int k = 1; term > 1e-7 * sum; k++) {
        term *= x * x / (4 * k * (k + 1));
        sum += term;
    }
    return sum * exp(-x);
}

/* Negative distances mirror positive ones, so that interpolation holds near the axis too. */
static double fall(double radius, double distance)
{
    return copysign(radius, distance) * exp(-0.5 * lf_square(radius - fabs(distance))) *
           scaled_bessel(radius * fabs(distance));
}

static void fill_table(void)
{
    const double step = 2.0 * LF_DISC_REACH / LF_DISC_COLUMNS;
    for (int row = 0; row <= LF_DISC_ROWS; row++) {
        double radius = row ? (double)LF_DISC_ROWS / row - 1 : 1e6, share = 0;
        for (int column = LF_DISC_COLUMNS - 1; column >= 0; column--) {
            if (column > 0 && column < LF_DISC_COLUMNS - 1) /* the outer cells are flat, as is all beyond them */
                share += step * fall(radius, radius - LF_DISC_REACH + (column + 0.5) * step);
            table[row * (LF_DISC_COLUMNS + 1) + column] = (float)share;
        }
    }
}

const float *lf_disc_table(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return table;
}
