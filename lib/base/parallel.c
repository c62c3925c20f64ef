#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */
#include "lib/base/parallel.h"

#include "lib/base/array.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    bool (*job)(void *, int);
    void *context;
    int count;
    atomic_int next;
    atomic_bool failed;
} batch;

static _Thread_local bool sharing; /* this thread is one of several that already fill the cores */

static void *work(void *argument)
{
    batch *b = argument;
    const bool was_sharing = sharing;
    sharing |= b->count > 1;
    for (int index = b->next++; index < b->count && !b->failed; index = b->next++)
        if (!b->job(b->context, index))
            b->failed = true;
    sharing = was_sharing;
    return NULL;
}

bool lf_parallel(int count, bool (*job)(void *context, int index), void *context)
{
    batch b = {job, context, count, 0, false};
    pthread_t threads[31];
    cpu_set_t allowed;
    int cores = !sharing && count > 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1,
        started = 0;
    while (started < LF_COUNT(threads) && started + 1 < cores && started + 1 < count &&
           pthread_create(&threads[started], NULL, work, &b) == 0)
        started++;
    work(&b);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return !b.failed;
}
