// The tree's accessors. The interleaved one stands on InterleavedAddrGen, which tells the worker whose page each
// address is. The sharded one calls nothing of ours that knows the tensor, so macros add that.
#pragma once
#include <api/debug/assert.h>
#include <internal/dataflow/dataflow_api_addrgen.h>
#include <ttgrid_cxx/runtime_args.h>

namespace ttgrid
{
struct NoPage {
};

template <class Accessor>
TTGRID_INLINE void note_page(const Accessor &, NoPage, uint8_t)
{
}

template <class Accessor, class Mapping>
TTGRID_INLINE void note_page(const Accessor &tensor, const Mapping &page, uint8_t noc)
{
    const uint32_t base = tensor.get_bank_base_address(), stride = tensor.get_aligned_page_size();
    const uint32_t node = tensor.dspec().packed_xy_coords()[page.bank_id], x = node >> 8, y = node & 0xFF;
    const uint64_t bank = Accessor::DSpec::is_dram ? ttk_bank_address(true, x, noc) : get_noc_addr(x, y, 0);
    ttk_note_page(bank + uint32_t(base + page.bank_page_offset * stride), base, stride);
}
} // namespace ttgrid

// What the name below finds in the functions that have no page.
constexpr ttgrid::NoPage ttgrid_page_mapping;

TTGRID_BEGIN_INLINING
// The macros are not for these.
#include <api/tensor/tensor_accessor_args.h>
#include <internal/tensor/dspec.h>
#include <internal/tensor/helpers.h>

#include <api/tensor/pages_address_iterator.h>
#include <api/tensor/shard_pages_address_iterator.h>

#define page_mapping ttgrid_page_mapping
#define packed_xy_coords()                                                                                             \
    packed_xy_coords();                                                                                                \
    ::ttgrid::note_page(*this, page_mapping, noc)
#pragma push_macro("ASSERT")
#undef ASSERT
#define ASSERT(condition) ((condition) ? void() : ttk_page_outside(this->get_bank_base_address()))
#include_next <api/tensor/tensor_accessor.h>
#pragma pop_macro("ASSERT")
#undef packed_xy_coords
#undef page_mapping
TTGRID_END_INLINING
