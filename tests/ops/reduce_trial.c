#include "tests/ops/reduce_trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GRID_X = 3, GRID_Y = 2, SIDE = 32 };

void reduce_trial_set(struct reduce_trial *trial, const char *name, const char *value)
{
    size_t end = 0;
    while (trial->fields[end])
        end += 2;
    cr_assert_lt(end + 2, sizeof trial->fields / sizeof *trial->fields);
    trial->fields[end] = name;
    trial->fields[end + 1] = value;
}

static const char *describe(const struct reduce_trial *trial)
{
    const char *text = test_format("%s of %s in %s, shape", trial->op, ttgrid_dtype_name(ttgrid_spec_dtype(trial->a)),
                                   ttgrid_memory_name(ttgrid_spec_memory(trial->a)));
    for (size_t dim = 0; dim < ttgrid_spec_rank(trial->a); dim++)
        text = test_format("%s %u", text, ttgrid_spec_shape(trial->a)[dim]);
    for (size_t i = 0; trial->fields[i]; i += 2)
        text = test_format("%s, %s %s", text, trial->fields[i], trial->fields[i + 1]);
    return text;
}

static struct ttgrid_tensor *new_tensor(struct ttgrid_device *device, const struct ttgrid_spec *spec,
                                        const float *values)
{
    struct ttgrid_tensor *tensor = NULL;
    if (spec)
        ASSERT_OK(ttgrid_tensor_new(device, spec, &tensor));
    if (values)
        ASSERT_OK(ttgrid_tensor_write(tensor, values, ttgrid_spec_volume(spec)));
    return tensor;
}

static struct ttgrid_call *make_call(const struct reduce_trial *trial, struct ttgrid_tensor *a, struct ttgrid_tensor *b)
{
    struct ttgrid_call *call = test_defer(test_free_call, ttgrid_call_new(trial->op));
    ttgrid_call_set_input(call, "a", a);
    if (b)
        ttgrid_call_set_input(call, "b", b);
    if (trial->output)
        ttgrid_call_set_output(call, trial->output);
    for (size_t i = 0; trial->fields[i]; i += 2)
        ttgrid_set(ttgrid_call_fields(call), trial->fields[i], trial->fields[i + 1]);
    return call;
}

void reduce_trial_refused(struct ttgrid_device *device, const struct reduce_trial *trial, const char *text)
{
    struct ttgrid_tensor *a = new_tensor(device, trial->a, NULL), *b = new_tensor(device, trial->b, NULL), *output;
    ASSERT_FAILS(ttgrid_call_run(device, make_call(trial, a, b), NULL, NULL, &output), TTGRID_INVALID, text);
    ttgrid_tensor_free(a);
    ttgrid_tensor_free(b);
}

/* The index of the total that an element of a belongs to. */
static size_t group_of(const struct reduce_trial *trial, size_t element)
{
    const uint32_t *shape = ttgrid_spec_shape(trial->a);
    size_t group = 0, below = ttgrid_spec_volume(trial->a);
    for (size_t dim = 0; dim < ttgrid_spec_rank(trial->a); dim++) {
        below /= shape[dim];
        if (!(trial->dims >> dim & 1))
            group = group * shape[dim] + element / below % shape[dim];
    }
    return group;
}

static double *reference(const struct reduce_trial *trial, const float *a, const float *b, size_t results)
{
    const size_t count = ttgrid_spec_volume(trial->a);
    double *want = test_alloc((results + 1) * sizeof *want);
    if (strcmp(trial->op, "softmax") != 0) {
        const double divisor = strcmp(trial->op, "mean") == 0 ? (double)count / (double)results : 1;
        for (size_t i = 0; i < count; i++)
            want[group_of(trial, i)] += (double)a[i] * (b ? b[i] : 1) / divisor;
        return want;
    }
    double *largest = test_alloc((count + 1) * sizeof *largest), *totals = test_alloc((count + 1) * sizeof *totals);
    for (size_t i = 0; i < count; i++)
        largest[i] = -INFINITY;
    for (size_t i = 0; i < count; i++)
        largest[group_of(trial, i)] = fmax(largest[group_of(trial, i)], a[i]);
    for (size_t i = 0; i < count; i++)
        totals[group_of(trial, i)] += want[i] = exp(a[i] - largest[group_of(trial, i)]);
    for (size_t i = 0; i < count; i++)
        want[i] /= totals[group_of(trial, i)];
    return want;
}

