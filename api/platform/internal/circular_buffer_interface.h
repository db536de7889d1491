// A thread's own pointers into its circular buffers.
#pragma once
#include <tensix_types.h>
#include <ttgrid_cxx/base.h>
#include <ttgrid_cxx/cb_tables.h>
#include <ttk/dataflow.h>

#if defined(TTGRID_TREE) && !defined(TTGRID_COMPUTE)
// The worker learns from get_write_ptr and get_read_ptr what a data mover means to touch. The tree's buffer objects
// read the fields instead, so around those the fields' names stand for taken_pointer.
struct LocalCBInterface : ttk_cb_interface {
    static inline const LocalCBInterface *of_cb_0;

    struct Pointer {
        LocalCBInterface &fifo;
        bool writes;

        TTGRID_INLINE operator uint32_t() const
        {
            return writes ? ttk_cb_write_address(&fifo - of_cb_0) : ttk_cb_read_address(&fifo - of_cb_0);
        }
        TTGRID_INLINE void operator=(uint32_t address) { (writes ? fifo.fifo_wr_ptr : fifo.fifo_rd_ptr) = address; }
    };

    TTGRID_INLINE Pointer taken_pointer(bool writes) { return {*this, writes}; }
};

TTGRID_INLINE LocalCBInterface &get_local_cb_interface(uint32_t cb)
{
    LocalCBInterface *fifo = static_cast<LocalCBInterface *>(ttk_cb_pointers(cb));
    if (cb < NUM_CIRCULAR_BUFFERS)
        LocalCBInterface::of_cb_0 = fifo - cb;
    return *fifo;
}
#else
using LocalCBInterface = ttk_cb_interface;

TTGRID_INLINE LocalCBInterface &get_local_cb_interface(uint32_t cb) { return *ttk_cb_pointers(cb); }
#endif

TTGRID_INLINE bool cb_access_within_bounds(uint32_t cb, uint32_t first_tile, uint32_t tiles)
{
    const LocalCBInterface &fifo = get_local_cb_interface(cb);
    return fifo.fifo_rd_ptr + (first_tile + tiles) * fifo.fifo_page_size <= fifo.fifo_limit;
}

#ifdef TTGRID_COMPUTE
constexpr uint32_t cb_addr_shift = CIRCULAR_BUFFER_COMPUTE_ADDR_SHIFT;
#else
constexpr uint32_t cb_addr_shift = 0;
#endif

constexpr uint32_t REMOTE_CIRCULAR_BUFFER_ALIGNED_PAGE_SIZE = L1_ALIGNMENT;
