// The data-movement API: circular buffers, pages and semaphores, over the transfers of ttgrid_cxx/transfers.h.
#pragma once
#include <internal/circular_buffer_interface.h>
#include <ttgrid_cxx/runtime_args.h>
#include <ttgrid_cxx/transfers.h>

#include <api/tensor/tensor_accessor.h>

// Circular buffers

TTGRID_INLINE void cb_reserve_back(int32_t cb, int32_t pages) { ttk_cb_reserve_back(cb, pages); }
TTGRID_INLINE void cb_push_back(int32_t cb, int32_t pages) { ttk_cb_push_back(cb, pages); }
TTGRID_INLINE void cb_wait_front(int32_t cb, int32_t pages) { ttk_cb_wait_front(cb, pages); }
TTGRID_INLINE void cb_pop_front(int32_t cb, int32_t pages) { ttk_cb_pop_front(cb, pages); }
TTGRID_INLINE bool cb_pages_reservable_at_back(int32_t cb, int32_t pages) { return ttk_cb_can_reserve(cb, pages); }
TTGRID_INLINE bool cb_pages_available_at_front(int32_t cb, int32_t pages) { return ttk_cb_can_wait(cb, pages); }
TTGRID_INLINE uint32_t get_write_ptr(uint32_t cb) { return ttk_cb_write_address(cb); }
TTGRID_INLINE uint32_t get_read_ptr(uint32_t cb) { return ttk_cb_read_address(cb); }

constexpr int32_t get_tile_size(int32_t cb) { return ttgrid::cb_tile_bytes(cb); }
constexpr DataFormat get_dataformat(int32_t cb) { return ttgrid::cb_format(cb); }

constexpr uint32_t get_tile_hw(uint32_t cb)
{
    return cb < NUM_CIRCULAR_BUFFERS ? unpack_tile_r_dim[cb] * unpack_tile_c_dim[cb] : 0;
}

constexpr uint32_t get_tile_num_faces(uint32_t cb) { return cb < NUM_CIRCULAR_BUFFERS ? unpack_tile_num_faces[cb] : 0; }

// Pages

template <class, class = void>
constexpr bool has_get_aligned_page_size_v = false;
template <class T>
constexpr bool has_get_aligned_page_size_v<T, std::void_t<decltype(&T::get_aligned_page_size)>> = true;

template <class, class = void>
constexpr bool has_page_size_v = false;
template <class T>
constexpr bool has_page_size_v<T, std::void_t<decltype(T::page_size)>> = true;

namespace ttgrid
{
template <class Generator>
TTGRID_INLINE uint32_t page_bytes(const Generator &generator)
{
    if constexpr (has_get_aligned_page_size_v<Generator>)
        return generator.get_aligned_page_size();
    else if constexpr (has_page_size_v<Generator>)
        return generator.page_size;
    else
        return 1U << generator.log_base_2_of_page_size;
}
} // namespace ttgrid

template <class Generator, bool = true>
TTGRID_INLINE void noc_async_read_page(uint32_t page, const Generator &generator, uint32_t destination,
                                       uint32_t offset = 0, uint8_t noc = noc_index)
{
    noc_async_read(generator.get_noc_addr(page, offset, noc), destination, ttgrid::page_bytes(generator), noc);
}

template <class Generator>
TTGRID_INLINE void noc_async_read_tile(uint32_t page, const Generator &generator, uint32_t destination,
                                       uint32_t offset = 0, uint8_t noc = noc_index)
{
    noc_async_read_page(page, generator, destination, offset, noc);
}

template <class Generator, bool = true, bool posted = false>
TTGRID_INLINE void noc_async_write_page(uint32_t page, const Generator &generator, uint32_t source, uint32_t bytes = 0,
                                        uint32_t offset = 0, uint8_t noc = noc_index)
{
    noc_async_write<NOC_MAX_BURST_SIZE + 1, true, posted>(source, generator.get_noc_addr(page, offset, noc),
                                                          bytes ? bytes : ttgrid::page_bytes(generator), noc);
}

template <class Generator>
TTGRID_INLINE void noc_async_write_tile(uint32_t page, const Generator &generator, uint32_t source,
                                        uint8_t noc = noc_index)
{
    noc_async_write_page(page, generator, source, 0, 0, noc);
}

