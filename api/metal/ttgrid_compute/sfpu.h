/* The elementwise SFPU functions, from the table in ttk/sfpu_list.h. */
#pragma once
#include "ttgrid_compute/base.h"

namespace ckernel
{

namespace ttgrid_detail::vector_modes
{
enum VectorMode : uint8_t { None = 0, R = 1, C = 2, RC = 4, RC_custom = 6, Invalid = 0xFF };
}
using ttgrid_detail::vector_modes::VectorMode;
enum class RoundingMode : uint8_t { None, Trunc, Floor };
enum class InputClamping : uint8_t { ClampToNegative = 1, None = 0 };
enum class DstRoundingMode : uint8_t { Default, NearestEven };
enum class RsqrtMode : uint8_t { Default, Fast };
enum class ReciprocalDestAcc : uint8_t { BF16, FP32 };
enum class ReciprocalApproxMode : uint8_t { Default, Precise, Approximate };
enum { ADD_UNARY, SUB_UNARY, MUL_UNARY, DIV_UNARY, RSUB_UNARY };

namespace ttgrid_detail
{
/* A VectorMode, which kernels pass as itself or as an int. */
struct Faces {
    uint32_t mask = TTK_ALL_FACES;
    constexpr Faces() = default;
    constexpr Faces(VectorMode mode) : Faces(int(mode)) {}
    constexpr Faces(int mode)
        : mask(mode == int(VectorMode::RC)  ? TTK_ALL_FACES
               : mode == int(VectorMode::R) ? TTK_TOP_FACES
               : mode == int(VectorMode::C) ? TTK_LEFT_FACES
                                            : TTK_FIRST_FACE)
    {
    }
};

constexpr bool is_integer(DataFormat format)
{
    return format == DataFormat::Int32 || format == DataFormat::UInt32 || format == DataFormat::UInt16 ||
           format == DataFormat::UInt8 || format == DataFormat::Int8;
}

constexpr uint32_t one = 0x3F800000;

/* Constants that an init leaves in the SFPU's registers. */
inline uint32_t exp_scale = one, divisor;

/* The footprints are those of 0.81, and before 0.77 inits did quite other things. */
TTK_INLINE void stand_in(ttk_vector_role role, uint32_t footprint, uint32_t side = 0)
{
    if (since_ttnn(77))
        TTK_ON(side & TTK_ON_PACKER ? TTK_PACK : TTK_MATH, ttk_sfpu_stand_in(role, footprint));
}
TTK_INLINE void call(ttk_sfpu_function function, uint32_t mode, uint32_t out, uint32_t x, uint32_t y, uint32_t z,
                     uint32_t a, uint32_t b, uint32_t c)
{
    stand_in(TTK_VECTOR_FUNCTION, function, mode);
    ttk_sfpu(function, mode, out, x, y, z, a, b, c);
}
TTK_INLINE void unary(ttk_sfpu_function function, uint32_t dst, uint32_t a = 0, uint32_t b = 0, Faces faces = {})
{
    ttgrid_detail::call(function, faces.mask, dst, dst, 0, 0, a, b, 0);
}
TTK_INLINE void binary(ttk_sfpu_function function, uint32_t x, uint32_t y, uint32_t out, uint32_t a = 0)
{
    ttgrid_detail::call(function, TTK_ALL_FACES, out, x, y, 0, a, 0, 0);
}
TTK_INLINE void sfpu_init(uint32_t footprint, uint32_t side = 0)
{
    ttk_init(TTK_INIT_SFPU, 0, 0, 0);
    stand_in(TTK_VECTOR_INIT, footprint, side);
}

/* Integer functions compute in 32 bits, and a 16-bit format wraps the result. */
template <auto... Options>
TTK_INLINE void wrap(uint32_t dst)
{
    if constexpr (has_option<DataFormat::UInt16, Options...>)
        unary(TTK_SFPU_bitwise_and_tile, dst, 0xFFFF);
}

/* The template argument in this place, as a number. */
template <auto... Options>
constexpr uint32_t option_at(uint32_t place, uint32_t fallback)
{
    constexpr uint32_t given[] = {uint32_t(Options)..., 0};
    return place < sizeof...(Options) ? given[place] : fallback;
}

/* The one template argument that is neither a flag nor an enumerator, or 0. */
template <auto... Options>
constexpr uint32_t number_in = (0 | ... | (sizeof Options == 4 && uint32_t(Options) > 1 ? uint32_t(Options) : 0));

/* Only the approximate exponential takes a scale from its init. */
template <auto... Options>
TTK_INLINE void exponential_init(uint32_t side)
{
    constexpr bool approximate = option_at<Options...>(0, false);
    exp_scale = approximate && number_in<Options...> ? number_in<Options...> : one;
    sfpu_init(!approximate                                  ? TTK_SFPU_exp_tile
              : has_option<InputClamping::None, Options...> ? TTK_SFPU_exp_approx_unclamped_tile
                                                            : TTK_SFPU_exp_approx_tile,
              side);
}

/* The fast approximation takes its scale from the init, and the others from the call if a flag says so. */
template <auto... Options>
TTK_INLINE void exponential(uint32_t dst, Faces faces, uint16_t scale, uint32_t side)
{
    constexpr bool approximate = option_at<Options...>(0, false);
    const bool has_fast_flag = !since_ttnn(69); /* which chooses between two approximations */
    const bool fast = !has_fast_flag || option_at<Options...>(1, true);
    const bool scaled = option_at<Options...>(has_fast_flag ? 2 : 1, false);
    const bool skips_overflow_check = has_fast_flag && option_at<Options...>(3, false);
    const ttk_sfpu_function function = !approximate ? TTK_SFPU_exp_tile
                                       : !fast      ? TTK_SFPU_exp_approx_piecewise_tile
                                       : has_option<InputClamping::None, Options...>
                                           ? TTK_SFPU_exp_approx_unclamped_tile
                                           : TTK_SFPU_exp_approx_tile;
    constexpr uint32_t vectors = number_in<Options...>; /* of 32 values, of which a face has 8 */
    if (vectors < 8) {
        side |= vectors * TTK_FIRST_VECTORS;
    } else if (vectors > 8) {
        if (faces.mask != TTK_FIRST_FACE || vectors % 8 != 0 || vectors > 32)
            ttk_unsupported("exp_tile that runs on into a part of the next face");
        faces.mask = (1U << vectors / 8) - 1;
    }
    const uint32_t scale_bits = approximate && fast ? exp_scale : scaled ? uint32_t{scale} << 16 : one;
    ttgrid_detail::call(function, faces.mask | side, dst, dst, 0, 0, scale_bits, skips_overflow_check, 0);
}

constexpr ttk_sfpu_function gelu_function(bool approximate)
{
    return approximate ? TTK_SFPU_gelu_approx_tile : TTK_SFPU_gelu_tile;
}
constexpr ttk_sfpu_function sigmoid_function(bool approximate)
{
    return approximate ? TTK_SFPU_sigmoid_approx_tile : TTK_SFPU_sigmoid_tile;
}
TTK_INLINE ttk_sfpu_function tanh_function(bool approximate)
{
    return !approximate     ? TTK_SFPU_tanh_tile
           : since_ttnn(80) ? TTK_SFPU_tanh_approx_tile
                            : TTK_SFPU_tanh_approx_coarse_tile;
}
} // namespace ttgrid_detail

#define TTGRID_LIST(...) __VA_ARGS__
#define TTGRID_SFPU(name, parameters, out, ...)                                                                        \
    template <auto... Options>                                                                                         \
    TTK_INLINE void name(TTGRID_LIST parameters, ttgrid_detail::Faces faces = {})                                      \
    {                                                                                                                  \
        ttgrid_detail::call(TTK_SFPU_##name, faces.mask, out, __VA_ARGS__);                                            \
        ttgrid_detail::wrap<Options...>(out);                                                                          \
    }
#define TTGRID_SFPU_INIT(init, name, ...)                                                                              \
    template <auto...>                                                                                                 \
    TTK_INLINE void init()                                                                                             \
    {                                                                                                                  \
        ttgrid_detail::sfpu_init(TTK_SFPU_##name __VA_OPT__(, ) __VA_ARGS__);                                          \
    }
#define TTGRID_SFPU_ROW(name, tiles, scalars, ...)                                                                     \
    TTGRID_SFPU_INIT(name##_init, name) TTK_SFPU_CALL(TTGRID_SFPU, name, tiles, scalars)

TTK_SFPU_REGULAR(TTGRID_SFPU_ROW)

/* clang-format off */
TTGRID_SFPU_INIT(binop_with_scalar_tile_init, add_unary_tile)
TTGRID_SFPU_INIT(rounding_op_tile_init, floor_tile)
TTGRID_SFPU_INIT(binary_bitwise_tile_init, bitwise_and_binary_tile)
TTGRID_SFPU_INIT(binary_shift_tile_init, binary_left_shift_tile)
TTGRID_SFPU_INIT(right_shift_tile_init, right_shift_tile)
TTGRID_SFPU_INIT(binary_right_shift_tile_init, binary_right_shift_tile)
TTGRID_SFPU_INIT(cbrt_tile_init, cbrt_tile)
TTGRID_SFPU_INIT(power_tile_init, power_tile)
TTGRID_SFPU_INIT(relu_max_tile_int32_init, relu_max_tile_int32)
TTGRID_SFPU_INIT(hardmish_tile_init, hardmish_tile)
TTGRID_SFPU_INIT(power_iterative_tile_init, power_iterative_tile)
TTGRID_SFPU_INIT(rdiv_tile_init, rdiv_tile)
TTGRID_SFPU_INIT(fill_tile_init, fill_tile)
TTGRID_SFPU_INIT(mask_tile_init, mask_tile)
TTGRID_SFPU_INIT(where_tile_init, where_tile)
TTGRID_SFPU_INIT(addcmul_tile_init, addcmul_tile)
TTGRID_SFPU_INIT(isclose_binary_tile_init, isclose_binary_tile)
TTGRID_SFPU_INIT(copy_dest_values_init, copy_dest_values)
TTGRID_SFPU_INIT(logical_not_tile_init, logical_not_unary_tile)
TTGRID_SFPU_INIT(lt_int_tile_init, lt_int32_tile)
TTGRID_SFPU_INIT(le_int_tile_init, le_int32_tile)
TTGRID_SFPU_INIT(gt_int_tile_init, gt_int32_tile)
TTGRID_SFPU_INIT(ge_int_tile_init, ge_int32_tile)
TTGRID_SFPU_INIT(mul_int32_tile_init, mul_int_tile)
/* clang-format on */

#define TTGRID_SFPU_VARIANT_INIT(init, name, approximate, side)                                                        \
    template <bool Approximate = approximate, auto...>                                                                 \
    TTK_INLINE void init()                                                                                             \
    {                                                                                                                  \
        ttgrid_detail::sfpu_init(ttgrid_detail::name##_function(Approximate), side);                                   \
    }
/* clang-format off */
TTGRID_SFPU_VARIANT_INIT(gelu_tile_init, gelu, true, 0)
TTGRID_SFPU_VARIANT_INIT(gelu_tile_init_pack, gelu, true, TTK_ON_PACKER)
TTGRID_SFPU_VARIANT_INIT(sigmoid_tile_init, sigmoid, false, 0)
TTGRID_SFPU_VARIANT_INIT(sigmoid_tile_init_pack, sigmoid, false, TTK_ON_PACKER)
TTGRID_SFPU_VARIANT_INIT(tanh_tile_init, tanh, false, 0)
TTGRID_SFPU_VARIANT_INIT(tanh_tile_init_pack, tanh, false, TTK_ON_PACKER)
/* clang-format on */

template <auto... Options>
TTK_INLINE void exp_tile_init()
{
    ttgrid_detail::exponential_init<Options...>(0);
}
/* The scale of a call is a bfloat16. */
template <auto... Options>
TTK_INLINE void exp_tile(uint32_t dst, ttgrid_detail::Faces faces = {}, uint16_t scale = 0x3F80)
{
    ttgrid_detail::exponential<Options...>(dst, faces, scale, 0);
}
template <auto Mode = VectorMode::RC, bool Approximate = false, auto...>
TTK_INLINE void sigmoid_tile(uint32_t dst)
{
    ttgrid_detail::unary(ttgrid_detail::sigmoid_function(Approximate), dst, 0, 0, int(Mode));
}
/* As in tt-metal, this alone is approximate unless it is told not to be. */
template <bool Approximate = true, auto...>
TTK_INLINE void gelu_tile(uint32_t dst, ttgrid_detail::Faces faces = {})
{
    ttgrid_detail::unary(ttgrid_detail::gelu_function(Approximate), dst, 0, 0, faces);
}
template <bool Approximate = false, auto...>
TTK_INLINE void tanh_tile(uint32_t dst, ttgrid_detail::Faces faces = {})
{
    ttgrid_detail::unary(ttgrid_detail::tanh_function(Approximate), dst, 0, 0, faces);
}
TTK_INLINE void hardmish_tile(uint32_t dst)
{
    using namespace ttgrid_detail;
    unary(TTK_SFPU_hardmish_tile, dst, ttk_float_bits(since_ttnn(69) ? 0.5F : 0.2F),
          ttk_float_bits(since_ttnn(69) ? 1 : 0.56F));
}
template <auto...>
TTK_INLINE void power_tile(uint32_t dst, uint32_t exponent, ttgrid_detail::Faces faces = {})
{
    using namespace ttgrid_detail;
    const bool integer = ttnn_release() < february_2026;
    unary(TTK_SFPU_power_tile, dst, integer ? ttk_float_bits(float(exponent)) : exponent, 0, faces);
}
TTK_INLINE void power_iterative_tile(uint32_t dst, uint32_t exponent)
{
    using namespace ttgrid_detail;
    if (ttnn_release() == february_2026)
        exponent = uint32_t(__builtin_bit_cast(float, exponent));
    unary(TTK_SFPU_power_iterative_tile, dst, ttk_float_bits(float(exponent)));
}
/* Before 0.67 it drops the sign, and kernels put it back. */
template <auto...>
TTK_INLINE void cbrt_tile(uint32_t dst, ttgrid_detail::Faces faces = {})
{
    if (!ttgrid_detail::since_ttnn(67))
        abs_tile(dst, faces);
    ttgrid_detail::unary(TTK_SFPU_cbrt_tile, dst, 0, 0, faces);
}
/* Before 0.75, the limit is the bits of a float. */
template <auto...>
TTK_INLINE void relu_max_tile_int32(uint32_t dst, uint32_t limit, ttgrid_detail::Faces faces = {})
{
    using namespace ttgrid_detail;
    unary(TTK_SFPU_relu_max_tile_int32, dst, since_ttnn(75) ? limit : int32_t(__builtin_bit_cast(float, limit)), 0,
          faces);
}
TTK_INLINE void leaky_relu_tile(uint32_t dst) { leaky_relu_tile(dst, 0); }
TTK_INLINE void round_tile(uint32_t dst, int32_t decimals)
{
    ttgrid_detail::unary(TTK_SFPU_round_tile, dst, ttk_float_bits(float(decimals)));
}
template <RoundingMode Mode = RoundingMode::None, auto...>
TTK_INLINE void rdiv_tile(uint32_t dst, uint32_t numerator, ttgrid_detail::Faces faces = {})
{
    constexpr ttk_sfpu_function functions[] = {TTK_SFPU_rdiv_tile, TTK_SFPU_rdiv_trunc_tile, TTK_SFPU_rdiv_floor_tile};
    ttgrid_detail::unary(functions[int(Mode)], dst, numerator, 0, faces);
}

TTK_INLINE void fmod_tile_init(uint32_t divisor, uint32_t /*reciprocal*/)
{
    ttgrid_detail::divisor = divisor;
    ttgrid_detail::sfpu_init(TTK_SFPU_fmod_tile);
}
TTK_INLINE void remainder_tile_init(uint32_t divisor, uint32_t reciprocal) { fmod_tile_init(divisor, reciprocal); }
TTK_INLINE void fmod_tile(uint32_t dst, uint32_t divisor = ttgrid_detail::divisor, uint32_t /*reciprocal*/ = 0)
{
    ttgrid_detail::unary(TTK_SFPU_fmod_tile, dst, divisor);
}
TTK_INLINE void remainder_tile(uint32_t dst, uint32_t divisor = ttgrid_detail::divisor, uint32_t /*reciprocal*/ = 0)
{
    ttgrid_detail::unary(TTK_SFPU_remainder_tile, dst, divisor);
}

TTK_INLINE void fill_tile_bitcast(uint32_t dst, uint32_t bits) { ttgrid_detail::unary(TTK_SFPU_fill_tile, dst, bits); }
TTK_INLINE void fill_tile(uint32_t dst, float value) { fill_tile_bitcast(dst, ttk_float_bits(value)); }
template <auto... Options>
TTK_INLINE void fill_tile_int(uint32_t dst, uint32_t value)
{
    ttgrid_detail::unary(TTK_SFPU_fill_tile_int, dst, value);
    ttgrid_detail::wrap<Options...>(dst);
}

/* As on the chip, the mask is DST[dst + 1] whatever the second argument says. */
TTK_INLINE void mask_tile(uint32_t dst, uint32_t /*dst_mask*/, DataFormat format = DataFormat::Float16_b)
{
    ttgrid_detail::binary(ttgrid_detail::is_integer(format) ? TTK_SFPU_mask_tile_int : TTK_SFPU_mask_tile, dst, dst + 1,
                          dst);
}
TTK_INLINE void mask_posinf_tile(uint32_t dst, uint32_t /*dst_mask*/)
{
    ttgrid_detail::binary(TTK_SFPU_mask_posinf_tile, dst, dst + 1, dst);
}
/* It moves bits whatever the format, and ttnn passes Float16_b for UInt16. */
template <DataFormat = DataFormat::Float16_b>
TTK_INLINE void where_tile(uint32_t condition, uint32_t yes, uint32_t no, uint32_t out)
{
    ttgrid_detail::call(TTK_SFPU_where_tile, TTK_ALL_FACES, out, condition, yes, no, 0, 0, 0);
}
template <DataFormat Format = DataFormat::Float16_b, auto...>
TTK_INLINE void addcmul_tile(uint32_t x, uint32_t y, uint32_t z, uint32_t out, uint32_t value)
{
    ttgrid_detail::call(ttgrid_detail::is_integer(Format) ? TTK_SFPU_addcmul_tile_int : TTK_SFPU_addcmul_tile,
                        TTK_ALL_FACES, out, x, y, z, value, 0, 0);
}
template <bool EqualNan = false>
TTK_INLINE void isclose_binary_tile(uint32_t x, uint32_t y, uint32_t out, uint32_t rtol, uint32_t atol)
{
    ttgrid_detail::call(TTK_SFPU_isclose_binary_tile, TTK_ALL_FACES, out, x, y, 0, rtol, atol,
                        EqualNan ? ttgrid_detail::one : 0);
}
template <DataFormat>
TTK_INLINE void copy_dest_values(uint32_t in, uint32_t out)
{
    ttgrid_detail::binary(TTK_SFPU_copy_dest_values, in, 0, out);
}
/* Up to 0.66 the destination comes first. */
TTK_INLINE void copy_dest_values(uint32_t first, uint32_t second)
{
    const bool backwards = ttgrid_detail::ttnn_release() < ttgrid_detail::february_2026;
    copy_dest_values<DataFormat::Float32>(backwards ? second : first, backwards ? first : second);
}
template <DataFormat Format>
TTK_INLINE void logical_not_tile(uint32_t dst)
{
    using namespace ttgrid_detail;
    unary(is_integer(Format) ? TTK_SFPU_logical_not_unary_tile_uint32 : TTK_SFPU_logical_not_unary_tile, dst);
}
template <DataFormat Format = DataFormat::Int32>
TTK_INLINE void right_shift_tile(uint32_t dst, uint32_t places)
{
    ttgrid_detail::unary(Format == DataFormat::Int32 ? TTK_SFPU_right_shift_tile : TTK_SFPU_right_shift_tile_uint, dst,
                         places);
}
/* Before 0.79, UInt32 is shifted as if it had a sign. */
template <auto... Options>
TTK_INLINE void binary_right_shift_tile(uint32_t x, uint32_t y, uint32_t out, ttgrid_detail::Faces faces = {})
{
    using namespace ttgrid_detail;
    const bool logical = since_ttnn(79) && has_option<DataFormat::UInt32, Options...>;
    ttgrid_detail::call(logical ? TTK_SFPU_binary_right_shift_tile_uint : TTK_SFPU_binary_right_shift_tile, faces.mask,
                        out, x, y, 0, 0, 0, 0);
    wrap<Options...>(out);
}

template <DataFormat Format>
TTK_INLINE void lt_int_tile(uint32_t x, uint32_t y, uint32_t out)
{
    ttgrid_detail::binary(Format == DataFormat::Int32 ? TTK_SFPU_lt_int32_tile : TTK_SFPU_lt_uint_tile, x, y, out);
}
template <DataFormat Format>
TTK_INLINE void le_int_tile(uint32_t x, uint32_t y, uint32_t out)
{
    ttgrid_detail::binary(Format == DataFormat::Int32 ? TTK_SFPU_le_int32_tile : TTK_SFPU_le_uint_tile, x, y, out);
}
template <DataFormat Format>
TTK_INLINE void gt_int_tile(uint32_t x, uint32_t y, uint32_t out)
{
    lt_int_tile<Format>(y, x, out);
}
template <DataFormat Format>
TTK_INLINE void ge_int_tile(uint32_t x, uint32_t y, uint32_t out)
{
    le_int_tile<Format>(y, x, out);
}

/* Before February 2026, the integer format was part of the name. */
#define TTGRID_SFPU_RENAMED(old_name, name, format)                                                                    \
    TTK_INLINE void old_name(uint32_t x, uint32_t y, uint32_t out) { name<DataFormat::format>(x, y, out); }
#define TTGRID_SFPU_BY_FORMAT(prefix, suffix, name)                                                                    \
    TTGRID_SFPU_RENAMED(prefix##_int32_##suffix, name, Int32)                                                          \
    TTGRID_SFPU_RENAMED(prefix##_uint32_##suffix, name, UInt32)                                                        \
    TTGRID_SFPU_RENAMED(prefix##_uint16_##suffix, name, UInt16)
TTGRID_SFPU_BY_FORMAT(add, tile, add_int_tile)
TTGRID_SFPU_BY_FORMAT(sub, tile, sub_int_tile)
TTGRID_SFPU_BY_FORMAT(rsub, tile, rsub_int_tile)
TTGRID_SFPU_BY_FORMAT(mul, tile, mul_int_tile)
TTGRID_SFPU_BY_FORMAT(bitwise_and, binary_tile, bitwise_and_binary_tile)
TTGRID_SFPU_BY_FORMAT(bitwise_or, binary_tile, bitwise_or_binary_tile)
TTGRID_SFPU_BY_FORMAT(bitwise_xor, binary_tile, bitwise_xor_binary_tile)
TTGRID_SFPU_BY_FORMAT(binary_left_shift, tile, binary_left_shift_tile)
TTGRID_SFPU_BY_FORMAT(binary_right_shift, tile, binary_right_shift_tile)
TTGRID_SFPU_BY_FORMAT(binary_logical_right_shift, tile, binary_logical_right_shift_tile)
TTK_INLINE void where_fp32_tile(uint32_t condition, uint32_t yes, uint32_t no, uint32_t out)
{
    where_tile<DataFormat::Float32>(condition, yes, no, out);
}
TTK_INLINE void where_int32_tile(uint32_t condition, uint32_t yes, uint32_t no, uint32_t out)
{
    where_tile<DataFormat::Int32>(condition, yes, no, out);
}
TTK_INLINE void where_uint32_tile(uint32_t condition, uint32_t yes, uint32_t no, uint32_t out)
{
    where_tile<DataFormat::UInt32>(condition, yes, no, out);
}
TTK_INLINE void max_tile_init() { binary_max_tile_init(); }
/* The other operand is DST[dst + 1] whatever the second argument says. */
TTK_INLINE void max_tile(uint32_t dst, uint32_t /*other*/, ttgrid_detail::Faces faces = {})
{
    binary_max_tile(dst, dst + 1, dst, faces);
}

/* SFPU functions that the pack thread runs on its own section, after tile_regs_wait. */
#define TTGRID_SFPU_ON_PACKER(name)                                                                                    \
    TTGRID_SFPU_INIT(name##_init_pack, name, TTK_ON_PACKER)                                                            \
    template <auto...>                                                                                                 \
    TTK_INLINE void name##_pack(uint32_t dst, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0)                          \
    {                                                                                                                  \
        ttgrid_detail::call(TTK_SFPU_##name, TTK_ALL_FACES | TTK_ON_PACKER, dst, dst, 0, 0, a, b, c);                  \
    }
TTGRID_SFPU_ON_PACKER(silu_tile)
TTGRID_SFPU_ON_PACKER(gelu_tanh_tile)
TTGRID_SFPU_ON_PACKER(relu_max_tile)
TTGRID_SFPU_ON_PACKER(hardsigmoid_tile)
TTGRID_SFPU_ON_PACKER(hardtanh_tile)
TTGRID_SFPU_ON_PACKER(selu_tile)
TTGRID_SFPU_ON_PACKER(softplus_tile)
template <auto... Options>
TTK_INLINE void exp_packthread_tile_init()
{
    ttgrid_detail::exponential_init<Options...>(TTK_ON_PACKER);
}
template <auto... Options>
TTK_INLINE void exp_packthread_tile(uint32_t dst, ttgrid_detail::Faces faces = {}, uint16_t scale = 0x3F80)
{
    ttgrid_detail::exponential<Options...>(dst, faces, scale, TTK_ON_PACKER);
}
template <VectorMode Mode = VectorMode::RC, bool Approximate = false, auto...>
TTK_INLINE void sigmoid_tile_pack(uint32_t dst)
{
    using namespace ttgrid_detail;
    ttgrid_detail::call(sigmoid_function(Approximate), Faces(Mode).mask | TTK_ON_PACKER, dst, dst, 0, 0, 0, 0, 0);
}
template <bool Approximate = true, auto...>
TTK_INLINE void gelu_tile_pack(uint32_t dst)
{
    ttgrid_detail::call(ttgrid_detail::gelu_function(Approximate), TTK_ALL_FACES | TTK_ON_PACKER, dst, dst, 0, 0, 0, 0,
                        0);
}
template <bool Approximate = false, auto...>
TTK_INLINE void tanh_tile_pack(uint32_t dst)
{
    ttgrid_detail::call(ttgrid_detail::tanh_function(Approximate), TTK_ALL_FACES | TTK_ON_PACKER, dst, dst, 0, 0, 0, 0,
                        0);
}

} // namespace ckernel
