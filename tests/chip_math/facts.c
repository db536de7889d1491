/* Results that can be worked out by hand, on every instruction set. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/chip_math/tiles.h"

static struct ttg_tile_math math;
static const struct ttg_math_mode wide = {4, true}, narrow = {4, false};

static bool use_isa(enum ttg_isa isa)
{
    return isa < TTG_ISAS && ttg_tile_math_init(&math, (struct ttg_math_choice){.isa = isa, .defect = true});
}

#define FOR_EACH_ISA(isa) for (enum ttg_isa isa = TTG_ISA_PORTABLE; use_isa(isa); (isa)++)
#define assert_bits(got, expected)                                                                                     \
    cr_assert_eq(ttg_float_bits(got), ttg_float_bits(expected), "%s: %a, not %a", math.isa_name, (double)(got),        \
                 (double)(expected))

static float eltwise(float a, enum ttg_eltwise_op op, float b, struct ttg_math_mode mode)
{
    struct ttg_tile x = constant_tile(a), y = constant_tile(b);
    math.eltwise(&x, &x, &y, op, false, mode);
    return x.values[77];
}

static float at(const struct ttg_tile *tile, uint32_t row, uint32_t column)
{
    return tile->values[ttg_tile_position(row, column)];
}

static struct ttg_tile numbered_tile(void)
{
    struct ttg_tile tile;
    FOR_EACH_VALUE (i)
        tile.values[face_order(i)] = (float)i;
    return tile;
}

static struct ttg_tile through_l1(const struct ttg_tile *dst, struct ttg_pack_settings settings)
{
    struct ttg_tile l1, tile;
    math.pack(&l1, dst, &settings);
    math.unpack(&tile, &l1, settings.format, TTG_FLOAT32);
    return tile;
}

static float packed(float value, struct ttg_pack_settings settings)
{
    struct ttg_tile dst = constant_tile(value);
    return through_l1(&dst, settings).values[5];
}

Test(facts, addition_rounds_onto_the_grid_of_the_larger_operand)
{
    FOR_EACH_ISA (isa) {
        assert_bits(eltwise(1, TTG_ELTWISE_ADD, 0x1p-12F, wide), 1);
        assert_bits(eltwise(1, TTG_ELTWISE_ADD, 0x1p-11F, wide), 1 + 0x1p-10F);
        assert_bits(eltwise(1, TTG_ELTWISE_SUB, 0x1p-11F, wide), 1 - 0x1p-10F);
        assert_bits(eltwise(-1, TTG_ELTWISE_SUB, 0x1p-8F, narrow), -1 - 0x1p-7F);
    }
}

Test(facts, infinity_is_a_large_number_and_zero_has_no_sign)
{
    FOR_EACH_ISA (isa) {
        assert_bits(eltwise(INFINITY, TTG_ELTWISE_MUL, 0, wide), 0);
        assert_bits(eltwise(INFINITY, TTG_ELTWISE_SUB, INFINITY, wide), 0);
        assert_bits(eltwise(INFINITY, TTG_ELTWISE_MUL, 0.5F, wide), 0x1p127F);
        assert_bits(eltwise(NAN, TTG_ELTWISE_ADD, 1, wide), INFINITY);
        assert_bits(eltwise(-1, TTG_ELTWISE_MUL, 0, narrow), 0);
        assert_bits(eltwise(0x1p-127F, TTG_ELTWISE_MUL, 0x1p100F, wide), 0);
        assert_bits(eltwise(0x1p-127F, TTG_ELTWISE_ADD, 0x1p-127F, wide), 0);
    }
}

Test(facts, each_phase_adds_the_next_pieces)
{
    const float all_ones = 2 - 0x1p-10F, a_high = 2 - 0x1p-4F, a = 2 - 0x1p-9F, b_high = 2 - 0x1p-6F;
    const float expected[] = {a_high * b_high, a * b_high, a * b_high + a_high * (all_ones - b_high), a * all_ones};
    FOR_EACH_ISA (isa) {
        for (uint32_t i = 0; i < 4; i++) {
            assert_bits(eltwise(all_ones, TTG_ELTWISE_MUL, all_ones, mode_at(4 + i)), expected[i]);
            struct ttg_tile full = constant_tile(all_ones), dst = {0};
            multiply_tiles(&math, &dst, &full, &full, mode_at(4 + i));
            assert_bits(dst.values[0], 32 * expected[i]);
        }
    }
}

Test(facts, lofi_cuts_the_right_matrix_to_five_bits)
{
    FOR_EACH_ISA (isa) {
        struct ttg_tile one = constant_tile(1), fine = constant_tile(1 + 0x1p-5F), cut = {0}, kept = {0};
        multiply_tiles(&math, &cut, &one, &fine, mode_at(0));
        multiply_tiles(&math, &kept, &fine, &one, mode_at(0));
        assert_bits(cut.values[0], 32);
        assert_bits(kept.values[0], 33);
    }
}

Test(facts, only_wormhole_magnifies_a_total_of_minus_one)
{
    FOR_EACH_ISA (isa) {
        for (int defect = 0; defect < 2; defect++) {
            ttg_tile_math_init(&math, (struct ttg_math_choice){.isa = isa, .defect = defect});
            struct ttg_tile one = constant_tile(1), dst = constant_tile(-1 - 0x1p-23F);
            math.eltwise(&dst, &one, &one, TTG_ELTWISE_MUL, true, mode_at(4));
            assert_bits(dst.values[0], defect ? -16.0F : -0x1p-23F);
        }
    }
}

/* DST holds 2^15, so its grid is 32 and the first group is -16 less one, two or three steps of 2^-10. That is past the
 * tie, but the first of two roundings lifts two steps back onto it, and a tie goes up. The second group cancels DST. */
