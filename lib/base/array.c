#include "lib/base/array.h"

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

bool lf_array_grow(void *items, int *capacity, size_t wanted, size_t item_size)
{
    if (wanted > INT_MAX / 2)
        return false;
    size_t room = wanted + wanted / 2 + 16;
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, room * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = (int)room;
    return true;
}

bool lf_array_assign(void *items, int *count, int *capacity, const void *source, size_t wanted, size_t item_size)
{
    if (wanted >= (size_t)*capacity && !lf_array_grow(items, capacity, wanted, item_size))
        return false;
    void *block;
    memcpy(&block, items, sizeof block);
    if (source)
        memcpy(block, source, wanted * item_size);
    else
        memset(block, 0, wanted * item_size);
    *count = (int)wanted;
    return true;
}

void *lf_alloc_large(size_t size)
{
    const size_t huge_page = (size_t)2 << 20;
    if (size < huge_page)
        return malloc(size + 1);
    void *block = NULL;
    if (posix_memalign(&block, huge_page, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#endif
    return block;
}
