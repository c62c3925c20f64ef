/* The command as a user runs it. */
#include "tests/helpers.h"

#define EXTRACT "extract p/volume.nii.gz p/points.json "
#define SKETCH(vertices)                                                                                               \
    "{\"format\": \"lumenfit-network\", \"version\": 1, \"space\": \"RAS\", \"vertices\": [" vertices "]}"

static void a_phantom_is_written_and_extracted(void)
{
    RUNS("lumenfit phantom small-tree -o p", 0, "p/truth.json");
    RUNS("lumenfit " EXTRACT "-o a.json -o b.json --device 0", 0, "7 branches");
    RUNS("lumenfit " EXTRACT "-o c.json -q -d 0 && cmp a.json b.json && cmp a.json c.json", 0, "");
    RUNS("lumenfit " EXTRACT "-o r.json --device reference", 0, "device   reference");
    RUNS("lumenfit " EXTRACT "-o m.json --model paper --lambda 0.002 && cat m.json", 0, "\"model\": \"paper\"");
    lf_network *found, *truth;
    lf_score score;
    MUST(lf_network_read("a.json", &found, &err));
    MUST(lf_network_read("p/truth.json", &truth, &err));
    check_network(found);
    MUST(lf_network_compare(found, truth, &score, &err));
    AT_MOST(score.centre_mean + score.topology, 0.05);
    lf_network_free(found);
    lf_network_free(truth);
}

static void points_are_added_to_a_result(void)
{
    RUNS("lumenfit phantom fork -o p && lumenfit " EXTRACT "-o a.json", 0, "3 branches");
    write_text("more.json", SKETCH("{\"position\": [2, 39, 39], \"label\": \"further\"}"));
    RUNS("lumenfit extract p/volume.nii.gz a.json --add more.json -o b.json && cat b.json", 0,
         "\"point\": 5, \"label\": \"further\"}");
    write_text("anchor.json", SKETCH("{\"position\": [50, 39.25, 39]}"));
    RUNS("lumenfit extract p/volume.nii.gz a.json --anchors anchor.json -o b.json && grep '\"anchor\": true' b.json", 0,
         "[50.0, 39.25, 39.0]");
}

static void without_opencl_the_reference_is_used(void)
{
    RUNS("lumenfit phantom curve -o p && mkdir none", 0, "");
    RUNS("export OCL_ICD_VENDORS=$PWD/none; lumenfit " EXTRACT "-o a.json", 0, "device   reference");
    RUNS("export OCL_ICD_VENDORS=$PWD/none; lumenfit " EXTRACT "-o a.json --device 0", 1, "no OpenCL device 0");
    RUNS("export OCL_ICD_VENDORS=$PWD/none; lumenfit devices", 0, "* reference");
    RUNS("export OCL_ICD_VENDORS=$PWD/none; lumenfit selftest", 1, "no OpenCL device");
}

static void an_unsupported_branch_is_written_and_named(void)
{
    RUNS("lumenfit phantom occlusion -o p && lumenfit " EXTRACT "-o gap.json", 3,
         "branch 1, from point 1 to point 2, has no support");
    CONTAINS(read_text("gap.json"), "{\"branch\": 1, \"position\"");
}

static void failures_leave_files_alone(void)
{
    RUNS("lumenfit phantom curve -o p && head -c 9000 p/volume.nii.gz >cut.nii.gz", 0, "");
    write_text("kept.json", "precious");
    write_text("one.json", SKETCH("{\"position\": [5, 5, 5]}"));
    write_text("lps.json", SKETCH("{\"position\": [-5, -5, 5]}, {\"position\": [9, 9, 9]}"));
    RUNS("lumenfit extract cut.nii.gz p/points.json -o kept.json", 1, "cut.nii.gz: its gzip data is truncated");
    RUNS("lumenfit extract p/points.json p/volume.nii.gz -o kept.json", 1, "not a NIfTI");
    RUNS("lumenfit extract p/volume.nii.gz one.json -o kept.json", 1, "one.json: there is only one point");
    RUNS("lumenfit extract p/volume.nii.gz lps.json -o kept.json", 1, "x and y negated");
    RUNS("lumenfit " EXTRACT "-o kept.json -o nowhere/a.json", 1, "nowhere/a.json: cannot write");
    RUNS("mkdir folder.json; lumenfit " EXTRACT "-o kept.json -o folder.json", 1, "folder");
    RUNS("lumenfit " EXTRACT "-o p/../p/points.json", 1, "one of the inputs");
    CU_ASSERT_STRING_EQUAL(read_text("kept.json"), "precious");
    RUNS("find . -name '*.tmp' | wc -l | sed 's/.*/[&]/'", 0, "[0]");
}

