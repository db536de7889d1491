#include "tests/ops/sample.h"

struct sample sample_of(struct ttgrid_device *device, const struct ttgrid_spec *spec, double centre, double radius)
{
    static struct test_rng rng = {1};
    float *values = test_alloc(ttgrid_spec_volume(spec) * sizeof *values);
    for (size_t i = 0; i < ttgrid_spec_volume(spec); i++)
        values[i] = (float)(centre + radius * (test_random(&rng) * 0x1p-31 - 1));
    struct ttgrid_tensor *tensor = test_tensor(device, spec, values);
    return (struct sample){tensor, test_read(tensor)};
}

enum ttgrid_status sample_try(struct ttgrid_device *device, struct sample_call call, const float **values)
{
    struct ttgrid_call *made = test_defer(test_free_call, ttgrid_call_new(call.op));
    ttgrid_call_set_input(made, "a", call.a.tensor);
    if (call.other.tensor)
        ttgrid_call_set_input(made, call.role, call.other.tensor);
    if (call.output)
        ttgrid_call_set_output(made, call.output);
    for (const char **field = call.fields; *field; field += 2)
        ttgrid_set(ttgrid_call_fields(made), field[0], field[1]);
    struct ttgrid_tensor *output = NULL;
    const struct ttgrid_settings *options = OPTIONS("verify", "true", "math", call.math ? call.math : "exact");
    const enum ttgrid_status status = ttgrid_call_run(device, made, options, NULL, &output);
    if (status == TTGRID_OK && values)
        *values = test_read(output);
    ttgrid_tensor_free(output);
    return status;
}

const float *sample_run(struct ttgrid_device *device, struct sample_call call)
{
    const float *values = NULL;
    ASSERT_OK(sample_try(device, call, &values));
    return values;
}
