#include "lib/base/base64.h"

#include <resolv.h>

void lf_text_base64(lf_text *text, const void *data, size_t size)
{
    enum { GROUPS = 4096 };
    char digits[4 * GROUPS + 1];
    for (size_t done = 0, more = (size_t)3 * GROUPS; done < size; done += more) {
        more = size - done < more ? size - done : more;
        lf_text_bytes(text, digits, (size_t)b64_ntop((const unsigned char *)data + done, more, digits, sizeof digits));
    }
}
