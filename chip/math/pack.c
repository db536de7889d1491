/* The packer: early conversion, edge mask, ReLU, late conversion, then a store or an addition to L1. */
#include "chip/math/variant.h"

/* `unit` is the lowest bit kept. A denormal is tested for after rounding in a 32-bit DST and before it otherwise. */
static inline uint32_t convert_early(uint32_t word, uint32_t unit, bool dst32)
{
    uint32_t rounded = (ttg_nan_to_infinity(word) + unit / 2) & -unit;
    return (dst32 ? rounded : word) & TTG_EXPONENT ? rounded : 0;
}

/* The lowest bit of the intermediate format: bfloat16, Float16, e8m6, or 1 where the word passes whole. */
static uint32_t intermediate_unit(const struct ttg_pack_settings *settings)
{
    switch (settings->format) {
    case TTG_BFLOAT16:
        return 1U << 16;
    case TTG_FLOAT16:
    case TTG_FP8_E4M3:
        return 1U << 13;
    case TTG_FLOAT32:
        return ttg_dst_is_wide(settings->dst_format)     ? 1
               : settings->dst_format == TTG_DST_FLOAT16 ? 1U << 13
                                                         : 1U << 16;
    case TTG_BFLOAT8_B:
    case TTG_BFLOAT4_B:
        return !settings->precise ? 1U << 17 : ttg_dst_is_wide(settings->dst_format) ? 1 : 1U << 16;
    default:
        return 1;
    }
}

/* The early conversion of the values that an edge mask keeps. All others become zero. */
static void keep_edge(uint32_t *restrict out, const uint32_t *restrict words, const struct ttg_pack_settings *settings,
                      uint32_t unit)
{
    const bool dst32 = ttg_dst_is_wide(settings->dst_format);
    const uint32_t step = settings->edge_mask == TTG_DIM_ROW ? TTG_FACE_SIDE : 1;
    const uint32_t count = settings->edge_mask == TTG_DIM_SCALAR ? 1 : TTG_FACE_SIDE;
    memset(out, 0, sizeof(struct ttg_tile));
    for (uint32_t face = 0; face < TTG_TILE_VALUES && ttg_passes_edge_mask(settings, face); face += TTG_FACE_VALUES)
        for (uint32_t at = face; at < face + count * step; at += step)
            out[at] = unit == 1 ? words[at] : convert_early(words[at], unit, dst32);
}

/* Compares bit patterns, so a positive NaN counts as large. */
static void apply_relu(uint32_t *words, const struct ttg_pack_settings *settings)
{
    const enum ttg_relu relu = settings->relu;
    const uint32_t given = settings->relu_threshold & 0x7FFFU;
    const int32_t threshold =
        (int32_t)(settings->dst_format == TTG_DST_FLOAT16 ? ttg_word_of_fp16(given) : given << 16);
    int32_t lowest = relu == TTG_RELU_MIN_THRESHOLD ? threshold : 0;
    int32_t highest = relu == TTG_RELU_MAX_THRESHOLD ? threshold | (int32_t)~TTG_TF32_MASK : INT32_MAX;
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        int32_t word = (int32_t)words[i];
        words[i] = (uint32_t)(word <= lowest ? 0 : word > highest ? threshold : word);
    }
}

static void store_blocks(uint8_t *restrict l1, const uint32_t *restrict words, enum ttg_format format)
{
    uint32_t width = ttg_block_magnitude_bits(format);
    int32_t shared[TTG_TILE_VALUES];
    ttg_share_exponents(l1, shared, words);

    uint8_t codes[TTG_TILE_VALUES];
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        int32_t aligned = ttg_shift_rounding(ttg_significand(words[i]) >> 16, shared[i] - ttg_exponent(words[i]) + 1);
        uint32_t magnitude = (uint32_t)ttg_min(aligned, 127) >> (7 - width);
        codes[i] = (uint8_t)(magnitude ? magnitude | words[i] >> 31 << width : 0);
    }
    ttg_store_block_codes(format, l1, codes);
}

