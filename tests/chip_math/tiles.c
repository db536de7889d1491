#include "tests/chip_math/tiles.h"

#include <math.h>

struct ttg_tile_math exact_math(enum ttg_isa isa)
{
    struct ttg_tile_math math;
    ttg_tile_math_init(&math, (struct ttg_math_choice){.isa = isa, .defect = true});
    return math;
}

struct ttg_tile_math fast_math(enum ttg_isa isa)
{
    struct ttg_tile_math math;
    ttg_tile_math_init(&math, (struct ttg_math_choice){.isa = isa, .fast = true});
    return math;
}

uint32_t random_word(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed ^ *seed >> 29) * 0xBF58476D1CE4E5B9U >> 32);
}

static float uniform(uint64_t *seed) { return (float)(random_word(seed) >> 8) * 0x1p-24F; }

static uint32_t with_exponent(uint32_t word, int32_t exponent)
{
    return (word & ~TTG_EXPONENT) | (uint32_t)(exponent + 127) << 23;
}

static uint32_t random_value(uint64_t *seed, enum inputs kind, uint32_t tile_choice)
{
    static const uint32_t special[] = {0,          TTG_SIGN,   0x00010000, 0x807FFFFF, 0x00800000, 0x7F7FFFFF,
                                       0x7F800000, 0xFF800000, 0x7FC00000, 0xFFFFFFFF, 0x3F800000};
    static const int32_t edges[] = {-44, -44, -44, 35, 35, -47, 37, -90};
    static const int32_t lowest[] = {-127, -127, -70, -66, -62, -40, -8, -4};
    uint32_t word = random_word(seed), choice = random_word(seed);
    switch (kind) {
    case NORMAL:
        return ttg_float_bits(sqrtf(-2 * logf(1 - uniform(seed))) * cosf(6.2831853F * uniform(seed)));
    case UNIFORM:
        return ttg_float_bits(uniform(seed));
    case WIDE:
        return with_exponent(word, (int32_t)(choice % 41) - 20);
    case ZERO_HEAVY:
        return choice % 10 ? word & TTG_SIGN : with_exponent(word, (int32_t)(choice / 10 % 9) - 4);
    case TIES:
        return choice % 3 ? 0 : with_exponent(word & 0x80412001, (int32_t)(choice / 3 % (1 + tile_choice % 16)));
    case FULL:
        return with_exponent(word | 0x00780000, 0) & (tile_choice % 2 ? UINT32_MAX : ~TTG_SIGN);
    case EDGES:
        return choice % 4 ? 0 : with_exponent(word, edges[tile_choice % COUNT(edges)] + (int32_t)(choice / 4 % 4));
    case TINY:
        return choice % 4 == 0 ? word & TTG_SIGN
                               : with_exponent(word, lowest[tile_choice % COUNT(lowest)] +
                                                         (int32_t)(choice / 4 % (tile_choice / 8 % 2 ? 12 : 70)));
    default:
        return choice % 4 ? word : special[choice / 4 % COUNT(special)];
    }
}

struct ttg_tile random_tile(uint64_t *seed, enum inputs kind, enum ttg_format precision)
{
    uint32_t mask = precision == TTG_BFLOAT16 ? TTG_BF16_MASK : precision == TTG_TF32 ? TTG_TF32_MASK : UINT32_MAX;
    uint32_t tile_choice = random_word(seed);
    struct ttg_tile tile;
    FOR_EACH_VALUE (i)
        tile.bits[i] = random_value(seed, kind, tile_choice) & mask;
    return tile;
}

struct ttg_tile constant_tile(float value)
{
    struct ttg_tile tile;
    FOR_EACH_VALUE (i)
        tile.values[i] = value;
    return tile;
}

void multiply_tiles(const struct ttg_tile_math *math, struct ttg_tile *dst, const struct ttg_tile *left,
                    const struct ttg_tile *right, struct ttg_math_mode mode)
{
    struct ttg_matmul_operand operands[2];
    math->prepare_left(&operands[0], left, TTG_FLOAT32, mode);
    math->prepare_right(&operands[1], right, TTG_FLOAT32, false, mode);
    math->matmul(dst, &operands[0], &operands[1], mode);
}
