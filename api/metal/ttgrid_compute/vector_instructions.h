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
#define TTGRID_ADDRESS_MODE_BIT 13
#else
#define TTGRID_ADDRESS_MODE_BIT 14
#endif

template <int... Places>
TTK_INLINE void issue(uint32_t opcode, auto... fields)
{
    ttk_vector_instruction(((opcode << 24) + ... + (static_cast<uint32_t>(fields) << Places)));
}
} // namespace ttgrid_detail

} // namespace ckernel

/* The template's arguments are the lowest bit of each field. */
#define TTGRID_ISSUE ::ckernel::ttgrid_detail::issue
#define TTI_NOP TTGRID_ISSUE(0x02)
#define TTI_SFPNOP TTGRID_ISSUE(0x8F)
#define TTI_REPLAY(...) TTGRID_ISSUE<14, 4, 1, 0>(0x04, __VA_ARGS__)
#define TTI_INCRWC(...) TTGRID_ISSUE<18, 14, 10, 6>(0x38, __VA_ARGS__)
#define TTI_SFPLOAD(...) TTGRID_ISSUE<20, 16, TTGRID_ADDRESS_MODE_BIT, 0>(0x70, __VA_ARGS__)
#define TTI_SFPLOADI(...) TTGRID_ISSUE<20, 16, 0>(0x71, __VA_ARGS__)
#define TTI_SFPSTORE(...) TTGRID_ISSUE<20, 16, TTGRID_ADDRESS_MODE_BIT, 0>(0x72, __VA_ARGS__)
#define TTI_SFPLUT(...) TTGRID_ISSUE<20, 16, 0>(0x73, __VA_ARGS__)
#define TTI_SFPMULI(...) TTGRID_ISSUE<8, 4, 0>(0x74, __VA_ARGS__)
#define TTI_SFPADDI(...) TTGRID_ISSUE<8, 4, 0>(0x75, __VA_ARGS__)
#define TTI_SFPDIVP2(...) TTGRID_ISSUE<12, 8, 4, 0>(0x76, __VA_ARGS__)
#define TTI_SFPEXEXP(...) TTGRID_ISSUE<12, 8, 4, 0>(0x77, __VA_ARGS__)
#define TTI_SFPEXMAN(...) TTGRID_ISSUE<12, 8, 4, 0>(0x78, __VA_ARGS__)
#define TTI_SFPIADD(...) TTGRID_ISSUE<12, 8, 4, 0>(0x79, __VA_ARGS__)
#define TTI_SFPSHFT(...) TTGRID_ISSUE<12, 8, 4, 0>(0x7A, __VA_ARGS__)
#define TTI_SFPSETCC(...) TTGRID_ISSUE<12, 8, 4, 0>(0x7B, __VA_ARGS__)
#define TTI_SFPMOV(...) TTGRID_ISSUE<12, 8, 4, 0>(0x7C, __VA_ARGS__)
#define TTI_SFPABS(...) TTGRID_ISSUE<12, 8, 4, 0>(0x7D, __VA_ARGS__)
#define TTI_SFPAND(...) TTGRID_ISSUE<12, 8, 4, 0>(0x7E, __VA_ARGS__)
#define TTI_SFPOR(...) TTGRID_ISSUE<12, 8, 4, 0>(0x7F, __VA_ARGS__)
#define TTI_SFPNOT(...) TTGRID_ISSUE<12, 8, 4, 0>(0x80, __VA_ARGS__)
#define TTI_SFPLZ(...) TTGRID_ISSUE<12, 8, 4, 0>(0x81, __VA_ARGS__)
#define TTI_SFPSETEXP(...) TTGRID_ISSUE<12, 8, 4, 0>(0x82, __VA_ARGS__)
#define TTI_SFPSETMAN(...) TTGRID_ISSUE<12, 8, 4, 0>(0x83, __VA_ARGS__)
#define TTI_SFPMAD(...) TTGRID_ISSUE<16, 12, 8, 4, 0>(0x84, __VA_ARGS__)
#define TTI_SFPADD(...) TTGRID_ISSUE<16, 12, 8, 4, 0>(0x85, __VA_ARGS__)
#define TTI_SFPMUL(...) TTGRID_ISSUE<16, 12, 8, 4, 0>(0x86, __VA_ARGS__)
#define TTI_SFPPUSHC(...) TTGRID_ISSUE<12, 8, 4, 0>(0x87, __VA_ARGS__)
#define TTI_SFPPOPC(...) TTGRID_ISSUE<12, 8, 4, 0>(0x88, __VA_ARGS__)
#define TTI_SFPSETSGN(...) TTGRID_ISSUE<12, 8, 4, 0>(0x89, __VA_ARGS__)
#define TTI_SFPENCC(...) TTGRID_ISSUE<12, 8, 4, 0>(0x8A, __VA_ARGS__)
#define TTI_SFPCOMPC(...) TTGRID_ISSUE<12, 8, 4, 0>(0x8B, __VA_ARGS__)
#define TTI_SFPTRANSP(...) TTGRID_ISSUE<12, 8, 4, 0>(0x8C, __VA_ARGS__)
#define TTI_SFPXOR(...) TTGRID_ISSUE<12, 8, 4, 0>(0x8D, __VA_ARGS__)
#define TTI_SFP_STOCH_RND(...) TTGRID_ISSUE<21, 16, 12, 8, 4, 0>(0x8E, __VA_ARGS__)
#define TTI_SFPCAST(...) TTGRID_ISSUE<8, 4, 0>(0x90, __VA_ARGS__)
#define TTI_SFPCONFIG(...) TTGRID_ISSUE<8, 4, 0>(0x91, __VA_ARGS__)
#define TTI_SFPSWAP(...) TTGRID_ISSUE<12, 8, 4, 0>(0x92, __VA_ARGS__)
#define TTI_SFPLOADMACRO(...) TTGRID_ISSUE<20, 16, TTGRID_ADDRESS_MODE_BIT, 0>(0x93, __VA_ARGS__)
#define TTI_SFPSHFT2(...) TTGRID_ISSUE<12, 8, 4, 0>(0x94, __VA_ARGS__)
#define TTI_SFPLUTFP32(...) TTGRID_ISSUE<4, 0>(0x95, __VA_ARGS__)
#define TTI_SFPLE(...) TTGRID_ISSUE<12, 8, 4, 0>(0x96, __VA_ARGS__)
#define TTI_SFPGT(...) TTGRID_ISSUE<12, 8, 4, 0>(0x97, __VA_ARGS__)
#define TTI_SFPMUL24(...) TTGRID_ISSUE<16, 12, 8, 4, 0>(0x98, __VA_ARGS__)
#define TTI_SFPARECIP(...) TTGRID_ISSUE<12, 8, 4, 0>(0x99, __VA_ARGS__)

