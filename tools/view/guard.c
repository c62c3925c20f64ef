#include "tools/view/guard.h"

#include "lib/base/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

bool draw_secret(secret *out)
{
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        return false;
    snprintf(out->path, sizeof out->path, "/%016" PRIx64 "%016" PRIx64 "/", bits[0], bits[1]);
    return true;
}

/* It takes as long wherever the first wrong letter is. */
const char *after_secret(const secret *self, const char *url)
{
    const size_t length = sizeof self->path - 1;
    if (strlen(url) < length)
        return NULL;
    int differences = 0;
    for (size_t i = 0; i < length; i++)
        differences |= url[i] ^ self->path[i];
    return differences ? NULL : url + length;
}

static bool is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (int n = 0; n < LF_COUNT(names); n++)
        if (strncasecmp(host, names[n], strlen(names[n])) == 0) {
            const char *port = host + strlen(names[n]);
            return !port[0] || (port[0] == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    return false;
}

bool is_local_request(const char *host, const char *origin)
{
    static const char scheme[] = "http://";
    return host && is_loopback(host) &&
           (!origin ||
            (strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0));
}
