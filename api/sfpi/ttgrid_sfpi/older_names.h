// What SFPI had until the summer of 2026.
#pragma once
#include <ttgrid_sfpi/registers.h>

namespace sfpi
{

using s2vFloat16a = sFloat16a;
using s2vFloat16b = sFloat16b;

constexpr impl_::Constant<vFloat> vConst0p8373(CREG_IDX_0P837300003), vConst0(CREG_IDX_0), vConst1(CREG_IDX_1),
    vConstNeg1(CREG_IDX_NEG_1);

template <impl_::Vector T>
TTGRID_SFPI T reinterpret(impl_::vVal v)
{
    return as<T>(v);
}

TTGRID_SFPI vInt exexp_nodebias(vFloat v) { return exexp(v, ExponentMode::Biased); }
TTGRID_SFPI vInt exman8(vFloat v) { return exman(v, MantissaMode::WithUnitBit); }
TTGRID_SFPI vInt exman9(vFloat v) { return exman(v); }
TTGRID_SFPI vInt lz_nosgn(impl_::vVal v) { return lz(as<vUInt>(v), LZMode::IgnoreSign); }
TTGRID_SFPI vFloat setman(vFloat v, impl_::OneOf<vFloat, vInt> auto source) { return copyman(v, source.get()); }
TTGRID_SFPI vInt setsgn(vInt v, int negative) { return as<vInt>(setsgn(as<vSMag>(v), negative)); }

template <impl_::Vector T>
TTGRID_SFPI T setsgn(T v, impl_::Vector auto source)
{
    return as<T>(copysgn(as<vSMag>(v), as<vSMag>(source)));
}

template <impl_::Vector T>
TTGRID_SFPI void vec_swap(T &a, T &b)
{
    sfpi::swap(a, b);
}

template <impl_::OneOf<vFloat, vInt> T>
TTGRID_SFPI void vec_min_max(T &a, T &b)
{
    const auto [least, greatest] = min_max(as<vSMag>(a), as<vSMag>(b));
    a = as<T>(least);
    b = as<T>(greatest);
}

namespace impl_
{

struct FloatInt : std::pair<vFloat, vInt> {
    TTGRID_SFPI operator vFloat() const { return first; }
    TTGRID_SFPI operator vInt() const { return second; }
};

} // namespace impl_

// Floats of this size are one apart, so the sum has the nearest integer in its low bits.
TTGRID_SFPI impl_::FloatInt round(vFloat v)
{
    const vFloat offset = 12582912.0f, sum = v + offset;
    return {{sum - offset, as<vInt>(sum) - as<vInt>(offset)}};
}

// A rounding may also be given as a number.
namespace impl_
{

struct Rounding {
    RoundMode mode;
    TTGRID_SFPI Rounding(RoundMode named = RoundMode::NearestStochastic) : mode(named) {}
    TTGRID_SFPI Rounding(int stochastic) : mode(stochastic ? RoundMode::NearestStochastic : RoundMode::Nearest) {}
};

} // namespace impl_

// It takes sign and magnitude, despite the name.
TTGRID_SFPI vFloat int32_to_float(impl_::OneOf<vInt, vUInt, vSMag> auto v, impl_::Rounding rounding = {})
{
    return convert<vFloat>(as<vSMag>(v), rounding.mode);
}

#define TTGRID_SFPI_NARROWING(name, Result, Type)                                                                      \
    TTGRID_SFPI Result name(vFloat v, impl_::Rounding rounding = {})                                                   \
    {                                                                                                                  \
        return as<Result>(convert<Type>(v, rounding.mode));                                                            \
    }
TTGRID_SFPI_NARROWING(float_to_fp16a, vFloat, vFloat16a)
TTGRID_SFPI_NARROWING(float_to_fp16b, vFloat, vFloat16b)
TTGRID_SFPI_NARROWING(float_to_uint16, vUInt, vUInt16)
TTGRID_SFPI_NARROWING(float_to_int16, vInt, vSMag16)
TTGRID_SFPI_NARROWING(float_to_uint8, vUInt, vUInt8)
TTGRID_SFPI_NARROWING(float_to_int8, vInt, vSMag8)
#undef TTGRID_SFPI_NARROWING

#ifdef ARCH_BLACKHOLE
TTGRID_SFPI vInt fractional_mul(impl_::OneOf<vInt> auto a, vInt b, FractionalHalf half = FractionalHalf::Low)
{
    return fractional_mul(as<vUInt>(a), as<vUInt>(b), half);
}

template <bool Always>
TTGRID_SFPI vFloat approx_recip(vFloat v)
{
    return approx_recip(v, Always ? RecipMode::All : RecipMode::IfNegative);
}
#endif

} // namespace sfpi
