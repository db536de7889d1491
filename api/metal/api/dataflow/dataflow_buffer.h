#pragma once
#include <api/dataflow/dfb_binding_token.h>
#include <ttgrid_cxx/buffer_object.h>

namespace ttgrid
{
template <bool writable>
struct EntriesInUse : InUse {
    uint32_t address;

    template <class T = uint32_t>
    constexpr auto get_ptr() const
    {
        return CoreLocalMem<std::conditional_t<writable, T, const T>>(address);
    }
};
} // namespace ttgrid

class DataflowBuffer : public ttgrid::BufferObject
{
    TTGRID_INLINE LocalCBInterface &pointers() const { return get_local_cb_interface(cb); }

public:
    constexpr DataflowBuffer(uint16_t index) : BufferObject(index) {}
    constexpr DataflowBuffer(ttgrid::BoundBuffer token) : BufferObject(token) {}

    constexpr uint16_t get_id() const { return cb; }

    TTGRID_INLINE uint32_t get_entry_size() const { return pointers().fifo_page_size << cb_addr_shift; }
    TTGRID_INLINE uint32_t get_total_size_bytes() const { return pointers().fifo_size << cb_addr_shift; }
    TTGRID_INLINE uint32_t get_total_num_entries() const { return pointers().fifo_num_pages; }

    // These say more only where several threads share a buffer.
    TTGRID_INLINE uint32_t get_stride_size() const { return get_entry_size(); }
    TTGRID_INLINE uint32_t get_local_size_bytes() const { return get_total_size_bytes(); }
    TTGRID_INLINE uint32_t get_ring_span_bytes() const { return get_total_size_bytes(); }
    TTGRID_INLINE uint32_t get_local_num_entries() const { return get_total_num_entries(); }
    TTGRID_INLINE uint32_t get_ring_span_num_entries() const { return get_total_num_entries(); }
    constexpr uint16_t get_producer_share() const { return 1; }
    constexpr uint16_t get_consumer_share() const { return 1; }
    constexpr uint16_t get_producer_stride_tiles() const { return 1; }
    constexpr uint16_t get_consumer_stride_tiles() const { return 1; }

    constexpr uint32_t get_tile_r_dim() const { return unpack_tile_r_dim[cb]; }
    constexpr uint32_t get_tile_c_dim() const { return unpack_tile_c_dim[cb]; }
    constexpr uint32_t get_tile_num_faces() const { return unpack_tile_num_faces[cb]; }
    constexpr uint32_t get_face_r_dim() const { return unpack_tile_face_r_dim[cb]; }
    constexpr uint32_t get_num_faces_r_dim() const { return unpack_num_faces_r_dim[cb]; }
    constexpr uint32_t get_num_faces_c_dim() const { return unpack_num_faces_c_dim[cb]; }
    constexpr uint32_t get_partial_face() const { return unpack_partial_face[cb]; }
    constexpr uint32_t get_narrow_tile() const { return unpack_narrow_tile[cb]; }
    constexpr DataFormat get_unpack_dst_format() const { return DataFormat(unpack_dst_format[cb]); }
    constexpr DataFormat get_pack_src_format() const { return DataFormat(pack_src_format[cb]); }
    constexpr DataFormat get_pack_dst_format() const { return DataFormat(pack_dst_format[cb]); }

    TTGRID_INLINE void evil_set_write_ptr(uint32_t pointer) const { pointers().fifo_wr_ptr = pointer; }
    TTGRID_INLINE void evil_set_read_ptr(uint32_t pointer) const { pointers().fifo_rd_ptr = pointer; }

    TTGRID_INLINE ttgrid::EntriesInUse<true> scoped_write_lock(uint16_t = 1) const { return {{}, get_write_ptr()}; }
    TTGRID_INLINE ttgrid::EntriesInUse<false> scoped_read_lock(uint16_t = 1) const { return {{}, get_read_ptr()}; }

    // Has work to do only on Quasar.
    void finish() const {}

#ifndef TTGRID_COMPUTE
    TTGRID_INLINE void write_barrier(const Noc &noc) const { noc.async_write_barrier(); }
#endif
};

#ifndef TTGRID_COMPUTE
using DataflowBufferArgs = ttgrid::OffsetArgs;

template <>
struct noc_traits_t<DataflowBuffer> : ttgrid::BufferTraits<> {
};
#endif
