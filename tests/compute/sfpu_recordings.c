/* The SFPU's table against ttsim. tests/recordings/README.md describes the inputs and the files. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/compute/vector/sfpu_table.h"
#include "tests/compute/sfpu_references.h"
#include "tests/support/support.h"

enum { TILES = 96, PATTERN_TILES = 64, SAMPLES = 512 };
#define SIGN 0x80000000U
#define EXPONENT 0x7F800000U

static uint32_t input_word(uint32_t index)
{
    if (index < 0x10000)
        return index << 16;
    const int32_t hash = (int32_t)((index - 0x10000) * 2654435761U);
    return bits_of((float)(hash >> 8) * 0x1p-20F) & 0xFFFF0000;
}

/* What a copy to a 32-bit DST does, and a pack from a 16-bit one. */
static uint32_t without_denormal_or_nan(uint32_t word)
{
    return (word & EXPONENT) == 0 ? 0 : (word & EXPONENT) == EXPONENT ? word & (SIGN | EXPONENT) : word;
}

static void load_tile(uint32_t *words, uint32_t tile, enum ttg_dst_format format)
{
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {
        const uint32_t word = input_word(tile * TTG_TILE_VALUES + i);
        const uint32_t vector = i / 64 * 2 + i % 2, l = i % 64 / 2 * 2;
        const uint32_t low_bits = ((l << 10) + (l << 5) + (l >> 1) + (tile * 96 + vector) * 40503) & 0xFFFF;
        words[i] = format == TTG_DST_FLOAT32 ? without_denormal_or_nan(word) | low_bits : word & EXPONENT ? word : 0;
    }
}

static const char *digest_of(enum ttk_sfpu_function function, struct ttg_sfpu_mode mode)
{
    const char *path = test_path("output");
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file);
    for (uint32_t tile = 0; tile < TILES; tile++) {
        uint32_t words[TTG_TILE_VALUES];
        uint16_t halves[TTG_TILE_VALUES];
        load_tile(words, tile, mode.dst_format);
        ttg_sfpu_functions[function].apply(words, words, words, words, (const uint32_t[]){bits_of(1), 0, 0}, mode);
        for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
            halves[i] = (uint16_t)(without_denormal_or_nan(words[i]) >> 16);
        const bool wide = mode.dst_format == TTG_DST_FLOAT32;
        cr_assert_eq(wide ? fwrite(words, sizeof words, 1, file) : fwrite(halves, sizeof halves, 1, file), 1);
    }
    cr_assert_eq(fclose(file), 0);
    return test_format("%.64s", RUN("sha256sum", path)->out);
}

static const char *recording(const char *name)
{
    const char *text = test_read_file(test_source_path(test_format("tests/recordings/sfpu/%s", name)), NULL);
    cr_assert_not_null(text, "%s is missing", name);
    return text;
}

Test(sfpu_recordings, the_approximations_give_the_bits_of_ttsim)
{
    const struct {
        const char *name;
        enum ttk_sfpu_function function;
    } cases[] = {{"exp_approx", TTK_SFPU_exp_approx_tile},
                 {"exp_approx_noclamp", TTK_SFPU_exp_approx_unclamped_tile},
                 {"gelu_approx", TTK_SFPU_gelu_approx_tile},
                 {"sigmoid_approx", TTK_SFPU_sigmoid_approx_tile}};
    const struct {
        const char *arch, *dst;
        enum ttg_dst_format format;
    } chips[] = {{"wormhole", "bfloat16", TTG_DST_BFLOAT16},
                 {"wormhole", "float32", TTG_DST_FLOAT32},
                 {"blackhole", "float32", TTG_DST_FLOAT32}};
    const char *digests = recording("digests.txt");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        for (size_t k = 0; k < sizeof chips / sizeof chips[0]; k++) {
            const struct ttg_sfpu_mode mode = {chips[k].format, ttg_arch_find(chips[k].arch)->mad};
            const char *line = test_format("%s %s %s %s", cases[i].name, chips[k].arch, chips[k].dst,
                                           digest_of(cases[i].function, mode));
            cr_expect(strstr(digests, test_format("%s ", line)), "ttsim did not give %s", line);
        }
    }
}

