/* The 3D Slicer module, run as Slicer runs it: with arguments made from its description, on temporary files in LPS. */
#include "lib/base/text.h"
#include "tests/helpers.h"

#include <string.h>

#define MODULE "'" SLICER_MODULE "'"
#define INPUTS " BC_vtkMRMLScalarVolumeNodeB.nrrd BC_vtkMRMLMarkupsFiducialNodeB.fcsv"

static void save_inputs(const char *kind)
{
    lf_phantom phantom = make_phantom(kind, 1);
    const lf_volume_layout *layout = lf_volume_get_layout(phantom.volume);
    REQUIRE(layout->type == LF_INT16);
    lf_text text = {0};
    lf_text_print(&text,
                  "NRRD0004\ntype: short\ndimension: 3\nspace: left-posterior-superior\nsizes: %d %d %d\n"
                  "kinds: domain domain domain\nendian: little\nencoding: raw\nspace directions:",
                  (int)layout->size[0], (int)layout->size[1], (int)layout->size[2]);
    for (int k = 0; k < 4; k++)
        lf_text_print(&text, "%s (%.17g,%.17g,%.17g)", k == 3 ? "\nspace origin:" : "", -layout->to_world[0][k],
                      -layout->to_world[1][k], layout->to_world[2][k]);
    lf_text_put(&text, "\n\n");
    lf_text_bytes(&text, lf_volume_get_voxels(phantom.volume),
                  2 * (size_t)(layout->size[0] * layout->size[1] * layout->size[2]));
    MUST(lf_text_save(&text, "BC_vtkMRMLScalarVolumeNodeB.nrrd", &err));
    lf_text_put(&text, "# Markups fiducial file version = 5.6\n# CoordinateSystem = LPS\n"
                       "# columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n");
    for (const lf_point *p = phantom.points->points; p < phantom.points->points + phantom.points->point_count; p++)
        lf_text_print(&text, "%u,%.17g,%.17g,%.17g,0,0,0,1,1,1,0,F-%u,,vtkMRMLScalarVolumeNode1,2,0\n", p->id,
                      -p->position[0], -p->position[1], p->position[2], p->id);
    MUST(lf_text_save(&text, "BC_vtkMRMLMarkupsFiducialNodeB.fcsv", &err));
    MUST(lf_volume_write(phantom.volume, "scan.nii", &err));
    MUST(lf_network_write(phantom.points, "points.json", &err));
    lf_phantom_free(&phantom);
}

/* Runs it with every output chosen and every box but one ticked. Its flag and its extension name an output. */
static void apply(const char *words)
{
    RUNS(MODULE " --xml | cmp - " MODULE ".xml && " MODULE " --xml", 0, "<executable>");
    lf_text line = {0};
    lf_text_put(&line, MODULE " --returnparameterfile 12_abc.params");
    for (const char *at = read_text("output"); (at = strstr(at, "\n    <")); at++) {
        char tag[32], name[32], extension[16], value[16];
        const char *file = strstr(at, "fileExtensions"), *flag = strstr(at, "<longflag>");
        if (sscanf(at, " <%31[a-z]", tag) != 1 || !flag || strstr(at + 1, "\n    <") < flag)
            continue;
        REQUIRE(sscanf(flag, "<longflag>%31[a-z]", name) == 1);
        if (strcmp(tag, "boolean") == 0 && strcmp(name, "grow") != 0)
            lf_text_print(&line, " --%s", name);
        else if (strcmp(tag, "double") == 0 && sscanf(strstr(at, "<default>"), "<default>%15[^<]", value) == 1)
            lf_text_print(&line, " --%s %s", name, value);
        else if (strstr("geometry image table", tag) && file &&
                 sscanf(file, "fileExtensions=\"%15[^\"]", extension) == 1)
            lf_text_print(&line, " --%s BC_%s%s", name, name, extension);
    }
    lf_text_put(&line, INPUTS);
    RUNS(line.at, 0, words);
    free(line.at);
}

static void every_output_is_written(void)
{
    save_inputs("small-tree");
    apply("<filter-progress>");
    CONTAINS(read_text("12_abc.params"), "result = 7 branches.\n");
    CONTAINS(read_text("BC_centrelines.vtp"), "NumberOfLines=\"4\"");
    CONTAINS(read_text("BC_surface.vtp"), "NumberOfPolys");
    CONTAINS(read_text("BC_measures.csv"), "F-1");
    CONTAINS(read_text("BC_stenoses.csv"), "diameter_percent");
}

static void its_outputs_lie_on_the_scan(void)
{
    save_inputs("small-tree");
    RUNS(MODULE " --labelmap BC_labelmap.nii" INPUTS " && lumenfit extract scan.nii points.json -o a.labels.nii", 0,
         "");
    lf_volume *found, *wanted;
    MUST(lf_volume_read("BC_labelmap.nii", &found, &err));
    MUST(lf_volume_read("a.labels.nii", &wanted, &err));
    for (int k = 0; k < 12; k++)
        AT_MOST(fabs(lf_volume_get_layout(found)->to_world[k / 4][k % 4] -
                     lf_volume_get_layout(wanted)->to_world[k / 4][k % 4]),
                1e-4);
    RUNS("test $(cmp -l BC_labelmap.nii a.labels.nii | wc -l) -lt 100", 0, "");
    lf_volume_free(found);
    lf_volume_free(wanted);
}

static void a_gap_is_a_result_with_a_warning(void)
{
    save_inputs("occlusion");
    apply("has no support in the image");
    CONTAINS(read_text("12_abc.params"), "result = Warning: the image shows no vessel round RAS (");
    CONTAINS(read_text("BC_centrelines.vtp"), "NumberOfLines=\"1\"");
}

static void one_point_is_enough_to_grow_from(void)
{
    save_inputs("small-tree");
    RUNS("sed -i '5,$d' *.fcsv && " MODULE " --grow --measures BC_measures.csv" INPUTS, 0, "");
    RUNS("test $(wc -l <BC_measures.csv) -ge 8", 0, "");
}

static void failures_are_named(void)
{
    save_inputs("stenosis");
    RUNS(MODULE " --labelmap mask.nrrd" INPUTS, 1, "expected a .nii file");
    RUNS(MODULE " --labelmap scan.nii scan.nii points.json", 1, "would be overwritten");
    RUNS("sed -i '$d' *.fcsv && " MODULE " --surface a.vtp" INPUTS, 1, "only one point");
    CU_ASSERT_STRING_EQUAL(read_text("a.vtp"), "");
}

SUITE(slicer, TEST(every_output_is_written), TEST(its_outputs_lie_on_the_scan), TEST(a_gap_is_a_result_with_a_warning),
      TEST(one_point_is_enough_to_grow_from), TEST(failures_are_named));
