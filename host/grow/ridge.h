/* Walking along a vessel's axis in the tracing costs, with no goal. */
#ifndef LF_RIDGE_H
#define LF_RIDGE_H

#include "host/trace/tracer.h"

/* Set the first two fields, in the fitted image's frame, and zero the rest. */
typedef struct {
    lf_bead bead;
    lf_vec heading;
    double middleness; /* after the first step */
    int faint;         /* steps for which it has been much less */
    bool lost;         /* the ridge has faded, ended or turned sharply */
} lf_ridge;

static inline double lf_ridge_stride(const lf_ridge *ridge)
{
    return 1.5 + 0.25 * ridge->bead.radius;
}

lf_status lf_ridge_advance(lf_tracer *tracer, lf_ridge *ridge, lf_error *err);

#endif
