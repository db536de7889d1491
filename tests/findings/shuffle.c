/* A shuffle turns races into wrong results, and changes nothing else. */
#include <string.h>

#include "tests/findings/rig.h"

enum { SEEDS = 4, VALUES = TENSOR_PAGES * 1024 };

/* Clears the output, runs without the detector and returns the output. Seed 0 is no shuffle. */
static float *output_of(const struct scenario *scenario, uint32_t seed)
{
    struct ttgrid_tensor *out = rig_for(scenario)->tensors[COMMON_OUT];
    ASSERT_OK(ttgrid_tensor_write(out, test_alloc(VALUES * sizeof(float)), VALUES));
    struct ttgrid_settings *options = OPTIONS("check", "false");
    ASSERT_OK(ttgrid_set(options, "shuffle", seed ? test_format("%u", seed) : NULL));
    cr_assert_eq(ttgrid_result_status(rig_run(scenario, options)), TTGRID_OK, "%s", ttgrid_error());
    return test_read(out);
}

static bool differ(const void *a, const void *b) { return memcmp(a, b, VALUES * sizeof(float)) != 0; }

/* How many seeds give another result than prompt delivery does. */
static uint32_t seeds_that_differ(const char *name)
{
    const struct scenario *scenario = scenario_named("transfers.c", name);
    const float *prompt = output_of(scenario, 0);
    cr_assert(differ(prompt, test_alloc(VALUES * sizeof(float))), "%s writes its output", name);
    uint32_t count = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        /* Or L1 would still hold the right values from the run before. */
        output_of(scenario_named("transfers.c", "cleared_buffers"), 0);
        count += differ(output_of(scenario, seed), prompt);
    }
    return count;
}

Test(shuffle, shows_races_as_wrong_results)
{
    cr_expect_eq(seeds_that_differ("push_without_barrier"), SEEDS);
    cr_expect_eq(seeds_that_differ("pop_without_flush"), SEEDS);
    cr_expect_gt(seeds_that_differ("signal_on_the_other_noc"), SEEDS / 2);
    cr_expect_gt(seeds_that_differ("push_behind_a_loopback"), 0);
}

Test(shuffle, keeps_the_bits_of_race_free_programs)
{
    cr_expect_eq(seeds_that_differ("push_while_the_next_block_is_read"), 0);
    cr_expect_eq(seeds_that_differ("pop_after_a_flush"), 0);
    cr_expect_eq(seeds_that_differ("reuse_after_a_reply"), 0);
    cr_expect_eq(seeds_that_differ("data_and_signal_on_one_channel"), 0);
}

Test(shuffle, is_named_in_findings)
{
    struct ttgrid_result *result =
        rig_run(scenario_named("transfers.c", "pop_without_flush"), OPTIONS("shuffle", "77"));
    cr_assert_not_null(strstr(ttgrid_finding_message(test_finding(result, "noc-source-reused")), "--shuffle 77"));
}
