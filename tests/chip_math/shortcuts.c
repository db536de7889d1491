/* The shortcuts from L1 to DST, and the one-pass addition to L1, must give the bits of the portable steps. */
#include <criterion/criterion.h>

#include "tests/chip_math/tiles.h"

enum { MOST_TILES = 16, POOL_TILES = 24, TILE_BYTES = 2 * TTG_TILE_VALUES };

static struct ttg_tile_math portable, tuned;
static uint64_t seed = 1;

static void start(void)
{
    SKIP_WITHOUT_TUNED_CODE();
    portable = fast_math(TTG_ISA_PORTABLE);
}

TestSuite(shortcuts, .init = start);

static uint32_t below(uint32_t limit) { return random_word(&seed) % limit; }

static struct ttg_math_mode mode_but_hifi3(uint32_t n)
{
    static const uint32_t modes[] = {0, 1, 3, 4, 5, 7};
    return mode_at(modes[n % COUNT(modes)]);
}

/* Keeps the bits as they are, which the packer would not. */
static void write_tile(uint8_t *l1, enum inputs kind, enum ttg_format format)
{
    const struct ttg_tile tile = random_tile(&seed, kind, format);
    const size_t bytes = format == TTG_FLOAT32 ? 4 : 2;
    FOR_EACH_VALUE (i)
        memcpy(l1 + i * bytes, (const uint8_t *)&tile.bits[i] + 4 - bytes, bytes);
}

static bool is_nan(uint32_t word) { return (word & ~TTG_SIGN) > TTG_EXPONENT; }

/* Which of two NaNs survives is the compiler's choice, and rounding one with a full payload may wrap it. */
static void assert_same(const struct ttg_tile *want, const struct ttg_tile *got, uint32_t n)
{
    FOR_EACH_VALUE (i)
        if (want->bits[i] != got->bits[i] && !(is_nan(want->bits[i]) && is_nan(got->bits[i])))
            cr_assert_fail("%s, case %u, word %u: %08x in steps, %08x at once", tuned.isa_name, n, i, want->bits[i],
                           got->bits[i]);
}

Test(shortcuts, eltwise_from_l1_is_unpacking_and_then_eltwise)
{
    static uint8_t l1[2][sizeof(struct ttg_tile) + 1];
    FOR_EACH_TUNED_CASE (n, 6 * 3 * 4 * 4 * 2, &tuned) {
        const struct ttg_math_mode mode = mode_but_hifi3(n);
        const struct ttg_l1_eltwise call = {.a = l1[0] + 1,
                                            .b = l1[1] + 1,
                                            .a_format = n / 6 % 2 ? TTG_FLOAT32 : TTG_BFLOAT16,
                                            .b_format = n / 12 % 2 ? TTG_FLOAT32 : TTG_BFLOAT16,
                                            .op = n / 24 % 3,
                                            .broadcast = n / 72 % 4,
                                            .row = below(TTG_TILE_SIDE)};
        write_tile(l1[0] + 1, n / 288 ? SPECIAL : below(SPECIAL), call.a_format);
        write_tile(l1[1] + 1, n / 288 ? SPECIAL : below(SPECIAL), call.b_format);
        struct ttg_tile a, b, want, got;
        portable.unpack(&a, call.a, call.a_format, source_of(mode));
        portable.unpack(&b, call.b, call.b_format, source_of(mode));
        portable.broadcast(&b, call.broadcast, call.row);
        portable.eltwise(&want, &a, &b, call.op, false, mode);
        tuned.from_l1.eltwise(&got, &call, mode);
        assert_same(&want, &got, n);
    }
}

/* Only one value of a row, since the sign of a sum of NaNs is the compiler's choice. */
static void spoil_each_row(uint8_t *l1, enum ttg_format format)
{
    static const uint16_t upper_halves[] = {0x7F80, 0xFF80, 0x7FC0, 0xFFC0, 0x0001, 0x8000};
    const size_t bytes = format == TTG_FLOAT32 ? 4 : 2;
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
        memcpy(l1 + (ttg_tile_position(row, below(TTG_TILE_SIDE)) + 1) * bytes - 2,
               &upper_halves[below(COUNT(upper_halves))], 2);
}

Test(shortcuts, row_sums_from_l1_are_unpacking_and_then_reduce)
{
    static uint8_t l1[2][sizeof(struct ttg_tile) + 1];
    FOR_EACH_TUNED_CASE (n, 6 * 4 * 4 * 6, &tuned) {
        const struct ttg_math_mode mode = mode_but_hifi3(n);
        struct ttg_l1_row_sums call = {.data = l1[0] + 1,
                                       .scaler = l1[1] + 1,
                                       .data_format = n / 6 % 2 ? TTG_FLOAT32 : TTG_BFLOAT16,
                                       .scaler_format = n / 12 % 2 ? TTG_FLOAT32 : TTG_BFLOAT16,
                                       .reduction = {.dim = TTG_DIM_ROW,
                                                     .dst_cleared = n / 24 % 2,
                                                     .enforce_fp32 = n / 48 % 2 && ttg_dst_is_wide(mode.dst_format)}};
        call.reduction.source = call.data_format == TTG_FLOAT32 ? source_of(mode) : TTG_BFLOAT16;
        write_tile(l1[0] + 1, n < 96 ? NORMAL : below(SPECIAL), call.data_format);
        write_tile(l1[1] + 1, n < 96 ? ZERO_HEAVY : below(SPECIAL), call.scaler_format);
        if (n < 96)
            spoil_each_row(l1[0] + 1, call.data_format);
        struct ttg_tile data, scaler,
            want = random_tile(&seed, NORMAL, ttg_dst_is_wide(mode.dst_format) ? TTG_FLOAT32 : TTG_BFLOAT16);
        struct ttg_tile got = want;
        portable.unpack(&data, call.data, call.data_format, source_of(mode));
        portable.unpack(&scaler, call.scaler, call.scaler_format, source_of(mode));
        portable.reduce(&want, &data, &scaler, &call.reduction, mode);
        tuned.from_l1.row_sums(&got, &call, mode);
        assert_same(&want, &got, n);
    }
}

