/* From one number format to another, within DST. */
#pragma once
#include "ttgrid_compute/sfpu.h"

namespace ckernel
{

namespace ttgrid_detail
{
/* Between an integer format and a float one. */
constexpr ttk_sfpu_function conversion(DataFormat in, DataFormat out)
{
    if (is_integer(in))
        return in == DataFormat::Int32 || in == DataFormat::Int8 ? TTK_SFPU_cast_int32_to_float
                                                                 : TTK_SFPU_cast_uint32_to_float;
    return out == DataFormat::Int32    ? TTK_SFPU_cast_float_to_int32
           : out == DataFormat::UInt32 ? TTK_SFPU_cast_float_to_uint32
           : out == DataFormat::UInt16 ? TTK_SFPU_cast_float_to_uint16
                                       : TTK_SFPU_cast_float_to_uint8;
}

/* Only these pairs have been measured. The init of any other sets at least the address mode that all do. */
constexpr bool has_footprint(DataFormat in, DataFormat out)
{
    return in == DataFormat::Float32
               ? (is_integer(out) && out != DataFormat::Int8) || out == DataFormat::Float16_b
               : (in == DataFormat::Int32 || in == DataFormat::UInt32) && out == DataFormat::Float32;
}
constexpr ttk_sfpu_function typecast_footprint(DataFormat in, DataFormat out)
{
    return !has_footprint(in, out)        ? TTK_SFPU_cast_float_to_int32
           : out == DataFormat::Float16_b ? TTK_SFPU_cast_float_to_bfloat16
                                          : conversion(in, out);
}

TTK_INLINE void cast_step(ttk_sfpu_function function, uint32_t dst, uint32_t a = 0)
{
    ttk_sfpu(function, TTK_ALL_FACES, dst, dst, 0, 0, a, 0, 0);
}
} // namespace ttgrid_detail

template <uint32_t In, uint32_t Out, auto...>
TTK_INLINE void typecast_tile_init()
{
    ttgrid_detail::sfpu_init(ttgrid_detail::typecast_footprint(DataFormat(In), DataFormat(Out)));
}

/* Between float formats, the unpacker and the packer do all but the rounding to bfloat16. */
template <uint32_t In, uint32_t Out, auto...>
TTK_INLINE void typecast_tile(uint32_t dst)
{
    using namespace ttgrid_detail;
    constexpr DataFormat in = DataFormat(In), out = DataFormat(Out);
    constexpr bool is_signed = in == DataFormat::Int32 || in == DataFormat::Int8;
    if constexpr (has_footprint(in, out))
        stand_in(TTK_VECTOR_FUNCTION, typecast_footprint(in, out));
    /* Int8 is unpacked and packed as UInt8. */
    if constexpr (in == DataFormat::Int8) {
        cast_step(TTK_SFPU_bitwise_xor_tile, dst, 0x80);
        cast_step(TTK_SFPU_sub_unary_tile_int32, dst, 0x80);
    }
    if constexpr (is_integer(in) != is_integer(out))
        cast_step(conversion(in, out), dst);
    else if constexpr (out == DataFormat::UInt16)
        cast_step(is_signed ? TTK_SFPU_relu_max_tile_int32 : TTK_SFPU_unary_min_uint32_tile, dst, 0xFFFF);
    else if constexpr (out == DataFormat::UInt8 || out == DataFormat::Int8)
        cast_step(TTK_SFPU_bitwise_and_tile, dst, 0xFF);
    if constexpr (out == DataFormat::Float16_b && DST_ACCUM_MODE)
        cast_step(TTK_SFPU_cast_float_to_bfloat16, dst);
}

} // namespace ckernel
