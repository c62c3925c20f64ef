/* NRRD, MetaImage, series and limits. */
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/volume/volume.h"
#include "tests/helpers.h"

#include <bzlib.h>
#include <unistd.h>

#define NRRD "NRRD0004\ntype: uchar\n"
#define CUBE NRRD "dimension: 3\nsizes: 2 2 2\n"
#define META "NDims = 3\nElementType = MET_UCHAR\n"
#define LOCAL "ElementDataFile = LOCAL\n"

static lf_volume *last;

/* Leaves the volume in `last`. */
static lf_status read_path(const char *path, int64_t frame, const char *series)
{
    lf_volume_free(last);
    last = NULL;
    return lf_volume_read_with(path, &(lf_volume_options){.frame = frame, .series = series}, &last, &err);
}

static lf_status parse(const char *text, int64_t frame)
{
    write_text("v", text);
    return read_path("v", frame, NULL);
}

static lf_status parse_packed(const char *head, lf_bytes data, int64_t frame)
{
    lf_text file = {0};
    lf_text_put(&file, head);
    lf_text_bytes(&file, data.data, data.size);
    MUST(lf_text_save(&file, "v", &err));
    return read_path("v", frame, NULL);
}

static lf_bytes gzipped(const char *text)
{
    lf_bytes bytes = {(unsigned char *)strdup(text), strlen(text)};
    MUST(lf_gzip(&bytes, &err));
    return bytes;
}

#define GIVES(call, letters) (MUST(call), REQUIRE(memcmp(last->voxels, letters, 8) == 0))

static void the_voxels_are_found_however_they_are_stored(void)
{
    GIVES(parse("NRRD0001\r\n# sizes: 1\r\nsizes:=9\r\nType: uint8\r\nsizes: 2 2 2\r\ndimension: 3\r\nencoding: "
                "raw\r\n\r\n\nbcdefgh",
                -1),
          "\nbcdefgh");
    CONTAINS(lf_volume_get_warning(last), "no orientation");
    GIVES(parse(CUBE "encoding: raw\nline skip: 1\nbyteskip: 2\n\ntitle\n..abcdefgh", -1), "abcdefgh");
    GIVES(parse(CUBE "encoding: raw\nbyte skip: -1\n\n...abcdefgh", -1), "abcdefgh");
    write_text("my data", "..abcdefgh");
    GIVES(parse(META "DimSize = 2 2 2\nHeaderSize = 2\nElementDataFile = my data", -1), "abcdefgh");
    lf_bytes gzip = gzipped("..abcdefgh");
    GIVES(parse_packed(CUBE "encoding: gz\nbyte skip: -1\n\n", gzip, -1), "abcdefgh");
    free(gzip.data);
    char bzip2[99];
    unsigned size = sizeof bzip2;
    REQUIRE(BZ2_bzBuffToBuffCompress(bzip2, &size, "abcdefgh", 8, 1, 0, 0) == BZ_OK);
    GIVES(parse_packed(CUBE "encoding: bzip2\n\n", (lf_bytes){(unsigned char *)bzip2, size}, -1), "abcdefgh");
    MUST(parse(CUBE "encoding: ascii\nspacings: 2 3 4\nunits: \"cm\" \"cm\" \"\"\n\n1 2 3 4\n5,6 7 8.5", -1));
    CU_ASSERT(((const double *)last->voxels)[7] == 8.5 && last->layout.to_world[1][1] == -30 &&
              last->layout.to_world[2][2] == 4);
    MUST(parse(META "DimSize = 2 2 2\nBinaryData = False\nElementSize = 2 2 2\nDistanceUnits = um\n" LOCAL
                    "1 2 3 4 5 6 7 8",
               -1));
    CU_ASSERT(((const double *)last->voxels)[7] == 8 && last->layout.to_world[0][0] == -0.002);
}

static void a_frame_is_chosen(void)
{
    const char *const slowest = NRRD "dimension: 4\nsizes: 2 2 2 2\nencoding: raw\n\nabcdefghABCDEFGH";
    FAILS_WITH(parse(slowest, -1), "4-D series with 2 frames; choose one with --frame, from 0 to 1");
    FAILS_WITH(parse(slowest, 2), "from 0 to 1");
    GIVES(parse(slowest, 0), "abcdefgh");
    GIVES(parse(slowest, 1), "ABCDEFGH");
    CU_ASSERT(lf_volume_get_frames(last) == 2);
    GIVES(parse(NRRD "dimension: 4\nsizes: 2 2 2 2\nspace: RAS\nspace directions: none (1,0,0) (0,2,0) (0,0,3)\n"
                     "kinds: list domain domain domain\nencoding: raw\n\naAbBcCdDeEfFgGhH",
                1),
          "ABCDEFGH");
    CU_ASSERT(last->layout.to_world[2][2] == 3);
    lf_bytes gzip = gzipped("abcdABCDefghEFGH");
    GIVES(parse_packed(NRRD "dimension: 4\nsizes: 2 2 2 2\nkinds: space space time space\nencoding: gzip\n\n", gzip, 1),
          "ABCDEFGH");
    free(gzip.data);
    GIVES(parse("NDims = 4\nElementType = MET_CHAR\nDimSize = 2 2 2 2\n" LOCAL "abcdefghABCDEFGH", 1), "ABCDEFGH");
    FAILS_WITH(parse(CUBE "encoding: raw\n\nabcdefgh", 1), "no frame 1");
}

