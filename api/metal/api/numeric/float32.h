#pragma once
#include <ttgrid_cxx/base.h>

constexpr uint32_t NEG_INF_FLOAT32 = 0xFF800000, POS_INF_FLOAT32 = 0x7F800000, NAN_FLOAT32 = 0x7FFFFFFF;
constexpr uint32_t FLOAT32_SIGN_MASK = 0x80000000, FLOAT32_MAGNITUDE_MASK = 0x7FFFFFFF;
constexpr uint32_t FLOAT32_EXPONENT_MASK = 0x7F800000, FLOAT32_MANTISSA_MASK = 0x007FFFFF;

constexpr bool float32_greater(uint32_t a, uint32_t b) { return ttgrid::bits_as<float>(a) > ttgrid::bits_as<float>(b); }
