// The LLK's template arguments in the worker's terms.
#pragma once
#include <llk_defs.h>
#include <ttk/math.h>
#include <ttk/pack.h>
#include <ttk/unpack.h>

namespace ttgrid::llk
{

// In Blackhole's fast tilize, math fills so many slots however few of them are packed.
constexpr uint32_t fast_tilize_slots = 4;

constexpr ttk_broadcast term(ckernel::BroadcastType broadcast) { return static_cast<ttk_broadcast>(broadcast); }
constexpr ttk_reuse term(ckernel::EltwiseBinaryReuseDestType side) { return static_cast<ttk_reuse>(side); }
constexpr ttk_reduce_dim term(ckernel::ReduceDim dim) { return static_cast<ttk_reduce_dim>(dim); }

template <ckernel::PoolType Pool>
constexpr ttk_pool pool = [] {
    static_assert(Pool != ckernel::PoolType::MIN, "the matrix unit has no minimum: use sfpu_reduce");
    return static_cast<ttk_pool>(Pool);
}();

template <ckernel::EltwiseBinaryType Op>
constexpr ttk_binary_op binary_op = [] {
    using Type = ckernel::EltwiseBinaryType;
    static_assert(Op == Type::ELWADD || Op == Type::ELWSUB || Op == Type::ELWMUL,
                  "the matrix unit can only add, subtract and multiply");
    return Op == Type::ELWADD ? TTK_ADD : Op == Type::ELWSUB ? TTK_SUB : TTK_MUL;
}();

constexpr uint32_t phases_flag(ckernel::MathFidelity fidelity)
{
    return TTK_PHASES * (fidelity == ckernel::MathFidelity::LoFi ? 1 : static_cast<uint32_t>(fidelity));
}

constexpr uint32_t transpose_flags(bool faces, bool within_faces)
{
    return (faces ? TTK_TRANSPOSE_FACES : 0) | (within_faces ? TTK_TRANSPOSE_WITHIN_FACES : 0);
}

// A row sum is a product with the scaler.
constexpr uint32_t reduce_flags(ckernel::PoolType pool, ckernel::ReduceDim dim)
{
    return dim == ckernel::ReduceDim::REDUCE_ROW && pool != ckernel::PoolType::MAX ? TTK_SWAP_SOURCES : 0;
}

} // namespace ttgrid::llk