/* memcpy picks an instruction that is slow to start, or registers of half the width. */
static void copy_words(void *restrict l1, const uint32_t *restrict words)
{
    typedef uint32_t line __attribute__((vector_size(__BIGGEST_ALIGNMENT__), aligned(1), may_alias));
#pragma GCC unroll 4
    for (size_t i = 0; i < sizeof(struct ttg_tile) / sizeof(line); i++) {
        ((line *)l1)[i] = ((const line *)words)[i];
        __asm__("");
    }
}

static void store(void *restrict l1, const uint32_t *restrict words, enum ttg_format format)
{
    if (format == TTG_BFLOAT8_B || format == TTG_BFLOAT4_B) {
        store_blocks(l1, words, format);
    } else if (format == TTG_UINT8) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            ((uint8_t *)l1)[i] = (uint8_t)ttg_min(ttg_max((int32_t)words[i], 0), 255);
    } else if (format == TTG_FP8_E4M3) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            ((uint8_t *)l1)[i] = ttg_fp8_of_fp16(ttg_fp16_of_word(words[i]));
    } else if (format == TTG_INT8) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            ((uint8_t *)l1)[i] =
                (uint8_t)((words[i] >> 24 & 128) | (uint32_t)ttg_min((int32_t)(words[i] & ~TTG_SIGN), 127));
    } else if (format == TTG_UINT16 || format == TTG_FLOAT16) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            ((ttg_loose16 *)l1)[i] =
                format == TTG_UINT16 ? (uint16_t)ttg_cell_of_word(words[i]) : ttg_fp16_of_word(words[i]);
    } else {
        copy_words(l1, words);
    }
}

static inline uint32_t flush_denormal(uint32_t word) { return word & TTG_EXPONENT ? word : word & TTG_SIGN; }

static inline uint32_t add_words(uint32_t a, uint32_t b)
{
    return ttg_float_bits(ttg_bits_float(a) + ttg_bits_float(b));
}

/* The upper half of the result is a bfloat16. */
static inline uint32_t round_to_even(uint32_t word) { return word + 0x7FFF + (word >> 16 & 1); }

static inline uint32_t add_float32(uint32_t old, uint32_t addend)
{
    uint32_t sum = add_words(flush_denormal(old), flush_denormal(addend));
    return (int32_t)(sum & ~TTG_SIGN) > (int32_t)TTG_EXPONENT ? 0x7FC00000 : flush_denormal(sum);
}

/* Rounding first to 24 bits cannot change a sum of two 8-bit significands. The addend is never a NaN. */
static inline uint16_t add_bf16(uint32_t old, uint32_t addend)
{
    uint32_t sum = add_float32(old, addend);
    uint32_t after_nan = (addend & ~TTG_SIGN) == TTG_EXPONENT ? addend : ttg_nan_to_infinity(old);
    uint32_t old_is_nan = (int32_t)(old & ~TTG_SIGN) > (int32_t)TTG_EXPONENT ? UINT32_MAX : 0;
    sum = (sum & ~old_is_nan) | (after_nan & old_is_nan);
    return (uint16_t)(round_to_even(sum) >> 16);
}

/* The adder saturates where it should underflow, and also when two values near the largest cancel. */
static uint16_t add_float16(uint32_t old, uint32_t addend)
{
    const uint32_t sum = add_words(flush_denormal(old), flush_denormal(addend)), sign = sum >> 16 & 0x8000;
    const int32_t exponent = ttg_exponent(sum) - (int32_t)TTG_FP16_REBIAS;
    if (!(sum & ~TTG_SIGN))
        return (uint16_t)(sign | (ttg_exponent(old) >= (int32_t)TTG_FP16_REBIAS + 30 ? 0x7FFF : 0));
    if (exponent <= 0)
        return (uint16_t)(sign | (exponent < 0 ? 0x7FFF : 0));
    return ttg_fp16_of_word(sum + 0xFFF + (sum >> 13 & 1));
}

