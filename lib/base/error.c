#include "lib/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void lf_explain(lf_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void lf_explain_within(lf_error *err, const char *context)
{
    if (!err)
        return;
    lf_error inner = *err;
    lf_explain(err, "%s: %s", context, inner.message);
}
