#include "chip/math/variant.h"

bool ttg_tile_math_init(struct ttg_tile_math *math, struct ttg_math_choice choice)
{
    ttg_portable_fill(math, choice);
#ifdef __x86_64__
    if (choice.isa != TTG_ISA_PORTABLE && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        ttg_avx2_fill(math, choice);
        return true;
    }
#endif
    return choice.isa != TTG_ISA_AVX2;
}
