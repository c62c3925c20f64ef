#include "tests/client.h"

#include <netinet/in.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool start_viewer_with(client *self, const char *settings, const char *arguments)
{
    char script[4096], port[8];
    int ends[2];
    *self = (client){0};
    snprintf(script, sizeof script, "exec env -u DISPLAY -u WAYLAND_DISPLAY -u BROWSER %s '%s' view %s", settings,
             LUMENFIT_COMMAND, arguments);
    if (pipe(ends) != 0)
        return false;
    self->process = fork();
    if (self->process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM); /* a test that fails leaves no server behind */
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(1);
    }
    close(ends[1]);
    self->printed = fdopen(ends[0], "r");
    if (!self->printed || fscanf(self->printed, "page http://127.0.0.1:%7[0-9]/%39[0-9a-f]/ saves to %255[^\n]", port,
                                 self->token, self->path) != 3)
        return false;
    self->port = (int)strtol(port, NULL, 10);
    return true;
}

static void forget_reply(client *self)
{
    free(self->reply.at);
    json_decref(self->head);
    self->reply = (lf_text){0};
    self->head = NULL;
    self->body = self->data = "";
    self->data_size = 0;
}

/* It stops at the stated length, as a browser does, and does not wait for the server to close. */
static int read_reply(client *self, int line)
{
    char part[1 << 16];
    size_t start = 0, length = 0;
    while (!start || self->reply.size < start + length) {
        ssize_t got = read(line, part, sizeof part);
        if (got <= 0)
            return 0;
        lf_text_bytes(&self->reply, part, (size_t)got);
        const char *blank = strstr(self->reply.at, "\r\n\r\n"), *stated = strstr(self->reply.at, "Content-Length:");
        if (blank && stated) {
            start = (size_t)(blank + 4 - self->reply.at);
            length = strtoul(strchr(stated, ':') + 1, NULL, 10);
        }
    }
    self->body = self->reply.at + start;
    size_t head_size = strlen(self->body) / 4 * 4 + 4;
    if (head_size <= length) {
        self->head = json_loads(self->body, 0, NULL);
        self->data = self->body + head_size;
        self->data_size = length - head_size;
    }
    return (int)strtol(self->reply.at + strlen("HTTP/1.1"), NULL, 10);
}

int send_request(client *self, const char *method, const char *url, const char *headers, const char *body)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)self->port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    lf_text request = {0};
    lf_text_print(&request, "%s %s HTTP/1.1\r\n%sContent-Length: %zu\r\n\r\n%s", method, url, headers, strlen(body),
                  body);
    forget_reply(self);
    int line = socket(AF_INET, SOCK_STREAM, 0), status = 0;
    if (connect(line, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(line, request.at, request.size, MSG_NOSIGNAL) == (ssize_t)request.size)
        status = read_reply(self, line);
    close(line);
    free(request.at);
    return status;
}

int ask_viewer(client *self, const char *name, const char *format, ...)
{
    char url[256], body[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    snprintf(url, sizeof url, "/%s/%s", self->token, name);
    return send_request(self, "POST", url, "Host: 127.0.0.1\r\n", body);
}

int edit_at(client *self, const char *members, const double position[3])
{
    return ask_viewer(self, "edit", "{%s, \"position\": [%.17g, %.17g, %.17g]}", members, position[0], position[1],
                      position[2]);
}

int stop_viewer(client *self, int signal_number)
{
    int status = 0;
    kill(self->process, signal_number);
    waitpid(self->process, &status, 0);
    fclose(self->printed);
    forget_reply(self);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
