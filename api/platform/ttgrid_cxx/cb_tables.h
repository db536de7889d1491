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

extern const uint8_t unpack_src_format[NUM_CIRCULAR_BUFFERS];
extern const uint8_t TTGRID_OWN_TABLE(tile_r_dim)[NUM_CIRCULAR_BUFFERS];
extern const uint8_t TTGRID_OWN_TABLE(tile_c_dim)[NUM_CIRCULAR_BUFFERS];
extern const uint8_t TTGRID_OWN_TABLE(tile_num_faces)[NUM_CIRCULAR_BUFFERS];
extern const uint16_t TTGRID_OWN_TABLE(tile_size)[NUM_CIRCULAR_BUFFERS];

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
