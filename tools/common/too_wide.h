/* Telling a vessel that is past the limit on radii, in which a fit finds only a thread of noise. */
#ifndef TOO_WIDE_H
#define TOO_WIDE_H

#include <lumenfit/lumenfit.h>

/* Reports a failure if the network has gaps and most of its points lie in such a vessel. Returns an exit status. */
int refuse_too_wide(const lf_network *network, const lf_volume *volume);

#endif
