/* The matrix unit. */
/* clang-format off */

ALL(A(1), add(); copy_tile_init(CB_A); copy_tile(CB_A, 1, 0))
ALL(A(1), add(); copy_tile_to_dst_init_short(CB_A); copy_tile(CB_A, 1, 0))
ALL(A(1), add(); spoil(TTK_SRCA); copy_tile_to_dst_init_short_with_dt(CB_BFP8, CB_A); copy_tile(CB_A, 1, 0))
CXX(TRANSPOSED(1), copy_tile_to_dst_init_short(CB_A, true, true); copy_tile(CB_A, 1, 0))
CXX(TRANSPOSED(1), add(); llk_unpack_A_init(true, true, CB_A); llk_math_eltwise_unary_datacopy_init<A2D, true>(CB_A);
    copy_tile(CB_A, 1, 0))
SECOND(FACES_TRANSPOSED(1), add(); copy_init(CB_A, false, true); copy_tile(CB_A, 1, 0))
ALL(A(2), copy_block_matmul_partials(CB_A, 1, 4, 2); shown = 5)
SECOND(A(2), copy_block(CB_A, 1, 4, 2); shown = 5)

ALL(TRANSPOSED(1), transpose_wh_init_short(CB_A); transpose_wh_tile(CB_A, 1, 0))
ALL(TRANSPOSED(0), transpose_wh_dest_init_short(); transpose_wh_dest(0))
SECOND(TRANSPOSED(1), transpose_init(CB_A); transpose_tile(CB_A, 1, 0))
SECOND(TRANSPOSED(2), transpose_init(CB_A); transpose_block(CB_A, 1, 4, 2); shown = 5)
SECOND(TRANSPOSED(0), transpose_dest_init(); transpose_dest(0))
SECOND(FACES_TRANSPOSED(0), transpose_dest_init<true, false>(); transpose_dest<true, false>(0))

CXX(B_COLUMN, unary_bcast_init<COL>(CB_B); unary_bcast<COL>(CB_B, 0, 0); unary_bcast_uninit<COL>(CB_B))
CXX(run.b[0], spoil_sources(); spoil(TTK_PACKER); reconfigure_unary_bcast<ROW, SCALAR>(CB_BFP8, CB_B, CB_BFP8, CB_OUT);
    unary_bcast<SCALAR>(CB_B, 0, 0))

/* A multiplication adds to its slot, which holds A(1). */
ALL(A(0) + B(0), add_tiles_init(CB_A, CB_B); add_tiles(FIRSTS, 1); shown = 1)
ALL(A(0) - B(0), sub_tiles_init(CB_A, CB_B); sub_tiles(FIRSTS, 1); shown = 1)
ALL(A(1) + A(0) * B(0), mul_tiles_init(CB_A, CB_B); mul_tiles(FIRSTS, 1); shown = 1)
CXX(A(1) + A(0) + B(0), add_tiles_init(CB_A, CB_B, true); add_tiles(FIRSTS, 1); shown = 1)
ONLY_C(A(1) + A(0) - B(0), binary_tiles_init(true, ELWSUB, CB_A, CB_B, true); sub_tiles(FIRSTS, 1); shown = 1)
CXX(A(1) + A(0) - B(0), binary_tiles_init<true, ELWSUB>(CB_A, CB_B, true); sub_tiles(FIRSTS, 1); shown = 1)
CXX(A(0) - B_ROW, llk_unpack_AB_init<ROW>(CB_A, CB_B); llk_math_eltwise_binary_init<ELWSUB, ROW>(); sub_tiles_bcast_rows(FIRSTS, 0))
CXX(TRANSPOSED(0) - B(0), llk_unpack_AB_init(CB_A, CB_B, Transpose::Both);
    llk_math_eltwise_binary_init<ELWSUB, NONE>(CB_A, CB_B); sub_tiles(FIRSTS, 0))
SECOND(A(2) + B(1), add_init(CB_A, CB_B); add_block(CB_A, CB_B, 1, 0, 4, 2); shown = 5)
SECOND(A(2) - B(1), sub_init(CB_A, CB_B); sub_block(CB_A, CB_B, 1, 0, 4, 2); shown = 5)
SECOND(A(1) * B(2), mul_init(CB_A, CB_B); mul_block(CB_A, CB_B, 0, 1, 4, 2); shown = 5)

