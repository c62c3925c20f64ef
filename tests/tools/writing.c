/* What writing an output must never lose or leave behind. */
#include "lib/base/file.h"
#include "tests/dicom.h"
#include "tests/helpers.h"

#define EXPORT "lumenfit export p/truth.json"
#define POINTS " --space voxel --point 1,1,1 --point 5,5,5"

static void make_files(void)
{
    RUNS("rm -rf ./*.* s; test -d p || lumenfit phantom curve -o p", 0, "");
}

static void no_file_that_was_read_is_replaced(void)
{
    static const int16_t voxels[8 * 8 * 8];
    lf_volume *volume;
    MUST(lf_volume_wrap(&(lf_volume_layout){{8, 8, 8}, LF_INT16, .to_world = {{1}, {0, 1}, {0, 0, 1}}}, voxels, &volume,
                        &err));
    make_files();
    save_dicom(volume, "s", 1, "");
    MUST(lf_volume_write(volume, "data.nii", &err));
    lf_volume_free(volume);
    write_text("v.mhd",
               "NDims = 3\nDimSize = 8 8 8\nElementType = MET_SHORT\nHeaderSize = 352\nElementDataFile = data.nii\n");
    write_text("v.nhdr", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 8 8 8\nencoding: raw\ndata file: data.nii\n");
    RUNS("lumenfit extract v.mhd" POINTS " -o data.nii", 1, "data.nii: this is one of the inputs");
    RUNS("lumenfit extract p/volume.nii.gz p/points.json --mask v.nhdr -o ./data.nii", 1, "one of the inputs");
    RUNS("ln data.nii a.csv; lumenfit compare v.mhd v.mhd -o a.csv", 1, "one of the inputs");
    RUNS(EXPORT " -v v.mhd -o data.nii", 1, "one of the inputs");
    RUNS("lumenfit measure p/truth.json -v v.mhd -o a.csv", 1, "one of the inputs");
    RUNS("'" SLICER_MODULE "' v.mhd" POINTS " --labelmap data.nii", 1, "one of the inputs");
    RUNS("mv s/1-3 s/slice.json; lumenfit extract s" POINTS " -o s/slice.json", 1, "one of the inputs");
    RUNS("cp data.nii h.hdr; cp data.nii h.img; printf i | dd of=h.hdr bs=1 seek=345 conv=notrunc;"
         "ln -s h.hdr h.json; lumenfit extract h.img" POINTS " -o h.json",
         1, "one of the inputs");
}

static void a_replaced_file_keeps_its_permissions_and_links(void)
{
    make_files();
    RUNS("umask 022; touch a.csv; chmod 640 a.csv; " EXPORT " -o a.csv -o b.csv; stat -c %a a.csv b.csv", 0,
         "640\n644");
    RUNS("mkdir d.d; ln -s ../new.swc d.d/a.swc; ln -s d.d/a.swc b.swc;" EXPORT
         " -o b.swc; test -L b.swc -a -L d.d/a.swc -a -s new.swc",
         0, "");
    RUNS("ln -s loop.swc loop.swc; " EXPORT " -o loop.swc", 1, "symbolic links");
    RUNS("echo kept >c.csv; chmod 444 c.csv; " EXPORT " -o c.csv", 1, "c.csv: this file is read-only");
    FAILS_WITH(lf_file_write("c.csv", "", 0, &err), "read-only");
    CONTAINS(read_text("c.csv"), "kept");
    RUNS(EXPORT " -o $(printf %0250d 0).csv", 0, "");
}

/* A limit on the size of files ends the command in the middle of a write or, if its signal is ignored, fills the disk.
 */
static void an_interrupted_write_leaves_nothing(void)
{
    make_files();
    RUNS("mkdir d.d; echo old >d.d/a.stl; (ulimit -c 0; ulimit -f 8; " EXPORT
         " -o d.d/a.stl); echo \"[$(ls -A d.d) $(cat d.d/*)]\"",
         0, "[a.stl old]");
}

static void the_network_is_written_first_and_every_output_is_tried(void)
{
    make_files();
    RUNS("echo old >a.stl; trap '' XFSZ; ulimit -f 1000; " EXPORT
         " --fineness 3 -o a.stl -o b.ply -o c.caps.csv -o n.json",
         1,
         "a.stl: cannot write it (File too large); the file there is an older one\n"
         "lumenfit: b.ply: cannot write it (File too large)\n"
         "lumenfit: only these were written: n.json, c.caps.csv\n");
    RUNS("lumenfit info n.json && cat a.stl", 0, "old");
    RUNS("trap '' XFSZ; ulimit -f 2; lumenfit measure n.json --sections -o a.json -o b.json", 1, "b.json: cannot");
}

static void what_cannot_be_printed_is_a_failure(void)
{
    make_files();
    RUNS("lumenfit info p/volume.nii.gz p/points.json >/dev/full", 1, "cannot write to the standard output");
    RUNS("lumenfit --version >/dev/full", 1, "No space left");
    RUNS("lumenfit extract --help >/dev/full", 1, "standard output");
    RUNS("'" SLICER_MODULE "' --xml >/dev/full", 1, "");
}

static void a_formula_after_blanks_stays_text(void)
{
    write_text(
        "n.json",
        "{\"format\": \"lumenfit-network\", \"version\": 1, \"space\": \"RAS\", \"edges\": [[0, 1]], \"vertices\": ["
        "{\"position\": [0, 0, 0], \"radius\": 1, \"label\": \" =1+2\"},"
        "{\"position\": [0, 0, 9], \"radius\": 1, \"label\": \"\\u00a0 @a\"}]}");
    RUNS("lumenfit export n.json -o n.csv; cat n.csv", 0, "\"' =1+2\"");
    CONTAINS(read_text("n.csv"), "\"'\u00a0 @a\"");
}

static void a_sheared_mask_is_better_as_nrrd(void)
{
    lf_phantom phantom = make_phantom("curve", 1);
    lf_volume_layout layout = *lf_volume_get_layout(phantom.volume);
    lf_volume *sheared;
    layout.to_world[1][2] += 0.01 * layout.to_world[2][2];
    MUST(lf_volume_wrap(&layout, lf_volume_get_voxels(phantom.volume), &sheared, &err));
    MUST(lf_volume_write(sheared, "sheared.nii", &err));
    MUST(lf_volume_write(phantom.volume, "plain.nii", &err));
    MUST(lf_network_write(phantom.truth, "truth.json", &err));
    RUNS("lumenfit export truth.json -v sheared.nii -o m.binary.nii.gz", 0, "write the mask as NRRD");
    RUNS("lumenfit export truth.json -v sheared.nii -o m.nrrd && lumenfit export truth.json -v plain.nii -o m.nii", 0,
         "");
    CU_ASSERT_STRING_EQUAL(read_text("output"), "");
    lf_volume_free(sheared);
    lf_phantom_free(&phantom);
}

SUITE(writing, TEST(a_sheared_mask_is_better_as_nrrd), TEST(no_file_that_was_read_is_replaced),
      TEST(a_replaced_file_keeps_its_permissions_and_links), TEST(an_interrupted_write_leaves_nothing),
      TEST(the_network_is_written_first_and_every_output_is_tried), TEST(what_cannot_be_printed_is_a_failure),
      TEST(a_formula_after_blanks_stays_text));
