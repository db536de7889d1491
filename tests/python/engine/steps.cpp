// Runs the steps in its common arguments, so that one build serves every case of cases.py. Each works on slot 0.
#include <cstdint>

#include "api/compute/bcast.h"
#include "api/compute/common.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/pack_untilize.h"
#include "api/compute/reconfig_data_format.h"
#include "api/compute/reduce.h"
#include "api/compute/tile_move_copy.h"
#include "api/compute/tilize.h"
#include "api/compute/transpose.h"
#include "api/compute/transpose_dest.h"

using Op = EltwiseBinaryType;
using Side = EltwiseBinaryReuseDestType;

// The test reads the names, and numbers them in this order.
#define STEP(name, ...)                                                                                                \
    if (step == number++) {                                                                                            \
        __VA_ARGS__;                                                                                                   \
        return;                                                                                                        \
    }
#define UNARY_BCAST(kind) unary_bcast_init<BroadcastType::kind>(a), unary_bcast<BroadcastType::kind>(a, i, 0)
#define BCAST(op, call, kind, row)                                                                                     \
    bcast_init<Op::op, BroadcastType::kind>(a, b), call<BroadcastType::kind>(a, b, i, j, 0, row)
#define REUSE(op, side) op##_reuse_dest_init<Side::side>(a), op##_reuse_dest_tiles<Side::side>(a, i, 0)
#define REDUCE(pool, dim)                                                                                              \
    reduce_init<PoolType::pool, ReduceDim::dim>(a, b, out), reduce_tile<PoolType::pool, ReduceDim::dim>(a, b, i, j, 0)

// The chip's library needs this buffer as a constant.
template <uint32_t cb>
static void fast_tilize(uint32_t out)
{
    fast_tilize_init(cb, 2, out);
    fast_tilize_block(cb, 2, out);
    fast_tilize_uninit(cb, out, 2);
}

// a and b are buffers, and i and j their pages.
static void run(uint32_t step, uint32_t a, uint32_t b, uint32_t i, uint32_t j, uint32_t out)
{
    uint32_t number = 0;
    STEP(start, compute_kernel_hw_startup(a, b, out))
    STEP(take, cb_reserve_back(a, 2), cb_push_back(a, 2), cb_wait_front(a, 2))
    STEP(reserve, cb_reserve_back(out, 2))
    STEP(formats, reconfig_data_format(a, b))
    STEP(acquire, tile_regs_acquire())
    STEP(pack, tile_regs_commit(), tile_regs_wait(), pack_tile<true>(0, out, i), tile_regs_release())
    STEP(copy, copy_init(a), copy_tile(a, i, 0))
    STEP(transpose, transpose_init(a), transpose_tile(a, i, 0))
    STEP(spread_row, UNARY_BCAST(ROW))
    STEP(spread_column, UNARY_BCAST(COL))
    STEP(spread_scalar, UNARY_BCAST(SCALAR))
    STEP(add, add_init(a, b, false), add_tiles(a, b, i, j, 0))
    STEP(add_to, add_init(a, b, true), add_tiles(a, b, i, j, 0))
    STEP(sub, sub_init(a, b, false), sub_tiles(a, b, i, j, 0))
    STEP(mul, mul_init(a, b), mul_tiles(a, b, i, j, 0))
    STEP(add_row, BCAST(ELWADD, add_tiles_bcast, ROW, 0))
    STEP(add_row_5, BCAST(ELWADD, add_tiles_bcast, ROW, 5))
    STEP(mul_column, BCAST(ELWMUL, mul_tiles_bcast, COL, 0))
    STEP(sub_scalar, BCAST(ELWSUB, sub_tiles_bcast, SCALAR, 0))
    STEP(add_dst_a, REUSE(add, DEST_TO_SRCA))
    STEP(add_dst_b, REUSE(add, DEST_TO_SRCB))
    STEP(mul_dst_a, REUSE(mul, DEST_TO_SRCA))
    STEP(mul_dst_b, REUSE(mul, DEST_TO_SRCB))
    STEP(matmul, matmul_init(a, b, 0), matmul_tiles(a, b, i, j, 0))
    STEP(matmul_transposed, matmul_init(a, b, 1), matmul_tiles(a, b, i, j, 0))
    STEP(sum_row, REDUCE(SUM, REDUCE_ROW))
    STEP(sum_column, REDUCE(SUM, REDUCE_COL))
    STEP(sum_scalar, REDUCE(SUM, REDUCE_SCALAR))
    STEP(max_row, REDUCE(MAX, REDUCE_ROW))
    STEP(max_column, REDUCE(MAX, REDUCE_COL))
    STEP(max_scalar, REDUCE(MAX, REDUCE_SCALAR))
    STEP(unmask, reduce_uninit(a))
    STEP(transpose_dst, transpose_dest_init<DST_ACCUM_MODE>(a), transpose_dest<DST_ACCUM_MODE>(0))
    STEP(accumulate, pack_reconfig_l1_acc(i))
    STEP(relu, pack_relu_config(ReluConfig::from_packed(i | j << 16)))
    STEP(tilize, tilize_init(a, 2, out), tilize_block(a, 2, out), tilize_uninit(a, out))
    STEP(fast_tilize, a == 0 ? fast_tilize<0>(out) : a == 1 ? fast_tilize<1>(out) : fast_tilize<2>(out))
    STEP(untilize, (pack_untilize_init<2, 2>(a, out)), (pack_untilize_block<2, 2>(a, 1, out)),
         pack_untilize_uninit(out))
}

void kernel_main()
{
    const uint32_t out = get_common_arg_val<uint32_t>(0), steps = get_common_arg_val<uint32_t>(1);
    for (uint32_t at = 2; at < 2 + 5 * steps; at += 5)
        run(get_common_arg_val<uint32_t>(at), get_common_arg_val<uint32_t>(at + 1),
            get_common_arg_val<uint32_t>(at + 2), get_common_arg_val<uint32_t>(at + 3),
            get_common_arg_val<uint32_t>(at + 4), out);
}
