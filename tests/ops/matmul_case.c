#include "tests/ops/matmul_case.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ttgrid_spec *matmul_in(struct ttgrid_spec *spec, enum ttgrid_memory memory)
{
    ASSERT_OK(ttgrid_spec_set_memory(spec, memory));
    return spec;
}

struct ttgrid_spec *matmul_sharded(struct ttgrid_spec *spec, enum ttgrid_memory memory, struct ttgrid_core cores,
                                   uint32_t height, uint32_t width, enum ttgrid_orientation orientation)
{
    ASSERT_OK(ttgrid_spec_set_shard(spec, CORES(0, 0, cores.x - 1, cores.y - 1), 32 * height, 32 * width, orientation));
    return matmul_in(spec, memory);
}

struct ttgrid_spec *matmul_padded(struct ttgrid_spec *spec, float value)
{
    ASSERT_OK(ttgrid_spec_set_pad(spec, value));
    return spec;
}

struct ttgrid_spec *matmul_output(enum ttgrid_dtype dtype, enum ttgrid_memory memory)
{
    struct ttgrid_spec *spec = test_defer(test_free_spec, ttgrid_spec_new());
    ASSERT_OK(ttgrid_spec_set_dtype(spec, dtype));
    return matmul_in(spec, memory);
}

/* A tensor, and the values that the device holds in it. */
struct matrix {
    struct ttgrid_tensor *tensor;
    float *values;
    size_t volume, height, width;
};

static struct matrix read_matrix(struct ttgrid_tensor *tensor)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(tensor);
    size_t rank = ttgrid_spec_rank(spec), volume = ttgrid_spec_volume(spec);
    const uint32_t *shape = ttgrid_spec_shape(spec);
    struct matrix m = {tensor, calloc(volume + 1, sizeof(float)), volume, rank > 1 ? shape[rank - 2] : 1,
                       rank > 0 ? shape[rank - 1] : 1};
    ASSERT_OK(ttgrid_tensor_read(tensor, m.values, volume));
    return m;
}

static struct matrix make_matrix(struct ttgrid_device *device, const struct ttgrid_spec *spec, struct test_rng *rng,
                                 bool whole_numbers)
{
    size_t volume = ttgrid_spec_volume(spec);
    float *values = calloc(volume + 1, sizeof *values);
    whole_numbers |= ttgrid_dtype_is_integer(ttgrid_spec_dtype(spec));
    for (size_t i = 0; i < volume; i++)
        values[i] = whole_numbers ? (float)test_between(rng, 0, 2) - 1 : (float)test_between(rng, 0, 65536) / 32768 - 1;
    struct ttgrid_tensor *tensor;
    ASSERT_OK(ttgrid_tensor_new(device, spec, &tensor));
    ASSERT_OK(ttgrid_tensor_write(tensor, values, volume));
    free(values);
    return read_matrix(tensor);
}

static void free_matrix(struct matrix m)
{
    ttgrid_tensor_free(m.tensor);
    free(m.values);
}

static void set_fields(struct ttgrid_call *call, const char *fields)
{
    char name[64], value[32];
    for (int used; sscanf(fields, " %63[^=]=%31s%n", name, value, &used) == 2; fields += used) {
        bool whole = strchr(name, '.') || strcmp(name, "grid") == 0;
        ttgrid_set(ttgrid_call_fields(call), whole ? name : test_format("program_config.%s", name), value);
    }
}

static double activate(const char *fields, const char *key, double x)
{
    char name[32];
    const char *field = strstr(fields, key);
    if (!field || sscanf(field + strlen(key), "%31s", name) != 1)
        return x;
    double sigmoid = 1 / (1 + exp(-x)), gelu = x * (1 + erf(x / sqrt(2))) / 2;
    const struct {
        const char *name;
        double value;
    } table[] = {
        {"relu", x > 0 ? x : 0},
        {"relu6", fmax(0, fmin(6, x))},
        {"gelu", gelu},
        {"silu", x * sigmoid},
        {"sigmoid", sigmoid},
        {"hardsigmoid", fmax(0, fmin(6, x + 3)) / 6},
        {"tanh", tanh(x)},
        {"softplus", log(1 + exp(x))},
        {"exp", exp(x)},
        {"abs", fabs(x)},
        {"sign", x == 0 ? 0 : copysign(1, x)},
        {"square", x * x},
        {"sqrt", sqrt(x)},
        {"rsqrt", pow(x, -0.5)},
        {"recip", 1 / x},
        {"log", log(x)},
    };
    size_t i = 0;
    while (strcmp(table[i].name, name) != 0)
        cr_assert_lt(++i, sizeof table / sizeof table[0], "no reference for %s", name);
    return table[i].value;
}