ALL(A(0) + B_ROW, add_bcast_rows_init_short(CB_A, CB_B); add_tiles_bcast_rows(FIRSTS, 0))
ALL(A(0) + B_COLUMN, add_bcast_cols_init_short(CB_A, CB_B); add_tiles_bcast_cols(FIRSTS, 0))
ALL(A(0) + run.b[0], add_bcast_scalar_init_short(CB_A, CB_B); add_tiles_bcast_scalar(FIRSTS, 0))
ONLY_C(A(0) - B_ROW, sub_bcast_rows_init_short(CB_A, CB_B); sub_tiles_bcast_rows(FIRSTS, 0))
ALL(A(0) - B_COLUMN, sub_bcast_cols_init_short(CB_A, CB_B); sub_tiles_bcast_cols(FIRSTS, 0))
ALL(A(0) - run.b[0], sub_tiles_bcast_scalar_init_short(CB_A, CB_B); sub_tiles_bcast_scalar(FIRSTS, 0))
ALL(A(0) * B_ROW, mul_bcast_rows_init_short(CB_A, CB_B); mul_tiles_bcast_rows(FIRSTS, 4); shown = 4)
ALL(A(0) * B_COLUMN, mul_bcast_cols_init_short(CB_A, CB_B); mul_tiles_bcast_cols(FIRSTS, 4); shown = 4)
ALL(A(0) * run.b[0], mul_tiles_bcast_scalar_init_short(CB_A, CB_B); mul_tiles_bcast_scalar(FIRSTS, 4); shown = 4)
ONLY_C(A(0) + B_COLUMN, bcast_init_short(ELWADD, BCAST_COL, CB_A, CB_B); add_tiles_bcast(BCAST_COL, FIRSTS, 0))
ONLY_C(A(0) - B_ROW, bcast_init_short(ELWSUB, BCAST_ROW, CB_A, CB_B); sub_tiles_bcast(BCAST_ROW, FIRSTS, 0))
ONLY_C(A(0) * B_ROW, bcast_init_short(ELWMUL, BCAST_ROW, CB_A, CB_B); mul_tiles_bcast(BCAST_ROW, FIRSTS, 4); shown = 4)
ONLY_C(A(0) - B_COLUMN, sub_bcast_cols_init_short(CB_A, CB_B); any_tiles_bcast(ELWSUB, BCAST_COL, FIRSTS, 0))
ONLY_C(A(0) + at(run.b, 0, 5, c), add_bcast_rows_init_short(CB_A, CB_B); any_tiles_bcast_row(ELWADD, FIRSTS, 0, 5))
CXX(A(0) + at(run.b, 0, 5, c), add_bcast_rows_init_short(CB_A, CB_B); add_tiles_bcast<ROW>(FIRSTS, 0, 5))
CXX(A(0) - B_COLUMN, sub_bcast_cols_init_short(CB_A, CB_B); sub_tiles_bcast<COL>(FIRSTS, 0))
CXX(A(0) * B_COLUMN, mul_bcast_cols_init_short(CB_A, CB_B); mul_tiles_bcast<COL>(FIRSTS, 4); shown = 4)
CXX(A(0) - B_COLUMN, sub_bcast_cols_init_short(CB_A, CB_B); any_tiles_bcast<ELWSUB, COL>(FIRSTS, 0))
SECOND(A(0) - B_ROW, bcast_init<ELWSUB, ROW>(CB_A, CB_B); sub_tiles_bcast_rows(FIRSTS, 0))
SECOND(A(0) + B_ROW, add_bcast_rows_init(CB_A, CB_B); add_tiles_bcast_rows(FIRSTS, 0))
SECOND(A(0) + B_COLUMN, add_bcast_cols_init(CB_A, CB_B); add_tiles_bcast_cols(FIRSTS, 0))
SECOND(A(0) + run.b[0], add_bcast_scalar_init(CB_A, CB_B); add_tiles_bcast_scalar(FIRSTS, 0))
SECOND(A(0) - B_ROW, sub_bcast_rows_init(CB_A, CB_B); sub_tiles_bcast_rows(FIRSTS, 0))
SECOND(A(0) - B_COLUMN, sub_bcast_cols_init(CB_A, CB_B); sub_tiles_bcast_cols(FIRSTS, 0))
SECOND(A(0) - run.b[0], sub_bcast_scalar_init(CB_A, CB_B); sub_tiles_bcast_scalar(FIRSTS, 0))
SECOND(A(0) * B_ROW, mul_bcast_rows_init(CB_A, CB_B); mul_tiles_bcast_rows(FIRSTS, 4); shown = 4)
SECOND(A(0) * B_COLUMN, mul_bcast_cols_init(CB_A, CB_B); mul_tiles_bcast_cols(FIRSTS, 4); shown = 4)
SECOND(A(0) * run.b[0], mul_bcast_scalar_init(CB_A, CB_B); mul_tiles_bcast_scalar(FIRSTS, 4); shown = 4)
SECOND(A(2) - B_COLUMN + at(run.b, 0, r, 16), sub_bcast_cols_compensated_init(CB_A, CB_B);
       sub_bcast_cols_compensated(CB_A, CB_B, 1, 4, 2); shown = 5)

