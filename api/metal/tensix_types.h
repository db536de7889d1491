// Data formats, and the tables that describe each circular buffer's tiles.
#pragma once
#include <ttgrid_cxx/base.h>

enum class DataFormat : uint8_t {
    Float32 = 0,
    Float16 = 1,
    Bfp8 = 2,
    Bfp4 = 3,
    Tf32 = 4,
    Float16_b = 5,
    Bfp8_b = 6,
    Bfp4_b = 7,
    Int32 = 8,
    UInt16 = 9,
    Lf8 = 10,
    Bfp2 = 11,
    Int8 = 14,
    Bfp2_b = 15,
    UInt32 = 24,
    Fp8_e4m3 = 26,
    UInt8 = 30,
    Invalid = 255,
};

constexpr uint32_t NUM_CIRCULAR_BUFFERS = TTGRID_CBS;

namespace ttgrid
{
// What a tile becomes in the source registers, and what the packer takes it from.
constexpr uint8_t register_format(uint32_t cb, uint8_t format)
{
#ifdef TTGRID_COMPUTE
    if (DataFormat(format) == DataFormat::Float32 && !(TTGRID_UNPACK_TO_DEST >> cb & 1))
        return uint8_t(TTGRID_FP32_DEST ? DataFormat::Tf32 : DataFormat::Float16_b);
#endif
    return format;
}

constexpr uint8_t dst_format(uint8_t format)
{
#ifdef TTGRID_COMPUTE
    if (DataFormat(format) == DataFormat::Float32 && !TTGRID_FP32_DEST)
        return uint8_t(DataFormat::Float16_b);
#endif
    return format;
}

// From 0.73, tt-metal's host gives a CB that holds rows, or small tiles, a shape of faces. A define lists those.
struct FaceGeometry {
    uint32_t cb, rows = 16, faces = 4, height = 32, width = 32;

    // Where the faces make no shape of tile, such as a window of 9 rows, the host leaves the height at 32.
    constexpr uint32_t rows_held() const { return height < 32 || width < 32 ? height : rows * faces / 2; }
};

#ifndef TTGRID_FACE_GEOMETRY
#define TTGRID_FACE_GEOMETRY                                                                                           \
    {                                                                                                                  \
        UINT32_MAX                                                                                                     \
    }
#endif
constexpr FaceGeometry face_geometries[] = {TTGRID_FACE_GEOMETRY};

constexpr FaceGeometry face_geometry(uint32_t cb)
{
    for (const FaceGeometry &geometry : face_geometries)
        if (geometry.cb == cb)
            return geometry;
    return {cb};
}

enum class Extent { height, width, face_rows, faces, faces_down, faces_across, is_short, is_narrow };

template <Extent extent>
struct ForEveryCb {
    constexpr uint8_t operator[](uint32_t cb) const
    {
        const FaceGeometry tile = face_geometry(cb);
        const uint32_t across = tile.width > 16 && tile.faces > 1 ? 2 : 1;
        const uint32_t extents[] = {tile.height,         tile.width, tile.rows,        tile.faces,
                                    tile.faces / across, across,     tile.height < 32, tile.width < 32};
        return extents[int(extent)];
    }
};
} // namespace ttgrid

#define TTGRID_FORMAT(cb, format, bytes) format,
#define TTGRID_REGISTER_FORMAT(cb, format, bytes) ttgrid::register_format(cb, format),
#define TTGRID_DST_FORMAT(cb, format, bytes) ttgrid::dst_format(format),
// Kernels divide by the tile size of buffers that they do not use, which tt-metal gives that of Bfp8_b.
#define TTGRID_TILE_BYTES(cb, format, bytes) bytes ? bytes : 1088,

constexpr uint8_t unpack_src_format[] = {TTGRID_FOR_EACH_CB(TTGRID_FORMAT)};
constexpr uint8_t unpack_dst_format[] = {TTGRID_FOR_EACH_CB(TTGRID_REGISTER_FORMAT)};
constexpr uint8_t pack_src_format[] = {TTGRID_FOR_EACH_CB(TTGRID_DST_FORMAT)};
constexpr uint8_t pack_dst_format[] = {TTGRID_FOR_EACH_CB(TTGRID_FORMAT)};
constexpr uint16_t unpack_tile_size[] = {TTGRID_FOR_EACH_CB(TTGRID_TILE_BYTES)};
constexpr uint16_t pack_tile_size[] = {TTGRID_FOR_EACH_CB(TTGRID_TILE_BYTES)};
constexpr ttgrid::ForEveryCb<ttgrid::Extent::height> unpack_tile_r_dim, pack_tile_r_dim;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::width> unpack_tile_c_dim, pack_tile_c_dim;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::face_rows> unpack_tile_face_r_dim, pack_tile_face_r_dim;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::faces> unpack_tile_num_faces, pack_tile_num_faces;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::faces_down> unpack_num_faces_r_dim, pack_num_faces_r_dim;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::faces_across> unpack_num_faces_c_dim, pack_num_faces_c_dim;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::is_short> unpack_partial_face, pack_partial_face;
constexpr ttgrid::ForEveryCb<ttgrid::Extent::is_narrow> unpack_narrow_tile, pack_narrow_tile;
#define DATA_FORMATS_DEFINED

namespace ttgrid
{
constexpr DataFormat cb_format(uint32_t cb)
{
    return cb < NUM_CIRCULAR_BUFFERS ? DataFormat(unpack_src_format[cb]) : DataFormat::Invalid;
}

constexpr uint32_t cb_tile_bytes(uint32_t cb) { return cb < NUM_CIRCULAR_BUFFERS ? unpack_tile_size[cb] : 0; }
} // namespace ttgrid
