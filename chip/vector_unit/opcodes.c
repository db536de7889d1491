#include "chip/vector_unit/opcodes.h"

#define NAME(name, code) [code] = #name,

static const char *const names[256] = {
    [0x01] = "MOP",         [0x03] = "MOP_CFG",      [0x05] = "RESOURCEDECL", [0x08] = "MOVD2A",
    [0x09] = "MOVDBGA2D",   [0x0A] = "MOVD2B",       [0x0B] = "MOVB2A",       [0x0C] = "MOVDBGB2D",
    [0x10] = "ZEROACC",     [0x11] = "ZEROSRC",      [0x12] = "MOVA2D",       [0x13] = "MOVB2D",
    [0x14] = "TRNSPSRCA",   [0x15] = "RAREB",        [0x16] = "TRNSPSRCB",    [0x17] = "SHIFTXA",
    [0x18] = "SHIFTXB",     [0x1A] = "SETASHRMH0",   [0x1B] = "SETASHRMH1",   [0x1C] = "SETASHRMV",
    [0x1D] = "SETPKEDGOF",  [0x1E] = "SETASHRMH",    [0x21] = "CLREXPHIST",   [0x22] = "CONV3S1",
    [0x23] = "CONV3S2",     [0x24] = "MPOOL3S1",     [0x25] = "APOOL3S1",     [0x26] = "MVMUL",
    [0x27] = "ELWMUL",      [0x28] = "ELWADD",       [0x29] = "DOTPV",        [0x30] = "ELWSUB",
    [0x31] = "MPOOL3S2",    [0x32] = "APOOL3S2",     [0x33] = "GMPOOL",       [0x34] = "GAPOOL",
    [0x35] = "GATESRCRST",  [0x36] = "CLEARDVALID",  [0x39] = "SETIBRWC",     [0x3A] = "MFCONV3S1",
    [0x40] = "XMOV",        [0x41] = "PACR",         [0x42] = "UNPACR",       [0x43] = "UNPACR_NOP",
    [0x44] = "RSTDMA",      [0x45] = "SETDMAREG",    [0x46] = "FLUSHDMA",     [0x48] = "REG2FLOP",
    [0x49] = "LOADIND",     [0x4A] = "PACR_SETREG",  [0x4B] = "TBUFCMD",      [0x50] = "SETADC",
    [0x51] = "SETADCXY",    [0x52] = "INCADCXY",     [0x53] = "ADDRCRXY",     [0x54] = "SETADCZW",
    [0x55] = "INCADCZW",    [0x56] = "ADDRCRZW",     [0x57] = "SETDVALID",    [0x58] = "ADDDMAREG",
    [0x59] = "SUBDMAREG",   [0x5A] = "MULDMAREG",    [0x5B] = "BITWOPDMAREG", [0x5C] = "SHIFTDMAREG",
    [0x5D] = "CMPDMAREG",   [0x5E] = "SETADCXX",     [0x61] = "ATINCGET",     [0x62] = "ATINCGETPTR",
    [0x63] = "ATSWAP",      [0x64] = "ATCAS",        [0x66] = "STOREIND",     [0x67] = "STOREREG",
    [0x68] = "LOADREG",     [0xA7] = "STREAMWAIT",   [0xB0] = "WRCFG",        [0xB1] = "RDCFG",
    [0xB3] = "RMWCIB0",     [0xB4] = "RMWCIB1",      [0xB5] = "RMWCIB2",      [0xB6] = "RMWCIB3",
    [0xB7] = "STREAMWRCFG", [0xB8] = "CFGSHIFTMASK", TTG_VU_OPCODES(NAME)};

const char *ttg_instruction_name(uint32_t word)
{
    return names[ttg_opcode_of(word)] ? names[ttg_opcode_of(word)] : "an unknown instruction";
}
