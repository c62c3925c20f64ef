#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */
#include "tools/common/pinning.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Our kernels run for about a millisecond, and left alone Linux often wakes two workers on one core: the normal
 * equations then take up to 1.7 times as long. PoCL ignores the cores that the user allowed, so it needs all of them.
 */
void pin_pocl_threads(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_ONLN))
        setenv("POCL_AFFINITY", "1", 0);
}
