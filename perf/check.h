#ifndef CHECK_H
#define CHECK_H

#include <lumenfit/status.h>
#include <stdio.h>
#include <stdlib.h>

/* A benchmark ends at its first failure. */
static inline void check(lf_status status, const lf_error *err)
{
    if (status != LF_OK) {
        fprintf(stderr, "%s\n", err->message);
        exit(1);
    }
}

#endif
