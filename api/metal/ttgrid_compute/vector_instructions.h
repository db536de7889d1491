/* The vector unit's instructions, and the names of their fields' values. */
#pragma once
#include "ttk/vector.h"

namespace ckernel
{

struct p_sfpu {
    static constexpr uint32_t LREG0 = 0, LREG1 = 1, LREG2 = 2, LREG3 = 3, LREG4 = 4, LREG5 = 5, LREG6 = 6, LREG7 = 7;
    static constexpr uint32_t LCONST_0_8373 = 8, LCONST_0 = 9, LCONST_1 = 10, LCONST_neg1 = 11;
    static constexpr uint32_t LREG11 = 11, LREG12 = 12, LREG13 = 13, LREG14 = 14, LTILEID = 15;
};

struct p_sfpswap {
    static constexpr uint32_t UNCONDITIONALLY = 0, ALL_ROWS_MAX = 1, ROWS_01_MAX = 2, ROWS_02_MAX = 3, ROWS_03_MAX = 4;
    static constexpr uint32_t ROW_0_MAX = 5, ROW_1_MAX = 6, ROW_2_MAX = 7, ROW_3_MAX = 8;
};

enum class InstrModLoadStore {
    DEFAULT,
    FP16A,
    FP16B,
    FP32,
    INT32,
    INT8,
    LO16,
    HI16,
    INT32_2S_COMP = 12,
    INT8_2S_COMP,
    LO16_ONLY,
    HI16_ONLY
};

/* The two that leave the counter of rows alone, on Wormhole and on Blackhole. The tree's inits set up the others. */
constexpr uint8_t ADDR_MOD_3 = 3, ADDR_MOD_7 = 7;

namespace ttgrid_detail
{
#ifdef ARCH_BLACKHOLE
constexpr int address_mode_place = 13;
#else
constexpr int address_mode_place = 14;
#endif

template <int... Places>
TTK_INLINE void issue(uint32_t opcode, auto... fields)
{
    ttk_vector_instruction(((opcode << 24) + ... + (static_cast<uint32_t>(fields) << Places)));
}
} // namespace ttgrid_detail

/* After the opcode comes the lowest bit of each field. */
#define TTGRID_INSTRUCTION(name, opcode, ...)                                                                          \
    TTK_INLINE void TT_##name(auto... fields) { ttgrid_detail::issue<__VA_ARGS__>(opcode, fields...); }                \
    TTK_INLINE void TTI_##name(auto... fields) { TT_##name(fields...); }

/* clang-format off */
TTGRID_INSTRUCTION(REPLAY, 0x04, 14, 4, 1, 0)
TTGRID_INSTRUCTION(INCRWC, 0x38, 18, 14, 10, 6)
TTGRID_INSTRUCTION(SFPLOAD, 0x70, 20, 16, ttgrid_detail::address_mode_place, 0)
TTGRID_INSTRUCTION(SFPLOADI, 0x71, 20, 16, 0)
TTGRID_INSTRUCTION(SFPSTORE, 0x72, 20, 16, ttgrid_detail::address_mode_place, 0)
TTGRID_INSTRUCTION(SFPLUT, 0x73, 20, 16, 0)
TTGRID_INSTRUCTION(SFPMULI, 0x74, 8, 4, 0)
TTGRID_INSTRUCTION(SFPADDI, 0x75, 8, 4, 0)
TTGRID_INSTRUCTION(SFPDIVP2, 0x76, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPEXEXP, 0x77, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPEXMAN, 0x78, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPIADD, 0x79, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPSHFT, 0x7A, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPSETCC, 0x7B, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPMOV, 0x7C, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPABS, 0x7D, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPAND, 0x7E, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPOR, 0x7F, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPNOT, 0x80, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPLZ, 0x81, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPSETEXP, 0x82, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPSETMAN, 0x83, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPMAD, 0x84, 16, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPADD, 0x85, 16, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPMUL, 0x86, 16, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPPUSHC, 0x87, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPPOPC, 0x88, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPSETSGN, 0x89, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPENCC, 0x8A, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPCOMPC, 0x8B, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPTRANSP, 0x8C, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPXOR, 0x8D, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFP_STOCH_RND, 0x8E, 21, 16, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPCAST, 0x90, 8, 4, 0)
TTGRID_INSTRUCTION(SFPCONFIG, 0x91, 8, 4, 0)
TTGRID_INSTRUCTION(SFPSWAP, 0x92, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPLOADMACRO, 0x93, 20, 16, ttgrid_detail::address_mode_place, 0)
TTGRID_INSTRUCTION(SFPSHFT2, 0x94, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPLUTFP32, 0x95, 4, 0)
TTGRID_INSTRUCTION(SFPLE, 0x96, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPGT, 0x97, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPMUL24, 0x98, 16, 12, 8, 4, 0)
TTGRID_INSTRUCTION(SFPARECIP, 0x99, 12, 8, 4, 0)
/* clang-format on */
#undef TTGRID_INSTRUCTION

} // namespace ckernel

#define TTI_NOP ::ckernel::ttgrid_detail::issue(0x02)
#define TTI_SFPNOP ::ckernel::ttgrid_detail::issue(0x8F)
