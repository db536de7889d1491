// The part of an L1 tensor that lies on this core.
#pragma once
#include <api/core_local_mem.h>
#include <api/tensor/tensor_accessor_args.h>

template <class T>
class LocalTensorAccessor
{
    CoreLocalMem<T> memory;

public:
    constexpr explicit LocalTensorAccessor(uint32_t base) : memory(base) {}

    template <uint32_t first, uint32_t address_offset>
    TTGRID_INLINE explicit LocalTensorAccessor(tensor_accessor::TensorBindingToken<first, address_offset>)
        : memory(get_common_arg_val<uint32_t>(address_offset / 4))
    {
        static_assert(!TensorAccessorArgs<first>::is_dram, "a tensor in DRAM has no local part");
    }

    TTGRID_INLINE explicit LocalTensorAccessor(const tensor_accessor::NullTensorBindingToken &)
        : memory(ttgrid::unbound_tensor<uint32_t>())
    {
    }

    TTGRID_INLINE T &operator[](uint32_t index) const { return memory[index]; }
    constexpr uint32_t get_bank_base_address() const { return memory.get_address(); }
    constexpr CoreLocalMem<T> local_mem() const { return memory; }
    ttgrid::InUse scoped_lock(uint32_t /* offset */, uint32_t /* elements */) const { return {}; }
};

template <class T, class... Tokens>
TTGRID_INLINE auto make_local_tensor_accessors(const std::tuple<Tokens...> &)
{
    return std::array<LocalTensorAccessor<T>, sizeof...(Tokens)>{LocalTensorAccessor<T>(Tokens())...};
}

#ifndef TTGRID_COMPUTE
template <class T>
struct noc_traits_t<LocalTensorAccessor<T>> : ttgrid::LocalMemoryTraits {
};
#endif
