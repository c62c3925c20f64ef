/* What the suites share. */
#ifndef HELPERS_H
#define HELPERS_H

#include "lib/base/array.h"
#include "lib/base/random.h"

#include <CUnit/Basic.h>
#include <lumenfit/lumenfit.h>

#define TEST(function)                                                                                                 \
    {                                                                                                                  \
#function, function                                                                                            \
    }
#define SUITE(name, ...) CU_TestInfo name##_tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL}

extern lf_error err;

/* Ends the test, showing `err`, unless the call succeeds. */
#define MUST(call) must((call) == LF_OK, #call, __FILE__, __LINE__)
#define REQUIRE(condition) must(condition, #condition, __FILE__, __LINE__)
#define FAILS_WITH(call, words) expect_text((call) != LF_OK ? err.message : "(it succeeded)", words, __FILE__, __LINE__)
#define CONTAINS(text, words) expect_text(text, words, __FILE__, __LINE__)
#define AT_MOST(value, limit) expect_at_most(value, limit, #value, __FILE__, __LINE__)
#define WITHIN_SHARE(value, wanted, share) AT_MOST(fabs((value) / (wanted)-1), share)

_Noreturn void give_up(const char *what, const char *file, unsigned line);
void expect_text(const char *text, const char *words, const char *file, unsigned line);
void expect_at_most(double value, double limit, const char *what, const char *file, unsigned line);

static inline void must(bool holds, const char *what, const char *file, unsigned line)
{
    if (!holds)
        give_up(what, file, line);
    CU_assertImplementation(CU_TRUE, line, what, file, "", CU_FALSE);
}

/* The best OpenCL device; the test fails if none works. Both stay open until close_devices(). */
lf_device *opencl(void);
lf_device *reference(void);
void close_devices(void);

/* Tests run in an empty folder of their own. */
void write_text(const char *path, const char *text);
const char *read_text(const char *path); /* valid until the next call; "" if there is no such file */

/* Runs a shell line in which `lumenfit` is the command, and checks its status and what it printed, which stays in the
 * file "output". */
#define RUNS(script, code, words) expect_run(script, code, words, __FILE__, __LINE__)
void expect_run(const char *script, int code, const char *words, const char *file, unsigned line);

lf_phantom make_phantom(const char *kind, uint64_t seed);

/* An extractor after its first update. `options` may be NULL. */
lf_extractor *extract(const lf_volume *volume, const lf_network *points, const lf_options *options);

lf_score score_of(const lf_extractor *extractor, const lf_network *truth);

/* Checks what the headers promise of any fitted network. */
void check_network(const lf_network *network);

/* The right route, with no alarm, and these mean errors in millimetres. */
#define EXPECT_FIT(extractor, truth, centre, radius) expect_fit(extractor, truth, centre, radius, __FILE__, __LINE__)
void expect_fit(const lf_extractor *extractor, const lf_network *truth, double centre, double radius, const char *file,
                unsigned line);

const lf_vertex *vertex_of(const lf_network *network, uint32_t point);

/* The vertex at `share` of the way along a branch. */
const lf_vertex *along_branch(const lf_network *network, size_t branch, double share);

#endif
