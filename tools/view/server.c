#include "tools/view/server.h"

#include "lib/base/array.h"
#include "lib/base/error.h"
#include "tools/view/page.h"
#include "tools/view/replies.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <string.h>

#define MOST_REQUEST_BYTES 4096

typedef struct MHD_Connection connection;

typedef struct {
    char bytes[MOST_REQUEST_BYTES];
    size_t size; /* as sent, even past what is kept */
} upload;

/* Takes over `body`. */
static enum MHD_Result respond(connection *to, unsigned code, const char *header, const char *value, lf_text body)
{
    const char *const headers[][2] = {
        {header, value},
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy",
         "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"}};
    struct MHD_Response *response =
        body.failed ? NULL : MHD_create_response_from_buffer(body.size, body.at, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        free(body.at);
        return MHD_NO;
    }
    for (int h = 0; h < LF_COUNT(headers); h++)
        MHD_add_response_header(response, headers[h][0], headers[h][1]);
    enum MHD_Result result = MHD_queue_response(to, code, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result respond_text(connection *to, unsigned code, const char *type, const char *text)
{
    lf_text body = {0};
    lf_text_put(&body, text);
    return respond(to, code, "Content-Type", type, body);
}

static enum MHD_Result refuse(connection *to, unsigned code, const char *why)
{
    return respond_text(to, code, "text/plain; charset=utf-8", why);
}

static replier *find_replier(const char *name)
{
    static const struct {
        const char *name;
        replier *reply;
    } repliers[] = {{"scan", reply_scan},   {"network", reply_network}, {"edit", reply_edit},
                    {"saved", reply_saved}, {"branch", reply_branch},   {"download", reply_download}};
    for (int r = 0; r < LF_COUNT(repliers); r++)
        if (strcmp(name, repliers[r].name) == 0)
            return repliers[r].reply;
    return NULL;
}

static enum MHD_Result answer(server *self, connection *to, replier *reply, const upload *sent)
{
    if (sent->size > MOST_REQUEST_BYTES)
        return refuse(to, MHD_HTTP_CONTENT_TOO_LARGE, "the request is too long");
    json_t *request = json_loadb(sent->bytes, sent->size, JSON_REJECT_DUPLICATES, NULL);
    lf_text body = {0};
    lf_error err;
    lf_status status = json_is_object(request) ? reply(self->editor, request, &body, &err)
                                               : LF_FAIL(&err, LF_ERR_ARGUMENT, "the request is not a JSON object");
    json_decref(request);
    if (status == LF_OK && body.failed)
        status = LF_NO_MEMORY(&err);
    if (status == LF_OK)
        return respond(to, MHD_HTTP_OK, "Content-Type", "application/octet-stream", body);
    free(body.at);
    return refuse(to, status == LF_ERR_ARGUMENT ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR, err.message);
}

/* It is called for the headers, for each part of the body, and once more. */
static enum MHD_Result receive(server *self, connection *from, replier *reply, const char *part, size_t *part_size,
                               void **state)
{
    upload *sent = *state;
    if (!sent)
        return (*state = calloc(1, sizeof *sent)) ? MHD_YES : MHD_NO;
    if (*part_size == 0)
        return answer(self, from, reply, sent);
    if (sent->size + *part_size <= MOST_REQUEST_BYTES)
        memcpy(sent->bytes + sent->size, part, *part_size);
    sent->size += *part_size;
    *part_size = 0;
    return MHD_YES;
}

static enum MHD_Result handle(void *user, connection *from, const char *url, const char *method, const char *version,
                              const char *part, size_t *part_size, void **state)
{
    (void)version;
    server *self = user;
    if (!is_local_request(MHD_lookup_connection_value(from, MHD_HEADER_KIND, "Host"),
                          MHD_lookup_connection_value(from, MHD_HEADER_KIND, "Origin")))
        return refuse(from, MHD_HTTP_FORBIDDEN, "only the viewer's own page, at 127.0.0.1 or localhost, may ask");
    if (!self->ticket_used && after_secret(&self->ticket, url)) {
        self->ticket_used = true;
        return respond(from, MHD_HTTP_SEE_OTHER, "Location", self->token.path, (lf_text){0});
    }
    const char *name = after_secret(&self->token, url);
    if (!name)
        return refuse(from, MHD_HTTP_FORBIDDEN, "open the whole address that `lumenfit view` printed");
    const page_file *file = find_page_file(name);
    if (file && strcmp(method, "GET") == 0)
        return respond_text(from, MHD_HTTP_OK, file->type, file->text);
    replier *reply = find_replier(name);
    if (reply && strcmp(method, "POST") == 0)
        return receive(self, from, reply, part, part_size, state);
    return refuse(from, MHD_HTTP_NOT_FOUND, "the viewer has no such thing");
}

/* Saving a large network takes longer than updating it, so that follows the reply. The page asks how it went. */
static void finish(void *user, connection *from, void **state, enum MHD_RequestTerminationCode why)
{
    (void)from, (void)why;
    free(*state);
    *state = NULL;
    editor_save(((server *)user)->editor, NULL);
}

lf_status server_start(server *self, editor *served, int port, lf_error *err)
{
    *self = (server){.editor = served};
    if (!draw_secret(&self->token) || !draw_secret(&self->ticket))
        return LF_FAIL(err, LF_ERR_IO, "the system gives no random numbers (%s)", strerror(errno));
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    self->daemon = MHD_start_daemon(MHD_USE_AUTO, (uint16_t)port, NULL, NULL, handle, self, MHD_OPTION_SOCK_ADDR,
                                    &address, MHD_OPTION_NOTIFY_COMPLETED, finish, self, MHD_OPTION_END);
    if (!self->daemon)
        return LF_FAIL(err, LF_ERR_IO, "cannot listen on port %d (%s); choose another with --port", port,
                       strerror(errno));
    self->port = MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return LF_OK;
}

void server_run(server *self)
{
    MHD_run_wait(self->daemon, 200);
}

void server_stop(server *self)
{
    if (self->daemon)
        MHD_stop_daemon(self->daemon);
}
