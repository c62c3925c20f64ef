/* One oblique scan, saved in every format, with its points in every format, gives one network. The files are written
 * here from each format's own rules, so that a mistake shared by a reader and its writer cannot hide. */
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/volume/volume.h"
#include "tests/dicom.h"
#include "tests/helpers.h"

#include <nifti2_io.h>
#include <zlib.h>

static lf_volume *scan;
static lf_vec clicks[5], indices[5];

static void make_scan(void)
{
    static const lf_affine turn = {{{.v = {0.64, 0.6, -0.48}}, {.v = {-0.48, 0.8, 0.36}}, {.v = {0.6, 0, 0.8}}},
                                   {.v = {-31, 12, 57}}};
    lf_phantom_options options = lf_phantom_defaults();
    memcpy(options.spacing, (double[]){0.5, 0.6, 0.8}, sizeof options.spacing);
    lf_phantom phantom;
    MUST(lf_phantom_create("small-tree", &options, &phantom, &err));
    REQUIRE(phantom.points->point_count == LF_COUNT(clicks) && phantom.volume->layout.type == LF_INT16);
    lf_affine map = lf_affine_chain(&turn, &phantom.volume->to_world);
    lf_volume_layout layout = phantom.volume->layout;
    for (int i = 0; i < 12; i++)
        layout.to_world[i / 4][i % 4] = (i % 4 < 3 ? map.column[i % 4] : map.origin).v[i / 4];
    for (int p = 0; p < LF_COUNT(clicks); p++) {
        indices[p] = lf_affine_apply(&phantom.volume->to_index, lf_vec_load(phantom.points->points[p].position));
        clicks[p] = lf_affine_apply(&map, indices[p]);
    }
    MUST(lf_volume_wrap(&layout, phantom.volume->voxels, &scan, &err));
    scan->owned = phantom.volume->owned;
    phantom.volume->owned = NULL;
    lf_phantom_free(&phantom);
}

static void append_voxels(lf_text *file, bool swapped, bool packed)
{
    uLong size = lf_byte_count(&scan->layout), room = compressBound(size);
    unsigned char *voxels = malloc(size + room);
    REQUIRE(voxels);
    memcpy(voxels, scan->voxels, size);
    if (swapped)
        nifti_swap_2bytes((int64_t)size / 2, voxels);
    REQUIRE(!packed || compress2(voxels + size, &room, voxels, size, 1) == Z_OK);
    lf_text_bytes(file, packed ? voxels + size : voxels, packed ? room : size);
    free(voxels);
}

/* `signs` turn RAS into the file's space and unit. */
static void save_nrrd(const char *path, const char *space, lf_vec signs, const char *more)
{
    const int64_t *size = scan->layout.size;
    lf_text file = {0};
    lf_text_print(&file,
                  "NRRD0004\ntype: short\ndimension: 3\nspace: %s\nsizes: %d %d %d\nencoding: raw\nspace directions:",
                  space, (int)size[0], (int)size[1], (int)size[2]);
    for (int k = 0; k < 4; k++) {
        lf_vec v = k < 3 ? scan->to_world.column[k] : scan->to_world.origin;
        lf_text_print(&file, "%s (%.12g,%.12g,%.12g)", k < 3 ? "" : "\nspace origin:", v.x * signs.x, v.y * signs.y,
                      v.z * signs.z);
    }
    lf_text_print(&file, "\n%s\n\n", more);
    if (lf_has_ending(path, ".nrrd"))
        append_voxels(&file, strstr(more, "big"), false);
    MUST(lf_text_save(&file, path, &err));
}

