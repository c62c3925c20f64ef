/* Spreading host work over the cores. */
#ifndef LF_PARALLEL_H
#define LF_PARALLEL_H

#include <stdbool.h>

/* Calls `job` once for each index below `count`, in any order and from several threads, and returns whether every call
 * gave true. After a false, the rest may be left out. A loop within a loop runs in one thread. */
bool lf_parallel(int count, bool (*job)(void *context, int index), void *context);

#endif
