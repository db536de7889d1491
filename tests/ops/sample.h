/* Inputs of a chosen distribution, and calls on them in one line. */
#pragma once
#include "tests/support/support.h"

/* A tensor, and the values that the device holds in it. */
struct sample {
    struct ttgrid_tensor *tensor;
    const float *values;
};

/* Uniform within `radius` of `centre`, and different each time. */
struct sample sample_of(struct ttgrid_device *device, const struct ttgrid_spec *spec, double centre, double radius);

struct sample_call {
    const char *op;
    struct sample a, other;
    const char *role;      /* of other, if there is one */
    const char *fields[9]; /* names and values */
    const struct ttgrid_spec *output;
    const char *math;
};

/* Runs a call with the option "verify". */
enum ttgrid_status sample_try(struct ttgrid_device *device, struct sample_call call, const float **values);
/* The same, but a failure fails the test. */
const float *sample_run(struct ttgrid_device *device, struct sample_call call);
