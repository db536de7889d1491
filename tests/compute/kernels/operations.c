/* Each family of operations, through the C API. */
#include "ttgrid/compute.h"

#include "steps.h"

static void eltwise(void)
{
    wait_for_inputs(2, 1);
    tile_regs_acquire();
    add_tiles_init(CB_A, CB_B);
    add_tiles(CB_A, CB_B, 1, 0, 0);
    add_tiles(CB_A, CB_B, 0, 0, 0);
    sub_tiles_init(CB_A, CB_B);
    sub_tiles(CB_A, CB_B, 0, 0, 1);
    mul_tiles_init(CB_A, CB_B);
    mul_tiles(CB_A, CB_B, 0, 0, 2);
    mul_tiles(CB_A, CB_B, 1, 0, 2);
    binary_tiles_init(false, ELWADD, CB_A, CB_B, true);
    add_tiles(CB_A, CB_B, 0, 0, 3);
    add_tiles(CB_A, CB_B, 1, 0, 3);
    push_slots(CB_OUT, 5);
}

static void broadcasts(void)
{
    wait_for_inputs(1, 1);
    unary_bcast_init(BCAST_COL, CB_B, CB_OUT);
    tile_regs_acquire();
    unary_bcast(BCAST_COL, CB_B, 0, 0);
    add_bcast_rows_init_short(CB_A, CB_B);
    add_tiles_bcast_rows(CB_A, CB_B, 0, 0, 1);
    any_tiles_bcast_row(ELWADD, CB_A, CB_B, 0, 0, 2, 21);
    sub_bcast_cols_init_short(CB_A, CB_B);
    sub_tiles_bcast_cols(CB_A, CB_B, 0, 0, 3);
    mul_tiles_bcast_scalar_init_short(CB_A, CB_B);
    mul_tiles_bcast_scalar(CB_A, CB_B, 0, 0, 4);
    push_slots(CB_OUT, 5);
}

static void dest_reuse(void)
{
    wait_for_inputs(3, 1);
    load_slots(3);
    binary_dest_reuse_tiles_init(ELWSUB, DEST_TO_SRCA, CB_B);
    binary_dest_reuse_tiles(ELWSUB, DEST_TO_SRCA, CB_B, 0, 0);
    binary_dest_reuse_tiles_init(ELWSUB, DEST_TO_SRCB, CB_B);
    binary_dest_reuse_tiles(ELWSUB, DEST_TO_SRCB, CB_B, 0, 1);
    binary_dest_reuse_tiles_init(ELWMUL, DEST_TO_SRCA, CB_B);
    binary_dest_reuse_tiles(ELWMUL, DEST_TO_SRCA, CB_B, 0, 2);
    push_slots(CB_OUT, 3);
}

static void transposes(void)
{
    load_slots(1);
    transpose_wh_dest_init_short();
    transpose_wh_dest(0);
    transpose_wh_init_short(CB_A);
    transpose_wh_tile(CB_A, 0, 1);
    ttk_init(TTK_INIT_COPY, 0, 0, TTK_TRANSPOSE_FACES);
    copy_tile(CB_A, 0, 2);
    push_slots(CB_OUT, 3);
}

/* Two 2x2 block products through the same pages, the second with the tiles of in1 transposed. */
static void matmul(void)
{
    for (uint32_t round = 0; round < 2; round++) {
        mm_block_init(CB_A, CB_B, CB_OUT, round == 1, 2, 2, 2);
        wait_for_inputs(4, 4);
        tile_regs_acquire();
        for (uint32_t k = 0; k < 2; k++)
            matmul_block(CB_A, CB_B, k, 2 * k, 0, round == 1, 2, 2, 2);
        push_slots(CB_OUT, 4);
        cb_pop_front(CB_A, 4);
    }
}

/* The same page is an operand twice, and is overwritten in between with no pop or push. */
static void matmul_of_changed_page(void)
{
    relay(CB_A, CB_ONE_PAGE);
    cb_wait_front(CB_ONE_PAGE, 1);
    cb_wait_front(CB_B, 1);
    mm_init_short(CB_ONE_PAGE, CB_B, false);
    tile_regs_acquire();
    matmul_tiles(CB_ONE_PAGE, CB_B, 0, 0, 0);
    __attribute__((unused)) uint16_t *values = l1_pointer(get_tile_address(CB_ONE_PAGE, 0));
    UNPACK(ttk_sync(); for (uint32_t i = 0; i < TILE_HW; i++) values[i] ^= 0x8000;)
    matmul_tiles(CB_ONE_PAGE, CB_B, 0, 0, 1);
    push_slots(CB_OUT, 2);
}

static void reduce_two_tiles(enum ttk_pool pool, enum ttk_reduce_dim dim)
{
    reduce_init(pool, dim, false, CB_A, CB_B, CB_OUT);
    tile_regs_acquire();
    for (uint32_t tile = 0; tile < 2; tile++)
        reduce_tile(pool, dim, CB_A, CB_B, tile, 0, 0);
    push_slots(CB_OUT, 1);
    reduce_uninit();
}

