#include <float.h>
#include <math.h>

#include "tests/ops/reduce_trial.h"

static struct reduce_trial trial_of(const uint32_t *shape, size_t rank, unsigned dim, float low, float high)
{
    struct reduce_trial trial = {
        .op = "softmax", .a = test_spec(shape, rank, TTGRID_BFLOAT16), .dims = 1U << dim, .tolerance = 0.015};
    trial.a_values = test_values(&(struct test_rng){3}, ttgrid_spec_volume(trial.a), low, high);
    ttgrid_spec_set_pad(trial.a, NAN);
    reduce_trial_set(&trial, "params.dim", test_format("%u", dim));
    return trial;
}

static void check_random_softmax(struct ttgrid_device *device, struct test_rng *rng)
{
    static const char *const strategies[][3] = {
        {"NONE", "SMALL_W", "LARGE_W"}, {"NONE", "SMALL_H", "LARGE_H"}, {"NONE", "LARGE_C", "LARGE_C"}};
    uint32_t shape[TTGRID_MAX_RANK];
    const uint32_t rank = (uint32_t)reduce_draw_shape(rng, shape), from_end = test_between(rng, 0, rank - 1);
    struct reduce_trial trial = reduce_trial_draw(rng, "softmax", shape, rank);
    const bool stable = test_between(rng, 0, 3);
    const float centre = stable ? 100 * ((float)test_between(rng, 0, 2) - 1) : 0;
    trial.a_values = test_values(rng, ttgrid_spec_volume(trial.a), centre - 3, centre + 3);
    trial.dims = 1U << (rank - 1 - from_end);
    reduce_trial_set(&trial, "params.dim",
                     test_format("%d", (int)(test_between(rng, 0, 1) * rank) - 1 - (int)from_end));
    reduce_trial_set(&trial, "params.numeric_stable", stable ? "true" : "false");
    reduce_trial_set(&trial, "params.strategy", strategies[from_end < 2 ? from_end : 2][test_between(rng, 0, 2)]);
    reduce_draw_placement(rng, trial.output);
    reduce_trial_check(device, &trial);
}

Test(softmax, matches_the_reference_for_random_shapes_strategies_formats_and_placements)
{
    reduce_campaign(30, check_random_softmax);
}

Test(softmax, handles_very_negative_ragged_lines_and_infinite_masks)
{
    static const uint32_t shape[] = {5, 37, 41};
    struct ttgrid_device *device = test_device(NULL, "2x2");
    for (unsigned dim = 0; dim < 3; dim++) {
        struct reduce_trial trial = trial_of(shape, 3, dim, -1e30F, -1e29F);
        reduce_trial_check(device, &trial);

        float *values = test_values(&(struct test_rng){dim}, ttgrid_spec_volume(trial.a), -203, -200);
        for (size_t i = 0; i < ttgrid_spec_volume(trial.a); i += 3)
            values[i] = -INFINITY;
        trial.a_values = values;
        const float *got = reduce_trial_check(device, &trial).values;
        for (size_t i = 0; i < ttgrid_spec_volume(trial.a); i += 3)
            cr_assert_eq(got[i], 0);
    }
}

Test(softmax, gives_no_weight_to_padding_in_a_line_that_is_all_masked)
{
    struct reduce_trial trial = trial_of(DIMS(5), 0, 0, 1);
    ttgrid_spec_set_dtype(trial.a, TTGRID_FLOAT32);
    trial.a_values = (const float[]){-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    reduce_trial_check(test_device(NULL, "1x1"), &trial);
}

Test(softmax, reads_a_line_once_if_it_fits_l1_and_three_times_if_not)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct reduce_trial trial = trial_of(DIMS(3, 3200), 1, -2, 2);
    cr_assert_eq(reduce_trial_check(device, &trial).dram_read_bytes, 100 * 2048);
    reduce_trial_set(&trial, "params.strategy", "LARGE_W");
    cr_assert_eq(reduce_trial_check(device, &trial).dram_read_bytes, 3 * 100 * 2048);

    trial = trial_of(DIMS(3, 16000), 1, -2, 2);
    cr_assert_eq(reduce_trial_check(device, &trial).dram_read_bytes, 3 * 500 * 2048);
    reduce_trial_set(&trial, "params.strategy", "SMALL_W");
    reduce_trial_refused(device, &trial, "keeps a line of 500 tiles in L1");
}

Test(softmax, gives_the_output_the_placement_of_the_input)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    struct reduce_trial trial = trial_of(DIMS(64, 50), 1, -2, 2);
    ttgrid_spec_set_memory(trial.a, TTGRID_HEIGHT_SHARDED);
    ttgrid_spec_set_shard(trial.a, CORES(0, 0, 1, 0), 32, 64, TTGRID_SHARD_ROW_MAJOR);
    const struct reduce_outcome outcome = reduce_trial_check(device, &trial);
    cr_assert_eq(ttgrid_spec_memory(outcome.spec), TTGRID_HEIGHT_SHARDED);
    cr_assert_eq(outcome.cores, 2);
}

Test(softmax, takes_a_scalar_and_an_empty_tensor)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct reduce_trial trial = trial_of((const uint32_t[]){0}, 0, 0, -9, -8);
    cr_assert_eq(reduce_trial_check(device, &trial).values[0], 1);
    trial = trial_of(DIMS(3, 0), 1, 0, 1);
    trial.tolerance = -1;
    cr_assert_eq(ttgrid_spec_volume(reduce_trial_check(device, &trial).spec), 0);
}

Test(softmax, names_the_rule_that_a_call_breaks)
{
    static const struct {
        unsigned dim;
        const char *strategy, *text;
    } calls[] = {
        {3, "NONE", "dim must be from -3 to 2"},
        {1, "SMALL_W", "SMALL_W needs dim to be the last dimension, not dimension 1 of [2, 8, 8]"},
        {0, "LARGE_W", "LARGE_W needs dim to be the last dimension"},
        {2, "SMALL_H", "SMALL_H needs dim to be the last dimension but one"},
        {0, "LARGE_H", "LARGE_H needs dim to be the last dimension but one"},
        {1, "LARGE_C", "LARGE_C needs dim to be a dimension before the last two"},
    };
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        struct reduce_trial trial = trial_of(DIMS(2, 8, 8), calls[i].dim, 0, 1);
        reduce_trial_set(&trial, "params.strategy", calls[i].strategy);
        reduce_trial_refused(device, &trial, calls[i].text);
    }
}
