#include "lib/base/file.h"
#include "lib/volume/volume.h"
#include "tests/helpers.h"

#include <nifti2_io.h>

enum { VOXELS = 5 * 4 * 3, OFFSET = 352 };

typedef struct {
    nifti_1_header header;
    char extension[4];
    int16_t voxels[VOXELS];
} small_file;

static small_file plain_file(void)
{
    small_file file = {.header = {.sizeof_hdr = 348,
                                  .dim = {3, 5, 4, 3, 1, 1, 1, 1},
                                  .datatype = DT_INT16,
                                  .bitpix = 16,
                                  .pixdim = {1, 2, 3, 4},
                                  .vox_offset = OFFSET,
                                  .sform_code = 1,
                                  .srow_x = {2, 0, 0, 10},
                                  .srow_y = {0, 3, 0, 20},
                                  .srow_z = {0, 0, 4, 30},
                                  .magic = "n+1"}};
    for (int v = 0; v < VOXELS; v++)
        file.voxels[v] = (int16_t)(100 * v - 700);
    return file;
}

static lf_volume *last;

/* Leaves the volume in `last`. */
static lf_status read_bytes(const void *data, size_t size)
{
    lf_volume_free(last);
    last = NULL;
    MUST(lf_file_write("v.nii", data, size, &err));
    return lf_volume_read("v.nii", &last, &err);
}

static lf_bytes gzipped(const void *data, size_t size)
{
    lf_bytes bytes = {malloc(size), size};
    REQUIRE(bytes.data);
    memcpy(bytes.data, data, size);
    MUST(lf_gzip(&bytes, &err));
    return bytes;
}

static void every_type_and_orientation_comes_back(void)
{
    lf_random random = {1};
    for (int type = LF_UINT8; type <= LF_FLOAT64; type++) {
        uint64_t voxels[VOXELS];
        lf_volume_layout layout = {{5, 4, 3}, (lf_voxel_type)type, .slope = 0.5, .intercept = -3};
        for (int v = 0; v < VOXELS; v++)
            voxels[v] = lf_random_bits(&random) & 0x3fffffff3fffffffU;
        for (int i = 0; i < 12; i++)
            layout.to_world[i / 4][i % 4] = lf_uniform(&random, -2, 2);
        const char *path = type % 2 ? "v.nii" : "v.NII.GZ";
        lf_volume *volume, *back;
        MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
        MUST(lf_volume_write(volume, path, &err));
        MUST(lf_volume_read(path, &back, &err));
        const lf_volume_layout *got = lf_volume_get_layout(back);
        CU_ASSERT(got->type == layout.type && got->size[2] == 3 && got->slope == 0.5 && got->intercept == -3);
        CU_ASSERT(memcmp(lf_volume_get_voxels(back), voxels, VOXELS * lf_voxel_size(layout.type)) == 0);
        for (int i = 0; i < 12; i++)
            AT_MOST(fabs(got->to_world[i / 4][i % 4] - layout.to_world[i / 4][i % 4]), 1e-6);
        CU_ASSERT_STRING_EQUAL(lf_volume_get_warning(back), "");
        lf_volume_free(volume);
        lf_volume_free(back);
    }
}

static void big_endian_nifti_2_and_several_gzip_members_are_read(void)
{
    const small_file plain = plain_file();
    small_file swapped = plain;
    swap_nifti_header(&swapped.header, 1);
    nifti_swap_2bytes(VOXELS, swapped.voxels);
    struct {
        nifti_2_header header;
        char extension[4];
        int16_t voxels[VOXELS];
    } two = {.header = {.sizeof_hdr = 540,
                        .magic = "n+2\0\r\n\032\n",
                        .dim = {3, 5, 4, 3},
                        .datatype = DT_INT16,
                        .vox_offset = 544,
                        .sform_code = 1,
                        .srow_x = {2, 0, 0, 10},
                        .srow_y = {0, 3, 0, 20},
                        .srow_z = {0, 0, 4, 30}}};
    memcpy(two.voxels, plain.voxels, sizeof plain.voxels);
    unsigned char joined[2 * sizeof plain];
    lf_bytes head = gzipped(&plain, 400), tail = gzipped((const char *)&plain + 400, sizeof plain - 400);
    memcpy(joined, head.data, head.size);
    memcpy(joined + head.size, tail.data, tail.size);
    const lf_bytes files[] = {
        {(void *)&swapped, sizeof swapped}, {(void *)&two, sizeof two}, {joined, head.size + tail.size}};
    free(head.data);
    free(tail.data);
    for (int f = 0; f < LF_COUNT(files); f++) {
        MUST(read_bytes(files[f].data, files[f].size));
        CU_ASSERT(memcmp(lf_volume_get_voxels(last), plain.voxels, sizeof plain.voxels) == 0);
        CU_ASSERT(last->layout.to_world[1][1] == 3 && last->layout.to_world[2][3] == 30);
    }
}

