/* The rows of ttk/sfpu_list.h, as functions on whole tiles. */
#pragma once
#include <stdint.h>

#include "ttk/sfpu_list.h"

/* All three operands must be valid, whatever the function reads. `out` may be one of them. */
typedef void ttg_sfpu_loop(uint32_t *out, const uint32_t *xs, const uint32_t *ys, const uint32_t *zs,
                           const uint32_t scalars[3], uint32_t dst32);

struct ttg_sfpu_function {
    const char *name;
    const char *formula;
    uint32_t tiles;
    ttg_sfpu_loop *apply;
};

extern const struct ttg_sfpu_function ttg_sfpu_functions[TTK_SFPU_FUNCTION_COUNT];
