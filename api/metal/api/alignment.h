#pragma once
#include <cstdint>

constexpr uint32_t align(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit * unit; }
constexpr uint32_t align_power_of_2(uint32_t value, uint32_t unit) { return (value + unit - 1) & ~(unit - 1); }
constexpr bool is_power_of_2(uint32_t value) { return __builtin_popcount(value) == 1; }
