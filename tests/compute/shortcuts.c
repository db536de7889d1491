/* Fast math holds products back and skips the source registers, which the portable code never does. */
#include "tests/compute/rig.h"

Test(shortcuts, change_no_bit_of_a_random_kernel)
{
    enum { OUT_TILES = 4 * ROUNDS + 3, VALUES = INPUT_PAGES * TTG_TILE_VALUES };
    struct test_rng rng = {1};
    float *inputs = filled(2 * INPUT_PAGES, 0);
    for (uint32_t i = 0; i < 2 * VALUES; i++)
        inputs[i] = (float)test_between(&rng, 0, 2000) / 997 - 1;
    for (uint32_t seed = 0; seed < 8; seed++) {
        struct rig rig = {"shortcuts.c",          seed,
                          .a_tiles = INPUT_PAGES, .b_tiles = INPUT_PAGES,
                          .out_tiles = OUT_TILES, .a = inputs,
                          .b = inputs + VALUES,   .float32 = seed == 7,
                          .fp32_dst = seed % 2,   .out_pages = seed & 2 ? 1 : 8,
                          .fast_math = true,      .unchecked = true};
        const struct outcome best = rig_run_clean(rig);
        rig.option = "without_avx512";
        const struct outcome narrow = rig_run_clean(rig);
        rig.option = "portable_math";
        const struct outcome portable = rig_run_clean(rig);
        for (uint32_t tile = 0; tile < OUT_TILES; tile++) {
            EXPECT_TILE(best, tile, at(portable.out, tile, r, c));
            EXPECT_TILE(narrow, tile, at(portable.out, tile, r, c));
        }
    }
}
