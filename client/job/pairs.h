/* A tensor's values beside those that are expected of it. */
#pragma once
#include "client/job/npy.h"

#include <math.h>

struct ttg_pairs {
    const double *got, *want;    /* in C order */
    bool *wrong;                 /* starts false, and is set for the elements that a miss is blamed on */
    const struct ttg_npy *array; /* gives the shape */
    enum ttgrid_dtype dtype;
};

static inline size_t ttg_pairs_width(const struct ttg_pairs *pairs)
{
    return pairs->array->rank > 0 ? pairs->array->shape[pairs->array->rank - 1] : 1;
}

struct ttg_index_text {
    char text[128];
};

/* An element's indices, such as "0, 3, 17". */
static inline struct ttg_index_text ttg_index_text(const struct ttg_npy *array, size_t element)
{
    struct ttg_index_text index = {""};
    size_t stride = array->count, used = 0;
    for (uint32_t i = 0; i < array->rank && used < sizeof index.text; i++) {
        stride /= array->shape[i];
        used += (size_t)snprintf(index.text + used, sizeof index.text - used, "%s%zu", i ? ", " : "", element / stride);
        element %= stride;
    }
    return index;
}
