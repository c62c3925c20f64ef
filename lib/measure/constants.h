/* The numbers that decide what is a vessel, what is calcium, and what is a finding. Grey values run from the
 * background (0) to the lumen (1). docs/method.md has the formulas that they enter. */
#ifndef LF_CONSTANTS_H
#define LF_CONSTANTS_H

/* ---- The image ---- */

#define LF_RESOLVED_WIDTH 2.0 /* voxels or blurs of radius, from which a core shows nearly the lumen's grey value */
#define LF_PLAIN_WIDTH 3.0    /* and from which blur no longer dims it */

#define LF_CALCIUM 1.35       /* grey value; an even lumen stays below it, even at the edge of a sharp kernel */
#define LF_EVEN 0.06          /* the unevenness that noise and partial volume give an even lumen */
#define LF_UNEVEN_CEILING 6.0 /* times any more unevenness is added to LF_CALCIUM */
#define LF_FIRST_CEILING 1.6  /* where no bone is seen; a trunk can be this much brighter than its branch */
#define LF_BONY 0.004         /* the share of the network's box that must be bone or air to show that it is CT */
#define LF_BONE 1.15          /* grey value; on CT, a tube that would be brighter without blur is a strut of bone */

#define LF_AIR (-1100.0) /* Hounsfield units; a background between this */
#define LF_LUNG (-400.0) /* and this is lung, */
#define LF_TISSUE 90.0   /* against which a clot is bright, but darker than this */

#define LF_RELEARN 0.4    /* a change of the background or the lumen for which the points are traced again */
#define LF_BRIGHTER 1.15  /* a rise of the lumen after which yet brighter vessels may come within reach */
#define LF_SCOUTING 200.0 /* voxels from a lone point, along which the image is learnt before its network is grown */

#define LF_LUMEN_DRIFT 0.12         /* of its unevenness, for each root of a voxel of length, where it is resolved */
#define LF_BRIGHTEST_BACKGROUND 0.7 /* of the lumen; a tube with brighter surroundings lies within a wider one */
#define LF_DEPTH 1.0                /* the weight in the tracing of lying deep in a wide lumen */

/* What is brighter than this is not the contrast agent. */
static inline double lf_ceiling(double unevenness)
{
    return LF_CALCIUM + LF_UNEVEN_CEILING * (unevenness > LF_EVEN ? unevenness - LF_EVEN : 0);
}

/* ---- Evidence ---- */

#define LF_LEAST_DEVIATION 0.04 /* grey value; no scan is flatter, and a stenosis of 85 % keeps about 0.3 */
#define LF_NOISE_SHARE 0.7      /* of the variance that white noise gives a core */
#define LF_TEXTURE_SHARE 1.6    /* of the variance that texture gives one place */
#define LF_INNER_SCATTER 3.0    /* a way picked through texture varies about a third as much as the texture does */
#define LF_MOST_SCATTER 2.0     /* times the network's usual; more comes from a bend or a furcation */
#define LF_TEXTURE_LENGTH 10.0  /* voxels of vessel over which the scatter is averaged */

#define LF_SUPPORTED 1.75 /* deviations, for a vessel that the user has pointed to */
#define LF_CONVINCING 3.4 /* and for one that growing finds */

#define LF_ENCLOSED 0.65       /* the share of its contrast that a tube keeps in its worst direction */
#define LF_FILLED 0.7          /* grey value; so bright a core needs no darker ring to show that it is lumen */
#define LF_WALL 0.56           /* of the dimmer of two vessels; anything darker between them is a wall */
#define LF_LONGEST_PLAQUE 12.0 /* radii; calcium that outshines a longer stretch is bone */

/* ---- Growing ---- */

#define LF_VEIN 0.7          /* of the vessel so far, less its unevenness; a dimmer wide tube is a vein */
#define LF_VEIN_ON_CT 0.75   /* grey value; the same where the lumen is known to be even */
#define LF_MARROW 1.5        /* times the radius so far; a wider tube behind bone is its marrow */
#define LF_BY_CALCIUM 0.4    /* what a voxel beside calcium costs of the length that a way may go without a vessel */
#define LF_ONE_LUMEN 0.8     /* of their two radii; axes that never get further apart lie in one lumen */
#define LF_THIN_CONTACT 2.6  /* voxels of radius, below which two vessels side by side cannot be told from one */
#define LF_THIN_CROSSING 2.2 /* and two that cross */

/* ---- Standard errors, in blurs. With these, about 95 % of true radii lie within two. ---- */

#define LF_LEAST_BLUR 0.6        /* voxels; a sharper image is aliased, and tells no more */
#define LF_ERROR_OF_NOISE 1.1    /* for a misfit of 1, in a vessel as wide as the blur */
#define LF_ERROR_OF_BLUR 0.05    /* from its not being Gaussian */
#define LF_ERROR_OF_THIN 0.16    /* more of that, in a vessel that is not resolved */
#define LF_ERROR_OF_CALCIUM 0.25 /* where its bloom had to be taken off */
#define LF_OUTLINE_DOUBT 1.5     /* times the noise; an outline that departs less from the circle is mostly noise */
#define LF_ERROR_OF_SIGNAL 14.0  /* points, of a grade from the summed signal alone */

/* ---- Findings, as shares of the healthy lumen ---- */

#define LF_LEAST_GRADE 0.25        /* by diameter; a healthy vessel varies by less */
#define LF_LEAST_OSTIAL_GRADE 0.35 /* the same where a furcation leaves only one side to compare with */
#define LF_LEAST_RECOVERY 0.18     /* against the narrower side, so that a taper is no stenosis */
#define LF_SIGNIFICANT 3.0         /* standard errors, of the grade and of the narrowing of the image itself */
#define LF_WIDTH_DEVIATION 0.06    /* of the image's width along a healthy vessel, at least */
#define LF_LEAST_REFERENCE 1.5     /* blurs of radius; the image of a thinner vessel can hardly get narrower */
#define LF_MOST_SIGNAL 0.78        /* a stenosis of the least grade keeps 0.56 of it */
#define LF_SUSPECT_SIGNAL 0.35     /* less than this is suspect even if the image is no narrower */
#define LF_LIKE_WIDTH 0.55         /* two branches are one vessel if the thinner has this much of the other's radius, */
#define LF_IN_LINE (-0.5)          /* and the cosine between them is less than this */

/* ---- The sizes of a normal deviate, in standard deviations ---- */

#define LF_MEDIAN_DEVIATION 0.6745
#define LF_QUARTILE_DEVIATION 0.3186

#endif
