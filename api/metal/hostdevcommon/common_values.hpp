#pragma once
#include <cstdint>

constexpr uint32_t INVALID = 0, VALID = 1;
