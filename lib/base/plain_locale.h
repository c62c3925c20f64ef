/* Reading numbers and comparing words in the same way in every locale. Only the calling thread is affected. */
#ifndef LF_PLAIN_LOCALE_H
#define LF_PLAIN_LOCALE_H

#include <locale.h>

/* Returns what to pass to lf_leave_plain_locale(). */
static inline locale_t lf_enter_plain_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void lf_leave_plain_locale(locale_t own)
{
    if (own)
        freelocale(uselocale(own));
}

#endif
