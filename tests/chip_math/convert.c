#include <criterion/criterion.h>
#include <math.h>

#include "tests/chip_math/tiles.h"

enum { STRIDE = 37, UNTOUCHED = 0x5A5A5A5A };

Test(convert, bfloat16_rounds_ties_to_even_and_has_one_nan)
{
    cr_assert_eq(ttg_float_to_bf16(1 + 0x1p-8F), 0x3F80);
    cr_assert_eq(ttg_float_to_bf16(1 + 0x3p-8F), 0x3F82);
    cr_assert_eq(ttg_float_to_bf16(1 + 0x1p-8F + 0x1p-23F), 0x3F81);
    cr_assert_eq(ttg_float_to_bf16(0x1p-133F), 0x0001);
    cr_assert_eq(ttg_float_to_bf16(-INFINITY), 0xFF80);
    cr_assert_eq(ttg_float_to_bf16(ttg_bits_float(0xFF800001)), 0x7FC0);
}

Test(convert, a_tile_is_four_faces)
{
    uint32_t window[TTG_TILE_VALUES];
    uint16_t tile[TTG_TILE_VALUES];
    FOR_EACH_VALUE (i)
        window[i] = i;
    ttg_tilize(TTG_UINT16, tile, window, 32, 32, 32);
    cr_assert(tile[15] == 15 && tile[16] == 32 && tile[256] == 16 && tile[512] == 512 && tile[768] == 528);
}

Test(convert, block_formats_round_to_even_and_never_raise_the_exponent)
{
    const float row[] = {2 - 0x1p-9F, 0x3p-7F, 0x5p-7F, -0x1p-8F, -1, 0.375F, 0x1p-130F};
    uint8_t tile[1088];
    ttg_tilize(TTG_BFLOAT8_B, tile, row, 0, 1, COUNT(row));
    cr_assert(tile[0] == 127 && tile[1] == 0);
    cr_assert_arr_eq(tile + 64, ((uint8_t[]){127, 2, 2, 0, 0x80 | 64, 24, 0}), 7);
    ttg_tilize(TTG_BFLOAT4_B, tile, row, 0, 1, COUNT(row));
    cr_assert_arr_eq(tile + 64, ((uint8_t[]){0x07, 0x00, 0x2C}), 3);
}

Test(convert, the_host_reads_a_signed_zero_and_a_denormal_where_the_device_does_not)
{
    uint8_t tile[1088] = {[0] = 1, [64] = 0x80, [65] = 0x81};
    float host[2];
    struct ttg_tile device;
    ttg_untilize(TTG_BFLOAT8_B, host, 0, 1, 2, tile);
    exact_math(TTG_ISA_AUTO).unpack(&device, tile, TTG_BFLOAT8_B, TTG_BFLOAT16);
    cr_assert(ttg_float_bits(host[0]) == TTG_SIGN && host[1] == -0x1p-132F);
    cr_assert(device.values[0] == -INFINITY && device.values[1] == -0x1p124F);
}

static bool survives(const struct ttg_format_info *info, uint32_t before, uint32_t after)
{
    if (info->kind == TTG_BLOCK_FLOAT) /* values are below 1, so a step is at most 2^-width */
        return fabsf(ttg_bits_float(before) - ttg_bits_float(after)) <=
               (info->format == TTG_BFLOAT8_B ? 0x1p-7F : 0.125F);
    if (info->format == TTG_BFLOAT16)
        return after == (uint32_t)ttg_float_to_bf16(ttg_bits_float(before)) << 16;
    if (info->format == TTG_FLOAT16)
        return after == ttg_float_bits(ttg_fp16_to_float(ttg_float_to_fp16(ttg_bits_float(before))));
    if (info->format == TTG_INT8)
        return (int32_t)after == (int8_t)before;
    return after == (before & UINT32_MAX >> (32 - 8 * info->value_bytes));
}

static void round_trip(const struct ttg_format_info *info, uint64_t *seed, uint32_t rows, uint32_t columns)
{
    struct ttg_tile values = random_tile(seed, info->kind == TTG_BLOCK_FLOAT ? UNIFORM : SPECIAL, TTG_FLOAT32);
    uint32_t back[TTG_TILE_SIDE * STRIDE];
    uint8_t bytes[sizeof values + 2], *tile = bytes + 1;
    memset(back, UNTOUCHED & 0xFF, sizeof back);
    memset(bytes, UNTOUCHED & 0xFF, sizeof bytes);
    ttg_tilize(info->format, tile, values.bits, TTG_TILE_SIDE, rows, columns);
    cr_assert_eq(tile[info->tile_bytes], UNTOUCHED & 0xFF);
    ttg_untilize(info->format, back, STRIDE, rows, columns, tile);

    struct ttg_tile device;
    exact_math(TTG_ISA_AUTO).unpack(&device, tile, info->format, TTG_FLOAT32);
    const bool read_alike = info->format != TTG_FLOAT16 && info->format != TTG_INT8 && info->format != TTG_UINT16;
    FOR_EACH_VALUE (i) {
        uint32_t got = back[i / 32 * STRIDE + i % 32], seen = device.bits[face_order(i)];
        bool inside = i / 32 < rows && i % 32 < columns;
        if (inside ? !survives(info, values.bits[i], got) || (read_alike && seen != got)
                   : got != UNTOUCHED || seen != 0)
            cr_assert_fail("%s %ux%u, value %u: %08x came back as %08x", info->name, rows, columns, i, values.bits[i],
                           got);
    }
}

Test(convert, any_window_survives_a_round_trip_and_unpacks_alike)
{
    uint64_t seed = 8;
    for (const struct ttg_format_info *info = ttg_formats; info->name; info++) {
        round_trip(info, &seed, 32, 32);
        for (int i = 0; i < 30; i++) {
            uint32_t shape = random_word(&seed);
            round_trip(info, &seed, shape % 33, shape / 33 % 33);
        }
    }
}

Test(convert, a_run_of_any_length_survives_a_round_trip)
{
    uint64_t seed = 9;
    for (const struct ttg_format_info *info = ttg_formats; info->name; info++) {
        for (size_t count = 0; info->value_bytes && count < 100; count += 7) {
            struct ttg_tile values = random_tile(&seed, SPECIAL, TTG_FLOAT32), bytes = {0}, back = {0};
            ttg_encode_values(info->format, &bytes, &values, count);
            ttg_decode_values(info->format, &back, &bytes, count + 1);
            for (size_t i = 0; i <= count; i++)
                if (!survives(info, i < count ? values.bits[i] : 0, back.bits[i]))
                    cr_assert_fail("%s, value %zu of %zu", info->name, i, count);
        }
    }
}
