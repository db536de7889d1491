// What dfb::NAME is: the index of a circular buffer.
#pragma once
#include <cstdint>
#include <type_traits>

class DataflowBuffer;
using DataflowBufferAnyPattern = DataflowBuffer;
template <class T>
constexpr bool is_dataflow_buffer_v = std::is_same_v<T, DataflowBuffer>;

namespace dfb
{
enum AccessPattern : uint8_t { STRIDED, ALL, BLOCKED, UNKNOWN };
}

template <dfb::AccessPattern = dfb::UNKNOWN, dfb::AccessPattern = dfb::UNKNOWN>
struct DFBBindingToken {
    uint16_t cb;

    constexpr explicit DFBBindingToken(uint16_t index) : cb(index) {}
    constexpr operator uint32_t() const { return cb; }
};
