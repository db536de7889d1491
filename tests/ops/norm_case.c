#include "tests/ops/norm_case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { A, WEIGHT, BIAS, RESIDUAL, ROLES, GUARDS = 4 };
static const char *const roles[ROLES] = {"a", "weight", "bias", "residual"};
static const double epsilon = 1e-3;

struct setup {
    struct ttgrid_call *call;
    struct test_held inputs[ROLES], guards[GUARDS];
    struct ttgrid_tensor *crowd;
};

void norm_case_set(struct norm_case *c, const char *name, const char *value)
{
    size_t i = 0;
    while (c->fields[i])
        i += 2;
    cr_assert_lt(i + 2, sizeof c->fields / sizeof *c->fields);
    c->fields[i] = name;
    c->fields[i + 1] = value;
}

static bool says(const struct norm_case *c, const char *name, const char *value)
{
    for (size_t i = 0; c->fields[i]; i += 2)
        if (strcmp(c->fields[i], name) == 0 && strcmp(c->fields[i + 1], value) == 0)
            return true;
    return false;
}

static const char *describe(const struct norm_case *c)
{
    const char *text =
        test_format("seed %llu, %s of %s [%u, %u, %u] in %s %ux%u", (unsigned long long)c->seed,
                    c->rms ? "rmsnorm" : "layernorm", ttgrid_dtype_name(c->dtype), c->batch, c->height, c->width,
                    ttgrid_memory_name(c->placement.memory), c->placement.high, c->placement.wide);
    for (size_t i = 0; c->fields[i]; i += 2)
        text = test_format("%s, %s=%s", text, c->fields[i], c->fields[i + 1]);
    return text;
}

static struct ttgrid_spec *matrix_spec(const struct norm_case *c, enum ttgrid_dtype dtype,
                                       const struct norm_placement *placement)
{
    struct ttgrid_spec *spec =
        c->batch ? test_spec(DIMS(c->batch, c->height, c->width), dtype) : test_spec(DIMS(c->height, c->width), dtype);
    if (placement)
        ttgrid_spec_set_memory(spec, placement->memory);
    if (placement && placement->range_count)
        ttgrid_spec_set_shard(spec, placement->ranges, placement->range_count, 32 * placement->high,
                              32 * placement->wide, placement->orientation);
    return spec;
}

static struct ttgrid_spec *vector_spec(const struct norm_case *c, struct norm_operand vector)
{
    if (vector.form == NORM_ABSENT)
        return NULL;
    struct ttgrid_spec *spec = vector.form == NORM_STICKS ? test_spec(DIMS((c->width + 31) / 32, 32), vector.dtype)
                                                          : test_spec(DIMS(c->width), vector.dtype);
    ttgrid_spec_set_layout(spec, vector.form == NORM_TILED ? TTGRID_TILE : TTGRID_ROW_MAJOR);
    return spec;
}

/* Rows differ in mean and spread, and values climb along a row, so a mixed-up row or a lost shard shows. */
static struct test_held hold(struct ttgrid_device *device, const struct ttgrid_spec *spec, struct test_rng *rng)
{
    struct ttgrid_tensor *tensor = NULL;
    size_t count = ttgrid_spec_volume(spec);
    size_t width = ttgrid_spec_shape(spec)[ttgrid_spec_rank(spec) - 1];
    ASSERT_OK(ttgrid_tensor_new(device, spec, &tensor));
    float *values = malloc((count + 1) * sizeof *values), offset = 0, spread = 1;
    cr_assert_not_null(values);
    for (size_t i = 0; i < count; i++) {
        if (i % width == 0) {
            spread = (float)test_between(rng, 2, 16) / 8;
            offset = spread * ((float)test_between(rng, 0, 16) / 8 - 1.5F);
        }
        values[i] =
            offset + spread * ((float)test_between(rng, 0, 9999) / 5000 - 1 + (float)(i % width) / (float)width);
    }
    ASSERT_OK(ttgrid_tensor_write(tensor, values, count));
    free(values);
    return test_hold(tensor);
}

