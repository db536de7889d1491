// SFPI's library: the fields of a float, extremes, and moves between lanes.
#pragma once
#include <ttgrid_sfpi/conditions.h>
#include <utility>

namespace sfpi
{

/* ---- Fields ---- */

enum class ExponentMode {
    Unbiased,
    Biased,
#if !defined(TTGRID_TREE) || TTGRID_RELEASE < 800
    Debias = Unbiased,
    NoDebias = Biased,
#endif
};
enum class MantissaMode { FractionOnly, WithUnitBit, ImplicitOne = WithUnitBit };
enum class LdexpMode { Correct, Fast };

TTGRID_SFPI vInt exexp(vFloat v, ExponentMode mode = ExponentMode::Unbiased)
{
    return impl_::apply(TTK_SFPI_EXPONENT, mode == ExponentMode::Biased, v.get());
}

TTGRID_SFPI vMag exman(vFloat v, MantissaMode mode = MantissaMode::FractionOnly)
{
    return vMag(impl_::apply(TTK_SFPI_MANTISSA, mode == MantissaMode::FractionOnly, v.get()));
}

TTGRID_SFPI vUInt exsgn(impl_::OneOf<vFloat, vInt, vSMag> auto v) { return as<vUInt>(v) >> 31; }

TTGRID_SFPI vFloat setexp(vFloat v, vInt exponent)
{
    return impl_::apply(TTK_SFPI_SET_EXPONENT, 0, v.get(), exponent.get());
}

TTGRID_SFPI vFloat copyexp(vFloat v, vFloat source)
{
    return impl_::apply(TTK_SFPI_SET_EXPONENT, SFPSETEXP_MOD1_CPY, v.get(), source.get());
}

TTGRID_SFPI vFloat addexp(vFloat v, int step)
{
    return impl_::apply(TTK_SFPI_ADD_EXPONENT, 0, v.get(), impl_::splat(step));
}

TTGRID_SFPI vFloat copyman(vFloat v, vFloat source)
{
    return impl_::apply(TTK_SFPI_SET_MANTISSA, 0, v.get(), source.get());
}

TTGRID_SFPI vFloat setman(vFloat v, impl_::OneOf<vUInt, vSMag> auto mantissa) { return copyman(v, mantissa.get()); }

// The chip's compiler puts a small mantissa in the instruction, which takes it for the top twelve bits.
TTGRID_SFPI vFloat setman(vFloat v, unsigned mantissa)
{
    return copyman(v, impl_::splat(mantissa < 1 << 12 ? mantissa << 11 : mantissa));
}

template <impl_::OneOf<vFloat, vSMag> T>
TTGRID_SFPI T copysgn(T v, impl_::OneOf<vFloat, vInt, vSMag> auto source)
{
    return T(impl_::apply(TTK_SFPI_COPY_SIGN, 0, v.get(), source.get()));
}

TTGRID_SFPI vSMag copysgn(vUInt v, impl_::OneOf<vInt> auto source) { return copysgn(as<vSMag>(v), source); }

template <impl_::OneOf<vFloat, vSMag> T>
TTGRID_SFPI T setsgn(T v, int negative)
{
    return copysgn(v, vInt(uint32_t(negative) << 31));
}

TTGRID_SFPI vSMag setsgn(impl_::OneOf<vUInt> auto v, int negative) { return setsgn(as<vSMag>(v), negative); }

template <impl_::OneOf<vFloat, vSMag> T>
TTGRID_SFPI T setsgn2(T v, impl_::OneOf<vInt, vUInt, vSMag> auto negative)
{
    return copysgn(v, as<vSMag>(as<vUInt>(negative) << 31));
}

TTGRID_SFPI vFloat ldexp(vFloat v, vInt power, LdexpMode mode = LdexpMode::Correct)
{
    return mode == LdexpMode::Fast ? setexp(v, exexp(v, ExponentMode::Biased) + power) : v * setexp(0.0f, power + 127);
}

TTGRID_SFPI vFloat ldexp(vFloat v, int power, LdexpMode mode = LdexpMode::Correct)
{
    return mode == LdexpMode::Fast ? addexp(v, power) : ldexp(v, vInt(power));
}

TTGRID_SFPI vFloat abs(vFloat v) { return impl_::apply(TTK_SFPI_ABS, SFPABS_MOD1_FLOAT, v.get()); }
TTGRID_SFPI vMag abs(vInt v) { return vMag(impl_::apply(TTK_SFPI_ABS, SFPABS_MOD1_INT, v.get())); }
TTGRID_SFPI vMag abs(vSMag v) { return as<vMag>(setsgn(v, 0)); }

/* ---- Bits ---- */

enum class LZMode { All, IgnoreSign };

TTGRID_SFPI vMag lz(impl_::OneOf<vInt, vUInt, vSMag> auto v, LZMode mode = LZMode::All)
{
    return vMag(impl_::apply(TTK_SFPI_LEADING_ZEROS, mode == LZMode::All ? 0 : SFPLZ_MOD1_NOSGN_MASK, v.get()));
}

#ifdef ARCH_BLACKHOLE
enum class ShiftMode { Logical, Arithmetic };
#else
enum class ShiftMode { Logical };
#endif

TTGRID_SFPI vUInt shft(vUInt v, vInt left, ShiftMode mode = ShiftMode::Logical)
{
    return impl_::apply(TTK_SFPI_SHIFT, mode == ShiftMode::Logical ? 0 : 2, v.get(), left.get());
}

TTGRID_SFPI vInt shft(vInt v, vInt left, ShiftMode mode) { return shft(as<vUInt>(v), left, mode); }

#ifdef ARCH_BLACKHOLE
TTGRID_SFPI vInt shft(vInt v, vInt left) { return shft(v, left, ShiftMode::Arithmetic); }
#else
vInt shft(vInt v, vInt left) = delete; // Wormhole has no arithmetic shift, so the caller must ask for the logical one
#endif

/* ---- Classes of floats ---- */

TTGRID_SFPI vBool is_finite(vFloat v) { return exexp(v, ExponentMode::Biased) != 255; }
TTGRID_SFPI vBool is_nan(vFloat v) { return !is_finite(v) && exman(v) != 0; }
TTGRID_SFPI vBool is_inf(vFloat v) { return !is_finite(v) && exman(v) == 0; }
TTGRID_SFPI vBool is_normal(vFloat v) { return is_finite(v) && exexp(v, ExponentMode::Biased) != 0; }
TTGRID_SFPI vBool is_subnormal(vFloat v) { return exexp(v, ExponentMode::Biased) == 0 && exman(v) != 0; }
TTGRID_SFPI vBool is_zero(vFloat v) { return (as<vUInt>(v) << 1) == 0; }
TTGRID_SFPI vBool is_neg(vFloat v) { return as<vInt>(v) < 0; }
TTGRID_SFPI vBool is_pos(vFloat v) { return as<vInt>(v) >= 0; }

/* ---- Extremes, by sign and magnitude ---- */

namespace impl_
{

template <class T>
concept Ordered = OneOf<T, vFloat, vMag, vSMag>;

template <Ordered T>
TTGRID_SFPI T extreme(T a, T b, unsigned groups_with_maximum)
{
    return T(apply(TTK_SFPI_EXTREME, groups_with_maximum, a.get(), b.get()));
}

// With the top bit set, unsigned numbers come in the opposite order. The bound says which side to bring the other to.
TTGRID_SFPI vUInt unsigned_extreme(vUInt v, unsigned bound, unsigned groups_with_maximum)
{
    if (bound & sign_bit)
        return as<vUInt>(extreme(as<vSMag>(v), vSMag(bound), groups_with_maximum ^ 15));
    return ~as<vUInt>(extreme(as<vSMag>(~v), vSMag(~bound), groups_with_maximum));
}

} // namespace impl_

// The first gets the maximum where the mask is set. It has a bit for each lane, or for each group of eight.
template <impl_::Ordered T>
TTGRID_SFPI std::pair<T, T> min_max(T a, T b, uint32_t mask = 0)
{
    const unsigned groups = mask < 16 ? mask : (mask & 1) | (mask >> 7 & 2) | (mask >> 14 & 4) | (mask >> 21 & 8);
    return {impl_::extreme(a, b, groups), impl_::extreme(a, b, groups ^ 15)};
}

template <impl_::Ordered T>
TTGRID_SFPI T min(T a, T b)
{
    return impl_::extreme(a, b, 0);
}

template <impl_::Ordered T>
TTGRID_SFPI T max(T a, T b)
{
    return impl_::extreme(a, b, 15);
}

template <impl_::Ordered T>
TTGRID_SFPI T clamp(T v, T lowest, T highest)
{
    return sfpi::min(sfpi::max(v, lowest), highest);
}

TTGRID_SFPI vFloat min(vFloat v, float bound) { return min(v, vFloat(bound)); }
TTGRID_SFPI vFloat max(vFloat v, float bound) { return max(v, vFloat(bound)); }
TTGRID_SFPI vFloat clamp(vFloat v, float lowest, float highest) { return min(max(v, lowest), highest); }
TTGRID_SFPI vFloat symmetric_clamp(vFloat v, float bound) { return copysgn(min(abs(v), bound), v); }

TTGRID_SFPI vUInt min(vUInt v, unsigned bound) { return impl_::unsigned_extreme(v, bound, 0); }
TTGRID_SFPI vUInt max(vUInt v, unsigned bound) { return impl_::unsigned_extreme(v, bound, 15); }
TTGRID_SFPI vUInt clamp(vUInt v, unsigned lowest, unsigned highest) { return min(max(v, lowest), highest); }

template <impl_::Vector T>
TTGRID_SFPI void swap(T &a, T &b)
{
    const T first = a;
    a = b;
    b = first;
}

/* ---- Between lanes ---- */

template <impl_::OneOf<vFloat, vInt, vUInt> T>
TTGRID_SFPI void subvec_transp(T &a, T &b, T &c, T &d)
{
    const impl_::sfpu_t three = impl_::apply(TTK_SFPI_TRIPLE, 0, a.get(), b.get(), c.get()), last = d.get();
    a = T(impl_::apply(TTK_SFPI_TRANSPOSE, 0, three, last));
    b = T(impl_::apply(TTK_SFPI_TRANSPOSE, 1, three, last));
    c = T(impl_::apply(TTK_SFPI_TRANSPOSE, 2, three, last));
    d = T(impl_::apply(TTK_SFPI_TRANSPOSE, 3, three, last));
}

TTGRID_SFPI impl_::sfpu_t subvec_shflror1(const impl_::vVal &v)
{
    return impl_::apply(TTK_SFPI_SHIFT_LANES, SFPSHFT2_MOD1_SUBVEC_SHFLROR1, v.get());
}

TTGRID_SFPI impl_::sfpu_t subvec_shflshr1(const impl_::vVal &v)
{
    return impl_::apply(TTK_SFPI_SHIFT_LANES, SFPSHFT2_MOD1_SUBVEC_SHFLSHR1, v.get());
}

/* ---- c0 + c1 x + c2 x^2 and so on ---- */

TTGRID_SFPI vFloat polynomial(vFloat) { return 0.0f; }
TTGRID_SFPI vFloat polynomial(vFloat, vFloat constant) { return constant; }
TTGRID_SFPI vFloat polynomial(vFloat x, vFloat constant, vFloat linear, auto... higher)
{
    return constant + x * polynomial(x, linear, higher...);
}

#ifdef ARCH_BLACKHOLE

enum class FractionalHalf { Low, High };
enum class RecipMode { All, IfNegative };

TTGRID_SFPI vMag fractional_mul(impl_::OneOf<vFloat, vUInt, vSMag> auto a, impl_::OneOf<vFloat, vUInt, vSMag> auto b,
                                FractionalHalf half = FractionalHalf::Low)
{
    return vMag(impl_::apply(TTK_SFPI_MUL24, half == FractionalHalf::High, a.get(), b.get()));
}

TTGRID_SFPI vFloat approx_recip(vFloat v, RecipMode mode = RecipMode::All)
{
    return impl_::apply(TTK_SFPI_APPROXIMATE, mode == RecipMode::IfNegative, v.get());
}

TTGRID_SFPI vFloat approx_exp(vFloat v) { return impl_::apply(TTK_SFPI_APPROXIMATE, SFPARECIP_MOD1_EXP, v.get()); }
TTGRID_SFPI vFloat rectified_linear_unit(vFloat v) { return max(v, 0.0f); }
TTGRID_SFPI vInt rand() { return impl_::apply(TTK_SFPI_RANDOM, 0); }

#endif

} // namespace sfpi
