// What CircularBuffer and DataflowBuffer share. On Wormhole and Blackhole they are the same thing.
#pragma once
#include <api/core_local_mem.h>
#include <internal/circular_buffer_interface.h>
#ifdef TTGRID_COMPUTE
#include <ttk/compute.h>
#endif

namespace ttgrid
{
class BufferObject
{
protected:
    uint32_t cb;

public:
    constexpr explicit BufferObject(uint32_t index) : cb(index) {}

    constexpr uint32_t get_tile_size() const { return cb_tile_bytes(cb); }
    constexpr DataFormat get_dataformat() const { return cb_format(cb); }
    constexpr uint32_t get_tile_hw() const { return unpack_tile_r_dim[cb] * unpack_tile_c_dim[cb]; }

#ifdef TTGRID_COMPUTE
    TTGRID_INLINE void reserve_back(int32_t pages) const { ttk_compute_cb_reserve_back(cb, pages); }
    TTGRID_INLINE void push_back(int32_t pages) const { ttk_compute_cb_push_back(cb, pages); }
    TTGRID_INLINE void wait_front(int32_t pages) const { ttk_compute_cb_wait_front(cb, pages); }
    TTGRID_INLINE void pop_front(int32_t pages) const { ttk_compute_cb_pop_front(cb, pages); }
    TTGRID_INLINE uint32_t get_write_ptr() const { return get_local_cb_interface(cb).fifo_wr_ptr; }
    TTGRID_INLINE uint32_t get_read_ptr() const { return get_local_cb_interface(cb).fifo_rd_ptr; }
    TTGRID_INLINE uint32_t get_tile_address(uint32_t tile) const { return ttk_compute_tile_address(cb, tile); }

    template <class T>
    using Word = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;

    template <class T = uint32_t>
    TTGRID_INLINE T read_tile_value(uint32_t tile, uint32_t element) const
    {
        if (TTK_TRISC != int(TTK_UNPACK))
            return __builtin_bit_cast(T, static_cast<Word<T>>(ttk_share_word(0)));
        const T value = l1_pointer<volatile T>(ttk_unpacker_tile_address(cb, tile))[element];
        ttk_share_word(__builtin_bit_cast(Word<T>, value));
        return value;
    }
#else
    TTGRID_INLINE void reserve_back(int32_t pages) const { ttk_cb_reserve_back(cb, pages); }
    TTGRID_INLINE void push_back(int32_t pages) const { ttk_cb_push_back(cb, pages); }
    TTGRID_INLINE void wait_front(int32_t pages) const { ttk_cb_wait_front(cb, pages); }
    TTGRID_INLINE void pop_front(int32_t pages) const { ttk_cb_pop_front(cb, pages); }
    TTGRID_INLINE uint32_t get_write_ptr() const { return ttk_cb_write_address(cb); }
    TTGRID_INLINE uint32_t get_read_ptr() const { return ttk_cb_read_address(cb); }
    TTGRID_INLINE bool pages_reservable_at_back(int32_t pages) const { return ttk_cb_can_reserve(cb, pages); }
    TTGRID_INLINE bool pages_available_at_front(int32_t pages) const { return ttk_cb_can_wait(cb, pages); }
#endif
};

#ifndef TTGRID_COMPUTE
// A buffer is read at its front and written at its back, unless a view says otherwise.
template <bool reads_front = true, bool writes_back = true>
struct BufferTraits {
    using src_args_type = OffsetArgs;
    using dst_args_type = OffsetArgs;
    struct dst_args_mcast_type {
        uint32_t noc_x_start = 0, noc_y_start = 0, noc_x_end = 0, noc_y_end = 0, offset_bytes = 0;
    };

    template <Noc::AddressType type>
    TTGRID_INLINE static uint32_t src_addr(const BufferObject &buffer, const Noc &, OffsetArgs from)
    {
        static_assert(type == Noc::AddressType::LOCAL_L1, "a circular buffer cannot be a transfer's far end");
        return (reads_front ? buffer.get_read_ptr() : buffer.get_write_ptr()) + from.offset_bytes;
    }

    template <Noc::AddressType type>
    TTGRID_INLINE static uint32_t dst_addr(const BufferObject &buffer, const Noc &noc, OffsetArgs to)
    {
        return BufferTraits<!writes_back>::template src_addr<type>(buffer, noc, to);
    }

    template <Noc::AddressType>
    TTGRID_INLINE static uint64_t dst_addr_mcast(const BufferObject &buffer, const Noc &noc,
                                                 const dst_args_mcast_type &to)
    {
        return get_noc_multicast_addr(to.noc_x_start, to.noc_y_start, to.noc_x_end, to.noc_y_end,
                                      dst_addr<Noc::AddressType::LOCAL_L1>(buffer, noc, {to.offset_bytes}));
    }
};
#endif
} // namespace ttgrid