/* Two tensors with a gap between them that the output just fills, so that a stray write lands on one. */
static void surround_output(struct ttgrid_device *device, const struct reduce_trial *trial,
                            struct test_held neighbours[2])
{
    const bool known = trial->output && ttgrid_spec_has(trial->output, TTGRID_SHAPE);
    struct ttgrid_spec *spec = test_spec(DIMS(4 * SIDE, 3 * SIDE), TTGRID_BFLOAT16);
    ttgrid_spec_set_memory(spec, known && ttgrid_spec_memory(trial->output) != TTGRID_DRAM ? TTGRID_L1 : TTGRID_DRAM);
    neighbours[0] = test_neighbour(device, spec);
    struct ttgrid_tensor *gap = new_tensor(device, known ? trial->output : NULL, NULL);
    neighbours[1] = test_neighbour(device, spec);
    ttgrid_tensor_free(gap);
}

struct reduce_outcome reduce_trial_check(struct ttgrid_device *device, const struct reduce_trial *trial)
{
    struct ttgrid_tensor *a = new_tensor(device, trial->a, trial->a_values);
    struct ttgrid_tensor *b = new_tensor(device, trial->b, trial->b_values), *output = NULL;
    struct test_held held[4];
    held[0] = test_hold(a);
    held[1] = test_hold(b);
    surround_output(device, trial, held + 2);

    struct ttgrid_result *result = test_result();
    const char *seed = test_format("%zu", ttgrid_spec_volume(trial->a) + 1);
    if (ttgrid_call_run(device, make_call(trial, a, b), OPTIONS("verify", "true", "check", "true", "shuffle", seed),
                        result, &output) != TTGRID_OK)
        cr_assert_fail("%s: %s\n%s", describe(trial), ttgrid_error(), ttgrid_result_render(result, TTGRID_AS_TEXT));
    test_assert_clean(result);

    const struct reduce_outcome outcome = {test_defer(test_free_spec, ttgrid_spec_copy(ttgrid_tensor_spec(output))),
                                           test_read(output), (uint32_t)ttgrid_result_get(result, 0, "cores"),
                                           ttgrid_result_get(result, 0, "noc.dram_read_bytes")};
    const size_t count = ttgrid_spec_volume(outcome.spec);
    if (trial->tolerance >= 0) {
        const double error =
            test_relative_error(outcome.values, reference(trial, held[0].values, held[1].values, count), count);
        cr_assert(error <= trial->tolerance, "%s: the relative error is %g, above %g", describe(trial), error,
                  trial->tolerance);
    }
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        test_release_unchanged(held[i], describe(trial));
    ttgrid_tensor_free(output);
    return outcome;
}

void reduce_draw_placement(struct test_rng *rng, struct ttgrid_spec *spec)
{
    const size_t rank = ttgrid_spec_rank(spec);
    const uint32_t *shape = ttgrid_spec_shape(spec);
    const uint32_t width = rank > 0 ? shape[rank - 1] : 1, height = rank > 1 ? shape[rank - 2] : 1;
    const uint32_t columns = test_div_up(width, SIDE);
    const uint32_t rows = (uint32_t)ttgrid_spec_volume(spec) / width / height * test_div_up(height, SIDE);
    const enum ttgrid_memory memory = rows * columns > 48 ? test_between(rng, TTGRID_DRAM, TTGRID_L1)
                                                          : test_between(rng, TTGRID_DRAM, TTGRID_BLOCK_SHARDED);
    ttgrid_spec_set_memory(spec, memory);
    if (memory == TTGRID_DRAM || memory == TTGRID_L1)
        return;

    const enum ttgrid_orientation orientation = test_between(rng, 0, 1);
    const uint32_t x = test_between(rng, 1, GRID_X), y = test_between(rng, 1, GRID_Y);
    uint32_t down = orientation == TTGRID_SHARD_ROW_MAJOR ? y : x;
    if (memory != TTGRID_BLOCK_SHARDED)
        down = memory == TTGRID_HEIGHT_SHARDED ? x * y : 1;
    ttgrid_spec_set_shard(spec, CORES(GRID_X - x, GRID_Y - y, GRID_X - 1, GRID_Y - 1), test_div_up(rows, down) * SIDE,
                          test_div_up(columns, x * y / down) * SIDE, orientation);
}

