/* A phantom before it is imaged: tubes, the part of them that is wanted, and the clicks. Lengths are millimetres.
 * If memory runs out, the calls here do nothing more and `failed` is set. */
#ifndef LF_SCENE_H
#define LF_SCENE_H

#include "lib/base/random.h"
#include "lib/network/graph.h"
#include "lib/network/network.h"

#include <lumenfit/phantom.h>

#define LF_AXIS_STEP 0.25
#define LF_MAX_AXIS 1200 /* samples of one tube */
#define LF_MAX_TUBES 300
#define LF_MAX_SHADOWS 8

/* A sampled axis with a radius at each sample. One sample makes a ball. */
typedef struct {
    lf_vec at[LF_MAX_AXIS];
    double radius[LF_MAX_AXIS];
    int count;
    double grey; /* 1 is the lumen and 0 the background. Later tubes are painted over earlier ones. */
    lf_vec cut;  /* unless it is 0, the tube lacks what lies more than `cut_at` along this unit vector */
    double cut_at;
} lf_vessel;

/* A ball in which the lumen is dimmer: by the share `depth` out to half its radius, fading to nothing at its rim. */
typedef struct {
    lf_vec centre;
    double radius, depth;
} lf_shadow;

/* What a scanner does beyond lf_phantom_options. Apart from the grey values, 0 turns each off. */
typedef struct {
    double background, lumen; /* the grey values that stand for 0 and 1 */
    double overshoot;         /* the weight of a sharp CT kernel's unsharp mask, within the slice */
    double crisp_slices; /* the share of the blur that is lacking across the slices, as it is where they are thick */
    double grain;        /* the standard deviation, in voxels, of the Gaussian that correlates the noise */
    double band;         /* MR: the share of the grid's k-space that is acquired. Edges ring and noise is Rician. */
} lf_scanner;

typedef struct {
    lf_random random;
    lf_phantom_options imaging;
    lf_scanner scanner;
    lf_vec size;
    lf_affine pose;   /* applied to every tube as it is made */
    double patches;   /* how much darker the background is in its patches of fat */
    lf_vessel *tubes; /* room for LF_MAX_TUBES */
    int tube_count;
    lf_shadow shadows[LF_MAX_SHADOWS];
    int shadow_count;
    lf_graph truth;
    lf_sketch clicks;
    bool failed;
} lf_scene;

typedef struct {
    const char *name, *about;
    double size[3];
    lf_phantom_options imaging;
    void (*draw)(lf_scene *scene);
} lf_phantom_recipe;

extern const lf_phantom_recipe lf_phantom_recipes[];
extern const size_t lf_phantom_recipe_count;

/* An empty scene, whose lumen is 1000 on a background of 0. `imaging` has no negative value. */
lf_scene lf_scene_begin(lf_vec size, const lf_phantom_options *imaging);
void lf_scene_free(lf_scene *scene);

/* The `grey` of a tube that is to have this value in the scan. */
static inline double lf_scene_grey(const lf_scene *scene, double value)
{
    return (value - scene->scanner.background) / (scene->scanner.lumen - scene->scanner.background);
}

/* Turns the tubes that follow by a random rotation, and moves their origin to the middle of the volume. */
void lf_scene_tumble(lf_scene *scene);

/* A spline through the points, with the radii spread evenly along it. */
lf_vessel *lf_scene_tube(lf_scene *scene, const lf_vec *through, int count, const double *radii, int radius_count,
                         double grey);

/* A ball at a position that the pose does not apply to. */
void lf_scene_ball(lf_scene *scene, lf_vec centre, double radius, double grey);

/* Dims the tubes whose grey is 1, round a position that the pose does not apply to. It comes before lf_scene_want(). */
void lf_scene_shade(lf_scene *scene, lf_vec centre, double radius, double depth);

/* What the shadows leave of the lumen's grey. */
double lf_scene_brightness(const lf_scene *scene, lf_vec at);

/* Takes away the part of a tube that lies beyond a plane, toward its unit normal. The pose applies to neither. */
void lf_vessel_cut(lf_vessel *tube, lf_vec through, lf_vec normal);

lf_vec lf_vessel_tangent(const lf_vessel *tube, int sample);

/* Cuts the diameter by the share `grade` round one sample. */
void lf_vessel_narrow(lf_vessel *tube, int sample, double grade, double half_length);

/* Adds a tube to the truth, less a length at each end. Tubes whose uncut ends coincide are joined. */
void lf_scene_want(lf_scene *scene, const lf_vessel *tube, double cut_start, double cut_end);

/* Clicks up to `off` radii from a sample of the axis. Returns the point's id. */
uint32_t lf_scene_click(lf_scene *scene, const lf_vessel *tube, int sample, double off, lf_role role);

void lf_scene_connect(lf_scene *scene, uint32_t from, uint32_t to);

/* The samples that lie a length from a tube's start and from its end. */
static inline int lf_from_start(double length)
{
    return (int)lround(length / LF_AXIS_STEP);
}

static inline int lf_from_end(const lf_vessel *tube, double length)
{
    return tube->count - 1 - lf_from_start(length);
}

/* Images the scene as 16-bit voxels. */
lf_status lf_scene_render(lf_scene *scene, lf_volume **out, lf_error *err);

#endif
