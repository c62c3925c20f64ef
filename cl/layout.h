/* What the host and the kernels both read. Scalars only, so that C and OpenCL C lay them out alike.
 *
 * Lengths are in the grid frame, whose unit is the finest voxel spacing. Grey values are scaled so that the
 * background is 0 and the clicked lumen 1. */
#ifndef LF_LAYOUT_H
#define LF_LAYOUT_H

/* ---- Bricks ---- */

#define LF_BRICK 8
#define LF_BRICK_VOXELS 512
/* Brick n of a layer starts at voxel 8 n - 4, so that a brick of tracing costs, with its margin, reads from 8 bricks
 * and not 27. */
#define LF_BRICK_LEAD 4

#define LF_MAX_SCALES 7

/* Layer 0 is the volume. Layer j is its lumen probability, averaged over cells of about 2^j voxels. */
typedef struct {
    int shift[3]; /* log2 of a cell's size in voxels */
    int size[3];  /* in cells */
    int bricks[3];
    int first_page;
} lf_layer;

/* ---- Tracing cost ---- */

#define LF_COST_GROUP 64 /* work-items to a brick: one for each run of 8 voxels */
#define LF_PATCH 12      /* the most cells along one axis that a brick's filters read */

/* A Gaussian and its first two derivatives along one axis, for the 8 voxels of a brick. */
typedef struct {
    float weight[LF_PATCH][3][LF_BRICK];
} lf_filter;

typedef struct {
    int reach[3];        /* cells on each side of a voxel's own */
    int first_filter[3]; /* cells wider than a brick have one filter for each brick in them */
    float weight;
    float floor;   /* wall evidence up to this could be noise */
    float depth;   /* the weight of lying deep in a lumen */
    float ceiling; /* of the contrast agent */
} lf_scale_plan;

typedef struct {
    int at[3]; /* in bricks of 8 voxels from voxel 0 */
} lf_brick;

#define LF_OCTAVE 32 /* steps of `scale` from one scale to the next */

typedef struct {
    float cost[LF_BRICK_VOXELS]; /* of a unit of length */
    unsigned char scale[LF_BRICK_VOXELS];
} lf_cost_brick;

/* ---- Projection ---- */

#define LF_SECTORS 16
#define LF_PARTS 16    /* work-items that share a line's box */
#define LF_BOX_BITS 10 /* a voxel's place in its box is packed as three such numbers */

typedef struct {
    float start[3]; /* from the first voxel of the box of the line being projected */
    float axis[3];  /* a unit vector */
    float length;
} lf_segment;

/* Another line, which takes the voxels whose squared distance to it, less `lead`, is the smaller. */
typedef struct {
    lf_segment segment;
    float lead;
} lf_rival;

typedef struct {
    int first[3], size[3]; /* the bounding box, inside the volume; it may be empty */
    float step[3][3];      /* where one voxel along each axis of the volume leads */
    lf_segment segment;
    float across[2][3];   /* with the axis, an orthonormal frame */
    float from, to;       /* the cylinder's extent along the axis */
    float inner2, outer2; /* squared distances between which voxels are taken */
    /* Seen along the axis, a voxel is a round part of this size, smeared along a direction in `across`. */
    float round, smear[2];
    int first_rival, rival_count;
    int first_chunk; /* in the list of all boxes' runs of 8 voxels */
    /* By direction: how the surroundings differ from the line's background, and how far that is to be doubted. */
    float offset[LF_SECTORS], doubt[LF_SECTORS];
} lf_line;

/* Up to LF_TILE voxels of one line. The host defines LF_TILE as 128, or less on a device that allows no such group. */
typedef struct {
    int line, count;
} lf_tile;

/* ---- Normal equations ---- */

/* The profile across a line. The disc's number is that of the places along the smear at which it is evaluated. */
typedef enum { LF_BUTTERWORTH, LF_DISC_1, LF_DISC_2, LF_DISC_4, LF_SHAPES } lf_shape;

/* A line's own parameters. Each pair is at its start and at its end. */
enum {
    LF_SHIFT_U,                  /* along across[0], from where the line was projected */
    LF_SHIFT_V = LF_SHIFT_U + 2, /* along across[1] */
    LF_RADIUS = LF_SHIFT_V + 2,
    LF_BACKGROUND = LF_RADIUS + 2,
    LF_LUMEN = LF_BACKGROUND + 2,
    LF_SHAPE = LF_LUMEN + 2, /* the disc's blur, or the Butterworth order n */
    LF_PARAMETERS,
    LF_RESIDUAL = LF_PARAMETERS, /* the column after the derivatives */
    LF_COLUMNS
};

typedef struct {
    float value[LF_PARAMETERS];
    float per_cutoff; /* a residual of 1 / per_cutoff counts a quarter; 0 gives plain least squares */
} lf_parameters;

#define LF_SUMS (LF_COLUMNS * (LF_COLUMNS + 1) / 2)
#define LF_SUM(i, j) ((i) * ((i) + 1) / 2 + (j)) /* for j <= i */
#define LF_SUM_PARTS (LF_SUMS / 6)

/* The weighted products of every two columns, summed over a line's voxels. */
typedef struct {
    float sum[LF_SUMS];
} lf_normal;

/* The blurred disc is a table over 1 / (1 + R / sigma), from 0 to 1, and (d - R) / sigma, from -REACH to REACH. */
#define LF_DISC_ROWS 72
#define LF_DISC_COLUMNS 128
#define LF_DISC_REACH 4
#define LF_DISC_ENTRIES ((LF_DISC_ROWS + 1) * (LF_DISC_COLUMNS + 1))

/* ---- Masks ---- */

#define LF_FULL 128 /* a voxel that is all lumen; a power of two, so that it scales to exactly 1 */
#define LF_MAX_SAMPLES 512
#define LF_LABEL_LEAD 1e-3f /* how much deeper in a later cone a voxel must lie, so that rounding settles no tie */

#define LF_SPOKES 32 /* of an outline */

/* The lumen between two outlines, each in a plane of its own. An end is round, unless `flat` or `mitre` cuts it off. */
typedef struct {
    float start[3];    /* the first outline's centre, from the first voxel of a brick */
    float chord[3];    /* from there to the second's */
    float u[3], v[3];  /* the directions of the first spoke, and of the one a quarter turn on */
    float plane[2][4]; /* of each outline: the normal out of the cone, and the distance from `start` */
    float flat[2];     /* how far beyond each plane the lumen ends */
    float mitre[2];    /* and how far beyond it the next cone takes over */
    float radius[2];   /* of the circles with the outlines' areas */
    float slant;       /* the cosine of the angle between those circles' cone and its axis */
    float per_length;  /* 1 over the distance between the outlines along the vessel; 0 for a ball */
    unsigned label;
    int circular;                  /* if so, `reach` is not read */
    float reach[LF_SPOKES + 1][2]; /* along each spoke of both outlines, and the first again */
} lf_cone;

/* Where a voxel that a wall cuts is sampled. With no samples, each voxel gets the label at its centre. */
typedef struct {
    float step[3][3]; /* the rows of the matrix from voxels to lengths */
    float cell;       /* the distance between samples */
    float reach;      /* a wall further than this from a voxel's centre does not cut it */
    int count;        /* a multiple of 8 */
    float offset[3][LF_MAX_SAMPLES];
} lf_sampling;

typedef struct {
    unsigned value[LF_BRICK_VOXELS];
} lf_mask_brick;

#endif
