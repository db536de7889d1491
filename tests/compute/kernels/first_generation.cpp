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

// Each of these leaves A(0) x B(0).
static void matmul_inits()
{
    wait_for_inputs(1, 1);
    const auto multiply = [] {
        tile_regs_acquire();
        matmul_tiles(CB_A, CB_B, 0, 0, 0);
        push_slots(CB_OUT, 1);
        copy_tile_init(CB_A);
    };
    mm_init(CB_A, CB_B, CB_OUT), multiply();
    mm_init_short(CB_A, CB_B), multiply();
    mm_block_init(CB_A, CB_B, CB_OUT), multiply();
    mm_block_init_short(CB_A, CB_B), multiply();
    reconfig_data_format_srca(CB_BFP8), mm_init_short_with_dt(CB_A, CB_B, CB_BFP8), multiply();
    reconfig_data_format(CB_BFP8, CB_FLOAT32), mm_block_init_short_with_both_dt(CB_A, CB_B, CB_FLOAT32, CB_BFP8),
        multiply();
}

static void broadcasts_and_transposes()
{
    wait_for_inputs(3, 1);
    emit([] { add_bcast_rows_init_short(CB_A, CB_B), add_tiles_bcast_rows(CB_A, CB_B, 0, 0, 0, 5); });
    emit([] { add_bcast_scalar_init_short(CB_A, CB_B), add_tiles_bcast_scalar(CB_A, CB_B, 0, 0, 0); });
    emit([] { sub_tiles_bcast_scalar_init_short(CB_A, CB_B), sub_tiles_bcast_scalar(CB_A, CB_B, 0, 0, 0); });
    emit([] { mul_bcast_rows_init_short(CB_A, CB_B), mul_tiles_bcast_rows(CB_A, CB_B, 1, 0, 0); });
    emit([] { mul_tiles_bcast_scalar_init_short(CB_A, CB_B), mul_tiles_bcast_scalar(CB_A, CB_B, 1, 0, 0); });
    emit([] { binary_tiles_init<true, ELWSUB>(CB_A, CB_B, true), sub_tiles(CB_A, CB_B, 1, 0, 0); });
    emit([] { transpose_wh_dest_init_short(), transpose_wh_dest(0); });

    transpose_wh_init(CB_A, CB_OUT);
    tile_regs_acquire();
    transpose_wh_tile(CB_A, 1, 0);
    push_slots(CB_OUT, 1);
    unary_bcast_init<BroadcastType::ROW>(CB_B, CB_OUT);
    tile_regs_acquire();
    unary_bcast<BroadcastType::ROW>(CB_B, 0, 0);
    reconfigure_unary_bcast<BroadcastType::ROW, BroadcastType::SCALAR>(CB_B, CB_A, CB_OUT, CB_OUT);
    unary_bcast<BroadcastType::SCALAR>(CB_A, 0, 1);
    unary_bcast_uninit<BroadcastType::SCALAR>(CB_A);
    push_slots(CB_OUT, 2);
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

static void irregular_functions()
{
    emit([] { exp_tile<false, false, true>(0, (int)VectorMode::C, 0x3F00); });
    emit([] { exp_tile_init<true, true, BITS_OF_HALF>(), exp_tile<true, true>(0); });
    emit([] { sigmoid_tile<VectorMode::R>(0); });
    emit([] { power_iterative_tile(0, 3); });
    emit([] { rdiv_tile<RoundingMode::Floor>(0, BITS_OF_THREE); });
    emit([] { remainder_tile_init(BITS_OF_THREE, 0), remainder_tile(0); });
    emit([] { mul_unary_tile(0, 0x41600000), round_tile(0, -1); });
    emit([] { addcmul_tile<DataFormat::Float16_b>(0, 1, 2, 0, BITS_OF_TWO); });
    emit([] { mask_posinf_tile(0, 1); });
    emit([] { max_tile(0, 1); });
    emit([] { isclose_binary_tile(0, 1, 0, 0, BITS_OF_ONE); });
    emit([] { hardmish_tile(0); });
    emit([] {
        fill_tile(1, 50);
        quant_tile_init(BITS_OF_THREE);
        quant_tile(0, 1, 0);
        fill_tile_bitcast(1, BITS_OF_HALF);
        dequant_tile_init(BITS_OF_ONE);
        dequant_tile(0, 1, 0);
    });
    emit([] {
        mul_unary_tile(0, BITS_OF_HALF);
        typecast_tile<(uint32_t)DataFormat::Float16_b, (uint32_t)DataFormat::UInt16>(0);
        typecast_tile<(uint32_t)DataFormat::UInt16, (uint32_t)DataFormat::Float16_b>(0);
    });
    emit([] { fmod_tile_init(BITS_OF_THREE, 0), fmod_tile(0, BITS_OF_THREE, 0); });
    emit([] { logical_not_tile<DataFormat::Float16_b>(0); });
    emit([] { where_fp32_tile(0, 1, 2, 0); });
}

static void integers()
{
    emit([] { mul_int_tile<DataFormat::Int32>(0, 1, 0); });
    emit([] { add_uint16_tile(0, 1, 0); });
    emit([] { lt_int_tile<DataFormat::UInt32>(0, 1, 0); });
    emit([] { ge_int_tile<DataFormat::Int32>(0, 1, 0); });
    emit([] { where_tile<DataFormat::Int32>(0, 1, 2, 0); });
    emit([] { mask_tile(0, 1, DataFormat::Int32); });
    emit([] { right_shift_tile(0, 1); });
    emit([] { fill_tile_int(1, 7), sfpu_add_int(0); });
    emit([] { sfpu_sum_int_col(0); });
    emit([] { sfpu_sum_int_row(0); });
    emit([] { sfpu_reduce<PoolType::MIN, DataFormat::Int32, ReduceDim::REDUCE_ROW>(0, 2); });
    emit([] { sfpu_reduce<PoolType::SUM, DataFormat::Int32>(0); });
    emit([] { gt_int_tile<DataFormat::Int32>(0, 1, 0); });
    emit([] { fill_tile(1, 40), requant_tile_init(BITS_OF_ONE), requant_tile(0, 1, 0); });
}

static void scans()
{
    emit([] { cumsum_tile(1), cumsum_tile(0, false); });
    emit([] { ema_init(BITS_OF_HALF, BITS_OF_TWO), ema_clear_previous_output(), ema_tile(0), copy_dest_values(1, 0); });
    emit([] { alt_complex_rotate90_tile(0); });
    emit([] {
        const uint32_t address = get_tile_address(CB_THREE_PAGES, 0);
        for (uint32_t row = 0; row < 32; row++)
            reinterpret_cast<uint8_t *>(uintptr_t{address})[16 + row] = row < 31 ? 30 - row : 255;
        reshuffle_rows_tile(0, address);
        copy_dest_values(1, 0);
    });
    emit([] { rand_tile_init(7), rand_tile(0, BITS_OF_ONE, BITS_OF_TWO); });
    emit([] { dropout_kernel_init(7), fill_tile(0, 1), dropout_tile(0, 1U << 29, BITS_OF_TWO); });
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

// Each regular row of the SFPU table by its own name, on the same three tiles and scalars.
static void every_sfpu_function()
{
#define ARGUMENTS_1_0 0
#define ARGUMENTS_1_1 0, BITS_OF_HALF
#define ARGUMENTS_1_2 0, BITS_OF_HALF, BITS_OF_TWO
#define ARGUMENTS_1_3 0, BITS_OF_HALF, BITS_OF_TWO, BITS_OF_THREE
#define ARGUMENTS_2_0 0, 1, 0
#define ARGUMENTS_3_0 0, 1, 2, 0
#define ARGUMENTS_3_1 0, 1, 2, 0, BITS_OF_HALF
#define CALL(name, tiles, scalars, ...)                                                                                \
    load_slots(3), name##_init(), name(ARGUMENTS_##tiles##_##scalars), push_slots(CB_OUT, 1);
    TTK_SFPU_REGULAR(CALL)
}

namespace NAMESPACE
{
void MAIN
{
    binary_op_init_common(CB_A, CB_B, CB_OUT);
    RUN_SCENARIO(FIRST_GENERATION)
}
} // namespace NAMESPACE