template <class DSpec>
TTGRID_INLINE void noc_async_read_shard(uint32_t shard, const TensorAccessor<DSpec> &tensor, uint32_t destination,
                                        uint8_t noc = noc_index)
{
    noc_async_read(tensor.get_shard_noc_addr(shard, 0, noc), destination,
                   tensor.get_aligned_page_size() * tensor.dspec().shard_volume(), noc);
}

template <class DSpec, bool posted = false>
TTGRID_INLINE void noc_async_write_shard(uint32_t shard, const TensorAccessor<DSpec> &tensor, uint32_t source,
                                         uint8_t noc = noc_index)
{
    noc_async_write<NOC_MAX_BURST_SIZE + 1, true, posted>(
        source, tensor.get_shard_noc_addr(shard, 0, noc),
        tensor.get_aligned_page_size() * tensor.dspec().shard_volume(), noc);
}

// Semaphores

template <ProgrammableCoreType core_type = ProgrammableCoreType::TENSIX>
TTGRID_INLINE uint32_t get_semaphore(uint32_t id)
{
    static_assert(core_type == ProgrammableCoreType::TENSIX, "ttgrid has no Ethernet cores");
    return ttk_semaphore_address(id);
}

TTGRID_INLINE void noc_semaphore_wait(volatile uint32_t *semaphore, uint32_t value)
{
    ttk_semaphore_wait(ttgrid::l1_address(semaphore), value, false);
}

TTGRID_INLINE void noc_semaphore_wait_min(volatile uint32_t *semaphore, uint32_t value)
{
    ttk_semaphore_wait(ttgrid::l1_address(semaphore), value, true);
}

TTGRID_INLINE void noc_semaphore_set(volatile uint32_t *semaphore, uint32_t value)
{
    ttk_semaphore_set(ttgrid::l1_address(semaphore), value);
}

template <bool posted = false>
TTGRID_INLINE void noc_semaphore_inc(uint64_t semaphore, uint32_t amount, uint8_t noc = noc_index,
                                     uint8_t vc = NOC_UNICAST_WRITE_VC)
{
    uint8_t flags = TTK_SEMAPHORE | ttgrid::flag_if(posted, TTK_POSTED);
    ttk_noc_increment(semaphore, amount, {noc, vc, flags, 0, 0});
}

template <bool posted = false>
TTGRID_INLINE void noc_semaphore_inc_multicast(uint64_t semaphores, uint32_t amount, uint32_t num_dests,
                                               uint8_t noc = noc_index, uint8_t vc = NOC_MULTICAST_WRITE_VC)
{
    uint8_t flags = TTK_SEMAPHORE | TTK_MULTICAST | ttgrid::flag_if(posted, TTK_POSTED);
    ttk_noc_increment(semaphores, amount, {noc, vc, flags, 0, num_dests});
}

// These three have a command buffer of their own, so they leave the state of other writes alone.

TTGRID_INLINE void noc_semaphore_set_remote(uint32_t source, uint64_t destination, uint8_t noc = noc_index)
{
    ttk_noc_write(source, destination, 4, {noc, NOC_UNICAST_WRITE_VC, TTK_SEMAPHORE, 0, 0});
}

TTGRID_INLINE void noc_semaphore_set_multicast(uint32_t source, uint64_t destination, uint32_t num_dests,
                                               bool linked = false, uint8_t noc = noc_index,
                                               uint8_t vc = NOC_MULTICAST_WRITE_VC)
{
    uint8_t flags = TTK_SEMAPHORE | TTK_MULTICAST | ttgrid::flag_if(linked, TTK_LINKED);
    ttk_noc_write(source, destination, 4, {noc, vc, flags, 0, num_dests});
}

TTGRID_INLINE void noc_semaphore_set_multicast_loopback_src(uint32_t source, uint64_t destination, uint32_t num_dests,
                                                            bool linked = false, uint8_t noc = noc_index)
{
    uint8_t flags = TTK_SEMAPHORE | TTK_MULTICAST | TTK_LOOPBACK | ttgrid::flag_if(linked, TTK_LINKED);
    ttk_noc_write(source, destination, 4, {noc, NOC_MULTICAST_WRITE_VC, flags, 0, num_dests});
}