Test(facts, a_narrow_dst_rounds_a_group_upwards_twice)
{
    FOR_EACH_ISA (isa) {
        for (int steps = 1; steps <= 3; steps++) {
            struct ttg_tile left = {0}, right = constant_tile(1.5F), dst = constant_tile(0x1p15F);
            for (uint32_t k = 0; k < 5; k++)
                left.values[k] = -1.75F;
            left.values[5] = -1.25F;
            left.values[6] = -1;
            left.values[7] = -0x1p-10F * (float)steps;
            left.values[8] = -0x1p15F;
            for (uint32_t k = 6; k <= 8; k++)
                right.values[ttg_tile_position(k, 0)] = 1;
            multiply_tiles(&math, &dst, &left, &right, mode_at(0));
            assert_bits(dst.values[0], steps == 3 ? -32.0F : 0.0F);
        }
    }
}

Test(facts, the_right_operand_may_be_transposed_as_it_is_prepared)
{
    FOR_EACH_ISA (isa) {
        uint64_t seed = 3;
        struct ttg_tile left = random_tile(&seed, NORMAL, TTG_BFLOAT16),
                        right = random_tile(&seed, NORMAL, TTG_BFLOAT16);
        struct ttg_tile at_once = {0}, beforehand = {0};
        struct ttg_matmul_operand operands[2];
        math.prepare_left(&operands[0], &left, TTG_FLOAT32, narrow);
        math.prepare_right(&operands[1], &right, TTG_FLOAT32, true, narrow);
        math.matmul(&at_once, &operands[0], &operands[1], narrow);
        math.transpose(&right);
        multiply_tiles(&math, &beforehand, &left, &right, narrow);
        cr_assert_arr_eq(at_once.bits, beforehand.bits, sizeof at_once);
    }
}

Test(facts, transpose_and_broadcast_move_the_right_values)
{
    FOR_EACH_ISA (isa) {
        struct ttg_tile turned = numbered_tile(), row = turned, column = turned, scalar = turned;
        scalar.values[0] = 9;
        math.transpose(&turned);
        math.broadcast(&row, TTG_BROADCAST_ROW, 17);
        math.broadcast(&column, TTG_BROADCAST_COLUMN, 0);
        math.broadcast(&scalar, TTG_BROADCAST_SCALAR, 0);
        FOR_EACH_VALUE (i) {
            uint32_t r = i / 32, c = i % 32;
            if (at(&turned, r, c) != (float)(c * 32 + r) || at(&row, r, c) != (float)(17 * 32 + c) ||
                at(&column, r, c) != (float)(r * 32) || at(&scalar, r, c) != 9)
                cr_assert_fail("%s: row %u, column %u", math.isa_name, r, c);
        }
    }
}

