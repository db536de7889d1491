/* What the tests and their kernels share. A kernel holds many scenarios and runs the one that its argument names, so
 * that it is compiled once. */
#pragma once

enum {
    CB_A = 0,
    CB_B = 1,
    CB_OUT = 16,
    CB_ONE_PAGE = 20, /* these two have the format of the inputs */
    CB_THREE_PAGES,
    CB_FLOAT32,
    CB_FLOAT32_AS_BFLOAT16,
    CB_BFP8,
    CB_INT32,
    CB_SHORT_PAGES,
    CB_HALF_ROW,
    CB_UINT16,
    CB_UNDECLARED,
};
enum { INPUT_PAGES = 8, ROUNDS = 12 };
/* The kernels in calls/ take the number of a case, or this. */
enum { EVERY_SFPU_ROW = 0xFFFF };

/* clang-format off */
#define OPERATIONS(X) \
    X(eltwise) X(broadcasts) X(dest_reuse) X(transposes) X(matmul) X(matmul_of_changed_page) X(reductions) \
    X(packing) X(through_other_formats) X(copy_one) X(tilize) X(untilize) X(sfpu) X(welford) \
    X(print_slot) X(reconfig_while_accumulating)
#define ORDERS(X) \
    X(reserve_before_pop) X(pack_before_pop) X(recycle_without_pack) X(pack_before_commit) \
    X(wait_for_own_page_before_commit) X(wait_for_own_page_before_push) X(math_after_commit) \
    X(math_two_sections_ahead) X(surplus_calls) X(pack_before_reserve) X(read_without_wait) \
    X(accumulate_round_the_buffer) X(loose_inits) X(move_own_read_pointer) X(turn_own_buffer) \
    X(pop_of_an_unused_buffer)
#define FAULTS(X) \
    X(slot_beyond_capacity) X(block_beyond_capacity) X(mask_beyond_capacity) X(no_commit) \
    X(no_commit_before_own_page) X(no_release) X(no_wait) X(no_acquire) X(surplus_release) X(init_replaced_by_copy) \
    X(init_of_another_operation) X(init_of_another_dimension) X(no_startup) X(tilize_left_on) X(untilize_left_on) \
    X(reduce_mask_left_on) X(packer_in_old_format) X(reconfig_from_wrong_buffer) X(matmul_formats_swapped) \
    X(accumulate_first_block) X(accumulate_block_floats) X(accumulate_in_two_formats) X(overwrite_partial_sum) \
    X(undeclared_buffer) X(pages_shorter_than_tiles) X(pack_across_the_end) X(pack_beyond_the_buffer) \
    X(read_beyond_the_wait) X(read_with_no_wait) X(pack_with_no_reserve) X(integers_in_the_matrix_unit) \
    X(rows_beyond_the_tile) X(pop_across_the_end) X(pop_of_the_wrong_buffer) X(read_after_an_idle_pop) \
    X(tilize_of_another_width) X(tilize_of_its_width) X(untilize_of_another_width) X(untilize_of_its_width) \
    X(block_of_another_order) X(block_of_the_same_order) X(term_overwritten) X(term_read_first) X(page_overwritten) \
    X(add_of_both_inputs) X(block_of_another_depth) X(block_whose_depth_is_the_calls) X(product_overwritten) \
    X(term_overwritten_early) X(function_of_another_slot) X(pack_of_another_slot) X(pack_beside_a_function) X(zeros_beside_a_result) \
    X(result_dropped)
#define HABITS(X) \
    X(read_on_past_the_end) X(read_from_past_the_end) X(wait_for_some_rows) X(wait_for_some_tiles) \
    X(init_absent_buffer) X(read_absent_buffer) X(pack_floats_as_integers) X(pack_floats_as_bfloat16) \
    X(exp_of_a_reduction) X(exp_of_a_copy) X(first_sections_unacquired) X(third_section_unacquired) \
    X(accumulate_onto_an_input) X(accumulate_onto_nothing) X(sum_for_the_writer) X(sum_for_nobody) \
    X(stamp_minus_10000) X(stamp_minus_100) X(stamp_and_drop) \
    X(mask_with_minus_10000) X(mask_with_minus_100) X(pack_a_row_into_half_a_row) X(pack_two_rows_into_half_a_row) \
    X(scalar_in_a_small_page) X(row_in_a_small_page) X(multiply_by_own_uint16) X(multiply_by_given_uint16)
#define PROCESSORS(X) \
    X(private_variables) X(words_by_mail) X(more_mail_than_fits) X(mail_behind_a_pop) X(pack_orders_unpack) \
    X(spin_on_the_packer) X(three_sections_ahead) X(fidelity_of_the_init) X(read_behind_the_banks) \
    X(read_before_the_pack) X(unpack_alone) X(math_alone) X(math_of_another_kind) X(call_on_the_wrong_processor) \
    X(semaphore_never_posted) X(mail_never_sent) X(full_init_before_the_pack)
#define FIRST_GENERATION(X) \
    X(first_spellings) X(layouts) X(welford_with_a_table) X(random_numbers) X(topk) X(reduce_in_blocks) \
    X(reduce_with_strides)
#define SECOND_GENERATION(X) \
    X(second_spellings) X(row_sum_by_matmul) X(two_pass_statistics) X(window_never_unpacked) \
    X(window_of_other_faces) X(window_without_padding) X(window_mode_left_on) X(exp_beyond_a_face) \
    X(exp_on_parts_of_faces)
/* clang-format on */

#define SCENARIO(name) SCENARIO_##name
#define SCENARIO_ENUMERATOR(name) SCENARIO(name),
#define ALL_SCENARIOS(X)                                                                                               \
    OPERATIONS(X) ORDERS(X) FAULTS(X) HABITS(X) PROCESSORS(X) FIRST_GENERATION(X) SECOND_GENERATION(X)
enum { ALL_SCENARIOS(SCENARIO_ENUMERATOR) };

#define SCENARIO_CASE(name)                                                                                            \
    case SCENARIO(name):                                                                                               \
        name();                                                                                                        \
        break;
#define RUN_SCENARIO(list)                                                                                             \
    switch (ttk_arg(false, 0)) {                                                                                       \
        list(SCENARIO_CASE) default : ttk_unsupported("this scenario");                                                \
    }