static void hold_guards(struct ttgrid_device *device, struct test_held *guards)
{
    uint32_t tiles = (uint32_t)(ttgrid_device_get(device, TTGRID_GRID_X) * ttgrid_device_get(device, TTGRID_GRID_Y));
    struct ttgrid_spec *spec = test_spec(DIMS(32, 32 * (tiles > 12 ? tiles : 12)), TTGRID_BFLOAT16);
    guards[0] = test_neighbour(device, spec);
    ttgrid_spec_set_memory(spec, TTGRID_L1);
    guards[1] = test_neighbour(device, spec);
}

static struct ttgrid_tensor *crowd_l1(struct ttgrid_device *device, uint32_t bytes_left)
{
    uint32_t tiles = (uint32_t)(ttgrid_device_get(device, TTGRID_L1_FREE) - bytes_left) / 2048;
    struct ttgrid_spec *spec = test_spec(DIMS(32 * tiles, 32), TTGRID_BFLOAT16);
    ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED);
    ttgrid_spec_set_shard(spec, CORES(0, 0, 0, 0), 32 * tiles, 32, TTGRID_SHARD_ROW_MAJOR);
    struct ttgrid_tensor *crowd;
    ASSERT_OK(ttgrid_tensor_new(device, spec, &crowd));
    return crowd;
}

static struct setup set_up(struct ttgrid_device *device, const struct norm_case *c)
{
    struct test_rng rng = {c->seed};
    struct setup s = {.call = ttgrid_call_new(c->rms ? "rmsnorm" : "layernorm")};
    ttgrid_set_float(ttgrid_call_fields(s.call), "params.epsilon", epsilon);
    for (size_t i = 0; c->fields[i]; i += 2)
        ttgrid_set(ttgrid_call_fields(s.call), c->fields[i], c->fields[i + 1]);
    const struct norm_placement *placement = c->placed_by_op ? NULL : &c->placement;
    struct ttgrid_spec *specs[ROLES] = {matrix_spec(c, c->dtype, placement), vector_spec(c, c->weight),
                                        vector_spec(c, c->bias),
                                        c->residual.form ? matrix_spec(c, c->residual.dtype, placement) : NULL};
    struct ttgrid_spec *output = c->output.form ? matrix_spec(c, c->output.dtype, &c->output_placement) : NULL;
    if (output)
        ttgrid_call_set_output(s.call, output);
    if (c->placed_by_op)
        ASSERT_OK(ttgrid_call_place_inputs(s.call, device, specs, ROLES));

    for (size_t i = 0; i < ROLES; i++) {
        if (specs[i] && c->pad != 0 && ttgrid_spec_layout(specs[i]) == TTGRID_TILE)
            ttgrid_spec_set_pad(specs[i], c->pad);
        if (specs[i])
            s.inputs[i] = hold(device, specs[i], &rng);
        ttgrid_call_set_input(s.call, roles[i], s.inputs[i].tensor);
    }

    /* The output will take the hole between the guards. */
    struct ttgrid_tensor *hole;
    hold_guards(device, s.guards);
    ASSERT_OK(ttgrid_tensor_new(device, output ? output : specs[A], &hole));
    hold_guards(device, s.guards + 2);
    if (c->crowd_l1_to)
        s.crowd = crowd_l1(device, c->crowd_l1_to);
    ttgrid_tensor_free(hole);
    return s;
}

static void tear_down(struct setup *s, const struct norm_case *c)
{
    if (says(c, "program_config.inplace", "true")) {
        free(s->inputs[A].values);
        s->inputs[A] = test_hold(s->inputs[A].tensor);
    }
    const char *name = describe(c);
    for (size_t i = 0; i < ROLES; i++)
        test_release_unchanged(s->inputs[i], name);
    for (size_t i = 0; i < GUARDS; i++)
        test_release_unchanged(s->guards[i], name);
    ttgrid_tensor_free(s->crowd);
    ttgrid_call_free(s->call);
}

static double value_or(const struct test_held *held, size_t index, double otherwise)
{
    return held->tensor ? held->values[index] : otherwise;
}

