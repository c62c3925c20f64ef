#include "host/scan.h"

#include "lib/base/error.h"

lf_status lf_scan_open(lf_scan *scan, lf_device *device, lf_error *err)
{
    lf_status status = lf_pyramid_create(&scan->pyramid, &scan->image)
                           ? lf_backend_create(device, &scan->pyramid, &scan->backend, err)
                           : LF_NO_MEMORY(err);
    if (status != LF_OK)
        lf_scan_close(scan);
    return status;
}

void lf_scan_close(lf_scan *scan)
{
    lf_backend_free(scan->backend);
    lf_pyramid_free(&scan->pyramid);
    scan->backend = NULL;
}

lf_status lf_job_report(lf_job *job, const char *stage, double fraction, lf_error *err)
{
    job->fraction = lf_max(job->fraction, fraction);
    if (job->options.progress && !job->options.progress(job->options.user, stage, job->fraction))
        return LF_FAIL(err, LF_ERR_CANCELLED, "the update was cancelled");
    return LF_OK;
}
