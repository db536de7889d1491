// A kernel's own working memory. In a job, a circular buffer that is never pushed or popped provides it.
#pragma once
#include <api/core_local_mem.h>
#include <experimental/kernel_args.h>

template <class T>
class Scratchpad
{
    uint32_t start, bytes;
    DataFormat format;

public:
    using element_type = T;
    using value_type = std::remove_cv_t<T>;
    using size_type = uint32_t;
    using pointer = CoreLocalMem<T>;
    using const_pointer = CoreLocalMem<const T>;
    using reference = T &;
    using const_reference = const T &;
    using iterator = pointer;

    TTGRID_INLINE explicit Scratchpad(ScratchpadBindingToken token)
    {
        const LocalCBInterface &buffer = get_local_cb_interface(token.cb);
        start = (buffer.fifo_limit - buffer.fifo_size) << cb_addr_shift;
        bytes = buffer.fifo_size << cb_addr_shift;
        format = ttgrid::cb_format(token.cb);
    }

    TTGRID_INLINE T &operator[](uint32_t index) const
    {
        ASSERT(index < size());
        return local_mem()[index];
    }

    constexpr uint32_t size() const { return bytes / sizeof(T); }
    constexpr uint32_t size_in_bytes() const { return bytes; }
    constexpr uint32_t get_base_address() const { return start; }
    constexpr DataFormat get_dataformat() const { return format; }
    constexpr pointer local_mem() const { return pointer(start); }
    constexpr iterator begin() const { return local_mem(); }
    constexpr iterator end() const { return local_mem() + size(); }

    TTGRID_INLINE ttgrid::InUse scoped_lock(uint32_t offset, uint32_t elements) const
    {
        ASSERT(offset <= size() && elements <= size() - offset);
        return {};
    }
};

#ifndef TTGRID_COMPUTE
template <class T>
struct noc_traits_t<Scratchpad<T>> : ttgrid::LocalMemoryTraits {
};
#endif
