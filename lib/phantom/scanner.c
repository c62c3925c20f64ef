#include "lib/phantom/scanner.h"

#include <string.h>

#define MAX_REACH 40  /* four standard deviations of the widest unsharp mask */
#define SINC_REACH 10 /* voxels: three rings or more */

typedef struct {
    int reach;
    float weights[2 * MAX_REACH + 1];
} kernel;

typedef struct {
    const int *size;
    size_t count;
    float *spare;
} grid;

static kernel sampled(double (*shape)(int tap, double width), double width, int reach)
{
    kernel k = {.reach = reach};
    double total = 0;
    for (int tap = -reach; tap <= reach; tap++)
        total += shape(tap, width);
    for (int tap = -reach; tap <= reach; tap++)
        k.weights[tap + reach] = (float)(shape(tap, width) / total);
    return k;
}

static double bell(int tap, double sigma)
{
    return tap ? exp(-0.5 * lf_square(tap / sigma)) : 1;
}

/* The transform of a band of k-space, tapered so that its own end does not ring. */
static double sinc(int tap, double band)
{
    return tap ? sin(LF_PI * band * tap) / (LF_PI * band * tap) * cos(LF_PI / 2 * tap / (SINC_REACH + 1)) : 1;
}

static kernel gaussian(double sigma)
{
    return sampled(bell, sigma, (int)ceil(4 * sigma));
}

/* The border continues outward, or wraps round. */
static void filter(const grid *g, int axis, const kernel *k, bool wraps, float *image)
{
    if (k->reach == 0)
        return;
    const int size = g->size[axis];
    size_t stride = 1;
    for (int before = 0; before < axis; before++)
        stride *= (size_t)g->size[before];
    memset(g->spare, 0, g->count * sizeof *g->spare);
    for (size_t block = 0; block < g->count; block += stride * (size_t)size)
        for (int tap = -k->reach; tap <= k->reach; tap++) {
            const float weight = k->weights[tap + k->reach];
            for (int i = 0, from = tap; i < size; i++, from++) {
                if (wraps && (from < 0 || from >= size))
                    from = (from % size + size) % size;
                const float *in = image + block + stride * (size_t)lf_iclamp(from, 0, size - 1);
                for (size_t v = 0; v < stride; v++)
                    g->spare[block + stride * (size_t)i + v] += weight * in[v];
            }
        }
    memcpy(image, g->spare, g->count * sizeof *image);
}

/* Adds back what a blur of twice the width would take away. */
static void sharpen(const grid *g, const lf_scene *scene, float *image, float *soft)
{
    const kernel wider = gaussian(sqrt(3) * scene->imaging.blur);
    memcpy(soft, image, g->count * sizeof *image);
    for (int axis = 0; axis < 2; axis++)
        filter(g, axis, &wider, false, soft);
    for (size_t v = 0; v < g->count; v++)
        image[v] += (float)scene->scanner.overshoot * (image[v] - soft[v]);
}

/* Noise of unit variance. It wraps round, since a border that continued outward would be noisier than the rest. */
static void correlate_noise(const grid *g, const kernel *k, lf_random *random, float *noise)
{
    double power = 0;
    for (int tap = 0; tap <= 2 * k->reach; tap++)
        power += lf_square(k->weights[tap]);
    const double gain = pow(power, -1.5);
    for (size_t v = 0; v < g->count; v++)
        noise[v] = (float)(gain * lf_gaussian(random));
    for (int axis = 0; axis < 3; axis++)
        filter(g, axis, k, true, noise);
}

/* `real` is NULL for white noise, and `imaginary` for all but a magnitude image. */
static void record(const grid *g, lf_scene *scene, const float *image, const float *real, const float *imaginary,
                   int16_t *voxels)
{
    const double contrast = scene->scanner.lumen - scene->scanner.background, noise = scene->imaging.noise;
    for (size_t v = 0; v < g->count; v++) {
        const double gain = 1 + scene->imaging.ramp * ((double)(v % (size_t)g->size[0]) / (g->size[0] - 1) - 0.5);
        const double error = real ? noise * real[v] : noise > 0 ? noise * lf_gaussian(&scene->random) : 0;
        const double value = scene->scanner.background + contrast * (image[v] * gain + error);
        const double shown = imaginary ? hypot(value, contrast * noise * imaginary[v]) : value;
        voxels[v] = (int16_t)lrint(lf_clamp(shown, INT16_MIN, INT16_MAX));
    }
}

bool lf_scanner_acquire(lf_scene *scene, const int size[3], float *image, int16_t *voxels)
{
    const lf_scanner *scanner = &scene->scanner;
    const bool mr = scanner->band > 0, correlated = mr || scanner->grain > 0;
    grid g = {size, (size_t)size[0] * (size_t)size[1] * (size_t)size[2], NULL};
    g.spare = malloc((mr ? 3 : correlated || scanner->overshoot > 0 ? 2 : 1) * g.count * sizeof *g.spare);
    if (!g.spare)
        return false;
    float *real = g.spare + g.count, *imaginary = mr ? real + g.count : NULL;
    const kernel band = sampled(sinc, scanner->band, mr ? SINC_REACH : 0), grain = mr ? band : gaussian(scanner->grain);
    for (int axis = 0; axis < 3; axis++) {
        const kernel blur = gaussian(scene->imaging.blur * (axis == 2 ? 1 - scanner->crisp_slices : 1));
        filter(&g, axis, &blur, false, image);
        filter(&g, axis, &band, false, image);
    }
    if (scanner->overshoot > 0)
        sharpen(&g, scene, image, real);
    if (correlated)
        correlate_noise(&g, &grain, &scene->random, real);
    if (mr)
        correlate_noise(&g, &grain, &scene->random, imaginary);
    record(&g, scene, image, correlated ? real : NULL, imaginary, voxels);
    free(g.spare);
    return true;
}
