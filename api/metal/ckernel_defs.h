// The low-level library's names that both kinds of kernel use.
#pragma once
#include <llk_defs.h>
#include <tensix_types.h>
#include <tt-metalium/constants.hpp>

namespace ckernel
{
enum ThreadId { BriscThreadId, UnpackThreadId, MathThreadId, PackThreadId };
enum DstSync { SyncHalf, SyncFull };
enum MathFidelity : uint8_t { LoFi = 0, HiFi2 = 2, HiFi3 = 3, HiFi4 = 4 };
enum class DataLayout { TILE, ROW_MAJOR };
enum DstTileShape { Tile32x32, Tile32x16, Tile16x16 };

using tt::constants::FACE_HEIGHT, tt::constants::FACE_WIDTH, tt::constants::TILE_HEIGHT, tt::constants::TILE_WIDTH;
constexpr uint32_t FACE_R_DIM = FACE_HEIGHT, FACE_C_DIM = FACE_WIDTH, FACE_SIZE = FACE_HEIGHT * FACE_WIDTH;
constexpr uint32_t TILE_R_DIM = TILE_HEIGHT, TILE_C_DIM = TILE_WIDTH, TILE_NUM_FACES = 4;

template <DstSync Sync, bool Fp32, DstTileShape Shape>
constexpr uint32_t get_dest_max_tiles()
{
    return (Sync == SyncFull ? 16U : 8U) >> Fp32 << Shape;
}

template <class Enum>
constexpr auto to_underlying(Enum value)
{
    return static_cast<std::underlying_type_t<Enum>>(value);
}
} // namespace ckernel
