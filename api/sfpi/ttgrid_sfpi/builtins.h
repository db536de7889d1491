// Those built-in functions of the chip's compiler that kernels call for themselves.
#pragma once
#include <ttgrid_sfpi/conditions.h>

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpmad(__xtt_vector a, __xtt_vector b, __xtt_vector c, unsigned mode)
{
    return sfpi::impl_::apply(TTK_SFPI_MAD, mode, a, b, c);
}

// Unless the mode says otherwise, it also leaves only those lanes enabled whose sum has the sign that it names.
TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpiadd_v(__xtt_vector a, __xtt_vector b, unsigned mode)
{
    using namespace sfpi;
    const vInt sum = mode & SFPIADD_MOD1_ARG_2SCOMP_LREG_DST ? vInt(b) - vInt(a) : vInt(a) + vInt(b);
    if (!(mode & SFPIADD_MOD1_CC_NONE))
        ttk_sfpi_predicate(TTK_SFPI_NARROW, ttk_vector((mode & SFPIADD_MOD1_CC_GTE0 ? sum >= 0 : sum < 0).get()));
    return sum.get();
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpiadd_i(__xtt_vector a, int b, unsigned mode)
{
    return __builtin_rvtt_sfpiadd_v(a, sfpi::impl_::splat(b), mode & ~sfpi::SFPIADD_MOD1_ARG_2SCOMP_LREG_DST);
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpload(unsigned address, unsigned format, unsigned address_mode)
{
    return sfpi::impl_::apply(TTK_SFPI_LOAD, format + 16 * address_mode, sfpi::impl_::splat(address));
}

TTGRID_SFPI void __builtin_rvtt_sfpstore(__xtt_vector v, unsigned address, unsigned format, unsigned address_mode)
{
    sfpi::impl_::apply(TTK_SFPI_STORE, format + 16 * address_mode, v, sfpi::impl_::splat(address));
}

TTGRID_SFPI void __builtin_rvtt_sfpnop() { ttk_vector_instruction(0x8F000000); }

#ifdef ARCH_BLACKHOLE

// In mode 8 these give a mask.
TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpgt(__xtt_vector a, __xtt_vector b, unsigned mode)
{
    if (mode != 8)
        ttk_unsupported("__builtin_rvtt_sfpgt or __builtin_rvtt_sfple in a mode other than 8");
    return sfpi::impl_::apply(TTK_SFPI_ORDER_MASK, 0, b, a);
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfple(__xtt_vector a, __xtt_vector b, unsigned mode)
{
    return (~sfpi::vInt(__builtin_rvtt_sfpgt(a, b, mode))).get();
}

#endif
