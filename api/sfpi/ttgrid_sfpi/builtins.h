// Those built-in functions of the chip's compiler that kernels call for themselves, as sfpi.h's macros leave them.
#pragma once
#include <ttgrid_sfpi/functions.h>

namespace sfpi::impl_
{

TTGRID_SFPI unsigned mode_within(unsigned mode, unsigned modelled)
{
    if (mode & ~modelled)
        ttk_unsupported("this mode of a __builtin_rvtt_ function");
    return mode;
}

} // namespace sfpi::impl_

// One that is a single operation, in the modes that have a bit in `modes`.
#define TTGRID_UNARY_BUILTIN(name, operation, modes)                                                                   \
    TTGRID_SFPI __xtt_vector __builtin_rvtt_##name(__xtt_vector a, unsigned mode)                                      \
    {                                                                                                                  \
        return sfpi::impl_::apply(operation, sfpi::impl_::mode_within(mode, modes), a);                                \
    }
#define TTGRID_BINARY_BUILTIN(name, operation, modes)                                                                  \
    TTGRID_SFPI __xtt_vector __builtin_rvtt_##name(__xtt_vector a, __xtt_vector b, unsigned mode = 0)                  \
    {                                                                                                                  \
        return sfpi::impl_::apply(operation, sfpi::impl_::mode_within(mode, modes), a, b);                             \
    }

// clang-format off
TTGRID_UNARY_BUILTIN(sfpabs, TTK_SFPI_ABS, 1)
TTGRID_UNARY_BUILTIN(sfpcast, TTK_SFPI_CAST, 3)
TTGRID_UNARY_BUILTIN(sfpexexp, TTK_SFPI_EXPONENT, 1)
TTGRID_UNARY_BUILTIN(sfpexman, TTK_SFPI_MANTISSA, 1)
TTGRID_UNARY_BUILTIN(sfplz, TTK_SFPI_LEADING_ZEROS, 4)
TTGRID_BINARY_BUILTIN(sfpadd, TTK_SFPI_ADD, 0)
TTGRID_BINARY_BUILTIN(sfpmul, TTK_SFPI_MULTIPLY, 0)
TTGRID_BINARY_BUILTIN(sfpand, TTK_SFPI_AND, 0)
TTGRID_BINARY_BUILTIN(sfpor, TTK_SFPI_OR, 0)
TTGRID_BINARY_BUILTIN(sfpxor, TTK_SFPI_XOR, 0)
TTGRID_BINARY_BUILTIN(sfpsetexp_v, TTK_SFPI_SET_EXPONENT, 2)
TTGRID_BINARY_BUILTIN(sfpsetman_v, TTK_SFPI_SET_MANTISSA, 0)
TTGRID_BINARY_BUILTIN(sfpsetsgn_v, TTK_SFPI_COPY_SIGN, 0)
#ifdef ARCH_BLACKHOLE
TTGRID_UNARY_BUILTIN(sfparecip, TTK_SFPI_APPROXIMATE, 3)
TTGRID_BINARY_BUILTIN(sfpmul24, TTK_SFPI_MUL24, 1)
TTGRID_BINARY_BUILTIN(sfpshft_v, TTK_SFPI_SHIFT, 2)
#else
TTGRID_BINARY_BUILTIN(sfpshft_v, TTK_SFPI_SHIFT, 0)
#endif
// clang-format on

#undef TTGRID_UNARY_BUILTIN
#undef TTGRID_BINARY_BUILTIN

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpnot(__xtt_vector a) { return (~sfpi::vInt(a)).get(); }

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpmov(__xtt_vector a, unsigned mode)
{
    return sfpi::impl_::mode_within(mode, sfpi::SFPMOV_MOD1_COMPSIGN) ? (-sfpi::vFloat(a)).get() : a;
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpassign_lv(__xtt_vector old_value, __xtt_vector new_value)
{
    return __xtt_vector{ttk_sfpi_assign(ttk_vector(old_value), ttk_vector(new_value))};
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpshft_i(__xtt_vector a, int left, unsigned mode)
{
    return __builtin_rvtt_sfpshft_v(a, sfpi::impl_::splat(left), mode);
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpsetexp_i(__xtt_vector a, unsigned exponent, unsigned /*mode*/)
{
    return sfpi::setexp(a, exponent).get();
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpsetman_i(__xtt_vector a, unsigned mantissa, unsigned /*mode*/)
{
    return sfpi::setman(a, mantissa).get();
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpsetsgn_i(__xtt_vector a, unsigned negative, unsigned /*mode*/)
{
    return sfpi::setsgn(sfpi::vFloat(a), negative).get();
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpdivp2(__xtt_vector a, int exponent, unsigned mode)
{
    return (mode & sfpi::SFPSDIVP2_MOD1_ADD ? sfpi::addexp(a, exponent) : sfpi::setexp(a, exponent)).get();
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpstochrnd(__xtt_vector a, unsigned conversion, unsigned rounding)
{
    return sfpi::impl_::apply(TTK_SFPI_ROUND, conversion + 16 * rounding, a);
}

TTGRID_SFPI __xtt_vector __builtin_rvtt_sfpreadlreg(unsigned reg) { return sfpi::impl_::apply(TTK_SFPI_READ, reg); }
TTGRID_SFPI void __builtin_rvtt_sfpwritelreg(__xtt_vector a, unsigned reg)
{
    sfpi::impl_::apply(TTK_SFPI_WRITE, reg, a);
}

TTGRID_SFPI void __builtin_rvtt_ttincrwc(int from_saved, int dst, int srcb, int srca)
{
    ttk_vector_instruction(0x38000000 | from_saved << 18 | (dst & 15) << 14 | (srcb & 15) << 10 | (srca & 15) << 6);
}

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
