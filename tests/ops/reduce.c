/* sum, mean and dot. */
#include <math.h>
#include <string.h>

#include "tests/ops/reduce_trial.h"

static struct reduce_trial trial_of(const char *op, struct ttgrid_spec *a, float low, float high)
{
    const float *values = test_values(&(struct test_rng){5}, ttgrid_spec_volume(a), low, high);
    return (struct reduce_trial){.op = op, .a = a, .a_values = values, .dims = UINT32_MAX, .tolerance = 0.005};
}

static void assert_shape(const struct ttgrid_spec *spec, const uint32_t *shape, size_t rank)
{
    cr_assert_eq(ttgrid_spec_rank(spec), rank);
    cr_assert_arr_eq(ttgrid_spec_shape(spec), shape, rank * sizeof *shape);
}

static void check_random_sum(struct ttgrid_device *device, struct test_rng *rng)
{
    uint32_t shape[TTGRID_MAX_RANK], reduced[TTGRID_MAX_RANK];
    const size_t rank = reduce_draw_shape(rng, shape);
    struct reduce_trial trial = reduce_trial_draw(rng, test_between(rng, 0, 1) ? "sum" : "mean", shape, rank);
    trial.a_values = test_values(rng, ttgrid_spec_volume(trial.a), 0.1F, 2);
    trial.dims = test_between(rng, 0, 1) ? 1U << test_between(rng, 0, (uint32_t)rank - 1)
                                         : test_between(rng, 1, (1U << rank) - 1);

    enum { KEEP, TTNN, MOREH } const style = test_between(rng, 0, 2);
    const char *dims = NULL;
    size_t reduced_rank = 0;
    for (size_t dim = 0; dim < rank; dim++) {
        const bool chosen = trial.dims >> dim & 1;
        if (!chosen || style == KEEP || (style == MOREH && dim + 2 >= rank))
            reduced[reduced_rank++] = chosen ? 1 : shape[dim];
        const int name = (int)dim - (test_between(rng, 0, 1) ? (int)rank : 0);
        if (chosen)
            dims = dims ? test_format("%d,%s", name, dims) : test_format("%d", name);
    }
    reduce_trial_set(&trial, "params.dim", dims);
    reduce_trial_set(&trial, "params.keepdim", style == KEEP ? "true" : "false");
    ttgrid_spec_set_shape(trial.output, reduced, reduced_rank);
    reduce_draw_placement(rng, trial.output);
    reduce_trial_check(device, &trial);
}

Test(sum, matches_the_reference_for_random_shapes_dims_formats_and_placements)
{
    reduce_campaign(40, check_random_sum);
}

Test(sum, drops_every_reduced_dimension_unless_told_otherwise)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct reduce_trial trial = trial_of("sum", test_spec(DIMS(3, 35, 2, 40), TTGRID_BFLOAT16), -1, 2);
    cr_assert_eq(ttgrid_spec_rank(reduce_trial_check(device, &trial).spec), 0, "no dim means all");
    reduce_trial_set(&trial, "params.dim", "-2,3");
    trial.dims = 0xC;
    const struct reduce_outcome outcome = reduce_trial_check(device, &trial);
    assert_shape(outcome.spec, DIMS(3, 35));
    cr_assert_eq(outcome.cores, 4);
    reduce_trial_set(&trial, "params.keepdim", "true");
    assert_shape(reduce_trial_check(device, &trial).spec, DIMS(3, 35, 1, 1));
}

Test(sum, takes_scalars_the_highest_rank_and_bfloat4_b)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    struct reduce_trial trial = trial_of("mean", test_spec((const uint32_t[]){0}, 0, TTGRID_BFLOAT16), 1, 2);
    reduce_trial_set(&trial, "params.dim", "-1");
    reduce_trial_check(device, &trial);

    trial = trial_of("sum", test_spec(DIMS(2, 1, 2, 2, 1, 2, 5, 21), TTGRID_BFLOAT4_B), 1, 2);
    trial.output = test_spec(DIMS(1, 2, 1, 5), TTGRID_BFLOAT16);
    ttgrid_spec_set_pad(trial.a, 1);
    reduce_trial_set(&trial, "params.dim", "0,2,5,7");
    trial.dims = 0xA5;
    reduce_trial_check(device, &trial);
}

Test(sum, counts_the_values_that_share_a_block_exponent_with_nan_padding)
{
    struct reduce_trial trial = trial_of("sum", test_spec(DIMS(3, 21), TTGRID_BFLOAT8_B), 1, 1);
    ttgrid_spec_set_pad(trial.a, NAN);
    cr_assert_eq(reduce_trial_check(test_device(NULL, "1x1"), &trial).values[0], 63);
}

Test(sum, of_nothing_is_zero_but_a_mean_of_nothing_is_refused)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    struct reduce_trial trial = trial_of("sum", test_spec(DIMS(40, 0, 3), TTGRID_BFLOAT16), 0, 1);
    reduce_trial_set(&trial, "params.dim", "1");
    trial.tolerance = -1;
    const struct reduce_outcome outcome = reduce_trial_check(device, &trial);
    assert_shape(outcome.spec, DIMS(40, 3));
    cr_assert_arr_eq(outcome.values, (const float[120]){0}, sizeof(float[120]));
    trial.op = "mean";
    reduce_trial_refused(device, &trial, "must not be empty");
    reduce_trial_set(&trial, "params.dim", "0");
    assert_shape(reduce_trial_check(device, &trial).spec, DIMS(0, 3));
}

