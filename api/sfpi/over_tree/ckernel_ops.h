// The tree's table of instructions, whose words go to the worker. The tree's headers find their neighbour before they
// find this, so it must be included first.
#pragma once
#include_next <ckernel_ops.h>
#include <ttk/vector.h>

#undef TTI_INSN
#undef TT_INSN
#define TTI_INSN(word) ::ttk_vector_instruction(static_cast<uint32_t>(word))
#define TT_INSN(word) TTI_INSN(word)

// Before 0.80 an instruction is this, or a store to instrn_buffer.
#undef INSTRUCTION_WORD
#define INSTRUCTION_WORD(word) TTI_INSN(word)

namespace ckernel
{

constexpr struct InstructionPort {
    TTK_NO_FRAME const InstructionPort &operator[](int) const { return *this; }
    TTK_NO_FRAME void operator=(uint32_t word) const { ttk_vector_instruction(word); }
} instrn_buffer;

} // namespace ckernel
