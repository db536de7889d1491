/* The SFPU's work across a tile. */
/* clang-format off */

CXX(column_sum(run.a, 32, 32, c) + column_sum(run.a, 0, r + 1, c), cumsum_tile_init(); cumsum_tile(1); cumsum_tile(0, false))
CXX(moving_average(run.a, r, c), cumsum_tile_init(); cumsum_tile(2); ema_init(BITS_OF_HALF, BITS_OF_TWO); ema_clear_previous_output(); ema_tile(0); shown = 1)
CXX(c % 2 ? at(run.a, 0, r, c - 1) : -at(run.a, 0, r, c + 1), alt_complex_rotate90_tile_init(); alt_complex_rotate90_tile(0))
CXX(A(1) + (r < 31 ? at(run.a, 0, 30 - r, c) : 0), reshuffle_rows_tile_init(); reshuffle_rows_tile(0, reversed_rows()); shown = 1)
CXX(r < 4 ? A(0) + A(1) : A(2), sfpu_add_top_row_init(); sfpu_add_top_row<DataFormat::Float32>(0, 1, 2); shown = 2)
CXX(r < 4 ? A(1) + A(2) : A(0), sfpu_add_top_row_init(); ON_INTEGERS(sfpu_add_top_row<DataFormat::Int32>(1, 2, 0)))
CXX(r < 16 && c < 16 ? vector_product(run.a, r, c) : ANY, tiled_prod_tile_init(); tiled_prod_tile(0))
CXX(r < 4 && c == 16 ? A(0) * vector_product(run.a, r + 12, 1) : ANY, tiled_prod_tile_init(); tiled_prod_tile(0))
/* A triangle of ones undoes a running sum. */
SECOND(A(0) - (r ? at(run.a, 0, r - 1, c) : 0), triangle_solve_tile_init(); triangle_solve_tile(CB_B, 1, 0, 4); shown = 4)
SECOND(r == 2 ? A(0) + at(run.b, 0, 2, 0) * A_ROW(0) + at(run.b, 0, 2, 1) * (at(run.a, 0, 1, c) + at(run.b, 0, 1, 0) * A_ROW(0)) : ANY,
       triangle_solve_tile_init(); triangle_solve_tile<DataFormat::Float32, true>(CB_B, 0, 0, 4); shown = 4)

CXX(A(0) + A(1), sfpu_sum_int_init(); ON_INTEGERS(sfpu_add_int(0)))
CXX(r < 4 ? every_fourth_row(run.a, r, c) : ANY, sfpu_sum_int_init(); ON_INTEGERS(sfpu_sum_int_col(0)))
CXX(c ? ANY : A(0) + at(run.a, 0, r, 1) + at(run.a, 0, r, 16) + at(run.a, 0, r, 17), sfpu_sum_int_init(); ON_INTEGERS(sfpu_sum_int_row(0)))
CXX(r < 4 ? column_sum(run.a, 4 * r, r ? 16 - 4 * r : 32, c) : A(0), sfpu_reduce_init<SUM, DataFormat::Int32>(); ON_INTEGERS(sfpu_reduce<SUM, DataFormat::Int32>(0)))
CXX(r < 4 ? column_sum(run.a, 4 * r, r ? 16 - 4 * r : 32, c) / 32 : A(0), sfpu_reduce_init<AVG, DataFormat::Float32>(); sfpu_reduce<AVG, DataFormat::Float32>(0))
CXX(r == 0 ? largest(TILE(0) + c, 32, 32) : r < 4 ? fmaxf(runner_up(TILE(0) + c, r), runner_up(TILE(0) + 512 + c, r)) : A(0),
    sfpu_reduce_init<MAX, DataFormat::Float32>(); sfpu_reduce<MAX, DataFormat::Float32>(0))
CXX(c ? ANY : largest(TILE(3) + 32 * r, 32, 1), sfpu_reduce_init<MAX, DataFormat::Float32>(); sfpu_reduce<MAX, DataFormat::Float32, REDUCE_ROW>(0, 2, 2); shown = 2)
CXX(c ? ANY : -largest(TILE(3) + 32 * r, 32, 1), negative_tile_init(); negative_tile(3);
    sfpu_reduce<MIN, DataFormat::Float32, REDUCE_ROW>(3); shown = 3)

/* A seed gives the same numbers again. metal.c looks at how they are spread. */
CXX(0, sub_binary_tile_init(); rand_tile_init(7); rand_tile(0, 0, BITS_OF_TWO); rand_tile_init(7); rand_tile(1, 0, BITS_OF_TWO);
    sub_binary_tile(0, 1, 0))
CXX(2 * A(0), dropout_kernel_init(7); dropout_tile(0, 0, BITS_OF_TWO))
CXX(A(3), stochastic_round_tile(3); shown = 3)

/* The best 32 of each column of slots 0 and 1. A stable sort also has one right order of the indices. */
CXX(at(run.a, 0, place_of_best(run.a, r, c), c), topk_tile_init(); load_indices(); SORTS(false, false, false, Unset))
CXX(at(run.a, 0, place_of_best(run.a, 63 - r, c), c), topk_tile_init(); topk_local_sort(0, true, 5))
SECOND(place_of_best(run.a, r, c), topk_tile_init(); load_indices(); negate_zeros(); topk_canonicalize_negzero_values(0);
       SORTS(true, false, false, Descending); topk_finalize_uint16_indices(2); show_integers(2))
