// Prints whole pages and tiles.
#pragma once
#include <api/debug/dprint.h>

inline void print_cb_details(uint32_t cb)
{
    const LocalCBInterface &fifo = get_local_cb_interface(cb);
    DPRINT("cb_id {}: {{ size: {}, limit: {}, page_size: {}, num_pages: {}, ", cb, fifo.fifo_size, fifo.fifo_limit,
           fifo.fifo_page_size, fifo.fifo_num_pages);
    DPRINT("rd_ptr: {}, wr_ptr: {}, wr_tile_ptr: {} }}\n", fifo.fifo_rd_ptr, fifo.fifo_wr_ptr, fifo.fifo_wr_tile_ptr);
}

#ifdef TTGRID_COMPUTE
namespace ttgrid
{
inline void print_framed_rows(uint32_t cb, uint32_t tile, bool untilize, SliceRange range)
{
    DPRINT("======\n");
    for (uint8_t row = range.h0; row < range.h1; row++)
        DPRINT("{}: {}", row, TSLICE(cb, tile, {row, uint8_t(row + 1), 1, range.w0, range.w1, 1}, true, untilize));
    DPRINT("++++++\n");
}
} // namespace ttgrid

namespace tt::compute::common
{
inline void print_tile_rows(uint32_t cb, uint32_t tile, bool untilize = false, uint8_t first_row = 0,
                            uint8_t end_row = 32, uint8_t first_column = 0, uint8_t end_column = 32)
{
    DPRINT("cb_idx: {} tile_idx: {}\n", cb, tile);
    ttgrid::print_framed_rows(cb, tile, untilize, {first_row, end_row, 1, first_column, end_column, 1});
}

inline void print_full_tile(uint32_t cb, uint32_t tile = 0, bool untilize = false)
{
    ttgrid::print_framed_rows(cb, tile, untilize, {0, 32, 1, 0, 32, 1});
}
} // namespace tt::compute::common
#else
namespace ttgrid
{
template <class Stored, class Shown = Stored>
TTGRID_PRINTER void print_pages(const char *format, uint32_t address, uint32_t values, uint32_t pages, uint32_t first)
{
    for (uint32_t page = first; page < first + pages; page++) {
        DPRINT("{}: ", page);
        for (uint32_t i = 0; i < values; i++)
            DPRINT(format, Shown(l1_pointer<Stored>(address)[page * values + i]));
        DPRINT("\n");
    }
}
} // namespace ttgrid

namespace tt::data_movement::common
{
#define TTGRID_PAGE_PRINTER(name, format, ...)                                                                         \
    inline void name(uint32_t address, uint32_t values_per_page, uint32_t pages, uint32_t first = 0)                   \
    {                                                                                                                  \
        ttgrid::print_pages<__VA_ARGS__>(format, address, values_per_page, pages, first);                              \
    }
TTGRID_PAGE_PRINTER(print_bf16_pages, "{} ", uint16_t, BF16)
TTGRID_PAGE_PRINTER(print_f32_pages, "{} ", float)
TTGRID_PAGE_PRINTER(print_u8_pages, "0x{:02X} ", uint8_t)
TTGRID_PAGE_PRINTER(print_u16_pages, "{} ", uint16_t)
TTGRID_PAGE_PRINTER(print_u32_pages, "{} ", uint32_t)
} // namespace tt::data_movement::common
#endif
