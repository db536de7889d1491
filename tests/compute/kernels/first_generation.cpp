// tt-metal's C++ spellings under compute_kernel_api/.
#include "compute_kernel_api/eltwise_binary.h"

#define REDUCE_OP PoolType::SUM
#define REDUCE_DIM ReduceDim::REDUCE_COL
#include "compute_kernel_api/reduce.h"
#include "ttnn/cpp/ttnn/kernel_lib/reduce_helpers.hpp"

#include "steps.h"

// The second generation has a function of this name and signature.
static void copy_block(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    copy_block_matmul_partials(cb, tile, dst, count);
}

static void first_spellings()
{
    wait_for_inputs(2, 1);
    init_bcast<ELWMUL, BroadcastType::COL>(CB_A, CB_B, CB_OUT);
    acquire_dst();
    mul_tiles_bcast<BroadcastType::COL>(CB_A, CB_B, 0, 0, 0);
    MATH((llk_math_eltwise_binary_init<ELWSUB, BroadcastType::ROW, MATH_FIDELITY>()));
    UNPACK((llk_unpack_AB_init<BroadcastType::ROW>(0, 1)));
    sub_tiles_bcast<BroadcastType::ROW>(CB_A, CB_B, 0, 0, 1);
    copy_tile_to_dst_init_short(CB_A, 1, true);
    copy_block(CB_A, 0, 2, 2);
    binary_dest_reuse_tiles_init<ELWSUB, EltwiseBinaryReuseDestType::DEST_TO_SRCB>(CB_B);
    binary_dest_reuse_tiles<ELWSUB, EltwiseBinaryReuseDestType::DEST_TO_SRCB>(CB_B, 0, 3);
    mm_block_init_short_with_dt(CB_A, CB_B, CB_A);
    matmul_block(CB_A, CB_B, 0, 0, 4, false, 1, 1, 1);
    reduce_init(CB_A, CB_B, CB_OUT);
    reduce_tile(CB_A, CB_B, 0, 0, 5);
    reduce_uninit();

    cb_reserve_back(CB_OUT, 7);
    for (uint32_t slot = 0; slot < 6; slot++)
        pack_tile(slot, CB_OUT, 7 - slot);
    PACK((llk_pack_relu_config(ReluType::ZERO_RELU)));
    pack_tile<true>(0, CB_OUT, 6);
    PACK((llk_pack_reconfig_l1_acc(1)));
    pack_tile<true>(1, CB_OUT, 6);
    PACK(pack_reconfig_l1_acc(0));
    cb_push_back(CB_OUT, 7);
    release_dst();
}

template <typename Function>
static void push_pages(uint32_t pages, Function function)
{
    cb_reserve_back(CB_OUT, pages);
    function();
    cb_push_back(CB_OUT, pages);
}

static void layouts()
{
    cb_wait_front(CB_A, 2);
    reconfig_data_format_srca(CB_BFP8);
    tilize_init_short_with_dt(CB_BFP8, CB_A, 2, CB_OUT);
    push_pages(2, [] { tilize_block(CB_A, 2, CB_OUT); });
    tilize_uninit_with_dt(CB_A, CB_BFP8, CB_OUT);
    fast_tilize_init_with_dt(CB_A, 2, CB_OUT);
    push_pages(2, [] { fast_tilize_block(CB_A, 2, CB_OUT); });
    fast_tilize_uninit(CB_A, CB_OUT);

    untilize_init(CB_A);
    push_pages(2, [] { untilize_block(CB_A, 2, CB_OUT); });
    untilize_uninit(CB_A);
    pack_untilize_init<2>(CB_A, CB_OUT);
    push_pages(2, [] { pack_untilize_block<2>(CB_A, 1, CB_OUT); });

    // Over that again, the first 3 rows of slot 1, 8 values wide.
    push_pages(2, [] {
        pack_untilize_block<2>(CB_A, 1, CB_OUT);
        pack_untilize_dest_init<1, 1, true, 8>(CB_OUT, 3, 2);
        load_slots(2);
        tile_regs_wait();
        pack_untilize_dest<1, 1, false, true, 8>(CB_OUT, 1, 0, 3, 2, 1);
        release_dst();
    });
    pack_untilize_uninit(CB_OUT);
}

