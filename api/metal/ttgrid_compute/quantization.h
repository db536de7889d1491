/* Between floats and 8-bit integers. An init leaves the zero point, and says whether the result is unsigned. */
#pragma once
#include "ttgrid_compute/sfpu.h"

namespace ckernel
{

namespace ttgrid_detail
{
inline uint32_t zero_point;
inline bool quantizes_to_uint8;

/* Int8 is unpacked and packed as UInt8. Flipping its sign bit adds 128, which the host takes off the zero point. */
constexpr uint32_t int8_sign = 0x80;

TTK_INLINE void quantize(ttk_sfpu_function function, uint32_t x, uint32_t scale, uint32_t out, uint32_t flip = 0)
{
    ttk_sfpu(function, TTK_ALL_FACES, out, x, scale, 0, zero_point, flip, 0);
}
TTK_INLINE ttk_sfpu_function requantizer()
{
    return quantizes_to_uint8 ? TTK_SFPU_requant_uint8_tile : TTK_SFPU_requant_tile;
}
} // namespace ttgrid_detail

#define TTGRID_QUANT_INIT(name, family, to_uint8)                                                                      \
    TTK_INLINE void name(uint32_t zero_point)                                                                          \
    {                                                                                                                  \
        ttgrid_detail::zero_point = zero_point;                                                                        \
        ttgrid_detail::quantizes_to_uint8 = to_uint8;                                                                  \
        ttgrid_detail::sfpu_init(TTK_SFPU_##family##_tile);                                                            \
    }
#define TTGRID_QUANT(name, family, function, flip)                                                                     \
    TTK_INLINE void name(uint32_t x, uint32_t scale, uint32_t out)                                                     \
    {                                                                                                                  \
        using namespace ttgrid_detail;                                                                                 \
        stand_in(TTK_VECTOR_FUNCTION, TTK_SFPU_##family##_tile);                                                       \
        quantize(function, x, scale, out, flip);                                                                       \
    }

TTGRID_QUANT_INIT(quant_tile_init, quant, false)
TTGRID_QUANT_INIT(requant_tile_init, requant, false)
TTGRID_QUANT_INIT(dequant_tile_init, dequant, false)
TTGRID_QUANT(quant_tile, quant, quantizes_to_uint8 ? TTK_SFPU_quant_uint8_tile : TTK_SFPU_quant_tile, 0)
TTGRID_QUANT(requant_tile, requant, requantizer(), 0)
TTGRID_QUANT(dequant_tile, dequant, TTK_SFPU_dequant_tile, 0)

TTGRID_QUANT_INIT(quant_uint8_tile_init, quant, true)
TTGRID_QUANT_INIT(quant_int8_tile_init, quant, false)
TTGRID_QUANT_INIT(requant_uint8_tile_init, requant, true)
TTGRID_QUANT_INIT(requant_int8_tile_init, requant, false)
TTGRID_QUANT_INIT(requant_int8_in_tile_init, requant, false)
TTGRID_QUANT_INIT(requant_int8_in_uint8_out_tile_init, requant, true)
TTGRID_QUANT_INIT(requant_int8_in_int8_out_tile_init, requant, false)
TTGRID_QUANT_INIT(dequant_int8_tile_init, dequant, false)
TTGRID_QUANT(quant_int8_tile, quant, TTK_SFPU_quant_int8_tile, 0)
TTGRID_QUANT(requant_int8_tile, requant, TTK_SFPU_requant_int8_tile, 0)
TTGRID_QUANT(requant_int8_in_tile, requant, requantizer(), int8_sign)
TTGRID_QUANT(requant_int8_in_int8_out_tile, requant, TTK_SFPU_requant_int8_tile, int8_sign)
TTGRID_QUANT(dequant_int8_tile, dequant, TTK_SFPU_dequant_tile, int8_sign)

} // namespace ckernel
