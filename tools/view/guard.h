/* Who may talk to the server: whoever knows its token, under a loopback name, from its own page. */
#ifndef GUARD_H
#define GUARD_H

#include <stdbool.h>

/* A path such as "/0f3a.../", that nobody can guess. */
typedef struct {
    char path[35];
} secret;

/* Returns false if the system has no random numbers. */
bool draw_secret(secret *out);

/* What follows the secret in `url`, or NULL if it starts otherwise. */
const char *after_secret(const secret *self, const char *url);

/* Judges a request's Host and Origin headers; either may be NULL. Any port passes, as a tunnel may change it. */
bool is_local_request(const char *host, const char *origin);

#endif