ONLY_C(B(0) - A(0), binary_dest_reuse_tiles_init(ELWSUB, DEST_TO_SRCB, CB_B); binary_dest_reuse_tiles(ELWSUB, DEST_TO_SRCB, CB_B, 0, 0))
CXX(B(0) - A(0), binary_dest_reuse_tiles_init<ELWSUB, TO_SRCB>(CB_B); binary_dest_reuse_tiles<ELWSUB, TO_SRCB>(CB_B, 0, 0))
SECOND(A(0) + B(0), add_reuse_dest_init<TO_SRCB>(CB_B); add_reuse_dest_tiles<TO_SRCB>(CB_B, 0, 0))
SECOND(A(0) - B(0), sub_reuse_dest_init<TO_SRCA>(CB_B); sub_reuse_dest_tiles<TO_SRCA>(CB_B, 0, 0))
SECOND(A(0) * B(0), mul_reuse_dest_init<TO_SRCA>(CB_B); mul_reuse_dest_tiles<TO_SRCA>(CB_B, 0, 0))

ALL(A(0) + PRODUCT, mm_init_short(CB_A, CB_B, false); matmul_tiles(FIRSTS, 0))
CXX(A(0) + CROSS_PRODUCT, mm_init_short(CB_A, CB_B, true); matmul_tiles(FIRSTS, 0, true))
ALL(A(0) + CROSS_PRODUCT, spoil(TTK_SRCA); mm_init_short_with_dt(CB_A, CB_B, CB_BFP8, true); matmul_tiles(FIRSTS, 0))
ALL(product(&run, 2, 0, false, r, c), mm_block_init_short(CB_A, CB_B, false, 2, 2, 2);
    matmul_block(FIRSTS, 4, false, 2, 2, 2); shown = 6)
ALL(A(0) + CROSS_PRODUCT, spoil(TTK_SRCA); mm_block_init_short_with_dt(CB_A, CB_B, CB_BFP8, true, 1, 1, 1); matmul_tiles(FIRSTS, 0))
ALL(A(0) + CROSS_PRODUCT, spoil(TTK_SRCB); mm_block_init_short_with_both_dt(CB_A, CB_B, CB_BFP8, CB_B, true, 1, 1, 1);
    matmul_tiles(FIRSTS, 0))
SECOND(A(0) + CROSS_PRODUCT, matmul_init(CB_A, CB_B, true); matmul_tiles(FIRSTS, 0))
SECOND(A(0) + CROSS_PRODUCT, matmul_block_init(CB_A, CB_B, true); matmul_block(FIRSTS, 0, true, 1, 1, 1))

/* Until the uninit, the packer keeps only the result. */
ONLY_C(c ? 0 : row_sum(TILE(3), 1, r), reduce_init(POOL_SUM, REDUCE_ROW, true, CB_A, CB_B, CB_OUT);
  reduce_tile(POOL_SUM, REDUCE_ROW, CB_A, CB_B, 3, 1, 4); shown = 4)
