#include "lib/base/text.h"

#include "lib/base/error.h"
#include "lib/base/file.h"
#include "lib/base/plain_locale.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(lf_text *text, size_t more)
{
    if (!text->failed && text->size + more >= text->capacity) {
        size_t capacity = 2 * text->capacity + more + 1;
        char *grown = realloc(text->at, capacity);
        text->failed = !grown;
        if (grown)
            *text = (lf_text){grown, text->size, capacity, false};
    }
    return !text->failed;
}

void lf_text_bytes(lf_text *text, const void *data, size_t size)
{
    if (!make_room(text, size))
        return;
    if (size)
        memcpy(text->at + text->size, data, size);
    text->size += size;
    text->at[text->size] = 0;
}

void lf_text_put(lf_text *text, const char *string)
{
    lf_text_bytes(text, string, strlen(string));
}

void lf_text_print(lf_text *text, const char *format, ...)
{
    locale_t own = lf_enter_plain_locale();
    for (size_t wanted = 256; make_room(text, wanted);) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(text->at + text->size, text->capacity - text->size, format, arguments);
        va_end(arguments);
        text->failed = length < 0;
        wanted = (size_t)length;
        if (wanted < text->capacity - text->size) {
            text->size += wanted;
            break;
        }
    }
    lf_leave_plain_locale(own);
}

char *lf_copy_as_utf8(const char *words)
{
    json_t *valid = json_string(words);
    char *copy = strdup(words);
    for (char *c = copy; !valid && c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    json_decref(valid);
    return copy;
}

void lf_text_markup(lf_text *text, const char *words)
{
    char *copy = lf_copy_as_utf8(words);
    text->failed |= !copy;
    for (const char *c = copy; c && *c; c++)
        if (strchr("&<>\"'", *c))
            lf_text_print(text, "&#%d;", *c);
        else /* XML has no way to write most control characters. */
            lf_text_bytes(text, (unsigned char)*c < ' ' ? " " : c, 1);
    free(copy);
}

lf_status lf_text_save(lf_text *text, const char *path, lf_error *err)
{
    lf_status status =
        text->failed ? LF_NO_MEMORY(err) : lf_file_write(path, text->at ? text->at : "", text->size, err);
    if (status != LF_OK)
        lf_explain_within(err, path);
    free(text->at);
    *text = (lf_text){0};
    return status;
}
