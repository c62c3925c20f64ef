/* Returning a status and a sentence. */
#ifndef LF_ERROR_H
#define LF_ERROR_H

#include <lumenfit/status.h>

__attribute__((format(printf, 2, 3))) void lf_explain(lf_error *err, const char *format, ...);

/* Puts "`context`: " before the message that `err` holds. */
void lf_explain_within(lf_error *err, const char *context);

#define LF_FAIL(err, status, ...) (lf_explain(err, __VA_ARGS__), (lf_status)(status))
#define LF_NO_MEMORY(err) LF_FAIL(err, LF_ERR_MEMORY, "out of memory")

/* Starts a public call: returns an error if one of the pointers is NULL. */
#define LF_REQUIRE(err, ...)                                                                                           \
    do {                                                                                                               \
        const void *const required[] = {__VA_ARGS__};                                                                  \
        for (unsigned number = 0; number < sizeof required / sizeof *required; number++)                               \
            if (!required[number])                                                                                     \
                return LF_FAIL(err, LF_ERR_ARGUMENT, "%s() was given NULL, and needs each of: %s", __func__,           \
                               #__VA_ARGS__);                                                                          \
    } while (0)

/* Passes a failure up, in a function that has nothing to release. */
#define LF_TRY(call)                                                                                                   \
    do {                                                                                                               \
        lf_status tried = (call);                                                                                      \
        if (tried != LF_OK)                                                                                            \
            return tried;                                                                                              \
    } while (0)

#endif
