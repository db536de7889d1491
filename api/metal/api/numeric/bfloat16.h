#pragma once
#include <ttgrid_cxx/print_values.h>

constexpr uint16_t NEG_INF_BFLOAT16 = 0xFF80, POS_INF_BFLOAT16 = 0x7F80, NAN_BFLOAT16 = 0x7FFF;
constexpr uint16_t BFLOAT16_SIGN_MASK = 0x8000, BFLOAT16_MAGNITUDE_MASK = 0x7FFF;
constexpr uint16_t BFLOAT16_EXPONENT_MASK = 0x7F80, BFLOAT16_MANTISSA_MASK = 0x007F;

constexpr float bf16_to_fp32(uint16_t bits) { return ttgrid::bfloat16_value(bits); }
constexpr uint16_t fp32_to_bf16_truncate(float value) { return ttgrid::bits_as<uint32_t>(value) >> 16; }

// To nearest, ties to even.
constexpr uint16_t fp32_to_bf16(float value)
{
    return (ttgrid::bits_as<uint32_t>(value) + 0x7FFF + (fp32_to_bf16_truncate(value) & 1)) >> 16;
}

struct FloatBits {
    uint16_t high16, low16;
    constexpr explicit FloatBits(float value)
        : high16(fp32_to_bf16_truncate(value)), low16(ttgrid::bits_as<uint32_t>(value))
    {
    }
};

// Orders the bit patterns, so +0 is above -0 and a NaN is beyond the infinity of its sign.
constexpr bool bfloat16_greater(uint16_t a, uint16_t b)
{
    auto rank = [](uint16_t bits) { return bits & BFLOAT16_SIGN_MASK ? -1 - (bits & BFLOAT16_MAGNITUDE_MASK) : +bits; };
    return rank(a) > rank(b);
}
