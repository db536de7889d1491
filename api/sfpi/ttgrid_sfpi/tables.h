// Piecewise linear functions of a magnitude, from tables of slopes and intercepts.
#pragma once
#include <ttgrid_sfpi/vectors.h>

namespace sfpi
{

enum class LutSign { Retain, Update };
enum class LutMode { Fp8x3, Fp16x3, Fp32x3, Fp16x6_HWM3, Fp16x6_HWM4 };

namespace impl_
{

enum class Pair { SlopeAndIntercept, Slopes, Intercepts };

// Rounds to nearest, ties away. Eight bits hold 1.f * 2^-e, and sixteen are a float16 whose exponent 31 means zero.
template <class Entry>
constexpr Entry table_entry(float value)
{
    constexpr int fraction_bits = sizeof(Entry) == 1 ? 4 : 10;
    const uint32_t bits = float_as_uint(value), sign = bits >> 31 << (8 * sizeof(Entry) - 1);
    const uint32_t magnitude = ((bits & ~sign_bit) + (1 << (22 - fraction_bits))) >> (23 - fraction_bits);
    const int power = int(magnitude >> fraction_bits) - 127, fraction = magnitude & ((1 << fraction_bits) - 1);
    if (sizeof(Entry) == 1)
        return sign | (power < -6 ? 0xFF : power > 0 ? 0x0F : -power << 4 | fraction);
    return sign | (power < -15 ? 0x7C00 : power > 15 ? 0x7BFF : (power + 15) << 10 | fraction);
}

template <class Entry, Pair Kind>
class sLut
{
    static constexpr int width = 8 * sizeof(Entry);
    uint32_t word;

public:
    TTGRID_SFPI constexpr explicit sLut(Integer auto first, Integer auto second)
        : word(Kind == Pair::SlopeAndIntercept ? uint32_t{Entry(first)} << width | Entry(second)
                                               : uint32_t{Entry(second)} << width | Entry(first))
    {
    }
    TTGRID_SFPI constexpr sLut(float first, float second) : sLut(table_entry<Entry>(first), table_entry<Entry>(second))
    {
    }
    template <Pair Whole>
    requires(Whole == Pair::SlopeAndIntercept && Kind != Whole) TTGRID_SFPI
        constexpr sLut(sLut<Entry, Whole> first, sLut<Entry, Whole> second)
        : sLut(first.get() >> (Kind == Pair::Slopes ? width : 0), second.get() >> (Kind == Pair::Slopes ? width : 0))
    {
    }
    TTGRID_SFPI constexpr uint32_t get() const { return word; }
};

template <class Entry, Pair Kind>
class vLut : public vVal
{
public:
    TTGRID_SFPI explicit vLut(sfpu_t raw) : vVal(raw) {}
    TTGRID_SFPI explicit vLut(OneOf<sLut<Entry, Kind>> auto pair) : vVal(splat(pair.get())) {}
    TTGRID_SFPI explicit vLut(Integer auto first, Integer auto second) : vLut(sLut<Entry, Kind>(first, second)) {}
    TTGRID_SFPI vLut(float first, float second) : vLut(sLut<Entry, Kind>(first, second)) {}
};

TTGRID_SFPI sfpu_t triple(vVal a, vVal b, vVal c) { return apply(TTK_SFPI_TRIPLE, 0, a.get(), b.get(), c.get()); }
TTGRID_SFPI unsigned sign_mode(LutSign sign) { return sign == LutSign::Retain ? SFPLUT_MOD0_SGN_RETAIN : 0; }

} // namespace impl_

using sLut8si = impl_::sLut<uint8_t, impl_::Pair::SlopeAndIntercept>;
using vLut8si = impl_::vLut<uint8_t, impl_::Pair::SlopeAndIntercept>;
using sLut16si = impl_::sLut<uint16_t, impl_::Pair::SlopeAndIntercept>;
using vLut16si = impl_::vLut<uint16_t, impl_::Pair::SlopeAndIntercept>;
using sLut16ss = impl_::sLut<uint16_t, impl_::Pair::Slopes>;
using vLut16ss = impl_::vLut<uint16_t, impl_::Pair::Slopes>;
using sLut16ii = impl_::sLut<uint16_t, impl_::Pair::Intercepts>;
using vLut16ii = impl_::vLut<uint16_t, impl_::Pair::Intercepts>;

class sLut32si
{
    float slope, intercept;

public:
    TTGRID_SFPI sLut32si(float s, float i) : slope(s), intercept(i) {}
    TTGRID_SFPI vFloat s() const { return slope; }
    TTGRID_SFPI vFloat i() const { return intercept; }
};

class vLut32si
{
    vFloat slope, intercept;

public:
    TTGRID_SFPI vLut32si(vFloat s, vFloat i) : slope(s), intercept(i) {}
    TTGRID_SFPI vLut32si(sLut32si line) : slope(line.s()), intercept(line.i()) {}
    TTGRID_SFPI impl_::sfpu_t s_get() const { return slope.get(); }
    TTGRID_SFPI impl_::sfpu_t i_get() const { return intercept.get(); }
};

TTGRID_SFPI vFloat lut(vFloat v, vLut8si below_1, vLut8si below_2, vLut8si beyond, LutSign sign = LutSign::Retain)
{
    return impl_::apply(TTK_SFPI_LUT8, impl_::sign_mode(sign), v.get(), impl_::triple(below_1, below_2, beyond));
}

TTGRID_SFPI vFloat lut(vFloat v, vLut16si below_1, vLut16si below_2, vLut16si beyond, LutSign sign = LutSign::Retain)
{
    const impl_::sfpu_t lines = impl_::triple(below_1, below_2, beyond);
    return impl_::apply(TTK_SFPI_LUT, SFPLUTFP32_MOD0_FP16_3ENTRY_TABLE | impl_::sign_mode(sign), v.get(), lines,
                        lines);
}

TTGRID_SFPI vFloat lut(vFloat v, vLut32si below_1, vLut32si below_2, vLut32si beyond, LutSign sign = LutSign::Retain)
{
    return impl_::apply(TTK_SFPI_LUT, SFPLUTFP32_MOD0_FP32_3ENTRY_TABLE | impl_::sign_mode(sign), v.get(),
                        impl_::triple(below_1.s_get(), below_2.s_get(), beyond.s_get()),
                        impl_::triple(below_1.i_get(), below_2.i_get(), beyond.i_get()));
}

template <LutMode Mode = LutMode::Fp16x6_HWM3>
requires(Mode == LutMode::Fp16x6_HWM3 || Mode == LutMode::Fp16x6_HWM4) TTGRID_SFPI vFloat
    lut(vFloat v, vLut16ss s01, vLut16ii i01, vLut16ss s23, vLut16ii i23, vLut16ss s45, vLut16ii i45,
        LutSign sign = LutSign::Retain)
{
    const unsigned table =
        Mode == LutMode::Fp16x6_HWM3 ? SFPLUTFP32_MOD0_FP16_6ENTRY_TABLE1 : SFPLUTFP32_MOD0_FP16_6ENTRY_TABLE2;
    return impl_::apply(TTK_SFPI_LUT, table | impl_::sign_mode(sign), v.get(), impl_::triple(s01, s23, s45),
                        impl_::triple(i01, i23, i45));
}

/* ---- The same, over untyped tables. A name that ends in _sign lets the table decide the sign. ---- */

TTGRID_SFPI vFloat lut(vFloat v, vUInt a, vUInt b, vUInt c, LutSign sign = LutSign::Retain)
{
    return lut(v, as<vLut8si>(a), as<vLut8si>(b), as<vLut8si>(c), sign);
}

TTGRID_SFPI vFloat lut2(vFloat v, vUInt a, vUInt b, vUInt c, LutSign sign = LutSign::Retain)
{
    return lut(v, as<vLut16si>(a), as<vLut16si>(b), as<vLut16si>(c), sign);
}

TTGRID_SFPI vFloat lut2(vFloat v, vFloat s0, vFloat s1, vFloat s2, vFloat i0, vFloat i1, vFloat i2,
                        LutSign sign = LutSign::Retain)
{
    return lut(v, vLut32si(s0, i0), vLut32si(s1, i1), vLut32si(s2, i2), sign);
}

TTGRID_SFPI vFloat lut2(vFloat v, vUInt s01, vUInt s23, vUInt s45, vUInt i01, vUInt i23, vUInt i45, int mode = 1,
                        LutSign sign = LutSign::Retain)
{
    const unsigned table = mode == 1 ? SFPLUTFP32_MOD0_FP16_6ENTRY_TABLE1 : SFPLUTFP32_MOD0_FP16_6ENTRY_TABLE2;
    return impl_::apply(TTK_SFPI_LUT, table | impl_::sign_mode(sign), v.get(), impl_::triple(s01, s23, s45),
                        impl_::triple(i01, i23, i45));
}

TTGRID_SFPI vFloat lut_sign(vFloat v, vUInt a, vUInt b, vUInt c) { return lut(v, a, b, c, LutSign::Update); }
TTGRID_SFPI vFloat lut2_sign(vFloat v, vUInt a, vUInt b, vUInt c) { return lut2(v, a, b, c, LutSign::Update); }

TTGRID_SFPI vFloat lut2_sign(vFloat v, vFloat s0, vFloat s1, vFloat s2, vFloat i0, vFloat i1, vFloat i2)
{
    return lut2(v, s0, s1, s2, i0, i1, i2, LutSign::Update);
}

TTGRID_SFPI vFloat lut2_sign(vFloat v, vUInt s01, vUInt s23, vUInt s45, vUInt i01, vUInt i23, vUInt i45, int mode = 1)
{
    return lut2(v, s01, s23, s45, i01, i23, i45, mode, LutSign::Update);
}

} // namespace sfpi
