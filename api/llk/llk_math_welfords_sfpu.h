// The tree's llk_math_welfords_sfpu.h, whose reinit sets the matrix unit up for copies.
#pragma once
#define _llk_math_welfords_sfpu_reinit_ chip_llk_math_welfords_sfpu_reinit
#include_next <llk_math_welfords_sfpu.h>
#undef _llk_math_welfords_sfpu_reinit_

template <bool>
TTK_INLINE void _llk_math_welfords_sfpu_reinit_(uint32_t /*faces*/, uint32_t /*format*/)
{
    ttk_init(TTK_INIT_COPY, 0, 0, 0);
    ckernel::math::reset_counters(ckernel::p_setrwc::SET_ABD_F);
}
