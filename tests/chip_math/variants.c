/* Every instruction set of this processor must give the portable code's bits. */
#include <criterion/criterion.h>
#include <math.h>
#include <sys/param.h>

#include "tests/chip_math/tiles.h"

/* A longer search is a matter of building with -DROUNDS=1000. */
#ifndef ROUNDS
#define ROUNDS 2
#endif

static struct ttg_tile_math tables[2];
static uint64_t seed = 1;

static void start(void) { SKIP_WITHOUT_TUNED_CODE(); }

TestSuite(variants, .init = start);

/* Every kind of input meets every mode and instruction set, on Wormhole in even rounds and on Blackhole in odd ones. */
#define FOR_EACH_CASE(n) for (uint32_t n = 0; start_case(n); (n)++)

static bool start_case(uint32_t n)
{
    const uint32_t round = n / (MODES * KINDS_OF_INPUT);
    const enum ttg_isa isa = TTG_ISA_AVX2 + round / ROUNDS;
    ttg_tile_math_init(&tables[0], (struct ttg_math_choice){.isa = TTG_ISA_PORTABLE, .defect = round % 2 == 0});
    return ttg_tile_math_init(&tables[1], (struct ttg_math_choice){.isa = isa, .defect = round % 2 == 0});
}

static struct ttg_math_mode mode_of(uint32_t n) { return mode_at(n % MODES); }
static enum inputs kind_of(uint32_t n) { return n / MODES % KINDS_OF_INPUT; }
static struct ttg_tile operand(uint32_t n) { return random_tile(&seed, kind_of(n), source_of(mode_of(n))); }

/* Half the time DST is of another kind than the operands, and scaled so that it dwarfs them or they dwarf it. */
static void start_dst(struct ttg_tile dst[2], uint32_t n)
{
    bool other = random_word(&seed) % 2;
    enum inputs kind = other ? random_word(&seed) % KINDS_OF_INPUT : kind_of(n);
    dst[0] = random_tile(&seed, kind, ttg_dst_is_wide(mode_of(n).dst_format) ? TTG_FLOAT32 : TTG_BFLOAT16);
    uint32_t scale = (random_word(&seed) % 32 - 12) << 23;
    FOR_EACH_VALUE (i)
        dst[0].bits[i] += other && dst[0].bits[i] & TTG_EXPONENT ? scale : 0;
    dst[1] = dst[0];
}

static void assert_same(const struct ttg_tile tiles[2], uint32_t n)
{
    FOR_EACH_VALUE (i)
        if (tiles[0].bits[i] != tiles[1].bits[i])
            cr_assert_fail("case %u, word %u: portable %08x, %s %08x", n, i, tiles[0].bits[i], tables[1].isa_name,
                           tiles[1].bits[i]);
}

Test(variants, agree_on_matmul)
{
    FOR_EACH_CASE (n) {
        struct ttg_tile dst[2] = {0};
        for (int step = 0; step < 3; step++) {
            if (step == 2)
                start_dst(dst, n);
            struct ttg_tile left = operand(n), right = operand(step == 1 ? n + MODES : n);
            for (int t = 0; t < 2; t++)
                multiply_tiles(&tables[t], &dst[t], &left, &right, mode_of(n));
            assert_same(dst, n);
        }
    }
}

/* Fills the second group of a column so that it sums to so many steps of 2^-10. Its first lanes meet 127/64 in the left
 * operand, and its last two meet 1. */
static void spell_group_sum(struct ttg_tile *right, uint32_t column, int32_t steps)
{
    const float sign = steps < 0 ? -1 : 1;
    int32_t rest = abs(steps);
    for (uint32_t k = 8; k < 14 && rest >= 127 * 16; k++) {
        const int32_t significand = MIN(rest / 127, 31);
        right->values[ttg_tile_position(k, column)] = sign * (float)significand / 16;
        rest -= 127 * significand;
    }
    right->values[ttg_tile_position(14, column)] = sign * (float)(rest & ~63) / 1024;
    right->values[ttg_tile_position(15, column)] = sign * (float)(rest & 63) / 1024;
}

/* The chip rounds a group twice, which shows only for a few sums that lie 14 or 15 bits below the total. The first
 * group sets that distance, and brings the total near a tie of its own. */
static struct ttg_tile groups_near_ties(int32_t distance)
{
    struct ttg_tile right = {0};
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        right.values[ttg_tile_position(0, column)] = ldexpf(1, distance);
        right.values[ttg_tile_position(1, column)] = ldexpf(-1, distance);
        right.values[ttg_tile_position(2, column)] = ldexpf((float)(random_word(&seed) % 8), distance - 10);
        const int32_t tie = (int32_t)(1 + random_word(&seed) % 3) * 8192 + (1 << distance) / 2 % 8192;
        spell_group_sum(&right, column, (random_word(&seed) % 2 ? tie : -tie) + (int32_t)(random_word(&seed) % 7) - 3);
    }
    return right;
}

