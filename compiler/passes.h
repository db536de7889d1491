/* A compute kernel is compiled once for each of its processors, and any other kernel once. */
#pragma once

enum ttg_pass { TTG_PASS_MOVER, TTG_PASS_UNPACK, TTG_PASS_MATH, TTG_PASS_PACK, TTG_PASSES };
enum { TTG_COMPUTE_PASSES = 3 };

struct ttg_pass_info {
    const char *name;  /* of its object, and as the linker script knows it */
    const char *entry; /* what the worker calls */
    const char *const defines[5];
};

extern const struct ttg_pass_info ttg_passes[TTG_PASSES];