static void reductions(void)
{
    wait_for_inputs(2, 1);
    reduce_two_tiles(POOL_SUM, REDUCE_ROW);
    reduce_two_tiles(POOL_SUM, REDUCE_COL);
    reduce_two_tiles(POOL_MAX, REDUCE_ROW);
    reduce_two_tiles(POOL_MAX, REDUCE_SCALAR);
}

static void packing(void)
{
    load_slots(3);
    tile_regs_commit();
    tile_regs_wait();
    cb_reserve_back(CB_OUT, 6);
    pack_tile_at(0, CB_OUT, 5);
    pack_tile_block(1, CB_OUT, 2);
    cb_reserve_back(CB_OUT, 6);
    pack_relu_config(ZERO_RELU);
    pack_tile(0, CB_OUT);
    pack_relu_config(MAX_THRESHOLD_RELU | BITS_OF_TWO);
    pack_tile(0, CB_OUT);
    pack_relu_config(NO_RELU);
    for (uint32_t slot = 0; slot < 3; slot++) {
        pack_reconfig_l1_acc(slot > 0);
        pack_tile_at(slot, CB_OUT, 4);
    }
    pack_reconfig_l1_acc(false);
    cb_push_back(CB_OUT, 6);
    tile_regs_release();
}

static void through_other_formats(void)
{
    pack_reconfig_data_format(CB_BFP8);
    relay(CB_A, CB_BFP8);
    reconfig_data_format_srca_from(CB_A, CB_BFP8);
    pack_reconfig_data_format_from(CB_BFP8, CB_FLOAT32);
    relay(CB_BFP8, CB_FLOAT32);
    reconfig_data_format_srca(CB_FLOAT32);
    pack_reconfig_data_format(CB_OUT);
    relay(CB_FLOAT32, CB_OUT);
}

static void copy_one(void) { relay(CB_A, CB_OUT); }

static void tilize(void)
{
    tilize_init(CB_A, 3, CB_OUT);
    cb_wait_front(CB_A, 6);
    cb_reserve_back(CB_OUT, 6);
    tilize_block_at(CB_A, 3, CB_OUT, 3, 3);
    tilize_block(CB_A, 3, CB_OUT);
    cb_push_back(CB_OUT, 6);
    tilize_uninit(CB_A, CB_OUT);
}

/* The same four tiles become rows in each of three ways. */
static void untilize(void)
{
    cb_wait_front(CB_A, 4);
    untilize_init(CB_A);
    cb_reserve_back(CB_OUT, 4);
    untilize_block(CB_A, 4, CB_OUT);
    cb_push_back(CB_OUT, 4);
    untilize_uninit(CB_A);

    pack_untilize_dest_init(2, 2, CB_OUT);
    load_slots(4);
    tile_regs_commit();
    tile_regs_wait();
    cb_reserve_back(CB_OUT, 4);
    pack_untilize_dest(2, 2, CB_OUT, 2, 0, 16, 4);
    cb_push_back(CB_OUT, 4);
    tile_regs_release();

    pack_untilize_init(2, 4, CB_A, CB_OUT);
    cb_reserve_back(CB_OUT, 4);
    for (uint32_t block = 0; block < 2; block++) {
        pack_untilize_block(2, 4, CB_A, 1, CB_OUT, block);
        cb_pop_front(CB_A, 2);
    }
    cb_push_back(CB_OUT, 4);
    pack_untilize_uninit(CB_OUT);
}

static void sfpu(void)
{
    load_slots(3);
    copy_dest_values(0, 3);
    where_tile(0, 1, 2, 4);
    sub_binary_tile(1, 2, 5);
    fill_tile(6, 2.5F);
    mask_tile(0, 7);
    clamp_tile(2, BITS_OF_ONE, BITS_OF_THREE);
    exp_tile(1);
    push_slots(CB_OUT, 7);
}

/* 40 samples: a whole tile, then rows 3 to 10 of another, with the state saved and restored in between. */
static void welford(void)
{
    load_slots(2);
    welford_init();
    welford_update(0, 0, 0, 0);
    welford_save_state(2, 5);
    welford_clear();
    welford_restore_state(2, 5);
    welford_update_rows(0, 1, 32, 3, 8, 0);
    welford_finalize_to_row(0, 0, 39, 0);
    push_slots(CB_OUT, 2);
}

static void print_slot(void)
{
    load_slots(1);
    dprint_tensix_dest_reg(0);
    push_slots(CB_OUT, 1);
}

static void reconfig_while_accumulating(void)
{
    pack_reconfig_l1_acc(true);
    pack_reconfig_data_format(CB_FLOAT32);
    pack_reconfig_l1_acc(false);
}

void kernel_main(void)
{
    compute_kernel_hw_startup(CB_A, CB_B, CB_OUT);
    RUN_SCENARIO(OPERATIONS)
}
