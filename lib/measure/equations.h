/* Small, dense normal equations. Zeroed ones are empty. */
#ifndef LF_EQUATIONS_H
#define LF_EQUATIONS_H

#define LF_UNKNOWNS 16

/* Only the upper triangle is kept. Each row's right-hand side is in the column LF_UNKNOWNS. */
typedef struct {
    double row[LF_UNKNOWNS][LF_UNKNOWNS + 1];
} lf_equations;

/* Adds an observation of the first `count` unknowns. */
void lf_equations_add(lf_equations *e, int count, const double *slopes, double residual, double weight);

/* Eliminates the first `first` of `count` unknowns from the rows below them. */
void lf_equations_eliminate(lf_equations *e, int first, int count);

/* The equations must be positive definite, and are used up. */
void lf_equations_solve(lf_equations *equations, int count, double *out);

#endif
