/* Runs one suite, or one test of it, in a temporary folder. */
#define _XOPEN_SOURCE 700 /* NOLINT: for nftw */
#include "suites.h"
#include "tests/helpers.h"

#include <ftw.h>
#include <unistd.h>

#define DECLARE(name) extern CU_TestInfo name##_tests[];
#define DESCRIBE(name) {.pName = #name, .pTests = name##_tests},

SUITES(DECLARE)

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    CU_SuiteInfo suites[] = {SUITES(DESCRIBE) CU_SUITE_INFO_NULL};
    char folder[] = "/tmp/lumenfit-tests-XXXXXX";
    if (argc < 2 || CU_initialize_registry() != CUE_SUCCESS || CU_register_suites(suites) != CUE_SUCCESS ||
        !mkdtemp(folder) || chdir(folder) != 0) {
        fputs("usage: tests SUITE [TEST]\n", stderr);
        return 2;
    }
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_pSuite suite = CU_get_suite(argv[1]);
    if (suite && argc > 2)
        CU_basic_run_test(suite, CU_get_test(suite, argv[2]));
    else if (suite)
        CU_basic_run_suite(suite);
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    close_devices();
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return !passed;
}
