/* Saving a volume as DICOM, for the tests of reading it. */
#ifndef DICOM_H
#define DICOM_H

#include <lumenfit/volume.h>

typedef struct {
    enum { ONE_SLICE, ENHANCED, MOSAIC } form; /* the last two hold every slice */
    int series, instance, slice, echo;
    const char *description, *syntax; /* each may be NULL */
    double aside;                     /* moves its position by so many pixels */
    int intercept, brighter;
    bool overlaid; /* 15 bits are stored, and the other one is wrong */
    bool phase;
} dicom_image;

/* Writes one file from a volume of 16-bit voxels. */
void save_dicom_image(const lf_volume *volume, const dicom_image *image, const char *path);

/* Writes a CT series of 16-bit voxels into `folder`, as the files NUMBER-0 and so on, last slice first. If
 * `number` is odd, the instance numbers also run backwards. */
void save_dicom(const lf_volume *volume, const char *folder, int number, const char *description);

#endif