Test(sum, keeps_growing_in_a_16_bit_dst_however_long_the_line)
{
    static const uint32_t shapes[][3] = {{1, 2, 20000}, {1, 20000, 2}, {700, 2, 2}};
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (unsigned i = 0; i < 3; i++) {
        struct reduce_trial trial = trial_of("mean", test_spec(shapes[i], 3, TTGRID_BFLOAT16), 0, 1);
        reduce_trial_set(&trial, "params.dim", test_format("%u", 2 - i));
        reduce_trial_set(&trial, "compute.fp32_dest_acc_en", "false");
        trial.dims = 4U >> i;
        trial.tolerance = 0.012;
        reduce_trial_check(device, &trial);
    }
}

Test(sum, over_an_outer_dimension_keeps_all_of_float32)
{
    struct reduce_trial trial = trial_of("sum", test_spec(DIMS(9, 1, 50), TTGRID_FLOAT32), 0, 1);
    float *values = test_alloc(sizeof(float[450]));
    for (int i = 0; i < 450; i++)
        values[i] = 1 + sinf((float)i) / 3;
    trial.a_values = values;
    reduce_trial_set(&trial, "params.dim", "0,1");
    trial.dims = 3;
    trial.tolerance = 1e-6;
    reduce_trial_check(test_device(NULL, "1x1"), &trial);
}

Test(sum, names_the_rule_that_a_call_breaks)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct reduce_trial good = {.op = "sum", .a = test_spec(DIMS(2, 40, 50), TTGRID_BFLOAT16)};
    static const char *const dims[][2] = {
        {"3", "dim must be from -3 to 2 for the shape [2, 40, 50], not 3"},
        {"0,-4", "not -4"},
        {"2,-1", "repeats dimension 2"},
    };
    for (size_t i = 0; i < 3; i++) {
        struct reduce_trial trial = good;
        reduce_trial_set(&trial, "params.dim", dims[i][0]);
        reduce_trial_refused(device, &trial, dims[i][1]);
    }

    struct reduce_trial trial = good;
    reduce_trial_set(&trial, "params.dim", "2");
    trial.output = test_spec(DIMS(2, 50), TTGRID_BFLOAT16);
    reduce_trial_refused(device, &trial, "shape is [2, 40], not [2, 50]");
    trial.output = test_spec(DIMS(2, 40), TTGRID_INT32);
    reduce_trial_refused(device, &trial, "the output must have a float dtype");
    ttgrid_spec_set_layout(trial.output, TTGRID_ROW_MAJOR);
    reduce_trial_refused(device, &trial, "the output must have the TILE layout");
    ttgrid_spec_set_dtype(trial.a, TTGRID_INT32);
    reduce_trial_refused(device, &trial, "a must have a float dtype, not int32");
    ttgrid_spec_set_layout(trial.a, TTGRID_ROW_MAJOR);
    reduce_trial_refused(device, &trial, "a must have the TILE layout");
}

Test(sum, is_refused_when_tensors_leave_too_little_l1)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const uint32_t tiles = (uint32_t)ttgrid_device_get(device, TTGRID_L1_FREE) / 2048 - 4;
    struct ttgrid_spec *ballast = test_spec(DIMS(tiles, 32, 32), TTGRID_BFLOAT16);
    ttgrid_spec_set_memory(ballast, TTGRID_L1);
    test_tensor(device, ballast, NULL);
    reduce_trial_refused(device, &(struct reduce_trial){.op = "sum", .a = test_spec(DIMS(64), TTGRID_BFLOAT16)},
                         "circular buffers need");
}

static void check_random_dot(struct ttgrid_device *device, struct test_rng *rng)
{
    uint32_t shape[] = {1, 1, 1, 1};
    const size_t rank = test_between(rng, 1, 4);
    const uint32_t length = test_between(rng, 1, test_between(rng, 0, 1) ? 100 : 3000);
    shape[rank - 1] = length;
    struct reduce_trial trial = reduce_trial_draw(rng, "dot", shape, rank);
    trial.a_values = test_values(rng, length, 0.1F, 2);
    trial.b_values = test_values(rng, length, -2, -0.1F);
    trial.dims = UINT32_MAX;
    shape[rank - 1] = 1;
    ttgrid_spec_set_shape(trial.output, shape, rank);
    reduce_draw_placement(rng, trial.output);
    reduce_trial_check(device, &trial);
}

Test(dot, matches_the_reference_for_random_lengths_formats_and_placements) { reduce_campaign(15, check_random_dot); }

Test(dot, verifies_when_the_products_cancel_and_when_there_are_none)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct reduce_trial trial = trial_of("dot", test_spec(DIMS(1000), TTGRID_BFLOAT16), 1, 2);
    float *signs = test_alloc(sizeof(float[1000]));
    double total = 0;
    for (size_t i = 0; i < 1000; i++)
        total += (signs[i] = i < 500 || total < 0 ? 1 : -1) * trial.a_values[i];
    trial.b = trial.a;
    trial.b_values = signs;
    trial.tolerance = -1;
    cr_assert_float_eq(reduce_trial_check(device, &trial).values[0], total, 8);

    trial.a = trial.b = test_spec(DIMS(0), TTGRID_BFLOAT16);
    cr_assert_eq(reduce_trial_check(device, &trial).values[0], 0);
}

Test(dot, names_the_rule_that_a_call_breaks)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct reduce_trial trial = {.op = "dot", .a = test_spec(DIMS(1, 1, 1, 40), TTGRID_BFLOAT16)};
    trial.b = test_spec(DIMS(41), TTGRID_BFLOAT16);
    reduce_trial_refused(device, &trial, "the same length, not 40 and 41");
    trial.b = test_spec(DIMS(2, 40), TTGRID_BFLOAT16);
    reduce_trial_refused(device, &trial, "b must be a vector");
    trial.b = test_spec(DIMS(40), TTGRID_UINT16);
    reduce_trial_refused(device, &trial, "b must have a float dtype");
}
