/* Devices, tensors and programs for tests. */
#include <math.h>
#include <string.h>

#include "chip/convert.h"
#include "tests/support/support.h"

void test_assert_fails(enum ttgrid_status got, enum ttgrid_status want, const char *text, const char *file, int line)
{
    cr_assert(got == want && strstr(ttgrid_error(), text), "%s:%d: expected status %d with \"%s\", got %d: %s", file,
              line, want, text, got, got == TTGRID_OK ? "success" : ttgrid_error());
}

static void close_device(void *device) { ttgrid_device_close(device); }
static void free_options(void *options) { ttgrid_options_free(options); }
static void free_result(void *result) { ttgrid_result_free(result); }
void test_free_call(void *call) { ttgrid_call_free(call); }
void test_free_spec(void *spec) { ttgrid_spec_free(spec); }
void test_free_tensor(void *tensor) { ttgrid_tensor_free(tensor); }
static void free_program(void *program) { ttgrid_program_free(program); }

struct ttgrid_device *test_connect(const struct test_daemon *daemon)
{
    struct ttgrid_device *device = NULL;
    ASSERT_OK(ttgrid_device_open(OPTIONS("socket", daemon->socket), &device));
    return test_defer(close_device, device);
}

struct ttgrid_device *test_device(const char *arch, const char *grid)
{
    return test_connect(test_daemon_start(arch, grid));
}

struct ttgrid_settings *test_options(const char *const *names_and_values)
{
    struct ttgrid_settings *options = test_defer(free_options, ttgrid_options_new());
    ASSERT_OK(ttgrid_set_float(options, "timeout", 60));
    for (const char *const *pair = names_and_values; *pair; pair += 2)
        ASSERT_OK(ttgrid_set(options, pair[0], pair[1]));
    return options;
}

struct ttgrid_result *test_result(void) { return test_defer(free_result, ttgrid_result_new()); }

/* splitmix64 */
uint32_t test_random(struct test_rng *rng)
{
    uint64_t z = rng->state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

uint32_t test_between(struct test_rng *rng, uint32_t low, uint32_t high)
{
    return low + (uint32_t)(test_random(rng) % ((uint64_t)high - low + 1));
}

float *test_values(struct test_rng *rng, size_t count, float low, float high)
{
    float *values = test_alloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = ttg_bf16_to_float(ttg_float_to_bf16(low + (high - low) * ((float)test_random(rng) * 0x1p-32F)));
    return values;
}

double test_relative_error(const float *got, const double *want, size_t count)
{
    double error = 0, norm = 0;
    for (size_t i = 0; i < count; i++) {
        error += (got[i] - want[i]) * (got[i] - want[i]);
        norm += want[i] * want[i];
    }
    return isnan(error) ? INFINITY : error == 0 ? 0 : sqrt(error / norm);
}

struct ttgrid_spec *test_spec(const uint32_t *shape, size_t rank, enum ttgrid_dtype dtype)
{
    struct ttgrid_spec *spec = test_defer(test_free_spec, ttgrid_spec_new());
    ASSERT_OK(ttgrid_spec_set_shape(spec, shape, rank));
    ASSERT_OK(ttgrid_spec_set_dtype(spec, dtype));
    return spec;
}

struct ttgrid_tensor *test_tensor(struct ttgrid_device *device, const struct ttgrid_spec *spec, const float *values)
{
    struct ttgrid_tensor *tensor = NULL;
    ASSERT_OK(ttgrid_tensor_new(device, spec, &tensor));
    test_defer(test_free_tensor, tensor);
    if (values)
        ASSERT_OK(ttgrid_tensor_write(tensor, values, ttgrid_spec_volume(spec)));
    return tensor;
}

float *test_read(const struct ttgrid_tensor *tensor)
{
    size_t count = ttgrid_spec_volume(ttgrid_tensor_spec(tensor));
    float *values = test_alloc(count * sizeof *values);
    ASSERT_OK(ttgrid_tensor_read(tensor, values, count));
    return values;
}

struct ttgrid_program *test_program(void) { return test_defer(free_program, ttgrid_program_new()); }

struct ttgrid_kernel *test_kernel(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type,
                                  const struct ttgrid_range *cores, size_t range_count, const char *text)
{
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(program, test_build_path(name), type, cores, range_count);
    ASSERT_OK(ttgrid_kernel_set_text(kernel, text));
    return kernel;
}

struct ttgrid_result *test_run(struct ttgrid_device *device, const struct ttgrid_program *program,
                               const struct ttgrid_settings *options)
{
    struct ttgrid_result *result = test_result();
    ttgrid_program_run(device, program, options ? options : OPTIONS(NULL), result);
    return result;
}

static const char *describe(struct ttgrid_result *result)
{
    const char *error = ttgrid_result_status(result) == TTGRID_OK ? "the run succeeded" : ttgrid_error();
    return test_format("%s\n%.3000s", error, ttgrid_result_render(result, TTGRID_AS_TEXT_WITH_NOTES));
}

void test_assert_clean(struct ttgrid_result *result)
{
    cr_assert(ttgrid_result_status(result) == TTGRID_OK && !ttgrid_result_render(result, TTGRID_AS_TEXT)[0], "%s",
              describe(result));
}

const struct ttgrid_finding *test_finding(struct ttgrid_result *result, const char *code)
{
    const struct ttgrid_finding *finding;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(result, i)) != NULL; i++)
        if (strcmp(ttgrid_finding_code(finding), code) == 0)
            return finding;
    cr_assert_fail("no finding %s: %s", code, describe(result));
    return NULL;
}
