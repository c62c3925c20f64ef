/* Masks as outputs. */
#include "lib/base/error.h"
#include "lib/base/file.h"
#include "lib/base/shear.h"
#include "tools/output/output.h"

#include <lumenfit/mask.h>
#include <stdio.h>

static lf_status write_mask(results *from, lf_mask_kind kind, const char *path, lf_error *err)
{
    lf_volume *mask;
    const lf_survey *survey;
    LF_TRY(results_survey(from, &survey, err));
    LF_TRY(lf_mask_create_with(from->network, survey, from->volume, kind, from->device, &mask, err));
    lf_status status = lf_volume_write(mask, path, err);
    if (!lf_has_ending(path, ".nrrd") && lf_is_sheared(lf_volume_get_layout(mask)->to_world))
        snprintf(from->note, sizeof from->note,
                 "the scan's grid is sheared, and 3D Slicer and ITK refuse that in NIfTI; for them, write the mask as "
                 "NRRD (.nrrd)");
    lf_volume_free(mask);
    return status;
}

static lf_status write_partial(results *from, const char *path, lf_error *err)
{
    return write_mask(from, LF_MASK_PARTIAL, path, err);
}

static lf_status write_binary(results *from, const char *path, lf_error *err)
{
    return write_mask(from, LF_MASK_BINARY, path, err);
}

static lf_status write_labels(results *from, const char *path, lf_error *err)
{
    return write_mask(from, LF_MASK_LABELS, path, err);
}

enum { NEEDS = NEEDS_VOLUME | NEEDS_DEVICE };

const output_kind mask_outputs[] = {{".nii.gz", "a mask: the share of each voxel that is lumen", NEEDS, write_partial},
                                    {".nii", "the same, not compressed", NEEDS, write_partial},
                                    {".nrrd", "the same as NRRD", NEEDS, write_partial},
                                    {".binary.nii.gz", "a mask of 0 and 1", NEEDS, write_binary},
                                    {".binary.nii", "the same, not compressed", NEEDS, write_binary},
                                    {".binary.nrrd", "the same as NRRD", NEEDS, write_binary},
                                    {".labels.nii.gz", "a mask of the branches' ids", NEEDS, write_labels},
                                    {".labels.nii", "the same, not compressed", NEEDS, write_labels},
                                    {".labels.nrrd", "the same as NRRD", NEEDS, write_labels},
                                    {0}};