SECOND(place_of_best(run.a, r, c), topk_tile_init<true>(); load_indices(); topk_fuse_tile<true>(0); SORTS(false, true, false, Unset);
       topk_defuse_tile<true>(0, 1); topk_uint16_move_dest_tile_to_pack_half(2); show_integers(2))
SECOND(1, fill_tile_init(); fill_tile(0, topk_tie_order_from_global_direction(true) == TopkTieOrder::Descending))
SECOND(at(run.a, 1, r, c), topk_tile_init<true>(); load_indices(); topk_fuse_tile<false>(0); topk_defuse_tile<false>(0, 2); shown = 1)
SECOND(place_of_best(run.a, r, c), topk_tile_init<false, true>(); load_indices(); negate_zeros(); topk_stamp_local_positions<true>(0);
       SORTS(false, false, true, Unset); show_integers(2))
SECOND(A(1) < 0 ? 64 + r : 255 - 64 - r, topk_tile_init(); topk_stamp_tile_rank_range<true, 8>(0, 1, 64); bitwise_and_tile(1, 0xFF);
       show_integers(1))
SECOND(A(0), topk_tile_init(); topk_stamp_local_positions<true>(0); topk_strip_rank_tags(0); topk_uint16_prepare_value_tile_for_pack(0))

/* The values are tile 3 of A, and tile 0 stands for their indices. */
CXX(r ? ANY : largest(TILE(3) + c, 9, 32), max_reduce_with_indices_init(); max_reduce_with_indices(3, 0); shown = 3)
CXX(r ? ANY : at(run.a, 0, place_of_largest(TILE(3) + c, 9, 32), c), max_reduce_with_indices_init(); max_reduce_with_indices(3, 0))
CXX(r > 1 || c > 15 ? ANY : largest_of_rows(TILE(3), 16 * r + c), max_reduce_with_indices_init<DataLayout::ROW_MAJOR>();
    for (uint32_t chunk = 0; chunk < 2; chunk++) {
        copy_tile(CB_A, 3 - chunk, 4);
        max_reduce_with_indices<32, DataLayout::ROW_MAJOR, true>(4, 0, chunk);
    } shown = 4)

/* The mean and variance of the first 40 rows of A */
ONLY_C(r ? ANY : MEAN(40), welford_init(); welford_update(0, 0, 0, NULL); welford_update_rows(0, 1, 32, 0, 8, NULL);
  welford_save_state(2, 3); welford_clear(); welford_restore_state(2, 3); welford_finalize_to_row(0, 4, 39, NULL); shown = 4)
ONLY_C(IN_LANES(1, VARIANCE_AT(32, LANE)), welford_update(0, 1, 0, NULL); welford_clear(); welford_update(0, 0, 0, NULL);
  welford_finalize_to_face(0, 4, 1, 31, NULL); shown = 5)
CXX(r ? ANY : VARIANCE_AT(40, c), welford_init(); welford_update<0>(0, 0, {}); welford_update_rows<0>(1, 32, 0, 8, {});
    welford_save_state(2, 3); welford_clear(); welford_restore_state(2, 3); welford_init<WelfordInitMode::PreserveStats>();
    welford_finalize_to_row<0>(4, 39, {}); shown = 5)
CXX(IN_LANES(0, VARIANCE_AT(32, LANE)), welford_init(); welford_update<0>(1, 0, {}); welford_init(); welford_update<0>(0, 0, {});
    welford_finalize_to_face<0>(4, 31, {}); shown = 5)
SECOND(A(1), add(); welford_reinit(CB_A); copy_tile(CB_A, 1, 0))

/* The same of 32 rows, in two passes */
SECOND(fabs(A(0)), two_pass_stats_init_shifted(); abs_tile(0))
SECOND(r ? ANY : MEAN(32), two_passes(0); two_pass_stats_finalize_to_row(4, ONE_OVER_32); shown = 4)
SECOND(r ? ANY : VARIANCE_AT(32, c), two_passes(0); two_pass_stats_finalize_to_row<true, false>(4, ONE_OVER_32); shown = 5)
SECOND(IN_LANES(2, VARIANCE_AT(32, LANE)), two_passes(0); two_pass_stats_finalize_to_face(4, 2, ONE_OVER_32); shown = 5)
SECOND(r ? ANY : column_squares(run.a, 0, 32, c, 0) / 32, two_passes(1); two_pass_stats_clear();
       two_pass_stats_update_shifted_rows<TwoPassAccumulation::CentredM2>(0, 0, 32); two_pass_stats_finalize_to_row(4, ONE_OVER_32); shown = 5)
SECOND(r ? ANY : MEAN(32), two_passes(0); two_pass_stats_switch_group<false>(6, 1, 2); two_passes(1);
       two_pass_stats_switch_group<false>(6, 2, 1); two_pass_stats_finalize_to_row(4, ONE_OVER_32); shown = 4)
SECOND(r == 0 ? A(0) : r == 16 ? A_ROW(0) - MEAN(32) : ANY, two_passes(0); two_pass_stats_save_anchor(3); two_pass_stats_save_state(6);
       two_passes(1); two_pass_stats_restore_anchor(3); welford_restore_state(6);
       two_pass_stats_finalize_split_mean_to_row(4, ONE_OVER_32); shown = 4)
