// Tensors, their pages and their shards as the ends of transfers.
#pragma once
#include <api/dataflow/noc.h>

namespace ttgrid
{
struct PageArgs {
    uint32_t page_id = 0, offset_bytes = 0;
};

struct ShardArgs {
    uint32_t shard_id = 0, offset_bytes = 0;
};

struct PagedTraits : EitherEnd<PagedTraits, PageArgs> {
    template <class Tensor>
    TTGRID_INLINE static uint64_t address(const Tensor &tensor, PageArgs at, uint8_t noc)
    {
        return tensor.get_noc_addr(at.page_id, at.offset_bytes, noc);
    }
};
} // namespace ttgrid

template <class DSpec>
struct noc_traits_t<TensorAccessor<DSpec>> : ttgrid::PagedTraits {
};

template <class Accessor>
struct noc_traits_t<PageView<Accessor>> : ttgrid::PagedTraits {
};

template <>
struct noc_traits_t<AbstractTensorAccessorWrapper> : ttgrid::PagedTraits {
};

template <class Accessor>
struct noc_traits_t<ShardView<Accessor>> : ttgrid::EitherEnd<noc_traits_t<ShardView<Accessor>>, ttgrid::ShardArgs> {
    TTGRID_INLINE static uint64_t address(const ShardView<Accessor> &shards, ttgrid::ShardArgs at, uint8_t noc)
    {
        return shards.get_noc_addr(at.shard_id, at.offset_bytes, noc);
    }
};

template <>
struct noc_traits_t<tensor_accessor::Page>
    : ttgrid::EitherEnd<noc_traits_t<tensor_accessor::Page>, ttgrid::OffsetArgs> {
    static constexpr uint64_t address(tensor_accessor::Page page, ttgrid::OffsetArgs at, uint8_t)
    {
        return page.noc_addr() + at.offset_bytes;
    }
};