ONLY_C(A(0), reduce_init(POOL_MAX, REDUCE_COL, false, CB_A, CB_B, CB_OUT); reduce_uninit())
CXX(c ? 0 : row_sum(TILE(3), 1, r), reduce_init<SUM, REDUCE_ROW, true>(CB_A, CB_B, CB_OUT);
    reduce_tile<SUM, REDUCE_ROW, true>(CB_A, CB_B, 3, 1, 4); shown = 4)
CXX(r ? 0 : largest(TILE(3) + c, 32, 32), reduce_init(CB_A, CB_B, CB_OUT); reduce_tile(CB_A, CB_B, 3, 1, 4); shown = 4)
CXX(A(0), reduce_init(CB_A, CB_B, CB_OUT); reduce_uninit())
CXX(c ? 0 : largest(TILE(3) + 32 * r, 32, 1), llk_unpack_AB_reduce_init<MAX, REDUCE_ROW>(CB_A, CB_B);
    llk_math_reduce_init<MAX, REDUCE_ROW>(); llk_pack_reduce_mask_config<REDUCE_ROW>();
    reduce_tile<MAX, REDUCE_ROW>(CB_A, CB_B, 3, 1, 4); shown = 4)
CXX(A(0), llk_pack_reduce_mask_config<REDUCE_ROW>(); llk_pack_reduce_mask_clear())
CXX(c ? 0 : largest(TILE(3) + 32 * r, 32, 1), cb_pop_front(CB_B, 1); reduce_block_max_row_init<2>(CB_OUT);
    reduce_block_max_row<2>(CB_A, CB_B, 2, 4); shown = 4)
CXX(A(0), reduce_block_max_row_init<2>(CB_OUT); reduce_block_max_row_uninit(CB_A))
SECOND(c ? 0 : row_sum(TILE(2), 1, r), reduce_init<SUM, REDUCE_ROW>(CB_A, CB_B, CB_OUT);
       reduce_block<SUM, REDUCE_ROW>(CB_A, CB_B, 1, 1, 4, 2); shown = 5)

/* The second tile of a window, whose rows have 64 values. Tile 2 of A has no positive value. */
ONLY_C(r ? 0 : window_pool(&run, true, 5, c), cb_pop_front(CB_A, 2); tilizeA_B_reduce_init(POOL_MAX, CB_A, CB_B, 2);
  unpack_tilizeA_B_block(true, CB_A, CB_B, 2, 1, 2, 5); reduce_tile_math(POOL_MAX, 4, 2); reduce_tile_math(POOL_MAX, 5, 2); shown = 5)
ONLY_C(r ? 0 : window_pool(&run, false, 18, c), cb_pop_front(CB_A, 2); tilizeA_B_reduce_init(POOL_SUM, CB_A, CB_B, 2);
  unpack_tilizeA_B_block(false, CB_A, CB_B, 2, 1, 4, 9); reduce_tile_math(POOL_SUM, 4, 4); reduce_tile_math(POOL_SUM, 5, 4); shown = 5)
ONLY_C(A(1), tilizeA_B_reduce_init(POOL_SUM, CB_A, CB_B, 2); unpack_tilizeA_B_uninit(CB_A); copy())
CXX(r ? 0 : window_pool(&run, true, 5, c), cb_pop_front(CB_A, 2); FULL_INIT(tilizeA_B_reduce_init(CB_A, CB_B, 2, CB_OUT, 2, 5));
    unpack_tilizeA_B_block(CB_A, CB_B, 2, 1, 2, 5); reduce_tile_math(4, 2); reduce_tile_math(5, 2); shown = 5)
CXX(r ? 0 : 2 * window_pool(&run, false, 32, c), cb_pop_front(CB_A, 2);
    llk_unpack_tilizeA_B_init(CB_A, CB_B, 2); llk_math_reduce_init<SUM, REDUCE_COL>();
    for (int round = 0; round < 2; round++) unpack_tilizeA_B_block<false, true, false, true>(CB_A, CB_B, 2, 1);
    for (int tile = 0; tile < 4; tile++) reduce_tile_math<SUM, REDUCE_COL>(4 + tile % 2); shown = 5)
CXX(A(1), tilizeA_B_reduce_init(CB_A, CB_B, 2); unpack_tilizeA_B_uninit(CB_A); copy())
