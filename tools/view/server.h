/* HTTP on the loopback address, in the caller's thread. */
#ifndef SERVER_H
#define SERVER_H

#include "tools/view/editor.h"
#include "tools/view/guard.h"

typedef struct {
    editor *editor;
    struct MHD_Daemon *daemon;
    int port;
    secret token;  /* everything is served under it */
    secret ticket; /* leads to the token once. It is for a browser's command line, which other users can read. */
    bool ticket_used;
} server;

/* Port 0 takes any that is free. */
lf_status server_start(server *self, editor *served, int port, lf_error *err);

/* Answers what has been asked, after waiting up to a fifth of a second for a request. */
void server_run(server *self);

/* Accepts one that is zeroed, or failed to start. */
void server_stop(server *self);

#endif
