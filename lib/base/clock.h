#ifndef LF_CLOCK_H
#define LF_CLOCK_H

#include <time.h>

/* Seconds from an arbitrary start. */
static inline double lf_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
