#include "chip/math/variant.h"

const char *const ttg_isa_names[TTG_ISAS] = {"auto", "portable", "avx2", "avx512"};

static void (*const fillers[TTG_ISAS])(struct ttg_tile_math *, struct ttg_math_choice) = {
    [TTG_ISA_PORTABLE] = ttg_portable_fill,
#ifdef __x86_64__
    [TTG_ISA_AVX2] = ttg_avx2_fill,
    [TTG_ISA_AVX512] = ttg_avx512_fill,
#endif
};

/* The features are those that meson.build compiles each variant for. */
static enum ttg_isa best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
        return wide ? TTG_ISA_AVX512 : TTG_ISA_AVX2;
    }
#endif
    return TTG_ISA_PORTABLE;
}

bool ttg_tile_math_init(struct ttg_tile_math *math, struct ttg_math_choice choice)
{
    const enum ttg_isa best = best_isa(), isa = choice.isa == TTG_ISA_AUTO || choice.isa > best ? best : choice.isa;
    fillers[isa](math, choice);
    math->isa_name = ttg_isa_names[isa];
    return choice.isa <= best;
}