Test(facts, moves_flush_denormals_and_narrowing_truncates)
{
    FOR_EACH_ISA (isa) {
        struct ttg_tile source = {.values = {-0.0F, 0x1p-127F, NAN, 2 - 0x1p-20F}}, tile;
        math.move(&tile, &source, true);
        assert_bits(tile.values[0], 0);
        assert_bits(tile.values[1], 0);
        assert_bits(tile.values[2], INFINITY);
        math.move(&tile, &source, false);
        cr_assert(isnan(tile.values[2]));
        math.narrow(&tile, &source, TTG_TF32);
        assert_bits(tile.values[3], 2 - 0x1p-10F);
        math.narrow(&tile, &source, TTG_BFLOAT16);
        assert_bits(tile.values[3], 2 - 0x1p-7F);
    }
}

static struct ttg_tile reduced(struct ttg_tile data, struct ttg_tile scaler, struct ttg_reduction reduction)
{
    struct ttg_tile dst = {0};
    reduction.source = TTG_BFLOAT16;
    math.reduce(&dst, &data, &scaler, &reduction, wide);
    return dst;
}

Test(facts, a_scalar_sum_applies_the_scaler_twice)
{
    FOR_EACH_ISA (isa) {
        struct ttg_reduction sum = {.dim = TTG_DIM_SCALAR};
        assert_bits(reduced(constant_tile(1), constant_tile(0.25F), sum).values[0], 64);
    }
}

Test(facts, row_sums_are_narrowed_unless_fp32_is_enforced)
{
    FOR_EACH_ISA (isa) {
        struct ttg_tile data = constant_tile(8);
        data.values[ttg_tile_position(20, 3)] = 8.0625F;
        struct ttg_tile plain = reduced(data, constant_tile(1), (struct ttg_reduction){.dim = TTG_DIM_ROW});
        struct ttg_tile enforced =
            reduced(data, constant_tile(1), (struct ttg_reduction){.dim = TTG_DIM_ROW, .enforce_fp32 = true});
        assert_bits(at(&plain, 20, 0), 256);
        assert_bits(at(&enforced, 20, 0), 256.0625F);
    }
}

Test(facts, a_reloaded_row_sum_continues_only_if_it_was_packed_unmasked)
{
    FOR_EACH_ISA (isa) {
        struct ttg_reduction sum = {.dim = TTG_DIM_ROW, .source = TTG_BFLOAT16};
        struct ttg_tile one = constant_tile(1), partial = reduced(one, one, sum);
        for (int masked = 0; masked < 2; masked++) {
            struct ttg_tile dst =
                through_l1(&partial, (struct ttg_pack_settings){TTG_BFLOAT16, masked ? TTG_DIM_ROW : TTG_DIM_NONE,
                                                                .dst_format = TTG_DST_FLOAT32});
            math.reduce(&dst, &one, &one, &sum, wide);
            assert_bits(at(&dst, 21, 0), masked ? 32.0F : 64.0F);
        }
    }
}

Test(facts, a_maximum_ignores_cleared_dst_and_values_scaled_by_zero)
{
    FOR_EACH_ISA (isa) {
        for (enum ttg_dim dim = TTG_DIM_ROW; dim <= TTG_DIM_SCALAR; dim++) {
            struct ttg_tile data = constant_tile(-3), one = constant_tile(1);
            assert_bits(reduced(data, one, (struct ttg_reduction){dim, true, .dst_cleared = true}).values[0], -3);
            assert_bits(reduced(data, one, (struct ttg_reduction){dim, true, .dst_cleared = false}).values[0], 0);
        }
        struct ttg_tile data = constant_tile(-3), scaler = constant_tile(2.5F);
        data.values[ttg_tile_position(0, 31)] = 100;
        scaler.values[ttg_tile_position(0, 31)] = 0;
        struct ttg_reduction max = {.dim = TTG_DIM_ROW, .max = true, .dst_cleared = true};
        assert_bits(reduced(data, scaler, max).values[0], -6);
    }
}