/* A row's error, relative to the size of the terms that make its values: cancellation is not the kernel's fault. */
static double row_error(const struct setup *s, const struct norm_case *c, const float *got, size_t first)
{
    const struct test_held *in = s->inputs;
    double mean = 0, variance = 0, error = 0, size = 1e-30;
    for (size_t i = first; i < first + c->width && !c->rms; i++)
        mean += (in[A].values[i] + value_or(&in[RESIDUAL], i, 0)) / c->width;
    for (size_t i = first; i < first + c->width; i++)
        variance += pow(in[A].values[i] + value_or(&in[RESIDUAL], i, 0) - mean, 2) / c->width;
    for (size_t i = 0; i < c->width; i++) {
        double a = in[A].values[first + i], residual = value_or(&in[RESIDUAL], first + i, 0);
        double factor = value_or(&in[WEIGHT], i, 1) / sqrt(variance + epsilon), bias = value_or(&in[BIAS], i, 0);
        error += pow(got[first + i] - ((a + residual - mean) * factor + bias), 2);
        size += (a * a + residual * residual + mean * mean) * factor * factor + bias * bias;
    }
    return sqrt(error / size);
}

static double allowed_error(const struct norm_case *c, enum ttgrid_dtype output)
{
    bool dst32 = c->rms ? says(c, "compute.fp32_dest_acc_en", "true") : !says(c, "compute.fp32_dest_acc_en", "false");
    double of_output = output == TTGRID_FLOAT32     ? 0
                       : output == TTGRID_BFLOAT16  ? 0.004
                       : output == TTGRID_BFLOAT8_B ? 0.025
                                                    : 0.5;
    /* HiFi2 cuts the scale and the weight to 7 bits each. LoFi also cuts the values to 5. */
    double of_fidelity = says(c, "compute.math_fidelity", "LoFi")    ? 0.15
                         : says(c, "compute.math_fidelity", "HiFi2") ? 2 * 0x1p-6
                                                                     : 0;
    /* The legacy sum of a block is truncated to the format of its tiles, perhaps bfloat16, after each of them. */
    double of_legacy = says(c, "program_config.legacy_reduction", "true") ? 8 * 0x1p-10 : 0;
    return (dst32 ? 0.005 : 0.03) + of_legacy + of_output + of_fidelity;
}

struct ttgrid_result *norm_case_check(struct ttgrid_device *device, const struct norm_case *c)
{
    struct setup s = set_up(device, c);
    struct ttgrid_result *result = test_result();
    struct ttgrid_tensor *output = NULL;
    struct ttgrid_settings *options = OPTIONS("check", c->seed % 2 ? "true" : "false");
    if (c->seed % 3 == 1)
        ttgrid_set_int(options, "shuffle", (int64_t)c->seed);
    if (c->seed % 5 == 4)
        ttgrid_set(options, "math", "fast");
    enum ttgrid_status status = ttgrid_call_run(device, s.call, options, result, &output);
    cr_assert_eq(status, TTGRID_OK, "%s: %s\n%s", describe(c), ttgrid_error(),
                 ttgrid_result_render(result, TTGRID_AS_TEXT));
    test_assert_clean(result);

    size_t count = ttgrid_spec_volume(ttgrid_tensor_spec(s.inputs[A].tensor));
    cr_assert_eq(ttgrid_spec_volume(ttgrid_tensor_spec(output)), count);
    float *got = test_hold(output).values;
    double allowed = allowed_error(c, ttgrid_spec_dtype(ttgrid_tensor_spec(output)));
    for (size_t first = 0; first < count; first += c->width) {
        double error = row_error(&s, c, got, first);
        if (!(error <= allowed)) {
            cr_expect_fail("row %zu is off by %g, more than %g: %s", first / c->width, error, allowed, describe(c));
            break;
        }
    }
    if (says(c, "program_config.inplace", "true"))
        cr_assert_eq(ttgrid_tensor_address(output), ttgrid_tensor_address(s.inputs[A].tensor));
    free(got);
    ttgrid_tensor_free(output);
    tear_down(&s, c);
    return result;
}

void norm_case_refused(struct ttgrid_device *device, const struct norm_case *c, const char *text)
{
    struct setup s = set_up(device, c);
    ASSERT_FAILS(ttgrid_call_run(device, s.call, OPTIONS(NULL), NULL, NULL), TTGRID_INVALID, text);
    tear_down(&s, c);
}
