/* Running `lumenfit view`, and talking to it as its page does. The viewer's benchmark uses this too. */
#ifndef CLIENT_H
#define CLIENT_H

#include "lib/base/text.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t process;
    FILE *printed;
    int port;
    char token[40], path[256];

    /* The last reply. The next request replaces it. */
    lf_text reply;
    const char *body; /* ends in a 0 byte */
    json_t *head;     /* of a parcel, or NULL */
    const char *data; /* what follows that */
    size_t data_size;
} client;

/* A shell reads `settings` before the command, and `arguments` after "view". Returns false if it prints no address. */
bool start_viewer_with(client *self, const char *settings, const char *arguments);
#define start_viewer(self, arguments) start_viewer_with(self, "", arguments)

/* Each returns the HTTP status, or 0 if there is no reply. `headers` end in CR LF. */
int send_request(client *self, const char *method, const char *url, const char *headers, const char *body);
__attribute__((format(printf, 3, 4))) int ask_viewer(client *self, const char *name, const char *format, ...);

/* Asks for an edit that has a position. `members` are its other ones, as JSON. */
int edit_at(client *self, const char *members, const double position[3]);

/* Returns its exit status, or -1 if the signal killed it. */
int stop_viewer(client *self, int signal_number);

#endif