Test(facts, edge_masks_keep_the_result_and_that_of_rows_also_column_16)
{
    FOR_EACH_ISA (isa) {
        for (enum ttg_dim dim = TTG_DIM_ROW; dim <= TTG_DIM_SCALAR; dim++) {
            struct ttg_tile dst = constant_tile(7);
            struct ttg_tile out = through_l1(&dst, (struct ttg_pack_settings){.format = TTG_FLOAT32, .edge_mask = dim});
            FOR_EACH_VALUE (i) {
                bool kept = dim == TTG_DIM_ROW ? i % 16 == 0 : dim == TTG_DIM_COLUMN ? i < 32 : i == 0;
                if (out.values[face_order(i)] != (kept ? 7.0F : 0))
                    cr_assert_fail("%s: mask %d, value %u", math.isa_name, dim, i);
            }
        }
    }
}

Test(facts, the_packer_rounds_ties_away_and_truncates_bfloat4)
{
    FOR_EACH_ISA (isa) {
        struct ttg_pack_settings bf16 = {.format = TTG_BFLOAT16, .dst_format = TTG_DST_FLOAT32};
        assert_bits(packed(1 + 0x1p-8F, bf16), 1 + 0x1p-7F);
        assert_bits(packed(-NAN, bf16), -INFINITY);
        assert_bits(packed(-0x1p-127F, bf16), 0);
        assert_bits(packed(1.49F, (struct ttg_pack_settings){.format = TTG_BFLOAT4_B, .dst_format = TTG_DST_FLOAT32}),
                    1.25F);
    }
}

Test(facts, relu_has_three_modes)
{
    static const float inputs[] = {-1, 1.5F, 2};
    static const float expected[][3] = {{-1, 1.5F, 2}, {0, 1.5F, 2}, {0, 0, 2}, {0, 1.5F, 1.5F}};
    FOR_EACH_ISA (isa) {
        for (uint32_t i = 0; i < 12; i++) {
            struct ttg_pack_settings settings = {.format = TTG_BFLOAT16, .relu = i / 3, .relu_threshold = 0x3FC0};
            assert_bits(packed(inputs[i % 3], settings), expected[i / 3][i % 3]);
        }
    }
}

Test(facts, l1_adds_with_ties_to_even_after_relu)
{
    FOR_EACH_ISA (isa) {
        struct ttg_tile l1, first = {.values = {1, 1 + 0x1p-7F, -5}}, second = {.values = {0x1p-8F, 0x1p-8F, -1}};
        math.pack(&l1, &first, &(struct ttg_pack_settings){.format = TTG_BFLOAT16});
        math.pack(&l1, &second, &(struct ttg_pack_settings){TTG_BFLOAT16, .relu = TTG_RELU_ZERO, .accumulate = true});
        math.unpack(&first, &l1, TTG_BFLOAT16, TTG_BFLOAT16);
        assert_bits(first.values[0], 1);
        assert_bits(first.values[1], 1 + 0x1p-6F);
        assert_bits(first.values[2], -5);
    }
}

Test(facts, integers_pass_whole_and_clamp_to_a_byte)
{
    FOR_EACH_ISA (isa) {
        struct ttg_tile dst = {.bits = {1, 300, TTG_SIGN | 2, INT32_MAX}};
        struct ttg_tile words =
            through_l1(&dst, (struct ttg_pack_settings){.format = TTG_INT32, .dst_format = TTG_DST_FLOAT32});
        cr_assert_arr_eq(words.bits, dst.bits, sizeof dst);
        struct ttg_tile bytes =
            through_l1(&dst, (struct ttg_pack_settings){.format = TTG_UINT8, .dst_format = TTG_DST_FLOAT32});
        cr_assert_arr_eq(bytes.bits, ((uint32_t[]){1, 255, 0, 255}), 16);
        const struct ttg_tile cells = {.bits = {ttg_word_of_cell(300)}};
        math.pack(bytes.bits, &cells, &(struct ttg_pack_settings){.format = TTG_UINT16});
        cr_assert_eq(bytes.bits[0], 300);
        math.pack(&words, &dst,
                  &(struct ttg_pack_settings){.format = TTG_INT32, .dst_format = TTG_DST_FLOAT32, .accumulate = true});
        cr_assert_arr_eq(words.bits, ((uint32_t[]){2, 600, TTG_SIGN | 4, INT32_MAX}), 16);
    }
}
