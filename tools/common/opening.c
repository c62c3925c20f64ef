/* Choosing a device, and opening it while other work goes on. */
#include "tools/common/command.h"

#include "lib/base/interrupts.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

int parse_device(const command *self, const char *text)
{
    if (!text || strcasecmp(text, "auto") == 0)
        return LF_DEVICE_AUTO;
    if (strcasecmp(text, "reference") == 0)
        return LF_DEVICE_REFERENCE;
    char *end;
    long index = strtol(text, &end, 10);
    if (end == text || *end || index < 0 || index > 9999)
        usage_error(self, "--device %s: expected auto, reference, or a number from `lumenfit devices`", text);
    return (int)index;
}

static void *open_device(void *argument)
{
    opening *self = argument;
    self->status = lf_device_open(self->which, &self->device, &self->error);
    sem_post(&self->done);
    return NULL;
}

void start_opening(opening *self, int which)
{
    *self = (opening){.which = which};
    sem_init(&self->done, 0, 0);
    clock_gettime(CLOCK_REALTIME, &self->start);
    /* The driver's threads then leave Ctrl-C to this one, which puts it off while a temporary file has a name. */
    const sigset_t before = lf_hold_interrupts();
    self->threaded = pthread_create(&self->thread, NULL, open_device, self) == 0;
    lf_allow_interrupts(&before);
    if (!self->threaded)
        open_device(self);
}

lf_device *finish_opening(opening *self, bool quiet)
{
    const long second = 1000000000, patience = self->start.tv_nsec + second / 3;
    struct timespec deadline = {self->start.tv_sec + patience / second, patience % second};
    if (sem_timedwait(&self->done, &deadline) != 0 && errno == ETIMEDOUT && !quiet)
        fputs("lumenfit: compiling the kernels for this device; they are kept for later runs\n", stderr);
    if (self->threaded)
        pthread_join(self->thread, NULL);
    sem_destroy(&self->done);
    if (self->status != LF_OK)
        fail("%s", self->error.message);
    for (const char *line = lf_device_get_warning(self->device); *line; line += *line == '\n') {
        warn("%.*s", (int)strcspn(line, "\n"), line);
        line += strcspn(line, "\n");
    }
    return self->device;
}

lf_device *open_now(int which)
{
    opening self;
    start_opening(&self, which);
    return finish_opening(&self, false);
}