size_t reduce_draw_shape(struct test_rng *rng, uint32_t *shape)
{
    static const uint32_t sides[] = {1, 2, 15, 16, 17, 31, 32, 33, 64, 70};
    const size_t rank = test_between(rng, 1, 6), longest = test_between(rng, 0, (uint32_t)rank - 1);
    uint32_t tiles;
    do {
        tiles = 1;
        for (size_t dim = 0; dim < rank; dim++) {
            const bool outer = dim + 2 < rank;
            if (dim == longest)
                shape[dim] = test_between(rng, 1, outer ? 40 : 700);
            else
                shape[dim] = outer ? test_between(rng, 1, 3) : sides[test_between(rng, 0, 9)];
            tiles *= outer ? shape[dim] : test_div_up(shape[dim], SIDE);
        }
    } while (tiles > 120);
    return rank;
}

static const enum ttgrid_dtype dtypes[] = {TTGRID_BFLOAT16, TTGRID_FLOAT32, TTGRID_BFLOAT8_B};

static struct ttgrid_spec *draw_input(struct test_rng *rng, const uint32_t *shape, size_t rank)
{
    struct ttgrid_spec *spec = test_spec(shape, rank, dtypes[test_between(rng, 0, 2)]);
    /* A block format shares exponents with its padding, so there a huge finite one would erase the values themselves.
     */
    static const float pads[] = {1.5F, -2, NAN, INFINITY, 1e30F};
    ttgrid_spec_set_pad(spec, pads[test_between(rng, 0, ttgrid_spec_dtype(spec) == TTGRID_BFLOAT8_B ? 3 : 4)]);
    reduce_draw_placement(rng, spec);
    return spec;
}

struct reduce_trial reduce_trial_draw(struct test_rng *rng, const char *op, const uint32_t *shape, size_t rank)
{
    struct reduce_trial trial = {.op = op, .a = draw_input(rng, shape, rank)};
    if (strcmp(op, "dot") == 0)
        trial.b = draw_input(rng, shape, rank);
    const size_t format = test_between(rng, 0, 2);
    trial.output = test_spec(shape, rank, dtypes[format]);

    const bool dst32 = test_between(rng, 0, 1), low_fidelity = test_between(rng, 0, 7) == 0;
    const uint32_t grid_x = test_between(rng, 1, GRID_X);
    reduce_trial_set(&trial, "grid", test_format("%ux%u", grid_x, test_between(rng, 1, GRID_Y)));
    reduce_trial_set(&trial, "compute.fp32_dest_acc_en", dst32 ? "true" : "false");
    reduce_trial_set(&trial, "compute.dst_full_sync_en", test_between(rng, 0, 3) ? "false" : "true");
    reduce_trial_set(&trial, "compute.math_fidelity", low_fidelity ? "LoFi" : "HiFi4");
    static const double rounding[] = {0.004, 0, 0.025};
    trial.tolerance = (dst32 ? 0.003 : 0.02) + (low_fidelity ? 0.1 : 0) + rounding[format];
    return trial;
}

void reduce_campaign(unsigned rounds, void (*check)(struct ttgrid_device *, struct test_rng *))
{
    const uint64_t first = test_first_seed(0), end = first + test_rounds(rounds);
    for (unsigned arch = 0; arch < 2; arch++) {
        struct ttgrid_device *device = test_device(arch ? "blackhole" : "wormhole", "3x2");
        for (uint64_t round = first; round < end; round++)
            check(device, &(struct test_rng){2 * round + arch + 1});
    }
}