Test(variants, agree_on_matmul_where_groups_tie)
{
    struct ttg_tile left = constant_tile(1);
    FOR_EACH_VALUE (i)
        left.values[i] = i % 16 >= 8 && i % 16 < 14 ? 127.0F / 64 : 1;
    FOR_EACH_CASE (n) {
        const int32_t distance = (int32_t)(random_word(&seed) % 2 ? 13 + n / MODES % 4 : random_word(&seed) % 13);
        const struct ttg_tile right = groups_near_ties(distance);
        struct ttg_tile dst[2];
        FOR_EACH_VALUE (i)
            dst[0].bits[i] = (random_word(&seed) & 0x807F0000) | (uint32_t)(127 + distance - (int32_t)(i / 16 % 3))
                                                                     << 23;
        dst[1] = dst[0];
        for (int t = 0; t < 2; t++)
            multiply_tiles(&tables[t], &dst[t], &left, &right, mode_of(n));
        assert_same(dst, n);
    }
}

Test(variants, agree_on_eltwise)
{
    FOR_EACH_CASE (n) {
        for (uint32_t i = 0; i < 6; i++) {
            struct ttg_tile a = operand(n), b = operand(n), dst[2];
            start_dst(dst, n);
            for (int t = 0; t < 2; t++)
                tables[t].eltwise(&dst[t], &a, &b, i % 3, i >= 3, mode_of(n));
            assert_same(dst, n);
        }
    }
}

Test(variants, agree_on_eltwise_in_place_with_one_extreme_value)
{
    FOR_EACH_CASE (n) {
        struct ttg_tile a = operand(n), b = operand(n), dst[2];
        a.bits[random_word(&seed) % TTG_TILE_VALUES] = n % 2 ? 0x7F000000 : 0x00800000;
        dst[1] = a;
        tables[0].eltwise(&dst[0], &a, &b, n % 3, false, mode_of(n));
        tables[1].eltwise(&dst[1], &dst[1], &b, n % 3, false, mode_of(n));
        assert_same(dst, n);
    }
}

Test(variants, agree_on_reductions)
{
    FOR_EACH_CASE (n) {
        for (uint32_t i = 0; i < 6; i++) {
            struct ttg_tile data = operand(n), scaler = random_word(&seed) % 2 ? operand(n) : constant_tile(1), dst[2];
            struct ttg_reduction reduction = {.dim = i % 3 + 1,
                                              .max = i >= 3,
                                              .enforce_fp32 = random_word(&seed) % 2,
                                              .source = source_of(mode_of(n))};
            start_dst(dst, n);
            for (int t = 0; t < 2; t++)
                tables[t].reduce(&dst[t], &data, &scaler, &reduction, mode_of(n));
            assert_same(dst, n);
        }
    }
}

Test(variants, agree_on_packing_and_unpacking_at_any_alignment)
{
    FOR_EACH_CASE (n) {
        for (const struct ttg_format_info *info = ttg_formats; info->name; info++) {
            uint32_t choice = random_word(&seed);
            struct ttg_pack_settings settings = {
                .format = info->format, .dst_format = mode_of(n).dst_format, .precise = n % 2};
            if (choice >> 8 & 1) {
                settings.edge_mask = choice >> 9 & 1 ? choice & 3 : TTG_DIM_NONE;
                settings.relu = choice >> 10 & 1 ? choice >> 2 & 3 : TTG_RELU_NONE;
                settings.relu_threshold = 0x3F00;
                settings.accumulate = info->kind == TTG_FLOAT && choice >> 11 & 1;
            }
            struct ttg_tile dst[2], before = random_tile(&seed, kind_of(n), TTG_FLOAT32);
            uint8_t l1[2][sizeof before + 1];
            start_dst(dst, n);
            for (int t = 0; t < 2; t++) {
                memcpy(l1[t] + 1, &before, sizeof before);
                tables[t].pack(l1[t] + 1, &dst[t], &settings);
                tables[t].unpack(&dst[t], &before, info->format, source_of(mode_of(n)));
            }
            if (memcmp(l1[0] + 1, l1[1] + 1, sizeof before) != 0)
                cr_assert_fail("case %u packs %s differently", n, info->name);
            assert_same(dst, n);
        }
    }
}

Test(variants, agree_on_fast_matmul)
{
    tables[0] = fast_math(TTG_ISA_PORTABLE);
    FOR_EACH_TUNED_CASE (n, MODES, &tables[1]) {
        struct ttg_tile left = operand(n), right = operand(n), dst[2] = {0};
        for (int t = 0; t < 4; t++)
            multiply_tiles(&tables[t % 2], &dst[t % 2], &left, &right, mode_of(n));
        assert_same(dst, n);
    }
}

Test(variants, unpack_and_broadcast_alike_in_one_step_or_two)
{
    static const enum ttg_format formats[] = {TTG_BFLOAT16, TTG_FLOAT32, TTG_BFLOAT8_B};
    FOR_EACH_CASE (n) {
        const struct ttg_tile l1 = random_tile(&seed, kind_of(n), TTG_FLOAT32);
        enum ttg_format format = formats[random_word(&seed) % 3];
        enum ttg_broadcast kind = random_word(&seed) % 4;
        uint32_t row = random_word(&seed) % TTG_TILE_SIDE;
        struct ttg_tile tiles[2];
        tables[0].unpack(&tiles[0], l1.bits, format, source_of(mode_of(n)));
        tables[0].broadcast(&tiles[0], kind, row);
        tables[1].unpack_broadcast(&tiles[1], l1.bits, format, source_of(mode_of(n)), kind, row);
        assert_same(tiles, n);
    }
}
