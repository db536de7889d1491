/* The argument is the work to do. */
#include "ttgrid/compute.h"

#include "scenes.h"

static void pack_out(uint32_t dst, uint32_t cb)
{
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(dst, cb); /* @pack */
    tile_regs_release();
}

static void reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t scaler)
{
    reduce_init(pool, dim, false, cb, scaler, CB_OUT);
    reduce_tile(pool, dim, cb, scaler, 0, 0, 0); /* @reduce */
}

static void use_matrix_unit(enum work work)
{
    if (work == TRANSPOSE) {
        transpose_wh_init_short(CB_A);
        transpose_wh_tile(CB_A, 0, 0); /* @transpose */
    } else if (work == ADD || work == ADD_THEN_MAX_ROWS) {
        add_tiles_init(CB_A, CB_B);
        add_tiles(CB_A, CB_B, 0, 0, 0); /* @add */
    } else if (work == MULTIPLY) {
        mul_tiles_init(CB_A, CB_B);
        mul_tiles(CB_A, CB_B, 0, 0, 0); /* @multiply */
    } else if (work == ADD_ROW || work == ADD_COLUMN) {
        bcast_init_short(ELWADD, work == ADD_ROW ? BCAST_ROW : BCAST_COL, CB_A, CB_B);
        add_tiles_bcast(work == ADD_ROW ? BCAST_ROW : BCAST_COL, CB_A, CB_B, 0, 0, 0); /* @broadcast */
    } else if (work == ADD_TO_DST) {
        binary_dest_reuse_tiles_init(ELWADD, DEST_TO_SRCA, CB_B);
        binary_dest_reuse_tiles(ELWADD, DEST_TO_SRCA, CB_B, 0, 0); /* @reuse */
    } else if (work == MATMUL) {
        mm_init_short(CB_A, CB_B, false);
        matmul_tiles(CB_A, CB_B, 0, 0, 0); /* @matmul */
    } else if (work >= SUM_ROWS && work <= MAX_ROWS) {
        reduce(work == MAX_ROWS ? POOL_MAX : POOL_SUM,
               work == SUM_COLUMNS ? REDUCE_COL
               : work == SUM_ALL   ? REDUCE_SCALAR
                                   : REDUCE_ROW,
               CB_A, CB_B);
    }
}

static void use_sfpu(enum work work)
{
    if (work == SQUARE)
        square_tile(0); /* @square */
    if (work == FILL)
        fill_tile(0, 2);
    if (work == MASK)
        mask_tile(0, 1); /* @mask */
    if (work == WHERE)
        ttk_sfpu(TTK_SFPU_where_tile, TTK_ALL_FACES, 0, 1, 0, 2, 0, 0, 0); /* @where */
    if (work == SFPU_MULTIPLY)
        mul_binary_tile(0, 1, 0); /* @sfpu-multiply */
    if (work == WELFORD || work == WELFORD_RAGGED) {
        welford_init();
        welford_update_rows(0, 0, 0, 0, work == WELFORD ? 32 : RAGGED, NULL); /* @welford */
        welford_finalize_to_row(0, 0, RAGGED - 1, NULL);
    }
}

static void use_dst(enum work work)
{
    tile_regs_acquire();
    if (work == COPY || work == ADD_TO_DST || work >= SQUARE) {
        copy_tile_init(CB_A);
        copy_tile(CB_A, 0, 0); /* @copy */
        copy_tile(CB_B, 0, 1);
    }
    use_matrix_unit(work);
    use_sfpu(work);
    if (work == ADD_THEN_MAX_ROWS) {
        cb_reserve_back(CB_SPARE, 1);
        pack_out(0, CB_SPARE);
        cb_push_back(CB_SPARE, 1);
        cb_wait_front(CB_SPARE, 1);
        tile_regs_acquire();
        copy_tile_init(CB_SPARE);
        copy_tile(CB_SPARE, 0, 0);
        ttk_sfpu_routine(TTK_POOL_ROWS, 0, (const uint32_t[TTK_ROUTINE_ARGUMENTS]){TTK_POOL_MAX, 0, 1});
    }
    pack_out(0, CB_OUT);
    if (work == ACCUMULATE) {
        tile_regs_acquire();
        copy_tile(CB_B, 0, 0);
        tile_regs_commit();
        tile_regs_wait();
        pack_reconfig_l1_acc(true);
        pack_tile_at(0, CB_OUT, 0); /* @accumulate */
        pack_reconfig_l1_acc(false);
        tile_regs_release();
    }
}

void kernel_main(void)
{
    const enum work work = get_arg_val(0);
    binary_op_init_common(CB_A, CB_B, CB_OUT);
    cb_wait_front(CB_A, 1);
    cb_wait_front(CB_B, 1);
    cb_reserve_back(CB_OUT, 1);
    if (work == TILIZE) {
        tilize_init(CB_A, 1, CB_OUT);
        tilize_block(CB_A, 1, CB_OUT); /* @tilize */
    } else if (work == UNTILIZE) {
        untilize_init(CB_A);
        untilize_block(CB_A, 1, CB_OUT); /* @untilize */
    } else if (work == PACK_UNTILIZE) {
        pack_untilize_init(1, 1, CB_A, CB_OUT);
        pack_untilize_block(1, 1, CB_A, 1, CB_OUT, 0); /* @pack-untilize */
    } else {
        use_dst(work);
    }
    cb_push_back(CB_OUT, 1);
}