static void add_to_l1(void *restrict l1, const uint32_t *restrict words, enum ttg_format format)
{
    ttg_loose32 *wholes = l1;
    if (format == TTG_INT32) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            wholes[i] = ttg_add_saturating(wholes[i], ttg_from_sign_magnitude(words[i]));
    } else if (format == TTG_FLOAT16) {
        ttg_loose16 *halves = l1;
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            halves[i] = add_float16(ttg_word_of_fp16(halves[i]), ttg_word_of_fp16(ttg_fp16_of_word(words[i])));
    }
}

/* Rounding changes nothing in a 16-bit DST, so this serves both widths. */
void VARIANT(pack_bf16)(void *restrict l1, const struct ttg_tile *restrict dst)
{
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        ((ttg_loose16 *)l1)[i] = (uint16_t)(convert_early(dst->bits[i], 1U << 16, true) >> 16);
}

void VARIANT(add_bf16)(void *restrict l1, const uint32_t *restrict words, size_t count)
{
    ttg_loose16 *halves = l1;
    for (size_t i = 0; i < count; i++)
        halves[i] = add_bf16((uint32_t)halves[i] << 16, convert_early(words[i], 1U << 16, true));
}

size_t VARIANT(add_plain_floats)(void *restrict l1, const struct ttg_tile *restrict dst)
{
    (void)l1, (void)dst;
    return 0; /* only tuned code gains from a look at the values */
}

static bool edits(const struct ttg_pack_settings *settings)
{
    return settings->edge_mask != TTG_DIM_NONE || settings->relu != TTG_RELU_NONE;
}

/* Returns the tile after the early conversion, the mask and ReLU: `staged`, or dst itself if those can be left out. */
static const struct ttg_tile *stage(struct ttg_tile *restrict staged, const struct ttg_tile *restrict dst,
                                    const struct ttg_pack_settings *settings)
{
    uint32_t unit = intermediate_unit(settings);
    /* Bfloat16 has its own early conversion, except that the addition cannot round. */
    bool converts_itself =
        settings->format == TTG_BFLOAT16 && !(settings->accumulate && ttg_dst_is_wide(settings->dst_format));
    if (!edits(settings) && (unit == 1 || converts_itself))
        return dst;

    bool dst32 = ttg_dst_is_wide(settings->dst_format);
    if (settings->edge_mask != TTG_DIM_NONE)
        keep_edge(staged->bits, dst->bits, settings, unit);
    else if (unit == 1)
        *staged = *dst;
    else
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            staged->bits[i] = convert_early(dst->bits[i], unit, dst32);
    if (settings->relu != TTG_RELU_NONE)
        apply_relu(staged->bits, settings);
    return staged;
}

void VARIANT(pack)(void *l1, const struct ttg_tile *dst, const struct ttg_pack_settings *settings)
{
    const bool adds_floats = settings->format == TTG_FLOAT32 && settings->accumulate;
    const size_t added = adds_floats && !edits(settings) && settings->dst_format != TTG_DST_FLOAT16
                             ? TUNED(add_plain_floats)(l1, dst)
                             : 0;
    if (added == TTG_TILE_VALUES)
        return;
    struct ttg_tile staged;
    const struct ttg_tile *tile = stage(&staged, dst, settings);
    if (adds_floats) {
        for (size_t i = added; i < TTG_TILE_VALUES; i++)
            ((ttg_loose32 *)l1)[i] = add_float32(((ttg_loose32 *)l1)[i], tile->bits[i]);
    } else if (settings->format == TTG_BFLOAT16 && settings->accumulate) {
        TUNED(add_bf16)(l1, tile->bits, TTG_TILE_VALUES);
    } else if (settings->format == TTG_BFLOAT16) {
        TUNED(pack_bf16)(l1, tile);
    } else if (settings->accumulate) {
        add_to_l1(l1, tile->bits, settings->format);
    } else {
        store(l1, tile->bits, settings->format);
    }
}