static void other_things_are_named(void)
{
    FAILS_WITH(parse(NRRD "dimension: 2\nsizes: 4 2\nencoding: raw\n\nabcdefgh", -1), "2-D image of 4 x 2");
    FAILS_WITH(parse(NRRD "dimension: 4\nsizes: 3 2 2 2\nkinds: RGB-color space space space\nencoding: raw\n\n", 0),
               "3 components");
    FAILS_WITH(parse(META "ElementNumberOfChannels = 3\n" LOCAL, -1), "3 components");
    FAILS_WITH(parse(CUBE "encoding: hex\n\n00", -1), "encoding is hex");
    FAILS_WITH(parse(CUBE "\nabcdefgh", -1), "no \"encoding\"");
    FAILS_WITH(parse(CUBE "encoding: raw\nspace: up\n\nabcdefgh", -1), "faulty at \"space: up\"");
    FAILS_WITH(parse(CUBE "encoding: raw\ndata file: s%03d.raw 1 2 1\n", -1), "list of files");
    FAILS_WITH(parse(CUBE "encoding: raw\ndata file: gone.raw\n", -1), "v: gone.raw: cannot open");
    FAILS_WITH(parse(CUBE "encoding: text\n\n1 2 3 4 5 six 7 8", -1), "voxel 6 of 8");
    FAILS_WITH(parse(META "DimSize = 2 2 2\nElementSpacing = 0,5 0,5 1\n" LOCAL "abcdefgh", -1),
               "ElementSpacing is \"0,5 0,5 1\"");
    FAILS_WITH(parse(META "DimSize = 2 2 2\nElementSpacing = 1 0 1\n" LOCAL "abcdefgh", -1), "singular");
    FAILS_WITH(parse(META "DimSize = 2 2 2\n", -1), "no ElementDataFile");
    FAILS_WITH(parse("<VTKFile type=\"PolyData\">", -1), "a VTK XML file");
}

static void promises_are_checked_before_anything_is_allocated(void)
{
    FAILS_WITH(parse(META "DimSize = 40000 2 2\n" LOCAL, -1), "from 2 to 32767");
    FAILS_WITH(parse(META "DimSize = 30000 30000 30000\n" LOCAL, -1), "the limit is 68719476736");
    FAILS_WITH(parse(NRRD "dimension: 4\nsizes: 2 2 2 99999999999\nencoding: raw\n\n", 0), "the limit is");
    FAILS_WITH(parse(META "DimSize = 2048 2048 2048\n" LOCAL "abc", -1),
               "holds 3 bytes of voxels, and its header promises 8589934592");
    FAILS_WITH(parse(META "DimSize = 4096 4096 4096\nCompressedData = True\n" LOCAL "abc", -1),
               "does not hold the 68719476736 bytes");
    FAILS_WITH(parse(NRRD "dimension: 3\nsizes: 4096 4096 4096\nencoding: ascii\n\n1 2", -1), "too short");
    /* Enough data to hold the promise at deflate's best ratio, but with a trailer that says otherwise. */
    static char noise[1 << 20];
    lf_random random = {3};
    for (size_t i = 0; i + 1 < sizeof noise; i++)
        noise[i] = (char)(1 + lf_random_bits(&random) % 127);
    lf_bytes gzip = gzipped(noise);
    FAILS_WITH(parse_packed(NRRD "dimension: 3\nsizes: 900 900 900\nencoding: gzip\n\n", gzip, -1),
               "does not hold the 729000000 bytes");
    free(gzip.data);
    lf_text remarks = {0};
    while (remarks.size < 5 << 20)
        lf_text_put(&remarks, "Comment = 1 2 3\n");
    lf_text_put(&remarks, META "DimSize = 2 2 2\n" LOCAL "abcdefgh");
    MUST(lf_text_save(&remarks, "long.mha", &err));
    RUNS("lumenfit info long.mha", 1, "header has no end within the limit of 4 MiB");
    write_text("v", META "DimSize = 30000 30000 30000\n" LOCAL);
    REQUIRE(truncate("v", (off_t)1 << 34) == 0); /* sparse, and never read */
    FAILS_WITH(read_path("v", -1, NULL), "the limit is");
    unlink("v");
}

static void nrrd_keeps_every_type_and_applies_a_slope(void)
{
    lf_random random = {2};
    for (int type = LF_UINT8; type <= LF_FLOAT64; type++) {
        uint64_t voxels[24];
        lf_volume_layout layout = {
            {2, 3, 4}, (lf_voxel_type)type, .slope = type == LF_UINT8 ? 0.25 : 0, .intercept = -8};
        for (int v = 0; v < LF_COUNT(voxels); v++)
            voxels[v] = lf_random_bits(&random);
        for (int i = 0; i < 12; i++)
            layout.to_world[i / 4][i % 4] = lf_uniform(&random, -2, 2);
        lf_volume *volume;
        MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
        MUST(lf_volume_write(volume, "w.NRRD", &err));
        lf_volume_free(volume);
        MUST(read_path("w.NRRD", -1, NULL));
        CU_ASSERT_STRING_EQUAL(lf_volume_get_format(last), "NRRD");
        for (int i = 0; i < 12; i++)
            CU_ASSERT(last->layout.to_world[i / 4][i % 4] == layout.to_world[i / 4][i % 4]);
        if (type == LF_UINT8)
            REQUIRE(((const float *)last->voxels)[23] == 0.25 * ((uint8_t *)voxels)[23] - 8);
        else
            CU_ASSERT(last->layout.type == layout.type && memcmp(last->voxels, voxels, lf_byte_count(&layout)) == 0);
    }
}

SUITE(volume_files, TEST(the_voxels_are_found_however_they_are_stored), TEST(a_frame_is_chosen),
      TEST(other_things_are_named), TEST(promises_are_checked_before_anything_is_allocated),
      TEST(nrrd_keeps_every_type_and_applies_a_slope));