static void the_frame_is_chosen_as_itk_does(void)
{
    small_file file = plain_file();
    file.header.pixdim[1] *= 2;
    MUST(read_bytes(&file, sizeof file));
    CONTAINS(lf_volume_get_warning(last), "its sform and its pixdim give different voxel sizes");
    file = plain_file();
    file.header.qform_code = 1;
    file.header.qoffset_x = -50;
    MUST(read_bytes(&file, sizeof file));
    CU_ASSERT(last->layout.to_world[0][3] == 10);
    CONTAINS(lf_volume_get_warning(last), "the sform");
    file.header.sform_code = 2;
    MUST(read_bytes(&file, sizeof file));
    CU_ASSERT(last->layout.to_world[0][3] == -50);
    lf_volume_free(last);
    MUST(lf_volume_read_with("v.nii", &(lf_volume_options){.transform = LF_TRANSFORM_SFORM}, &last, &err));
    CU_ASSERT(last->layout.to_world[0][3] == 10 && !last->warning[0]);
    file.header.sform_code = file.header.qform_code = 0;
    file.header.xyzt_units = NIFTI_UNITS_METER;
    MUST(read_bytes(&file, sizeof file));
    CU_ASSERT(last->layout.to_world[0][0] == -2000 && last->layout.to_world[2][2] == 4000);
    CONTAINS(lf_volume_get_warning(last), "no orientation");
}

static void a_frame_of_a_gzipped_pair_is_read(void)
{
    small_file file = plain_file();
    memcpy(file.header.dim, (short[]){4, 5, 2, 3, 2}, 5 * sizeof(short));
    file.header.magic[1] = 'i';
    file.header.vox_offset = 0;
    lf_bytes voxels = gzipped(file.voxels, sizeof file.voxels);
    MUST(lf_file_write("P.HDR", &file.header, sizeof file.header, &err));
    MUST(lf_file_write("P.IMG.GZ", voxels.data, voxels.size, &err));
    free(voxels.data);
    lf_volume *volume;
    MUST(lf_volume_read_with("P.IMG.GZ", &(lf_volume_options){.frame = 1}, &volume, &err));
    CU_ASSERT(memcmp(volume->voxels, file.voxels + VOXELS / 2, sizeof file.voxels / 2) == 0);
    lf_volume_free(volume);
}

static void bad_headers_are_named(void)
{
    small_file file;
#define REFUSED(change, words)                                                                                         \
    (file = plain_file(), file.header.change, FAILS_WITH(read_bytes(&file, sizeof file), words))
    REFUSED(dim[0] = 2, "a 3-D volume needs");
    REFUSED(dim[2] = -4, "5 x -4 x 3");
    REFUSED(dim[1] = 30000, "truncated");
    REFUSED(dim[0] = file.header.dim[4] = 4, "4-D series with 4 frames");
    REFUSED(datatype = DT_RGB24, "RGB24");
    REFUSED(srow_y[1] = 0, "singular");
    REFUSED(srow_x[3] = NAN, "not finite");
    REFUSED(vox_offset = 1e9F, "beyond its end");
    REFUSED(magic[1] = 'i', ".hdr and .img");
    REFUSED(magic[0] = 0, "not a NIfTI");
    FAILS_WITH(lf_volume_read("absent.nii", &last, &err), "absent.nii: cannot open");
    FAILS_WITH(lf_volume_read(".", &last, &err), "folder");
}

static void no_cut_or_damaged_file_passes(void)
{
    const small_file plain = plain_file();
    lf_bytes packed = gzipped(&plain, sizeof plain);
    for (size_t size = 0; size < sizeof plain; size += 7)
        CU_ASSERT(read_bytes(&plain, size) == LF_ERR_FORMAT);
    for (size_t size = 2; size < packed.size; size++)
        FAILS_WITH(read_bytes(packed.data, size), "truncated or corrupt");
    for (size_t byte = 10; byte < packed.size; byte++) {
        packed.data[byte] ^= 4;
        CU_ASSERT(read_bytes(packed.data, packed.size) != LF_OK ||
                  memcmp(last->voxels, plain.voxels, sizeof plain.voxels) == 0);
        packed.data[byte] ^= 4;
    }
    free(packed.data);
}

static void voxels_that_are_not_numbers_are_counted(void)
{
    float voxels[8] = {1, NAN, 3, INFINITY, 5, 6, 7, 8}, row[4];
    lf_volume *volume, *back;
    MUST(lf_volume_wrap(&(lf_volume_layout){{2, 2, 2}, LF_FLOAT32, {{1}, {0, 1}, {0, 0, 1}}, 0, 0}, voxels, &volume,
                        &err));
    MUST(lf_volume_write(volume, "nan.nii", &err));
    MUST(lf_volume_read("nan.nii", &back, &err));
    CONTAINS(lf_volume_get_warning(back), "2 voxels are NaN");
    lf_volume_convert(back, 0, 4, 1, 2, row);
    CU_ASSERT(row[0] == 0 && row[1] == 0 && row[2] == 4 && row[3] == 0);
    FAILS_WITH(lf_volume_write(volume, "no/folder.nii", &err), "cannot write");
    lf_volume_free(volume);
    lf_volume_free(back);
}

SUITE(volumes, TEST(every_type_and_orientation_comes_back), TEST(big_endian_nifti_2_and_several_gzip_members_are_read),
      TEST(the_frame_is_chosen_as_itk_does), TEST(a_frame_of_a_gzipped_pair_is_read), TEST(bad_headers_are_named),
      TEST(no_cut_or_damaged_file_passes), TEST(voxels_that_are_not_numbers_are_counted));