static void multiply_in_steps(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode)
{
    static struct ttg_matmul_operand left, right;
    for (uint32_t step = 0; step < chain->steps; step++) {
        for (size_t tile = 0; tile < (size_t)chain->rows * chain->columns; tile++) {
            portable.prepare_left(&left, chain->left[step] + tile / chain->columns * chain->left_stride, TTG_BFLOAT16,
                                  mode);
            portable.prepare_right(&right, chain->right[step] + tile % chain->columns * chain->right_stride,
                                   TTG_BFLOAT16, false, mode);
            portable.matmul(&dst[tile], &left, &right, mode);
        }
    }
}

Test(shortcuts, a_chain_is_its_products_one_after_another)
{
    static const uint32_t shapes[][2] = {{1, 1}, {1, 2}, {2, 1}, {3, 2}, {4, 2}, {1, 8}, {5, 3}, {16, 1}};
    static const enum inputs kinds[] = {NORMAL, WIDE, ZERO_HEAVY, TIES, FULL};
    static uint8_t l1[POOL_TILES * TILE_BYTES + 1];
    static struct ttg_tile want[MOST_TILES + 1], got[MOST_TILES + 1];
    FOR_EACH_TUNED_CASE (n, 6 * COUNT(shapes), &tuned) {
        const struct ttg_math_mode mode = mode_but_hifi3(n / COUNT(shapes));
        struct ttg_product_chain chain = {.rows = shapes[n % COUNT(shapes)][0],
                                          .columns = shapes[n % COUNT(shapes)][1],
                                          .steps = n % COUNT(shapes) < 2 ? TTG_CHAIN_STEPS : 1 + below(4),
                                          .right_stride = TILE_BYTES,
                                          .from_zero = below(2),
                                          .follows_on = below(2),
                                          .upcoming_bytes = 4096};
        chain.left_stride = chain.rows < 5 ? below(3) * TILE_BYTES : TILE_BYTES;
        for (size_t tile = 0; tile < POOL_TILES; tile++)
            write_tile(l1 + 1 + tile * TILE_BYTES, kinds[n % COUNT(kinds)], TTG_BFLOAT16);
        for (uint32_t step = 0; step < chain.steps; step++) {
            chain.left[step] = l1 + 1 + (size_t)below(POOL_TILES - MOST_TILES) * TILE_BYTES;
            chain.right[step] = l1 + 1 + (size_t)below(POOL_TILES - MOST_TILES) * TILE_BYTES;
        }
        const uint32_t tiles = chain.rows * chain.columns;
        for (uint32_t tile = 0; tile <= tiles; tile++) {
            got[tile] = random_tile(&seed, NORMAL, ttg_dst_is_wide(mode.dst_format) ? TTG_FLOAT32 : TTG_BFLOAT16);
            want[tile] = chain.from_zero && tile < tiles ? constant_tile(0) : got[tile];
        }
        multiply_in_steps(want, &chain, mode);
        tuned.from_l1.matmul_chain(got, &chain, mode);
        for (uint32_t tile = 0; tile <= tiles; tile++)
            assert_same(&want[tile], &got[tile], n);
    }
}

Test(shortcuts, one_special_pair_among_ordinary_sums_is_added_as_the_packer_does)
{
    static const uint16_t edges[] = {0x0000, 0x0001, 0x007F, 0x0080, 0x0081, 0x0D7F, 0x0D80,
                                     0x0D81, 0x3F80, 0x7F7F, 0x7F80, 0x7FC0, 0x7FFF};
    const struct ttg_pack_settings settings = {.format = TTG_BFLOAT16, .accumulate = true};
    const struct ttg_tile ordinary = random_tile(&seed, NORMAL, TTG_BFLOAT16);
    uint16_t before[TTG_TILE_VALUES], want[TTG_TILE_VALUES], got[TTG_TILE_VALUES];
    write_tile((uint8_t *)before, NORMAL, TTG_BFLOAT16);
    FOR_EACH_TUNED_CASE (n, 4 * COUNT(edges) * COUNT(edges), &tuned) {
        const uint32_t at = below(TTG_TILE_VALUES);
        struct ttg_tile dst = ordinary;
        dst.bits[at] = (uint32_t)edges[n / 4 % COUNT(edges)] << 16 | (n & 1 ? TTG_SIGN : 0);
        memcpy(want, before, sizeof want);
        want[at] = (uint16_t)(edges[n / 4 / COUNT(edges)] | (n & 2 ? 0x8000 : 0));
        memcpy(got, want, sizeof got);
        portable.pack(want, &dst, &settings);
        tuned.pack(got, &dst, &settings);
        if (memcmp(want, got, sizeof got) != 0)
            cr_assert_fail("case %u: %04x in portable code, %04x with %s", n, want[at], got[at], tuned.isa_name);
    }
}
