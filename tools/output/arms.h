/* Whether three points that were taken in order look like a CCA, an ICA and an ECA. */
#ifndef ARMS_H
#define ARMS_H

#include "tools/output/nascet.h"

/* Fails if the points with these ids do not lie in three arms of a fork, or if the fork's shape contradicts one that is
 * not `named`. `sure` is false where the shape cannot tell the ICA from the ECA. */
lf_status check_arms(const lf_network *network, const uint32_t ids[CAROTID_ARTERIES],
                     const bool named[CAROTID_ARTERIES], bool *sure, lf_error *err);

#endif
