/* Small scans to order: paint shapes in Hounsfield units, choose a scanner, click, and fit.
 *
 *     studio s = open_studio((setting){.size = {20, 20, 40}, .voxel = {0.5}});
 *     upright(&s, 0, 2, LUMEN);
 *     scan_soft(&s, 0.4, 15);
 *     const lf_network *network = FIT(&s, XYZ(0, 0, -15), XYZ(0, 0, 15));
 *     close_studio(&s);
 *
 * Lengths are world millimetres, and the origin is the middle of the scan. A scene may be scanned again and again, each
 * time with new noise, and a scan fitted again and again; each drops what was made from the one before. */
#ifndef STUDIO_H
#define STUDIO_H

#include "lib/phantom/scene.h"
#include "tests/helpers.h"

#define XYZ lf_xyz
#define LUMEN NAN /* as a grey value: the setting's lumen, which shadows dim */

/* What is left 0 has its default. */
typedef struct {
    double size[3];
    double voxel[3];          /* one size stands for all three */
    double background, lumen; /* 45 and 360 */
    double grain;             /* of CT noise, in voxels: 0.7. Negative for white noise. */
    bool level;               /* the slices lie in the world's x-y plane; otherwise no voxel axis is a world axis */
    uint64_t seed;
} setting;

typedef struct {
    lf_scene scene;
    double grain;
    lf_volume *rendered, *volume; /* the second has the world's coordinates */
    uint8_t *labels;
    lf_extractor *extractor;
    lf_survey *survey;
} studio;

studio open_studio(setting wanted);
void close_studio(studio *s);

/* Shapes have round ends and are painted in order. Two whose walls coincide leave a rim of the first, so cut instead.
 */

lf_vessel *rod(studio *s, lf_vec from, lf_vec to, double radius, double grey);
lf_vessel *upright(studio *s, double x, double radius, double grey); /* along z, right through the scan */
lf_vessel *bent(studio *s, const lf_vec *through, int count, double radius, double grey); /* up to 300 mm long */
void ball(studio *s, lf_vec centre, double radius, double grey);

/* Takes away the part of a shape that lies beyond a plane, toward its normal. */
void cut(const studio *s, lf_vessel *shape, lf_vec through, lf_vec normal);

/* Takes the share `grade` off the diameter within `flat` of a place, and less and less of it for `flank` beyond. */
void narrow(const studio *s, lf_vessel *shape, lf_vec at, double grade, double flat, double flank);

/* Takes the share `depth` off the lumen's contrast out to half the radius, and less and less of it beyond. */
void dim(studio *s, lf_vec centre, double radius, double depth);

/* A Y that stands on the z axis and forks at the origin. `clicks` receives a place in each limb, the stem's first. */
void paint_fork(studio *s, double stem, double arms, lf_vec clicks[3]);

/* `blur` is the Gaussian's standard deviation within the slice, which adds to the voxel's own width. Across the slices
 * it is that too, or 0.35 of a slice if that is more. `noise` is in grey values. */

void scan_soft(studio *s, double blur, double noise);
void scan_sharp(studio *s, double blur, double noise); /* edges overshoot */
void scan_mr(studio *s, double band, double noise);    /* the share of k-space that is acquired: edges ring */

/* A segmentation of what is nearer to the lumen's grey value than the background's. If `label` is NULL, it is binary.
 */
void scan_as_mask(studio *s, int (*label)(lf_vec at));

/* The first click is the inlet, and the points' ids count from 1. */
#define CLICKS(...) (const lf_vec[]){__VA_ARGS__}, LF_COUNT(((const lf_vec[]){__VA_ARGS__}))
#define FIT(s, ...) fit_clicks(s, CLICKS(__VA_ARGS__))
lf_status try_clicks(studio *s, const lf_vec *clicks, int count);
const lf_network *fit_clicks(studio *s, const lf_vec *clicks, int count);
const lf_network *grow_from(studio *s, lf_vec click);

/* These are of the last fit, and of the scan's sections. */

const lf_survey *survey_of(studio *s);

/* How many stenoses, near-occlusions and gaps the branches have. `worst`, if not NULL, receives the highest grade by
 * diameter, or 0. */
int count_findings(studio *s, double *worst);

/* Of the sections whose stations lie within `reach` of a place, the area of rank `share` (0 to 1). */
double area_near(studio *s, lf_vec at, double reach, double share);

double network_length(const lf_network *network);

/* The vertices' radius of rank `share` (0 to 1). */
double radius_of_rank(const lf_network *network, double share);

#endif
