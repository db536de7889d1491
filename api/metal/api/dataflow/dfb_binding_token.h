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

namespace ttgrid
{
struct BoundBuffer {
    uint16_t cb;

    constexpr explicit BoundBuffer(uint16_t index) : cb(index) {}
    constexpr operator uint32_t() const { return cb; }
};
} // namespace ttgrid

// It became a template in 0.81.
#if defined(TTGRID_RELEASE) && TTGRID_RELEASE < 810
struct DFBBindingToken : ttgrid::BoundBuffer {
    using BoundBuffer::BoundBuffer;
};
#define TTGRID_DFB_TOKEN DFBBindingToken
#else
template <dfb::AccessPattern = dfb::UNKNOWN, dfb::AccessPattern = dfb::UNKNOWN>
struct DFBBindingToken : ttgrid::BoundBuffer {
    constexpr explicit DFBBindingToken(uint16_t index) : BoundBuffer(index) {}
};
#define TTGRID_DFB_TOKEN DFBBindingToken<>
#endif
