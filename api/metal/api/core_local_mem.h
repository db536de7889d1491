// A typed pointer into the core's own L1.
#pragma once
#include <api/lock.h>
#include <ttgrid_cxx/base.h>

template <class T, class Address = uintptr_t>
class CoreLocalMem
{
    uint32_t address;

public:
    constexpr CoreLocalMem(Address at) : address(at) {}

    template <class U, class = std::enable_if_t<std::is_convertible_v<U *, T *>>>
    TTGRID_INLINE CoreLocalMem(U *pointer) : address(ttgrid::l1_address(pointer))
    {
    }

    constexpr uint32_t get_address() const { return address; }
    constexpr explicit operator bool() const { return address != 0; }
    ttgrid::InUse scoped_lock(size_t /* elements */ = 0) const { return {}; }

    TTGRID_INLINE T *get_unsafe_ptr() const { return ttgrid::l1_pointer<T>(address); }
    TTGRID_INLINE T *operator->() const { return get_unsafe_ptr(); }
    TTGRID_INLINE T &operator*() const { return *get_unsafe_ptr(); }
    TTGRID_INLINE T &operator[](uint32_t index) const { return *(*this + index); }

    constexpr CoreLocalMem operator+(ptrdiff_t steps) const { return Address(address + steps * sizeof(T)); }
    constexpr CoreLocalMem operator-(ptrdiff_t steps) const { return *this + -steps; }
    constexpr ptrdiff_t operator-(CoreLocalMem other) const
    {
        return int32_t(address - other.address) / int(sizeof(T));
    }
    constexpr CoreLocalMem &operator+=(ptrdiff_t steps) { return *this = *this + steps; }
    constexpr CoreLocalMem &operator-=(ptrdiff_t steps) { return *this = *this - steps; }
    constexpr CoreLocalMem &operator++() { return *this += 1; }
    constexpr CoreLocalMem &operator--() { return *this -= 1; }
    constexpr CoreLocalMem operator++(int) { return ++*this - ptrdiff_t{1}; }
    constexpr CoreLocalMem operator--(int) { return --*this + 1; }

    constexpr bool operator==(CoreLocalMem other) const { return address == other.address; }
    constexpr bool operator!=(CoreLocalMem other) const { return address != other.address; }
    constexpr bool operator<(CoreLocalMem other) const { return address < other.address; }
    constexpr bool operator<=(CoreLocalMem other) const { return address <= other.address; }
    constexpr bool operator>(CoreLocalMem other) const { return address > other.address; }
    constexpr bool operator>=(CoreLocalMem other) const { return address >= other.address; }
};

template <class T>
CoreLocalMem(T *) -> CoreLocalMem<T>;

#ifndef TTGRID_COMPUTE
#include <api/dataflow/noc.h>

namespace ttgrid
{
// For CoreLocalMem, and for what has one.
struct LocalMemoryTraits : EitherEnd<LocalMemoryTraits, OffsetArgs, true> {
    template <class T, class Address>
    static constexpr uint32_t address(CoreLocalMem<T, Address> memory, OffsetArgs at, uint8_t)
    {
        return memory.get_address() + at.offset_bytes;
    }

    template <class Region>
    static constexpr uint32_t address(const Region &region, OffsetArgs at, uint8_t noc)
    {
        return address(region.local_mem(), at, noc);
    }
};
} // namespace ttgrid

template <class T, class Address>
struct noc_traits_t<CoreLocalMem<T, Address>> : ttgrid::LocalMemoryTraits {
};
#endif