struct call {
    const struct ttg_sfpu_function *function;
    uint32_t scalars[3];
};

/* From a line such as "elu_tile_init(); elu_tile(0,0x40200000u);". Its hexadecimal numbers are the scalars. */
static struct call parse_call(const char *code)
{
    struct call call = {0};
    const char *name = strchr(code, ';') + 2;
    for (const struct ttg_sfpu_function *row = ttg_sfpu_functions; row < ttg_sfpu_functions + TTK_SFPU_FUNCTION_COUNT;
         row++)
        if (strcmp(row->name, test_format("%.*s", (int)strcspn(name, "<("), name)) == 0)
            call.function = row;
    cr_assert_not_null(call.function, "%s", code);
    uint32_t *scalar = call.scalars;
    for (char *at = strstr(code, "0x"); at; at = strstr(at, "0x"))
        *scalar++ = (uint32_t)strtoul(at, &at, 16);
    /* These take scalars that the API works out. */
    switch (call.function - ttg_sfpu_functions) {
    case TTK_SFPU_exp_tile:
    case TTK_SFPU_round_tile:
        return (struct call){call.function, {bits_of(1)}};
    case TTK_SFPU_power_iterative_tile:
        return (struct call){call.function, {bits_of(3)}};
    case TTK_SFPU_hardmish_tile:
        return (struct call){call.function, {bits_of(0.5F), bits_of(1)}};
    default:
        return call;
    }
}

/* The chip's accurate functions are a few ulps off, and some lose their tails. It packs a NaN as an infinity. */
static bool is_close(float ours, float chips)
{
    return isfinite(ours) ? fabsf(ours - chips) <= 0x1p-6F * fabsf(ours) + 0x1p-9F : !isfinite(chips);
}

/* Outside these ranges the chip does not approach the function. */
static bool is_in_domain(const struct ttg_sfpu_function *function, float x)
{
    switch (function - ttg_sfpu_functions) {
    case TTK_SFPU_digamma_tile:
    case TTK_SFPU_polygamma_tile:
        return x > 0;
    case TTK_SFPU_softplus_tile:
        return x > -5;
    case TTK_SFPU_lgamma_stirling_tile:
        return fabsf(x - 0.5F) > 2;
    default:
        return true;
    }
}

static void check_samples(const char *code, const char *samples)
{
    const struct call call = parse_call(code);
    uint32_t inputs[3][TTG_TILE_VALUES], out[TTG_TILE_VALUES];
    const uint32_t tiles[] = {PATTERN_TILES, PATTERN_TILES + 7, PATTERN_TILES + 13};
    for (uint32_t slot = 0; slot < 3; slot++)
        load_tile(inputs[slot], tiles[slot], TTG_DST_BFLOAT16);
    call.function->apply(out, inputs[0], inputs[1], inputs[2], call.scalars, (struct ttg_sfpu_mode){0});
    cr_assert_eq(strlen(samples), 4 * SAMPLES, "%s", code);
    for (size_t i = 0; i < SAMPLES; i++) {
        const float chips = value_of((uint32_t)strtoul(test_format("%.4s", samples + 4 * i), NULL, 16) << 16);
        if (is_in_domain(call.function, value_of(inputs[0][i])) && !is_close(value_of(out[i]), chips)) {
            cr_expect_fail("%s of %g, %g, %g is %g, and on ttsim %g", code, value_of(inputs[0][i]),
                           value_of(inputs[1][i]), value_of(inputs[2][i]), value_of(out[i]), chips);
            return;
        }
    }
}

Test(sfpu_recordings, the_true_functions_are_those_that_ttsim_approaches)
{
    char *rest = test_format("%s", recording("samples.txt"));
    uint32_t count = 0;
    for (; *rest; count++) {
        const char *code = strsep(&rest, "\n"), *samples = strsep(&rest, "\n");
        cr_assert_not_null(rest, "the file is cut short");
        check_samples(code, samples);
    }
    cr_assert_eq(count, 99, "%u calls", count);
}