/* The element of a tensor of this shape that numpy broadcasts to an element of the output. */
static size_t broadcast_from(const uint32_t *shape, size_t rank, const struct ttgrid_spec *out, size_t element)
{
    const uint32_t *size = ttgrid_spec_shape(out) + ttgrid_spec_rank(out);
    size_t source = 0, step = 1;
    while (rank-- > 0) {
        size--;
        source += shape[rank] == 1 ? 0 : element % *size * step;
        step *= shape[rank];
        element /= *size;
    }
    return source;
}

static double *reference(const struct matmul_case *test, struct matrix a, struct matrix b, struct matrix bias,
                         const struct ttgrid_spec *out)
{
    bool transpose_a = strstr(test->fields, "transpose_a=true");
    bool transpose_b = strstr(test->fields, "transpose_b=true") || ttgrid_spec_rank(test->b) == 1;
    size_t rows = transpose_a ? a.width : a.height, depth = transpose_a ? a.height : a.width;
    size_t columns = transpose_b ? b.height : b.width, volume = ttgrid_spec_volume(out);
    bool batched_a = a.volume > rows * depth, batched_b = b.volume > depth * columns;

    const struct ttgrid_spec *batched = batched_b ? test->b : test->a;
    uint32_t shape[TTGRID_MAX_RANK];
    size_t rank = 0, count = rows * columns;
    for (; rank + 2 < ttgrid_spec_rank(batched); rank++)
        count *= shape[rank] = ttgrid_spec_shape(batched)[rank];
    if (ttgrid_spec_rank(test->a) > 1)
        shape[rank++] = (uint32_t)rows;
    if (ttgrid_spec_rank(test->b) > 1)
        shape[rank++] = (uint32_t)columns;

    double *product = calloc(count + 1, sizeof *product), *want = calloc(volume + 1, sizeof *want);
    for (size_t first = 0; first < count; first += columns) {
        size_t batch = first / columns / rows, m = first / columns % rows;
        const float *left = a.values + (batched_a ? batch * rows * depth : 0);
        const float *right = b.values + (batched_b ? batch * depth * columns : 0);
        for (size_t k = 0; k < depth; k++) {
            double x = left[transpose_a ? k * rows + m : m * depth + k];
            for (size_t n = 0; x != 0 && n < columns; n++)
                product[first + n] += x * right[transpose_b ? n * depth + k : k * columns + n];
        }
    }
    for (size_t i = 0; i < volume; i++) {
        want[i] = product[broadcast_from(shape, rank, out, i)];
        if (bias.tensor)
            want[i] += bias.values[broadcast_from(ttgrid_spec_shape(test->bias), ttgrid_spec_rank(test->bias), out, i)];
    }
    free(product);
    for (size_t i = 0; strstr(test->fields, "activation") && i < volume; i++)
        want[i] = activate(test->fields, "params.activation=", activate(test->fields, "fused_activation=", want[i]));
    return want;
}

static void judge(const struct matmul_case *test, struct matrix got, const double *want)
{
    unsigned long long seed = test->seed;
    if (test->tolerance > 0) {
        double error = test_relative_error(got.values, want, got.volume);
        cr_assert_leq(error, test->tolerance, "seed %llu: relative error %g with %s", seed, error, test->fields);
        return;
    }
    for (size_t i = 0; i < got.volume; i++)
        if (got.values[i] != want[i])
            cr_assert_fail("seed %llu: element (%zu, %zu) is %g, not %g, with %s", seed, i / got.width, i % got.width,
                           got.values[i], want[i], test->fields);
}