static void save_metaimage(const char *path, const char *more)
{
    const lf_affine *map = &scan->to_world;
    const int64_t *size = scan->layout.size;
    lf_text file = {0};
    lf_text_put(&file, "ObjectType = Image\nNDims = 3\nElementType = MET_SHORT\nTransformMatrix =");
    for (int k = 0; k < 3; k++) {
        lf_vec v = lf_unit(map->column[k]);
        lf_text_print(&file, " %.12g %.12g %.12g", -v.x, -v.y, v.z);
    }
    lf_text_print(&file, "\nOffset = %.12g %.12g %.12g\nElementSpacing = %.12g %.12g %.12g\nDimSize = %d %d %d\n%s\n",
                  -map->origin.x, -map->origin.y, map->origin.z, lf_length(map->column[0]), lf_length(map->column[1]),
                  lf_length(map->column[2]), (int)size[0], (int)size[1], (int)size[2], more);
    if (strstr(more, "LOCAL"))
        append_voxels(&file, strstr(more, "MSB"), strstr(more, "Compressed"));
    MUST(lf_text_save(&file, path, &err));
}

static void save_volumes(void)
{
    MUST(lf_volume_write(scan, "v.nii", &err));
    MUST(lf_volume_write(scan, "v.nii.gz", &err));
    MUST(lf_volume_write(scan, "own.nrrd", &err));
    lf_bytes single;
    MUST(lf_file_read("v.nii", SIZE_MAX, &single, &err));
    nifti_1_header *pair = (nifti_1_header *)single.data;
    pair->magic[1] = 'i';
    pair->vox_offset = 0;
    pair->sform_code = 0; /* the qform must serve alone */
    MUST(lf_file_write("pair.hdr", pair, sizeof *pair, &err));
    free(single.data);
    MUST(lf_file_write("pair.img", scan->voxels, lf_byte_count(&scan->layout), &err));
    save_nrrd("ras.nrrd", "right-anterior-superior", lf_xyz(1, 1, 1), "endian: big");
    save_nrrd("las.nrrd", "LAS", lf_xyz(-1000, 1000, 1000), "endian: little\nspace units: \"um\" \"um\" \"um\"");
    save_nrrd("lps.nhdr", "left-posterior-superior", lf_xyz(-1, -1, 1), "endian: little\ndata file: pair.img");
    save_metaimage("v.mha", "CompressedData = True\nBinaryDataByteOrderMSB = True\nElementDataFile = LOCAL");
    save_metaimage("v.mhd", "HeaderSize = -1\nElementDataFile = v.nii");
    save_dicom(scan, "dicom", 3, "CTA");
}

static const struct {
    const char *path, *head, *row, *tail;
    lf_space written, given;
} lists[] = {
    {"lps.mrk.json", "{\"markups\": [{\"controlPoints\": [", "{\"position\": [%f, %f, %f]},",
     "{\"positionStatus\": \"undefined\"}]}]}", LF_SPACE_LPS, 0},
    {"3.fcsv", "# numPoints = 5\n", "a,%f,%f,%f,1,1\n", "", LF_SPACE_RAS, 0},
    {"4.fcsv", "# Markups fiducial file version = 4.8\n# CoordinateSystem = 0\n", "1,%f,%f,%f,0,0,0,1,1,1,0,a,,\n", "",
     LF_SPACE_RAS, 0},
    {"5.fcsv", "# Markups fiducial file version = 5.6\n# CoordinateSystem = LPS\n",
     "1,%f,%f,%f,0,0,0,1,1,1,0,a,,,2,0\n", "", LF_SPACE_LPS, 0},
    {"slicer.tsv", "label\tl\tp\ts\tdefined\tselected\n", "a\t%f\t%f\t%f\t1\t1\n", "", LF_SPACE_LPS, LF_SPACE_VOXEL},
    {"ijk.csv", "i;j;k\r\n", "%f;%f;%f\r\n", "", LF_SPACE_VOXEL, 0},
    {"ras.csv", "x,y,z\n", "%f,%f,%f\n", "", LF_SPACE_RAS, 0},
    {"lps.txt", "", "%f %f %f\n", "", LF_SPACE_LPS, LF_SPACE_LPS},
    {"voxel.txt", "", "%f, %f, %f\n", "", LF_SPACE_VOXEL, LF_SPACE_VOXEL},
};

