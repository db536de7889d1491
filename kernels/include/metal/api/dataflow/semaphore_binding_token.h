// What sem::NAME is.
#pragma once
#include <cstdint>

struct SemaphoreBindingToken {
    uint32_t id;
};
