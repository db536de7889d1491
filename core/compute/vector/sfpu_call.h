/* An elementwise SFPU function with its operands. */
#pragma once
#include "core/compute/engine.h"

struct ttg_sfpu_call {
    enum ttk_sfpu_function function;
    uint32_t faces;
    uint32_t vectors;          /* of each face; 0 for all */
    uint32_t out, operands[3]; /* from the start of DST */
    uint32_t scalars[3];
    enum ttg_broadcast broadcast; /* of the second operand */
    uint32_t site;
};
