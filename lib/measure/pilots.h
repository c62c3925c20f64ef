/* A quick look at a scan, at a few places spread over a fitted network. */
#ifndef LF_PILOTS_H
#define LF_PILOTS_H

#include "lib/volume/volume.h"

#include <lumenfit/measure.h>

enum { LF_MAX_PILOTS = 32, LF_PILOT_RING = 8 };

typedef struct {
    lf_station station;
    double core, ring;    /* grey values */
    double spread, noise; /* round the ring, and between two rings */
} lf_pilot;

/* Spreads the pilots evenly over the supported edges, and returns how many there are. */
int lf_send_pilots(const lf_network *network, const lf_volume *volume, lf_pilot *pilots);

/* Direction number `k` of the ring. */
lf_vec lf_pilot_spoke(const lf_station *station, int k);

#endif