static void save_lists(void)
{
    for (int l = 0; l < LF_COUNT(lists); l++) {
        lf_text file = {0};
        lf_text_put(&file, lists[l].head);
        for (int p = 0; p < LF_COUNT(clicks); p++) {
            lf_vec at = lists[l].written == LF_SPACE_VOXEL ? indices[p] : clicks[p];
            double sign = lists[l].written == LF_SPACE_LPS ? -1 : 1;
            lf_text_print(&file, lists[l].row, sign * at.x, sign * at.y, at.z);
        }
        lf_text_put(&file, lists[l].tail);
        MUST(lf_text_save(&file, lists[l].path, &err));
    }
}

static lf_network *read_list(int l, const lf_volume *volume)
{
    lf_network *points;
    MUST(lf_network_read_with(lists[l].path, &(lf_network_options){lists[l].given, volume, NULL}, &points, NULL, &err));
    REQUIRE(points->point_count == LF_COUNT(clicks));
    for (int p = 0; p < LF_COUNT(clicks); p++)
        AT_MOST(lf_distance(lf_vec_load(points->points[p].position), clicks[p]), 1e-3);
    return points;
}

static void every_format_gives_one_network(void)
{
    static const char *const paths[] = {"v.nii",    "v.nii.gz", "pair.hdr", "pair.img", "own.nrrd", "ras.nrrd",
                                        "las.nrrd", "lps.nhdr", "v.mha",    "v.mhd",    "dicom"};
    make_scan();
    save_volumes();
    save_lists();
    lf_network *points = read_list(0, scan);
    lf_extractor *first = extract(scan, points, NULL);
    lf_network_free(points);
    REQUIRE(lf_extractor_get_network(first)->branch_count == 7);
    for (int v = 0; v < LF_COUNT(paths); v++) {
        lf_volume *volume;
        MUST(lf_volume_read(paths[v], &volume, &err));
        CU_ASSERT(memcmp(volume->voxels, scan->voxels, lf_byte_count(&scan->layout)) == 0);
        for (int l = 0; l < LF_COUNT(lists); l++)
            lf_network_free(read_list(l, volume));
        points = read_list(v % LF_COUNT(lists), volume);
        lf_extractor *other = extract(volume, points, NULL);
        lf_score score = score_of(other, lf_extractor_get_network(first));
        /* Files round the matrix and the points, NIfTI most, which may settle a tie in the tracing the other way. */
        AT_MOST(score.centre_mean + score.radius_mean + score.topology, v < 4 ? 0.01 : 0.005);
        lf_extractor_free(other);
        lf_network_free(points);
        lf_volume_free(volume);
    }
    lf_extractor_free(first);
    lf_volume_free(scan);
}

static void points_in_an_unstated_space_are_noticed(void)
{
    make_scan();
    MUST(lf_volume_write(scan, "v.nii", &err));
    save_lists();
    lf_volume_free(scan);
    RUNS("lumenfit extract v.nii lps.txt -o a.json", 1, "would hit them as LPS; say which they are, with --space lps");
    RUNS("lumenfit extract v.nii voxel.txt -o a.json", 1, "--space voxel");
    RUNS("lumenfit extract v.nii $(tr -d ' ' <voxel.txt | sed 's/^/--point /') -o a.json", 1, "--space voxel");
    RUNS("lumenfit extract v.nii $(tr ' ' , <lps.txt | sed 's/.*/--point &,M1/') --space LPS -o a.json", 0,
         "7 branches");
    CONTAINS(read_text("a.json"), "\"label\": \"M1\"");
    RUNS("head -n 3 voxel.txt >some; lumenfit extract v.nii some --point \"$(tail -n 1 voxel.txt)\" --space voxel -o "
         "a.json",
         0, "5 branches");
    RUNS("lumenfit extract v.nii 5.fcsv --space ras -o a.json", 0, "its points are LPS, so --space does not apply");
}

SUITE(every_format, TEST(every_format_gives_one_network), TEST(points_in_an_unstated_space_are_noticed));
