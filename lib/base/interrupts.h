/* Putting off Ctrl-C and its like, in the calling thread and in any that it starts meanwhile. */
#ifndef LF_INTERRUPTS_H
#define LF_INTERRUPTS_H

#include <signal.h>
#include <stddef.h>

/* Returns what to pass to lf_allow_interrupts(). */
static inline sigset_t lf_hold_interrupts(void)
{
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t e = 0; e < sizeof endings / sizeof *endings; e++)
        sigaddset(&held, endings[e]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

static inline void lf_allow_interrupts(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

#endif
