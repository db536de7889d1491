/* How a kernel runs an SFPU function of its own, written in SFPI. */
#pragma once
#include "ttgrid_compute/llk.h"
#include "ttgrid_compute/sfpu.h"
#include "ttgrid_compute/vector_instructions.h"

#ifndef TRISC_UNPACK
#include <lltt.h>
#include <sfpi.h>
#include <ttgrid_sfpi/calls.h>

/* tt-metal's headers open all of sfpi. These are the names that no argument leads to, and that no kernel has for
 * itself. */
namespace ttgrid::sfpi_names
{
using sfpi::dst_reg, sfpi::l_reg, sfpi::LRegs, sfpi::lreg_pressure;
using sfpi::ExponentMode, sfpi::MantissaMode, sfpi::RoundMode, sfpi::ShiftMode;
using sfpi::s2vFloat16a, sfpi::s2vFloat16b, sfpi::sFloat16a, sfpi::sFloat16b;
using sfpi::vBool, sfpi::vFloat, sfpi::vFloat16a, sfpi::vFloat16b, sfpi::vInt, sfpi::vMag, sfpi::vSMag, sfpi::vUInt;
using sfpi::vConst0, sfpi::vConst0p8373, sfpi::vConst1, sfpi::vConstNeg1, sfpi::vConstTileId;
using sfpi::vConstFloatPrgm0, sfpi::vConstFloatPrgm1, sfpi::vConstFloatPrgm2;
using sfpi::vConstIntPrgm0, sfpi::vConstIntPrgm1, sfpi::vConstIntPrgm2;
using sfpi::vSMag16, sfpi::vSMag8, sfpi::vUInt16, sfpi::vUInt8;
} // namespace ttgrid::sfpi_names
using namespace ttgrid::sfpi_names;

namespace ckernel::ttgrid_detail
{
/* SETRWC, which sets the counter of DST rows to 0, and moves it on by half a face. */
constexpr uint32_t clear_row_counter = 0x37000004, skip_half_a_face = 0x37120004;

TTK_INLINE void for_each_face(uint32_t dst, Faces faces, auto &&function)
{
    constexpr uint32_t set_first_row = 0xB2010000, slot_rows = 64, second_section = 512;
    ttk_vector_instruction(set_first_row | ((ttk_dst_section() ? second_section : 0) + dst * slot_rows));
    for (uint32_t left = faces.mask; left != 0; left >>= 1) {
        if (left & 1)
            function();
        ttk_vector_instruction(skip_half_a_face);
        ttk_vector_instruction(skip_half_a_face);
    }
    ttk_vector_instruction(clear_row_counter);
}
} // namespace ckernel::ttgrid_detail

/* Each call becomes one of a member, so that the worker learns who makes it. Older releases also give it a template
 * argument, which it ignores. */
struct ttgrid_own_function {
    using Faces = ckernel::ttgrid_detail::Faces;
    ttgrid::VectorCall call;

    template <auto...>
    TTK_NO_FRAME void unary(auto &&function, uint32_t dst, Faces faces = {}, auto &&...arguments)
    {
        ckernel::ttgrid_detail::for_each_face(dst, faces, [&] { function(arguments...); });
    }
    template <auto...>
    TTK_NO_FRAME void binary(auto &&function, uint32_t x, uint32_t y, uint32_t out, Faces faces = {},
                             auto &&...arguments)
    {
        ckernel::ttgrid_detail::for_each_face(0, faces, [&] { function(x, y, out, arguments...); });
    }
    template <auto...>
    TTK_NO_FRAME void ternary(auto &&function, uint32_t x, uint32_t y, uint32_t z, uint32_t out, Faces faces = {},
                              auto &&...arguments)
    {
        ckernel::ttgrid_detail::for_each_face(0, faces, [&] { function(x, y, z, out, arguments...); });
    }
};
#define TTGRID_OWN_FUNCTION                                                                                            \
    ttgrid_own_function                                                                                                \
    {                                                                                                                  \
        {                                                                                                              \
            TTK_VECTOR_FUNCTION, TTGRID_CALLER, TTGRID_OWN_INIT                                                        \
        }                                                                                                              \
    }
#define _llk_math_eltwise_unary_sfpu_params_ TTGRID_OWN_FUNCTION.unary
#define _llk_math_eltwise_binary_sfpu_params_ TTGRID_OWN_FUNCTION.binary
#define _llk_math_eltwise_ternary_sfpu_params_ TTGRID_OWN_FUNCTION.ternary

TTK_INLINE void _llk_math_eltwise_unary_sfpu_init_once_() { ckernel::sfpu::_init_sfpu_config_reg(); }

/* A kernel's own function is of the type `unused`, which sets up nothing but what its init function does. */
#define TTGRID_OWN_SETUP(...)                                                                                          \
    (::ttgrid::VectorCall(TTK_VECTOR_INIT, TTGRID_CALLER), TTI_SFPCONFIG(0, 15, 1), __VA_ARGS__)
#define SFPU_UNARY_INIT(type) TTGRID_OWN_SETUP(void())
#define SFPU_UNARY_INIT_FN(type, function, options) TTGRID_OWN_SETUP(function<TTGRID_LIST options>())
#define SFPU_UNARY_INIT_FN_ARGS(type, function, options, ...)                                                          \
    TTGRID_OWN_SETUP(function<TTGRID_LIST options>(__VA_ARGS__))
#define SFPU_BINARY_INIT(type) SFPU_UNARY_INIT(type)
#define SFPU_TERNARY_INIT(type) SFPU_UNARY_INIT(type)
#endif
