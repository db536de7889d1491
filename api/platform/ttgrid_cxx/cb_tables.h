// The tables that describe each circular buffer's tiles. They are declared ahead for precompiled headers; the builder
// defines them before the kernel, as chlkc_descriptors.h does.
#pragma once
#include <tensix_types.h>
#include <ttgrid_cxx/base.h>

#define DATA_FORMATS_DEFINED

#ifdef TRISC_PACK
#define TTGRID_OWN_TABLE(name) pack_##name
#else
#define TTGRID_OWN_TABLE(name) unpack_##name
#endif

#define TTGRID_DECLARE_TABLES(side)                                                                                    \
    extern const uint8_t side##_src_format[NUM_CIRCULAR_BUFFERS], side##_dst_format[NUM_CIRCULAR_BUFFERS],             \
        side##_tile_r_dim[NUM_CIRCULAR_BUFFERS], side##_tile_c_dim[NUM_CIRCULAR_BUFFERS],                              \
        side##_tile_num_faces[NUM_CIRCULAR_BUFFERS], side##_tile_face_r_dim[NUM_CIRCULAR_BUFFERS],                     \
        side##_partial_face[NUM_CIRCULAR_BUFFERS], side##_narrow_tile[NUM_CIRCULAR_BUFFERS],                           \
        side##_num_faces_r_dim[NUM_CIRCULAR_BUFFERS], side##_num_faces_c_dim[NUM_CIRCULAR_BUFFERS];                    \
    extern const uint16_t side##_tile_size[NUM_CIRCULAR_BUFFERS];

#ifdef TRISC_PACK
extern const uint8_t unpack_src_format[NUM_CIRCULAR_BUFFERS];
#else
TTGRID_DECLARE_TABLES(unpack)
#endif
#if !defined(TRISC_UNPACK) && !defined(TRISC_MATH)
TTGRID_DECLARE_TABLES(pack)
#endif

namespace ttgrid
{
constexpr DataFormat cb_format(uint32_t cb)
{
    return cb < NUM_CIRCULAR_BUFFERS ? DataFormat(unpack_src_format[cb]) : DataFormat::Invalid;
}

constexpr uint32_t cb_tile_bytes(uint32_t cb)
{
    return cb < NUM_CIRCULAR_BUFFERS ? TTGRID_OWN_TABLE(tile_size)[cb] : 0;
}
} // namespace ttgrid