/* Runs the call once to learn what the output is, and puts neighbours around the place where it will lie again. */
static enum ttgrid_status surround_output(struct ttgrid_device *device, const struct ttgrid_call *call,
                                          const struct matmul_case *test, struct test_held neighbours[2])
{
    bool in_dram = !test->out || ttgrid_spec_memory(test->out) == TTGRID_DRAM;
    struct ttgrid_spec *spec = matmul_in(BF16(64, 32 * 12), in_dram ? TTGRID_DRAM : TTGRID_L1);
    neighbours[0] = test_neighbour(device, spec);
    struct ttgrid_tensor *output;
    enum ttgrid_status status = ttgrid_call_run(device, call, test->options, NULL, &output);
    if (status != TTGRID_OK)
        return status;
    neighbours[1] = test_neighbour(device, spec);

    /* A tile that the second run fails to write must not be right already. */
    size_t bytes = (size_t)ttgrid_tensor_page_count(output) * ttgrid_tensor_page_bytes(output);
    void *junk = memset(malloc(bytes + 1), 0x4B, bytes);
    ASSERT_OK(ttgrid_tensor_write_pages(output, junk, bytes));
    free(junk);
    ttgrid_tensor_free(output);
    return TTGRID_OK;
}

static const char *shape_text(const struct ttgrid_spec *spec)
{
    const char *text = "";
    for (size_t dim = 0; dim < ttgrid_spec_rank(spec); dim++)
        text = test_format("%s%s%u", text, dim ? "x" : "", ttgrid_spec_shape(spec)[dim]);
    return text;
}

enum ttgrid_status matmul_try(struct ttgrid_device *device, struct matmul_case test, struct ttgrid_result *result)
{
    struct test_rng rng = {test.seed};
    test.fields = test.fields ? test.fields : "";
    test.options = test.options ? test.options : OPTIONS(NULL);
    result = result ? result : test_result();
    struct matrix a = make_matrix(device, test.a, &rng, test.tolerance == 0);
    struct matrix b = make_matrix(device, test.b, &rng, test.tolerance == 0);
    struct matrix bias = test.bias ? make_matrix(device, test.bias, &rng, test.tolerance == 0) : (struct matrix){0};

    struct ttgrid_call *call = ttgrid_call_new("matmul");
    ttgrid_call_set_input(call, "a", a.tensor);
    ttgrid_call_set_input(call, "b", b.tensor);
    ttgrid_call_set_input(call, "bias", bias.tensor);
    if (test.out)
        ttgrid_call_set_output(call, test.out);
    set_fields(call, test.fields);

    struct test_held held[5] = {{a.tensor, a.values}, {b.tensor, b.values}, {bias.tensor, bias.values}};
    struct ttgrid_tensor *output;
    enum ttgrid_status status = surround_output(device, call, &test, held + 3);
    if (status != TTGRID_INVALID) {
        ttgrid_call_run(device, call, test.options, result, &output);
        cr_assert_eq(ttgrid_result_status(result), TTGRID_OK, "seed %llu, %s: %s\n%s", (unsigned long long)test.seed,
                     test.fields, ttgrid_error(), ttgrid_result_render(result, TTGRID_AS_TEXT));
        ASSERT_OK(status);
        test_assert_clean(result);
        struct matrix got = read_matrix(output);
        if (test.shape)
            cr_assert_str_eq(shape_text(ttgrid_tensor_spec(output)), test.shape);
        double *want = reference(&test, a, b, bias, ttgrid_tensor_spec(output));
        judge(&test, got, want);
        free(want);
        free_matrix(got);
    }
    ttgrid_call_free(call);
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        test_release_unchanged(held[i], test.fields);
    return status;
}

struct ttgrid_result *matmul_check(struct ttgrid_device *device, struct matmul_case test)
{
    struct ttgrid_result *result = test_result();
    enum ttgrid_status status = matmul_try(device, test, result);
    cr_assert_eq(status, TTGRID_OK, "seed %llu, %s: %s", (unsigned long long)test.seed, test.fields ? test.fields : "",
                 ttgrid_error());
    return result;
}