static void mistakes_in_the_arguments_give_2(void)
{
    RUNS("lumenfit", 2, "Usage");
    RUNS("lumenfit extrct", 2, "no command \"extrct\"");
    RUNS("lumenfit " EXTRACT, 2, "-o OUT.json");
    RUNS("lumenfit extract a.nii -o a.json", 2, "missing");
    RUNS("lumenfit " EXTRACT "more -o a.json", 2, "too many");
    RUNS("lumenfit " EXTRACT "-o a.xyz", 2, "no output has this ending");
    RUNS("lumenfit " EXTRACT "-o a.json --device gpu", 2, "--device gpu");
    RUNS("lumenfit " EXTRACT "-o a.json --lambda much", 2, "much");
    RUNS("lumenfit " EXTRACT "-o a.json --rmin 1", 2, "--model paper");
    RUNS("lumenfit " EXTRACT "-o a.json --space up", 2, "--space up: expected ras|lps|voxel");
    RUNS("lumenfit " EXTRACT "-o a.json --frame -1", 2, "--frame -1");
    RUNS("lumenfit phantom curve -o p --spacing 1,2", 2, "--spacing 1,2");
    RUNS("lumenfit phantom spiral -o p", 1, "no phantom called");
}

static void info_describes_any_input(void)
{
    RUNS("lumenfit phantom fork -o p && lumenfit info p/truth.json", 0, "network  3 branches");
    write_text("s.nrrd", "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 2 2 2\nspace: LPS\nspace origin: (1,2,3)\n"
                         "space directions: (0,2,0) (2,0,0) (0,0,-3) none\nencoding: raw\n\nabcdefghABCDEFGH");
    RUNS("lumenfit info s.nrrd", 0, "2 x 2 x 2 voxels, uint8\nspacing  2 x 2 x 3 mm\naxes     towards PLI\n");
    CONTAINS(read_text("output"), "frames   2: this is a 4-D series");
    RUNS("lumenfit info s.nrrd --frame 1", 0, "values   65 to 72");
    write_text("i.csv", "i,j,k,name\n1,0,5,M1\n");
    RUNS("lumenfit info i.csv", 0, "shown in voxel indices");
    RUNS("lumenfit info s.nrrd i.csv | tr -s ' '", 0,
         "1 inlet -1.0000 -4.0000 -12.0000 voxel 1.0 0.0 5.0 (outside) M1");
    RUNS("lumenfit info absent i.csv", 1, "points   1");
}

static void the_other_commands_work(void)
{
    RUNS("lumenfit --help && lumenfit --version", 0, "lumenfit 0.");
    RUNS("lumenfit extract --help", 0, "Examples:");
    RUNS("lumenfit phantom --help", 0, "hairpin");
    RUNS("lumenfit devices", 0, "compute units");
    RUNS("lumenfit selftest", 0, "whole fit");
    RUNS("lumenfit demo --phantom loop", 0, "0.0 % missed");
}

SUITE(command, TEST(a_phantom_is_written_and_extracted), TEST(points_are_added_to_a_result),
      TEST(without_opencl_the_reference_is_used), TEST(an_unsupported_branch_is_written_and_named),
      TEST(failures_leave_files_alone), TEST(mistakes_in_the_arguments_give_2), TEST(info_describes_any_input),
      TEST(the_other_commands_work));
