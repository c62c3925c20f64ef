#include "lib/compare/nearest.h"

#define LEAF 12 /* so many points are searched one by one */

typedef struct {
    int first, count, axis;
    lf_vec gap; /* from the place asked about to the part's box */
} part;

/* Hoare's selection: the middle point gets those that are lower along `axis` before it, and the higher ones after. */
static void split(lf_vec *points, int count, int axis)
{
    for (int low = 0, high = count - 1, middle = count / 2; low < high;) {
        double pivot = points[middle].v[axis];
        int i = low, j = high;
        while (i <= j) {
            while (points[i].v[axis] < pivot)
                i++;
            while (points[j].v[axis] > pivot)
                j--;
            if (i <= j) {
                lf_vec kept = points[i];
                points[i++] = points[j];
                points[j--] = kept;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static part half_of(part whole, bool upper)
{
    int half = whole.count / 2;
    return (part){upper ? whole.first + half + 1 : whole.first, upper ? whole.count - half - 1 : half,
                  (whole.axis + 1) % 3, whole.gap};
}

void lf_nearest_arrange(lf_vec *points, int count)
{
    part stack[32] = {{.count = count}};
    for (int depth = 1; depth > 0;)
        for (part p = stack[--depth]; p.count > LEAF; p = half_of(p, false)) {
            split(points + p.first, p.count, p.axis);
            stack[depth++] = half_of(p, true);
        }
}

static double closer(double least, lf_vec a, lf_vec b)
{
    return lf_min(least, lf_dot(lf_sub(a, b), lf_sub(a, b)));
}

double lf_nearest_distance(const lf_vec *points, int count, lf_vec at)
{
    part stack[32];
    stack[0] = (part){.count = count};
    double least = INFINITY;
    for (int depth = 1; depth > 0;) {
        part p = stack[--depth];
        if (lf_dot(p.gap, p.gap) >= least)
            continue;
        while (p.count > LEAF) {
            lf_vec middle = points[p.first + p.count / 2];
            double beyond = at.v[p.axis] - middle.v[p.axis];
            least = closer(least, at, middle);
            stack[depth] = half_of(p, beyond < 0);
            stack[depth++].gap.v[p.axis] = beyond;
            p = half_of(p, beyond >= 0);
        }
        for (int i = p.first; i < p.first + p.count; i++)
            least = closer(least, at, points[i]);
    }
    return sqrt(least);
}
