/* Recognising the words in users' files. */
#ifndef LF_WORDS_H
#define LF_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the `length` bytes at `text` are one of `choices`, such as "data file|name". Letter case and blanks do not
 * count. */
bool lf_spells(const char *text, size_t length, const char *choices);
bool lf_is_one_of(const char *text, const char *choices);

/* The length in millimetres of a unit such as "cm" or "microns", or 0 if it is none. */
double lf_unit_length(const char *name);

#endif
