/* Building a file's content in memory. Numbers come out the same in every locale. */
#ifndef LF_TEXT_H
#define LF_TEXT_H

#include <lumenfit/status.h>
#include <stdbool.h>
#include <stddef.h>

/* A zeroed one is empty; free(text.at) releases it. Once memory has run out, `failed` is set and nothing is added. */
typedef struct {
    char *at; /* ends in a 0 byte, if anything was added */
    size_t size, capacity;
    bool failed;
} lf_text;

void lf_text_bytes(lf_text *text, const void *data, size_t size);
void lf_text_put(lf_text *text, const char *string);
__attribute__((format(printf, 2, 3))) void lf_text_print(lf_text *text, const char *format, ...);

/* A file's name may be in any encoding, and JSON and HTML need UTF-8. Other bytes become question marks in the copy,
 * which is NULL if memory runs out. */
char *lf_copy_as_utf8(const char *words);

/* A user's words, as the content of an XML or HTML element or of a quoted attribute. */
void lf_text_markup(lf_text *text, const char *words);

/* Writes the text as lf_file_write() does, and empties it. A message names the path. */
lf_status lf_text_save(lf_text *text, const char *path, lf_error *err);

#endif
