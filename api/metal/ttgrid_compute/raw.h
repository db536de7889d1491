/* Raw instructions other than the vector unit's need a tree's headers. These declarations make a use of them an error
 * that says so. An instruction in code that is never compiled in does no harm. */
#pragma once
#include "ttk/compute.h"

#define TTGRID_NEEDS_TREE(what) "ttgrid needs a tt-metal tree of 0.77 or later for " what ". Set TT_METAL_HOME"

namespace ckernel
{
namespace ttgrid_detail
{
__attribute__((error(TTGRID_NEEDS_TREE("raw Tensix instructions (TTI_*)")))) void raw_instruction();
enum MathOffsetRegister { math_offset };
enum PackerSection { packer_section };
} // namespace ttgrid_detail

/* The exception is the preamble of an SFPU function on the pack thread, as in tt-metal's matmul: a wait for math, a
 * choice of the packer's section, which the _pack functions make themselves, and a stall until the SFPU is idle. */
struct p_stall {
    enum { NONE, STALL_TDMA, STALL_CFG, STALL_PACK, STALL_UNPACK, STALL_MATH, STALL_SYNC, WAIT_SFPU };
    enum OnZero { STALL_ON_ZERO };
};

struct semaphore {
    enum : uint8_t {
        FPU_SFPU,
        MATH_PACK,
        UNPACK_TO_DEST,
        UNPACK_OPERAND_SYNC,
        PACK_DONE,
        UNPACK_SYNC,
        UNPACK_MATH_DONE,
        MATH_DONE
    };
    static constexpr uint16_t t6_sem(uint8_t index) { return 1 << index; }
};

namespace packer
{
constexpr ttgrid_detail::PackerSection get_packer_dest_offset() { return ttgrid_detail::packer_section; }
} // namespace packer

constexpr ttgrid_detail::MathOffsetRegister DEST_TARGET_REG_CFG_MATH_Offset_ADDR32 = ttgrid_detail::math_offset;

TTK_INLINE void TTI_SEMWAIT(int /*stalled*/, uint16_t semaphores, p_stall::OnZero)
{
    ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_ZERO, __builtin_ctz(semaphores));
}
TTK_INLINE void TT_SETC16(ttgrid_detail::MathOffsetRegister, ttgrid_detail::PackerSection) {}
} // namespace ckernel

/* Instructions finish before the next begins, so a stall has nothing to wait for. */
#define TTI_STALLWAIT(...) ((void)0)

#define TTGRID_RAW_INSTRUCTION ::ckernel::ttgrid_detail::raw_instruction()
#define TTI_DMANOP TTGRID_RAW_INSTRUCTION
#define TTI_SETRWC(...) TTGRID_RAW_INSTRUCTION
#define TTI_SETC16(...) TTGRID_RAW_INSTRUCTION
#define TTI_SEMPOST(...) TTGRID_RAW_INSTRUCTION
#define TTI_SEMGET(...) TTGRID_RAW_INSTRUCTION
#define TTI_SEMINIT(...) TTGRID_RAW_INSTRUCTION
#define TTI_ZEROACC(...) TTGRID_RAW_INSTRUCTION
#define TTI_ZEROSRC(...) TTGRID_RAW_INSTRUCTION
#define TTI_MOVD2A(...) TTGRID_RAW_INSTRUCTION
#define TTI_MOVD2B(...) TTGRID_RAW_INSTRUCTION
#define TTI_MOVA2D(...) TTGRID_RAW_INSTRUCTION
#define TTI_MOVB2D(...) TTGRID_RAW_INSTRUCTION
#define TTI_MVMUL(...) TTGRID_RAW_INSTRUCTION
#define TTI_ELWADD(...) TTGRID_RAW_INSTRUCTION
#define TTI_ELWSUB(...) TTGRID_RAW_INSTRUCTION
#define TTI_ELWMUL(...) TTGRID_RAW_INSTRUCTION
#define TTI_GAPOOL(...) TTGRID_RAW_INSTRUCTION
#define TTI_GMPOOL(...) TTGRID_RAW_INSTRUCTION
#define TTI_PACR(...) TTGRID_RAW_INSTRUCTION
#define TTI_UNPACR(...) TTGRID_RAW_INSTRUCTION
