#include "lib/measure/equations.h"

void lf_equations_add(lf_equations *e, int count, const double *slopes, double residual, double weight)
{
    for (int i = 0; i < count; i++) {
        for (int j = i; j < count; j++)
            e->row[i][j] += weight * slopes[i] * slopes[j];
        e->row[i][LF_UNKNOWNS] += weight * slopes[i] * residual;
    }
}

void lf_equations_eliminate(lf_equations *e, int first, int count)
{
    for (int i = 0; i < first; i++)
        for (int j = i + 1; j < count; j++) {
            double factor = e->row[i][j] / e->row[i][i];
            for (int k = j; k < count; k++)
                e->row[j][k] -= factor * e->row[i][k];
            e->row[j][LF_UNKNOWNS] -= factor * e->row[i][LF_UNKNOWNS];
        }
}

void lf_equations_solve(lf_equations *equations, int count, double *out)
{
    lf_equations_eliminate(equations, count, count);
    for (int i = count - 1; i >= 0; i--) {
        out[i] = equations->row[i][LF_UNKNOWNS];
        for (int j = i + 1; j < count; j++)
            out[i] -= equations->row[i][j] * out[j];
        out[i] /= equations->row[i][i];
    }
}
