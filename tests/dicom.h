/* Saving a volume as DICOM, for the tests of reading it. */
#ifndef DICOM_H
#define DICOM_H

#include <lumenfit/volume.h>

/* Writes a CT series of 16-bit voxels into `folder`, as the files NUMBER-0 and so on, last slice first. If
 * `number` is odd, the instance numbers also run backwards. */
void save_dicom(const lf_volume *volume, const char *folder, int number, const char *description);

#endif
