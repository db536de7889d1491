// Conversions that keep a number, as far as the new type can.
#pragma once
#include <ttgrid_sfpi/functions.h>

namespace sfpi
{

enum class RoundMode {
    NearestAway,
    Nearest = NearestAway,
    NearestStochastic,
#ifdef ARCH_BLACKHOLE
    Zero,
#endif
#if !defined(TTGRID_TREE) || TTGRID_RELEASE < 800
    NearestEven = NearestAway,
    Stochastic = NearestStochastic,
#endif
};

namespace impl_
{

TTGRID_SFPI sfpu_t rounded(vVal v, unsigned conversion, RoundMode rounding, vUInt places = 0)
{
    return apply(TTK_SFPI_ROUND, conversion + 16 * unsigned(rounding), v.get(), places.get());
}

TTGRID_SFPI vInt smag_to_int(vSMag v)
{
    vInt result = as<vInt>(v);
    v_if (result < 0) {
        result = -as<vInt>(setsgn(v, 0));
    }
    v_endif;
    return result;
}

TTGRID_SFPI vSMag int_to_smag(vInt v)
{
#ifdef ARCH_BLACKHOLE
    return vSMag(apply(TTK_SFPI_CAST, SFPCAST_MOD1_INT32_TO_SM32, v.get()));
#else
    return as<vSMag>(smag_to_int(as<vSMag>(v)));
#endif
}

template <class To>
constexpr unsigned conversion_from_float = std::is_same_v<To, vFloat16a>   ? SFPSTOCHRND_MOD1_FP32_TO_FP16A
                                           : std::is_same_v<To, vFloat16b> ? SFPSTOCHRND_MOD1_FP32_TO_FP16B
                                           : std::is_same_v<To, vUInt8>    ? SFPSTOCHRND_MOD1_FP32_TO_UINT8
                                           : std::is_same_v<To, vSMag8>    ? SFPSTOCHRND_MOD1_FP32_TO_SMAG8
                                           : std::is_same_v<To, vUInt16>   ? SFPSTOCHRND_MOD1_FP32_TO_UINT16
                                           : std::is_same_v<To, vSMag16>   ? SFPSTOCHRND_MOD1_FP32_TO_SMAG16
                                                                           : ~0u;

} // namespace impl_

template <impl_::Vector To, impl_::OneOf<vFloat, vInt, vMag, vSMag> From>
TTGRID_SFPI To convert(From v, [[maybe_unused]] RoundMode rounding = RoundMode::NearestStochastic)
{
    if constexpr (std::is_same_v<To, From>) {
        return v;
    } else if constexpr (impl_::OneOf<From, vFloat>) {
        static_assert(impl_::conversion_from_float<To> != ~0u, "a float converts to types of 8 and 16 bits only");
        return To(impl_::rounded(v, impl_::conversion_from_float<To>, rounding));
    } else if constexpr (impl_::OneOf<From, vInt>) {
        return convert<To>(impl_::int_to_smag(v), rounding);
    } else if constexpr (impl_::OneOf<To, vFloat>) {
        const bool stochastic = rounding == RoundMode::NearestStochastic;
        return convert<To>(vFloat(impl_::apply(TTK_SFPI_CAST, stochastic, v.get())), rounding);
    } else if constexpr (impl_::OneOf<From, vMag>) {
        static_assert(std::is_same_v<To, vInt> || std::is_same_v<To, vSMag>, "there is no such conversion");
        return as<To>(v);
    } else {
        static_assert(std::is_same_v<To, vInt>, "there is no such conversion");
        return impl_::smag_to_int(v);
    }
}

// These take sign and magnitude, despite the type.
TTGRID_SFPI vUInt int32_to_uint8(vInt v, vUInt places, RoundMode rounding = RoundMode::NearestStochastic)
{
    return impl_::rounded(v, SFPSTOCHRND_MOD1_INT32_TO_UINT8, rounding, places);
}

TTGRID_SFPI vInt int32_to_int8(vInt v, vUInt places, RoundMode rounding = RoundMode::NearestStochastic)
{
    return impl_::rounded(v, SFPSTOCHRND_MOD1_INT32_TO_INT8, rounding, places);
}

} // namespace sfpi
