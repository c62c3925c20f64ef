/* An image that is ready for work on a back end, and the running account of one update. */
#ifndef LF_SCAN_H
#define LF_SCAN_H

#include "host/backend/backend.h"

/* Set `image`, calibrate it, then open. It must not move while it is open. */
typedef struct {
    lf_image image;
    lf_pyramid pyramid;
    lf_backend *backend; /* NULL while it is closed */
} lf_scan;

lf_status lf_scan_open(lf_scan *scan, lf_device *device, lf_error *err);
void lf_scan_close(lf_scan *scan);

typedef struct {
    lf_options options;
    lf_profile profile;
    double fraction; /* of the update, as last reported */
} lf_job;

/* Reports progress, which never runs backwards, and fails if the user cancels. */
lf_status lf_job_report(lf_job *job, const char *stage, double fraction, lf_error *err);

#endif
