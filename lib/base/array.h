/* Growable arrays. A zeroed one is empty; free(array.at) releases it. Growing returns false when memory runs out. */
#ifndef LF_ARRAY_H
#define LF_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define LF_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        int count, capacity;                                                                                           \
    }

typedef LF_ARRAY(int) lf_ints;
typedef LF_ARRAY(double) lf_doubles;

/* `items` is the address of the array's pointer. */
bool lf_array_grow(void *items, int *capacity, size_t wanted, size_t item_size);
bool lf_array_assign(void *items, int *count, int *capacity, const void *source, size_t wanted, size_t item_size);

#define LF_RESERVE(array, wanted)                                                                                      \
    (((array).at && (size_t)(wanted) <= (size_t)(array).capacity) ||                                                   \
     lf_array_grow(&(array).at, &(array).capacity, (size_t)(wanted), sizeof *(array).at))
#define LF_PUSH(array, ...)                                                                                            \
    (LF_RESERVE(array, (array).count + 1) && ((array).at[(array).count] = (__VA_ARGS__), ++(array).count))
/* Sets the count; new items are not initialised. */
#define LF_RESIZE(array, wanted) (LF_RESERVE(array, wanted) && ((array).count = (int)(wanted), true))
/* Becomes a copy of `wanted` items at `source`, or that many zeros if `source` is NULL. */
#define LF_ASSIGN(array, source, wanted)                                                                               \
    lf_array_assign(&(array).at, &(array).count, &(array).capacity, source, (size_t)(wanted), sizeof *(array).at)
#define LF_ZEROS(array, wanted) LF_ASSIGN(array, NULL, wanted)
#define LF_COPY(array, other) LF_ASSIGN(array, (other).at, (other).count)

/* Walks a pointer `item` over an array that does not grow meanwhile. */
#define LF_EACH(type, item, array) for (type *item = (array).at; item && item < (array).at + (array).count; item++)

#define LF_COUNT(fixed) ((int)(sizeof(fixed) / sizeof *(fixed)))

/* Like malloc, for blocks of many megabytes: asks for huge pages, which spare most of the page faults. */
void *lf_alloc_large(size_t size);

#endif
