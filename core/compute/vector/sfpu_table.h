/* The rows of ttk/sfpu_list.h, as functions on whole tiles. */
#pragma once
#include <stdint.h>

#include "chip/arch.h"
#include "chip/format.h"
#include "ttk/sfpu_list.h"

/* What a result depends on besides its operands. */
struct ttg_sfpu_mode {
    enum ttg_dst_format dst_format;
    enum ttg_mad_kind mad;
};

/* All three operands must be valid, whatever the function reads. `out` may be one of them. */
typedef void ttg_sfpu_loop(uint32_t *out, const uint32_t *xs, const uint32_t *ys, const uint32_t *zs,
                           const uint32_t scalars[3], struct ttg_sfpu_mode mode);

struct ttg_sfpu_function {
    const char *name;
    uint32_t tiles;
    uint32_t cycles; /* for each vector */
    ttg_sfpu_loop *apply;
    uint32_t integers; /* TTG_READS_INTEGERS and TTG_WRITES_INTEGERS */
};

extern const struct ttg_sfpu_function ttg_sfpu_functions[TTK_SFPU_FUNCTION_COUNT];
