/* The multiply-add from the host's floats, against the one that is written out bit by bit. */
#include <criterion/criterion.h>

#include "tests/vector_unit/rig.h"

#ifndef ROUNDS
#define ROUNDS 1500
#endif

static uint32_t random_word(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

/* Long runs of equal bits make ties, carries and cancellation likely. */
static uint32_t number_near(uint32_t exponent, uint32_t spread)
{
    const uint32_t bits = random_word(), run = (1U << random_word() % 24) - 1;
    const uint32_t fractions[] = {bits, bits, bits & ~run, bits | run, bits & run, bits | ~run, 0};
    exponent = (uint32_t)ttg_min(ttg_max((int32_t)(exponent + random_word() % (2 * spread + 1) - spread), 0), 255);
    return (random_word() & TTG_SIGN) | exponent << 23 | (fractions[random_word() % 7] & TTG_VU_MANTISSA);
}

/* One odd lane sends a whole vector the slow way, so each vector stays near one set of exponents. */
static void fill(struct rig *rig, uint32_t vector)
{
    static const uint32_t extremes[] = {0, 1, 2, 26, 50, 63, 64, 80, 127, 190, 191, 252, 253, 254, 255};
    const bool extreme = random_word() % 3 == 0;
    const uint32_t a = extreme ? extremes[random_word() % 15] : 107 + random_word() % 40;
    const uint32_t b = extreme ? extremes[random_word() % 15] : 107 + random_word() % 40;
    const uint32_t c = extreme && random_word() % 2 ? extremes[random_word() % 15] : a + b - 127;
    const uint32_t spread = (const uint32_t[]){0, 1, 4, 32}[random_word() % 4];
    for (size_t lane = 0; lane < TTG_VU_LANES; lane++) {
        const size_t at = vector / 2 * 64 + 2 * lane + vector % 2;
        const uint32_t x = number_near(a, spread > 0), y = number_near(b, 0), zeros = random_word() % 32;
        const uint32_t opposite = ttg_mad(x ^ TTG_SIGN, y, 0, TTG_MAD_BLACKHOLE) + random_word() % 5 - 2;
        rig->dst[0].bits[at] = zeros & 0x1E ? x : x & ~TTG_EXPONENT;
        rig->dst[1].bits[at] = y;
        rig->dst[2].bits[at] = zeros % 8 == 1               ? y & TTG_SIGN
                               : zeros % 8 == 2 && !extreme ? opposite
                                                            : number_near(c, spread);
    }
}

static void compare(enum ttg_isa isa, enum ttg_mad_kind kind)
{
    struct rig *rig = rig_open(isa, kind, TTG_DST_FLOAT32);
    uint32_t words[32 * 9];
    for (uint32_t v = 0, *word = words; v < 32; v++) {
        for (uint32_t reg = 0; reg < 3; reg++)
            *word++ = MOVE(SFPLOAD, reg, 4, 64 * reg + 2 * v);
        *word++ = OP(SFPMAD, 0x01, 2, 3, 0);
        *word++ = OP(SFPMUL, 0x01, 9, 4, 0);
        *word++ = OP(SFPADD, 0xA0, 2, 5, 0);
        for (uint32_t reg = 3; reg < 6; reg++)
            *word++ = MOVE(SFPSTORE, reg, 4, 64 * reg + 2 * v);
    }
    for (uint32_t round = 0; rig && round < ROUNDS; round++) {
        for (uint32_t v = 0; v < 32; v++)
            fill(rig, v);
        rig_run(rig, words, sizeof words / sizeof *words);
        for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
            const uint32_t a = rig->dst[0].bits[i], b = rig->dst[1].bits[i], c = rig->dst[2].bits[i];
            const uint32_t wanted[] = {ttg_mad(a, b, c, kind), ttg_mad(a, b, 0, kind), ttg_mad(TTG_VU_ONE, a, c, kind)};
            for (size_t form = 0; form < 3; form++)
                if (rig->dst[3 + form].bits[i] != wanted[form])
                    cr_assert_fail("%s, form %zu: %08x %08x %08x gives %08x, not %08x", ttg_isa_names[isa], form, a, b,
                                   c, rig->dst[3 + form].bits[i], wanted[form]);
        }
    }
}

Test(mad, every_instruction_set_has_wormholes_bits)
{
    for (enum ttg_isa isa = TTG_ISA_PORTABLE; isa < TTG_ISAS; isa++)
        compare(isa, TTG_MAD_WORMHOLE);
}

Test(mad, every_instruction_set_has_blackholes_bits)
{
    for (enum ttg_isa isa = TTG_ISA_PORTABLE; isa < TTG_ISAS; isa++)
        compare(isa, TTG_MAD_BLACKHOLE);
}
