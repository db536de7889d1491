// The expander of macro-ops (ckernel_template), of which each processor has one. It follows MOPExpander.md of
// tt-isa-documentation, and gives the worker single instructions.
#pragma once
#include <ckernel_ops.h>
#include <ttk/vector.h>

namespace ttgrid::llk
{

inline uint32_t macro_op[9], high_skips;

TTK_INLINE bool is_nop(uint32_t word) { return word >> 24 == TT_OP_NOP >> 24; }

TTK_INLINE void issue_unless_nop(uint32_t word)
{
    if (!is_nop(word))
        ttk_vector_instruction(word);
}

// Each round whose bit is set in `skips` runs other instructions.
TTK_INLINE void run_rounds(uint32_t rounds, uint32_t skips)
{
    enum { FLAGS = 1, LAST, FIRST, SKIPPED_FIRST = 7, SKIPPED_LAST };
    const bool has_last = macro_op[FLAGS] & 1, has_four = macro_op[FLAGS] & 2;
    for (; rounds > 0; rounds--, skips >>= 1) {
        const bool skipped = skips & 1;
        for (uint32_t i = 0; i < (has_four && !skipped ? 4 : 1); i++)
            ttk_vector_instruction(macro_op[skipped ? SKIPPED_FIRST : FIRST + i]);
        if (has_last)
            ttk_vector_instruction(macro_op[skipped ? SKIPPED_LAST : LAST]);
    }
}

TTK_INLINE void run_nested_loops()
{
    enum { OUTER, INNER, START, END, SECOND_END, BODY, SECOND_BODY, LAST_OF_ALL, LAST_OF_INNER };
    const uint32_t bodies = is_nop(macro_op[SECOND_BODY]) ? 1 : 2, inner = macro_op[INNER] % 128 * bodies;
    uint32_t outer = macro_op[OUTER] % 128;
    if (outer == 1 && inner == 0 && is_nop(macro_op[START]) && !is_nop(macro_op[END]))
        outer += 128; // a defect of the chip
    for (; outer > 0; outer--) {
        issue_unless_nop(macro_op[START]);
        for (uint32_t i = 0; i < inner; i++)
            ttk_vector_instruction(macro_op[i + 1 < inner ? BODY + i % bodies
                                            : outer > 1   ? LAST_OF_INNER
                                                          : LAST_OF_ALL]);
        if (!is_nop(macro_op[END])) {
            ttk_vector_instruction(macro_op[END]);
            issue_unless_nop(macro_op[SECOND_END]);
        }
    }
}

TTK_INLINE void run_macro_op(bool nested, uint32_t last_round, uint32_t low_skips)
{
    if (!nested)
        run_rounds(last_round + 1, high_skips << 16 | low_skips);
    else if (last_round == 0 && low_skips == 0)
        run_nested_loops();
    else
        ttk_unsupported("a MOP that gives its own loop counts");
}

} // namespace ttgrid::llk

#undef TENSIX_MOP_CFG_BASE
#undef TT_MOP
#undef TTI_MOP
#undef TT_MOP_CFG
#undef TTI_MOP_CFG
#define TENSIX_MOP_CFG_BASE (+::ttgrid::llk::macro_op)
#define TT_MOP ::ttgrid::llk::run_macro_op
#define TTI_MOP TT_MOP
#define TT_MOP_CFG(skips) void(::ttgrid::llk::high_skips = (skips))
#define TTI_MOP_CFG TT_MOP_CFG
