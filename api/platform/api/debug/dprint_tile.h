// Prints part of a tile that lies in a circular buffer.
#pragma once
#include <hostdevcommon/dprint_common.h>
#include <internal/circular_buffer_interface.h>
#include <ttgrid_cxx/print_values.h>

#define CB_RD_PTR(cb) (get_local_cb_interface(cb).fifo_rd_ptr << cb_addr_shift)
#define CB_WR_PTR(cb) (get_local_cb_interface(cb).fifo_wr_ptr << cb_addr_shift)
#define CB_RD_SZ(cb) (get_local_cb_interface(cb).fifo_size << cb_addr_shift)
#define CB_PAGE_SIZE(cb) (get_local_cb_interface(cb).fifo_page_size << cb_addr_shift)
#define CB_PAGE_COUNT(cb) (get_local_cb_interface(cb).fifo_num_pages)

// They convert to the bool that older kernels pass in their place.
enum dprint_tslice_cb_t : bool { TSLICE_OUTPUT_CB, TSLICE_INPUT_CB };
enum dprint_tslice_ptr_t : bool { TSLICE_WR_PTR, TSLICE_RD_PTR };

namespace ttgrid
{
TTGRID_PRINTER void print_tile_value(const PrintStyle &style, const uint8_t *tile, DataFormat format, uint32_t values,
                                     uint32_t at)
{
    const uint8_t *mantissas = tile + (values + 255) / 256 * 16;
    switch (format) {
    case DataFormat::Float16_b:
        return print_real(style, bfloat16_value(reinterpret_cast<const uint16_t *>(tile)[at]));
    case DataFormat::Float16:
        return print_real(style, float16_value(reinterpret_cast<const uint16_t *>(tile)[at]));
    case DataFormat::Int8:
        return print_value(style, tile[at] >> 7 ? -(tile[at] & 127) : int{tile[at]});
    case DataFormat::Float32:
        return print_real(style, reinterpret_cast<const float *>(tile)[at]);
    case DataFormat::Bfp8_b:
        return print_real(style, block_float_value(tile[at / 16], mantissas[at], 8));
    case DataFormat::Bfp4_b:
        return print_real(style, block_float_value(tile[at / 16], mantissas[at / 2] >> at % 2 * 4, 4));
    case DataFormat::Int32:
        return print_value(style, reinterpret_cast<const int32_t *>(tile)[at]);
    case DataFormat::UInt32:
        return print_value(style, reinterpret_cast<const uint32_t *>(tile)[at]);
    case DataFormat::UInt16:
        return print_value(style, reinterpret_cast<const uint16_t *>(tile)[at]);
    default:
        return print_value(style, tile[at]);
    }
}

struct Slice {
    uint64_t address;
    uint32_t cb;
    SliceRange range;
    bool end_rows, untilize;

    TTGRID_INLINE Slice(uint32_t cb, int tile, SliceRange range, bool front, bool end_rows, bool untilize)
        : address((front ? CB_RD_PTR(cb) : CB_WR_PTR(cb)) + int64_t{tile} * cb_tile_bytes(cb)), cb(cb), range(range),
          end_rows(end_rows), untilize(untilize)
    {
    }

    uint32_t height() const { return TTGRID_OWN_TABLE(tile_r_dim)[cb]; }
    uint32_t width() const { return TTGRID_OWN_TABLE(tile_c_dim)[cb]; }

    const char *fault() const
    {
#ifdef TRISC_MATH
        return "the math processor has no buffer pointers";
#endif
        if (cb_format(cb) == DataFormat::Invalid)
            return "the circular buffer is not declared";
        if (address < TTK_ZEROS_BASE || address > MEM_L1_SIZE - cb_tile_bytes(cb))
            return "the tile lies outside L1";
        if (range.h1 > 32 || range.w1 > 32 || range.hs == 0 || range.ws == 0)
            return "the range must lie within 32x32 and have steps of at least 1";
        return nullptr;
    }

    TTGRID_PRINTER void print(const PrintStyle &style) const
    {
        if (fault())
            return ttk_printf("[no tile slice: %s]\n", fault());
        // What a range has beyond a small tile is left out.
        const uint32_t rows = range.h1 < height() ? range.h1 : height(),
                       columns = range.w1 < width() ? range.w1 : width();
        const uint32_t face_values = (height() < 16 ? height() : 16) * 16;
        for (uint32_t row = range.h0; row < rows; row += range.hs) {
            for (uint32_t column = range.w0; column < columns; column += range.ws) {
                uint32_t in_faces = (row / 16 * width() / 16 + column / 16) * face_values + row % 16 * 16 + column % 16;
                print_tile_value(style, l1_pointer<uint8_t>(address), cb_format(cb), height() * width(),
                                 untilize ? in_faces : row * width() + column);
                if (column + range.ws < columns || !end_rows)
                    ttk_print(" ", 1);
            }
            if (end_rows)
                ttk_print("\n", 1);
        }
    }
};
} // namespace ttgrid

// A device prints at most max_bytes of a slice. Here it is printed whole.
template <int max_bytes = 64>
struct TileSlice : ttgrid::Slice {
#ifdef TTGRID_COMPUTE
    TTGRID_INLINE TileSlice(uint32_t cb, int tile, SliceRange range, bool end_rows = true, bool untilize = true)
        : Slice(cb, tile, range, COMPILE_FOR_TRISC == 0, end_rows, untilize)
    {
    }
#else
#ifdef COMPILE_FOR_BRISC
    static constexpr bool usual_pointer = TSLICE_RD_PTR;
#else
    static constexpr bool usual_pointer = TSLICE_WR_PTR;
#endif
    TTGRID_INLINE TileSlice(uint32_t cb, int tile, SliceRange range, bool /* input or output */,
                            bool pointer = usual_pointer, bool end_rows = true, bool untilize = true)
        : Slice(cb, tile, range, pointer == TSLICE_RD_PTR, end_rows, untilize)
    {
    }
#endif
};

using TSLICE = TileSlice<>;
