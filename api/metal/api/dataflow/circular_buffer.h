#pragma once
#include <ttgrid_cxx/buffer_object.h>

class CircularBuffer : public ttgrid::BufferObject
{
public:
    enum class AddrSelector { WRITE_PTR, READ_PTR };

    constexpr explicit CircularBuffer(uint32_t index) : BufferObject(index) {}
    constexpr uint32_t get_cb_id() const { return cb; }
    ttgrid::InUse scoped_lock() const { return {}; }
};

#ifndef TTGRID_COMPUTE
template <>
struct noc_traits_t<CircularBuffer> : ttgrid::BufferTraits<> {
};

// A buffer whose transfers use one of its pointers in both directions.
template <CircularBuffer::AddrSelector>
struct CircularBufferView {
    const CircularBuffer &cb;

    constexpr explicit CircularBufferView(const CircularBuffer &buffer) : cb(buffer) {}
    constexpr operator const ttgrid::BufferObject &() const { return cb; }
};

template <CircularBuffer::AddrSelector pointer>
constexpr auto use(const CircularBuffer &buffer)
{
    return CircularBufferView<pointer>(buffer);
}

template <CircularBuffer::AddrSelector pointer>
struct noc_traits_t<CircularBufferView<pointer>>
    : ttgrid::BufferTraits<pointer == CircularBuffer::AddrSelector::READ_PTR,
                           pointer == CircularBuffer::AddrSelector::WRITE_PTR> {
};
#endif