/* These take fields that are known only at run time. */
#define TT_REPLAY TTI_REPLAY
#define TT_INCRWC TTI_INCRWC
#define TT_SFPLOAD TTI_SFPLOAD
#define TT_SFPLOADI TTI_SFPLOADI
#define TT_SFPSTORE TTI_SFPSTORE
#define TT_SFPLUT TTI_SFPLUT
#define TT_SFPMULI TTI_SFPMULI
#define TT_SFPADDI TTI_SFPADDI
#define TT_SFPDIVP2 TTI_SFPDIVP2
#define TT_SFPEXEXP TTI_SFPEXEXP
#define TT_SFPEXMAN TTI_SFPEXMAN
#define TT_SFPIADD TTI_SFPIADD
#define TT_SFPSHFT TTI_SFPSHFT
#define TT_SFPSETCC TTI_SFPSETCC
#define TT_SFPMOV TTI_SFPMOV
#define TT_SFPABS TTI_SFPABS
#define TT_SFPAND TTI_SFPAND
#define TT_SFPOR TTI_SFPOR
#define TT_SFPNOT TTI_SFPNOT
#define TT_SFPLZ TTI_SFPLZ
#define TT_SFPSETEXP TTI_SFPSETEXP
#define TT_SFPSETMAN TTI_SFPSETMAN
#define TT_SFPMAD TTI_SFPMAD
#define TT_SFPADD TTI_SFPADD
#define TT_SFPMUL TTI_SFPMUL
#define TT_SFPPUSHC TTI_SFPPUSHC
#define TT_SFPPOPC TTI_SFPPOPC
#define TT_SFPSETSGN TTI_SFPSETSGN
#define TT_SFPENCC TTI_SFPENCC
#define TT_SFPCOMPC TTI_SFPCOMPC
#define TT_SFPTRANSP TTI_SFPTRANSP
#define TT_SFPXOR TTI_SFPXOR
#define TT_SFP_STOCH_RND TTI_SFP_STOCH_RND
#define TT_SFPCAST TTI_SFPCAST
#define TT_SFPCONFIG TTI_SFPCONFIG
#define TT_SFPSWAP TTI_SFPSWAP
#define TT_SFPLOADMACRO TTI_SFPLOADMACRO
#define TT_SFPSHFT2 TTI_SFPSHFT2
#define TT_SFPLUTFP32 TTI_SFPLUTFP32
#define TT_SFPLE TTI_SFPLE
#define TT_SFPGT TTI_SFPGT
#define TT_SFPMUL24 TTI_SFPMUL24
#define TT_SFPARECIP TTI_SFPARECIP