static void welford_with_a_table()
{
    std::array<uint32_t, 40> table;
    for (uint32_t i = 0; i < table.size(); i++)
        table[i] = __builtin_bit_cast(uint32_t, 1.0F / (i + 1));
    load_slots(2);
    welford_init();
    welford_update<40>(0, 0, table);
    welford_update_rows<40>(1, 32, 0, 8, table);
    welford_save_state(0, 3);
    welford_finalize_to_face<40>(2, 1, 39, table);
    welford_restore_state(0, 3);
    welford_finalize_to_row<40>(0, 39, table);
    push_slots(CB_OUT, 4);
}

static void random_numbers()
{
    emit([] { rand_tile_init(7), rand_tile(0, BITS_OF_ONE, BITS_OF_TWO); });
    emit([] { dropout_kernel_init(7), fill_tile(0, 1), dropout_tile(0, 1U << 29, BITS_OF_TWO); });
    emit([] { fill_tile(0, 1 + 0x1p-9F), stochastic_round_tile(0); });
}

// The best 32, 16 and 8 of each column of two tiles, and a full sort. The tiles of CB_B are the indices.
static void topk()
{
    wait_for_inputs(2, 2);
    for (int log_k = 6; log_k >= 3; log_k--) {
        load_slots(2);
        copy_block(CB_B, 0, 2, 2);
        topk_local_sort(0, log_k == 6, log_k - 1);
        for (int round = 0; round < 6 - log_k; round++) {
            topk_merge(0, round, 1 << log_k);
            topk_rebuild(0, false, round, 1 << log_k, log_k, false);
        }
        push_slots(CB_OUT, 4);
    }
}

static void reduce_in_blocks()
{
    using namespace compute_kernel_lib;
    for (uint32_t block = 0; block < 2; block++)
        reduce<PoolType::SUM, ReduceDim::REDUCE_ROW>(CB_A, CB_B, CB_ONE_PAGE, TileShape::row(2), {},
                                                     Accumulate::at(CB_ONE_PAGE, block));
    uint32_t scale = BITS_OF_HALF;
    reduce<PoolType::SUM, ReduceDim::REDUCE_ROW, ReduceInputMode::STREAMING_BATCHED>(
        CB_A, CB_B, CB_OUT, TileShape::row(2), {}, Accumulate::at(CB_ONE_PAGE, 2),
        [&](uint32_t dst) { mul_unary_tile(dst, scale); });
    reduce<PoolType::MAX, ReduceDim::REDUCE_COL>(CB_A, CB_B, CB_OUT, TileShape::single());
}

// Sums the columns of tiles 0 and 3 and goes on with 0 and 1. Then sums tiles 0 and 2, and 4 and 6.
static void reduce_with_strides()
{
    using namespace compute_kernel_lib;
    constexpr auto persistent = ReduceInputMode::PERSISTENT;
    uint32_t accumulator = CB_ONE_PAGE; // not a constant, so that the constructors run
    const Accumulate start(AccumulationConfig::with_cb(accumulator, 2)), next(accumulator, 1);
    reduce<SUM, REDUCE_COL, persistent>(CB_A, CB_B, start.is_first() ? CB_ONE_PAGE : CB_UNDECLARED, TileShape::col(2),
                                        TileLayout::with_row_stride(3), start);
    reduce<SUM, REDUCE_COL, persistent>(CB_A, CB_B, next.is_first() ? CB_UNDECLARED : CB_OUT, TileShape::col(2),
                                        TileLayout::contiguous(), next, [](uint32_t dst) { NoOp{}(dst); });
    reduce<SUM, REDUCE_COL, persistent>(CB_A, CB_B, CB_OUT, TileShape::col(2, 2), TileLayout::with_strides(2, 4));
}

namespace NAMESPACE
{
void MAIN
{
    binary_op_init_common(CB_A, CB_B, CB_OUT);
    RUN_SCENARIO(FIRST_GENERATION)
}
} // namespace NAMESPACE
