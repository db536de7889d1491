/* What tt-metal's SFPU functions expect of the vector unit's registers, as they are in 0.81.1. The model shows which
 * registers a function reads, but not which values it was written for. */
#pragma once
#include "core/checks/watch_state.h"

/* Functions of one family do with the same constants. The last two are tables, in the first registers. */
enum ttg_constants {
    TTG_NO_CONSTANTS,
    TTG_UNKNOWN_CONSTANTS,
    TTG_FOR_RECIPROCAL,
    TTG_FOR_ROOT,
    TTG_FOR_CUBE_ROOT,
    TTG_FOR_EXP,
    TTG_FOR_QUICK_EXP,
    TTG_FOR_UNCLAMPED_EXP,
    TTG_FOR_EXP2,
    TTG_FOR_EXPM1,
    TTG_FOR_COSH,
    TTG_FOR_POWER,
    TTG_FOR_LOG,
    TTG_FOR_XLOGY,
    TTG_FOR_SQUARE,
    TTG_FOR_SIN,
    TTG_FOR_COS,
    TTG_FOR_TAN,
    TTG_FOR_TANH,
    TTG_FOR_PRECISE_TANH,
    TTG_FOR_QUICK_GELU,
    TTG_FOR_REMAINDER,
    TTG_FOR_HARDSIGMOID,
    TTG_FOR_XIELU,
    TTG_FOR_QUICK_SIGMOID,
    TTG_FOR_QUICK_TANH,
};

/* A set has bits 0 and 1 for Wormhole with a 16-bit and a 32-bit DST, and bits 2 and 3 for Blackhole. */
enum { TTG_ON_WORMHOLE = 3 };

struct ttg_vector_function {
    const char *stem;
    enum ttg_vector_variant variant; /* TTG_ANY_VARIANT, unless a row before it has the same stem */
    enum ttg_constants constants[2]; /* by the width of DST */
    uint8_t loads, needs;            /* where its init loads them, and where it reads them */
    uint8_t overwrites;              /* where it uses L4, in which statistics and scans keep their state */
    bool steps;                      /* on Wormhole, by an address mode that its init sets */
};

/* `name` is a function of ttk/sfpu_list.h, or the __PRETTY_FUNCTION__ of a function or an init of the API. */
struct ttg_vector_identity ttg_vector_identify(const char *name);
