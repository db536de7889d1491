#include "tests/compute/rig.h"

#define RUN_CLEAN(name, ...) rig_run_clean((struct rig){"processors.c", SCENARIO(name), __VA_ARGS__})
#define EXPECT_ERROR(name, code, words)                                                                                \
    rig_expect_finding((struct rig){"processors.c", SCENARIO(name), .a_tiles = 3}, #name, TTGRID_ERROR, code, words)

static void expect_sum(const struct outcome run)
{
    float *sum = filled(1, 0);
    for (uint32_t i = 0; i < ROUNDS * TTG_TILE_VALUES; i++)
        sum[i % TTG_TILE_VALUES] += run.a[i];
    EXPECT_TILE(run, 0, at(sum, 0, r, c));
}

static void expect_copies(const struct outcome run, uint32_t tiles)
{
    for (uint32_t tile = 0; tile < tiles; tile++)
        EXPECT_TILE(run, tile, A(tile));
}

Test(processors, each_has_variables_of_its_own_at_every_launch)
{
    for (int launch = 0; launch < 2; launch++) {
        const struct outcome run = RUN_CLEAN(private_variables, .out_tiles = 1);
        EXPECT_TILE(run, 0, 2);
    }
}

Test(processors, mail_goes_between_any_two_in_any_order_of_the_source)
{
    const struct outcome relayed = RUN_CLEAN(words_by_mail, .out_tiles = 1),
                         flood = RUN_CLEAN(more_mail_than_fits, .out_tiles = 1);
    EXPECT_TILE(relayed, 0, 7);
    EXPECT_TILE(flood, 0, 3);
    for (int unchecked = 0; unchecked < 2; unchecked++)
        expect_copies(RUN_CLEAN(mail_behind_a_pop, .a_tiles = ROUNDS, .out_tiles = ROUNDS, .unchecked = unchecked),
                      ROUNDS);
}

Test(processors, one_that_spins_or_is_far_ahead_lets_the_others_run)
{
    for (int unchecked = 0; unchecked < 2; unchecked++) {
        expect_copies(RUN_CLEAN(spin_on_the_packer, .a_tiles = 1, .out_tiles = 1, .unchecked = unchecked), 1);
        expect_copies(RUN_CLEAN(three_sections_ahead, .a_tiles = ROUNDS, .out_tiles = ROUNDS, .unchecked = unchecked),
                      ROUNDS);
    }
}

Test(processors, a_tile_may_be_unpacked_only_once_its_pack_is_known_to_be_done)
{
    for (int unchecked = 0; unchecked < 2; unchecked++) {
        expect_sum(RUN_CLEAN(pack_orders_unpack, .a_tiles = ROUNDS, .out_tiles = 1, .unchecked = unchecked));
        expect_sum(
            RUN_CLEAN(read_behind_the_banks, .a_tiles = ROUNDS, .b_tiles = 1, .out_tiles = 1, .unchecked = unchecked));
    }
    rig_expect_finding((struct rig){"processors.c", SCENARIO(read_before_the_pack), .a_tiles = ROUNDS, .out_tiles = 1},
                       "read_before_the_pack", TTGRID_ERROR, "l1-race", "packs");
}

/* LoFi takes the leading one and four more bits of SrcA. */
Test(processors, an_init_may_choose_its_own_fidelity)
{
    const struct outcome run = RUN_CLEAN(fidelity_of_the_init, .a_tiles = 1, .b_tiles = 1, .out_tiles = 2,
                                         .a = filled(1, 1 + 1.0F / 64), .b = filled(1, 2));
    EXPECT_TILE(run, 0, 2);
    EXPECT_TILE(run, 1, 2 + 1.0 / 32);
}

Test(processors, calls_that_do_not_match_are_named)
{
    EXPECT_ERROR(unpack_alone, "trisc-mismatch", "that math never takes");
    EXPECT_ERROR(math_alone, "trisc-mismatch", "The unpack processor has returned");
    EXPECT_ERROR(math_of_another_kind, "trisc-mismatch", "has unpacked for copy_tile");
    EXPECT_ERROR(call_on_the_wrong_processor, "trisc-mismatch", "inside PACK(...)");
    EXPECT_ERROR(semaphore_never_posted, "trisc-mismatch", "compute semaphore 4 to rise");
    EXPECT_ERROR(mail_never_sent, "trisc-mismatch", "a word from pack");
    EXPECT_ERROR(full_init_before_the_pack, "dst-handshake", "math has committed the other");
}
