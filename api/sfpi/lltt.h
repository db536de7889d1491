// The replay buffer, which holds 32 instructions for each processor.
#pragma once
#include <ttk/vector.h>

namespace lltt
{

enum ExecBool : bool { NoExec, Exec };

TTK_NO_FRAME constexpr uint32_t replay_insn(unsigned start, unsigned length)
{
    return 0x04000000 | start << 14 | length << 4;
}

} // namespace lltt

TTK_INLINE void __builtin_rvtt_ttreplay(unsigned start, unsigned length, bool runs, bool records)
{
    ttk_vector_instruction(lltt::replay_insn(start, length) | runs << 1 | records);
}

namespace lltt
{

template <ExecBool Runs = NoExec>
TTK_NO_FRAME void record(unsigned start, unsigned length)
{
    __builtin_rvtt_ttreplay(start, length, Runs, true);
}

TTK_NO_FRAME void replay(unsigned start, unsigned length) { __builtin_rvtt_ttreplay(start, length, false, false); }

} // namespace lltt
