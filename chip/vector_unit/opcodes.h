/* The Tensix instructions of Wormhole and Blackhole, by the top byte of their words. */
#pragma once
#include <stdint.h>

/* Those that the vector unit's code may use. */
/* clang-format off */
#define TTG_VU_OPCODES(X)                                                                                              \
    X(NOP, 0x02) X(REPLAY, 0x04) X(SETRWC, 0x37) X(INCRWC, 0x38) X(DMANOP, 0x60)                                       \
    X(SFPLOAD, 0x70) X(SFPLOADI, 0x71) X(SFPSTORE, 0x72) X(SFPLUT, 0x73) X(SFPMULI, 0x74)                              \
    X(SFPADDI, 0x75) X(SFPDIVP2, 0x76) X(SFPEXEXP, 0x77) X(SFPEXMAN, 0x78) X(SFPIADD, 0x79)                            \
    X(SFPSHFT, 0x7A) X(SFPSETCC, 0x7B) X(SFPMOV, 0x7C) X(SFPABS, 0x7D) X(SFPAND, 0x7E)                                 \
    X(SFPOR, 0x7F) X(SFPNOT, 0x80) X(SFPLZ, 0x81) X(SFPSETEXP, 0x82) X(SFPSETMAN, 0x83)                                \
    X(SFPMAD, 0x84) X(SFPADD, 0x85) X(SFPMUL, 0x86) X(SFPPUSHC, 0x87) X(SFPPOPC, 0x88)                                 \
    X(SFPSETSGN, 0x89) X(SFPENCC, 0x8A) X(SFPCOMPC, 0x8B) X(SFPTRANSP, 0x8C) X(SFPXOR, 0x8D)                           \
    X(SFP_STOCH_RND, 0x8E) X(SFPNOP, 0x8F) X(SFPCAST, 0x90) X(SFPCONFIG, 0x91) X(SFPSWAP, 0x92)                        \
    X(SFPLOADMACRO, 0x93) X(SFPSHFT2, 0x94) X(SFPLUTFP32, 0x95) X(SFPLE, 0x96) X(SFPGT, 0x97)                          \
    X(SFPMUL24, 0x98) X(SFPARECIP, 0x99) X(ATGETM, 0xA0) X(ATRELM, 0xA1) X(STALLWAIT, 0xA2)                            \
    X(SEMINIT, 0xA3) X(SEMPOST, 0xA4) X(SEMGET, 0xA5) X(SEMWAIT, 0xA6) X(SETC16, 0xB2)
/* clang-format on */

enum ttg_opcode {
#define TTG_VU_NAME(name, code) TTG_OP_##name = (code),
    TTG_VU_OPCODES(TTG_VU_NAME)
#undef TTG_VU_NAME
};

static inline enum ttg_opcode ttg_opcode_of(uint32_t word) { return word >> 24; }

/* "an unknown instruction", if it is none. */
const char *ttg_instruction_name(uint32_t word);
