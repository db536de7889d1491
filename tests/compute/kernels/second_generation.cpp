// tt-metal's C++ spellings under api/compute/.
#include "api/compute/compute_kernel_api.h"

#include "steps.h"

// The first generation has enumerators of these names.
constexpr uint32_t R = 0, C = 1;

static void second_spellings()
{
    wait_for_inputs(2, 2);
    tile_regs_acquire();
    sub_init(CB_A, CB_B);
    sub_block(CB_A, CB_B, R, R, 0, 2);
    mul_reuse_dest_init<EltwiseBinaryReuseDestType::DEST_TO_SRCA>(CB_B);
    mul_reuse_dest_tiles<EltwiseBinaryReuseDestType::DEST_TO_SRCA>(CB_B, 0, C);
    transpose_init(CB_A);
    transpose_block(CB_A, 0, 2, 2);
    transpose_dest_init<false, false>();
    transpose_dest(3);
    tile_regs_commit();

    // As in tt-metal's matmul, the pack thread applies the activation.
    PACK(TTI_SEMWAIT(p_stall::STALL_TDMA | p_stall::STALL_CFG, semaphore::t6_sem(semaphore::MATH_PACK),
                     p_stall::STALL_ON_ZERO));
    PACK(TT_SETC16(DEST_TARGET_REG_CFG_MATH_Offset_ADDR32, packer::get_packer_dest_offset()));
    relu_max_tile_pack(0, BITS_OF_THREE);
    PACK(TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::WAIT_SFPU));
    cb_reserve_back(CB_OUT, 4);
    pack_block(0, CB_OUT, 4);
    cb_push_back(CB_OUT, 4);
    tile_regs_release();

    fast_untilize_init<2>(CB_A, CB_OUT);
    cb_reserve_back(CB_OUT, 2);
    fast_untilize_block<2>(CB_A, CB_OUT);
    cb_push_back(CB_OUT, 2);
    fast_untilize_uninit<2>(CB_OUT);
}

// The scaler has another format and goes through SrcA. A partial sum survives the mask.
static void row_sum_by_matmul()
{
    pack_reconfig_data_format(CB_BFP8);
    reconfig_data_format_srca(CB_B);
    relay(CB_B, CB_BFP8);
    pack_reconfig_data_format(CB_OUT);
    cb_wait_front(CB_BFP8, 1);
    cb_wait_front(CB_A, 2);
    for (uint32_t tile = 0; tile < 2; tile++) {
        tile_regs_acquire();
        if (tile == 1) {
            cb_wait_front(CB_ONE_PAGE, 1);
            copy_tile_to_dst_init_short_with_dt(CB_BFP8, CB_ONE_PAGE);
            copy_tile(CB_ONE_PAGE, 0, 0);
        }
        reconfig_data_format<SrcOrder::Reverse>(CB_A, CB_BFP8);
        UNPACK((llk_unpack_AB_reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(CB_A, CB_BFP8)));
        MATH(
            (llk_math_reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW, DST_ACCUM_MODE, MATH_FIDELITY>(CB_A, CB_BFP8)));
        PACK((llk_pack_reduce_mask_config<ReduceDim::REDUCE_ROW, PackMode::Default>(CB_OUT)));
        reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(CB_A, CB_BFP8, tile, 0, 0);
        push_slots(tile == 0 ? CB_ONE_PAGE : CB_OUT, 1);
    }
}

constexpr uint32_t one_over_64 = 0x3C800000, thirty_two = 0x42000000;

static void two_pass_statistics()
{
    load_slots(2);
    two_passes(0);
    two_pass_stats_save_state(2);
    two_pass_stats_save_anchor_to_state(2);
    two_passes(1);
    two_pass_stats_combine_block(2, one_over_64, thirty_two);
    two_pass_stats_restore_anchor_from_state(2);
    two_pass_stats_finalize_split_mean_to_row(0, one_over_64);
    transpose_dest_init();
    transpose_dest(0);
    copy_dest_values<DataFormat::Float32>(0, 2);
    push_slots(CB_THREE_PAGES, 3);

    cb_wait_front(CB_THREE_PAGES, 3);
    acquire_dst();
    sub_bcast_cols_compensated_init(CB_A, CB_THREE_PAGES);
    sub_bcast_cols_compensated(CB_A, CB_THREE_PAGES, 0, 0, 1);
    copy_init(CB_THREE_PAGES);
    copy_tile(CB_THREE_PAGES, 1, 1);
    cb_reserve_back(CB_OUT, 2);
    pack_block(0, CB_OUT, 2);
    cb_push_back(CB_OUT, 2);
    release_dst();

    load_slots(1);
    two_passes(0);
    two_pass_stats_finalize_and_combine_to_face(0, 0, ONE_OVER_32);
    push_slots(CB_OUT, 2);
}

static void begin_pooling()
{
    wait_for_inputs(2, 1);
    llk_unpack_tilizeA_B_init(CB_A, CB_B, 1);
    llk_math_reduce_init<MAX, REDUCE_COL>();
    tile_regs_acquire();
}

static void window_never_unpacked() { begin_pooling(), reduce_tile_math<MAX, REDUCE_COL>(0); }
static void window_of_other_faces()
{
    begin_pooling(), unpack_tilizeA_B_block(CB_A, CB_B, 1, 0), reduce_tile_math<MAX, REDUCE_COL>(0, 2);
}
static void window_without_padding() { begin_pooling(), unpack_tilizeA_B_block<false>(CB_A, CB_B, 1, 0, 2, 9); }
static void window_mode_left_on() { begin_pooling(), copy_init(CB_A), copy_tile(CB_A, 0, 0); }
static void exp_beyond_a_face() { load_slots(1), exp_tile<false, false, InputClamping::None, 12>(0); }
static void exp_on_parts_of_faces()
{
    emit([] { exp_tile_init(), exp_tile<false, false, InputClamping::None, 3>(0, VectorMode::C); });
}

// A raw instruction is no error until it is compiled in.
template <bool Never>
ALWI void not_taken()
{
    if (Never)
        TTI_ZEROACC(0, 0, 0);
}

void kernel_main()
{
    compute_kernel_hw_startup(CB_A, CB_B, CB_OUT);
    not_taken<false>();
    RUN_SCENARIO(SECOND_GENERATION)
}
