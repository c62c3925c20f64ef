/* The command on a driver that misbehaves: see mock_driver.c. */
#include "tests/helpers.h"

#define MOCKED(how) "export MOCK='" how "' LD_PRELOAD='" MOCK_DRIVER "'; "
#define EXTRACT "lumenfit extract p/volume.nii.gz p/points.json -q -o n.json"
/* PoCL keeps its own cache where it was. */
#define OWN_CACHE                                                                                                      \
    "export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache} XDG_CACHE_HOME=$PWD/cache; "

static void make_files(void)
{
    RUNS("rm -f n.json; test -d p || lumenfit phantom curve -o p", 0, "");
}

static void a_command_that_dies_is_a_failure(void)
{
    make_files();
    RUNS(MOCKED("event") "lumenfit export p/truth.json -v p/volume.nii.gz -o m.nii", 1,
         "ran out of memory in voxelise (CL_MEM_OBJECT_ALLOCATION_FAILURE, -4); close other programs");
    RUNS(MOCKED("event") EXTRACT, 1, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    RUNS(MOCKED("launch") EXTRACT, 1, "(CL_OUT_OF_RESOURCES, -5); it may be short of memory");
    RUNS("test ! -e m.nii -a ! -e n.json", 0, "");
}

static void a_device_that_is_passed_over_is_named(void)
{
    make_files();
    RUNS(MOCKED("build") EXTRACT, 0, "is passed over: the kernels do not compile (CL_BUILD_PROGRAM_FAILURE");
    CU_ASSERT(!strstr(read_text("output"), "last line"));
    RUNS(MOCKED("build") EXTRACT " --device 0", 1, "the log's first line");
    RUNS(MOCKED("build") "lumenfit devices", 0, "the log's last line");
    RUNS(MOCKED("build") "lumenfit selftest", 1, "the log's last line");
    CONTAINS(read_text("output"), "no OpenCL device works");
}

static void a_home_that_cannot_be_written_is_named(void)
{
    RUNS("touch home; unset POCL_CACHE_DIR XDG_CACHE_HOME; HOME=$PWD/home OCL_ICD_VENDORS=pocl.icd lumenfit devices", 0,
         "PoCL cannot write in its cache folder");
    CU_ASSERT(!strstr(read_text("output"), "Install"));
    RUNS("mkdir none; OCL_ICD_VENDORS=$PWD/none lumenfit devices", 0, "Install your GPU's OpenCL driver");
}

static void kernels_are_kept_for_a_driver_that_forgets(void)
{
    make_files();
    RUNS(OWN_CACHE MOCKED("forget") EXTRACT " && mv n.json first.json", 0, "from source");
    RUNS(OWN_CACHE MOCKED("forget") EXTRACT " && cmp n.json first.json", 0, "from a binary");
    CU_ASSERT(!strstr(read_text("output"), "from source"));
    RUNS("printf x | dd of=$(echo cache/lumenfit/*) bs=1 seek=9 conv=notrunc", 0, "");
    RUNS(OWN_CACHE MOCKED("forget") "lumenfit devices", 0, "from source");
    CU_ASSERT(!strstr(read_text("output"), "from a binary"));
    RUNS(OWN_CACHE MOCKED("forget") "lumenfit devices", 0, "from a binary");
    RUNS(OWN_CACHE MOCKED("forget newer") "lumenfit devices", 0, "from source");
    RUNS("rm -r cache; touch cache; " OWN_CACHE MOCKED("forget") EXTRACT, 0, "from source");
}

static void the_selftest_sees_one_bad_line(void)
{
    RUNS(MOCKED("line") "lumenfit selftest | grep 'equations, disc'", 0, "FAILED");
}

SUITE(drivers, TEST(a_command_that_dies_is_a_failure), TEST(a_device_that_is_passed_over_is_named),
      TEST(a_home_that_cannot_be_written_is_named), TEST(kernels_are_kept_for_a_driver_that_forgets),
      TEST(the_selftest_sees_one_bad_line));
