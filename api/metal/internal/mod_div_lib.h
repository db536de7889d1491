// Arithmetic that the device's processors lack instructions for.
#pragma once
#include <ttgrid_cxx/base.h>

constexpr uint32_t mulsi3(uint32_t a, uint32_t b) { return a * b; }

template <uint32_t divisor>
constexpr uint32_t udivsi3_const_divisor(uint32_t value)
{
    return value / divisor;
}

template <uint32_t divisor>
constexpr uint32_t umodsi3_const_divisor(uint32_t value)
{
    return value % divisor;
}
