/* Runs one matmul on made-up values, and judges it against a product computed here. */
#pragma once
#include "tests/support/support.h"

struct matmul_case {
    struct ttgrid_spec *a, *b, *bias, *out; /* bias and out may be NULL */
    /* Fields as "name=value", separated by spaces. A name with no dot, other than grid, is the program config's. */
    const char *fields;
    /* The largest relative error. With 0 the values are -1, 0 and 1, whose sums the chip must get exactly right. */
    double tolerance;
    const char *shape; /* that the output must have, as "2x64x32"; or NULL */
    uint64_t seed;
    const struct ttgrid_settings *options;
};

/* Returns the call's status. After a success it fails the test if the output is wrong, if there was a warning, or if
 * an input or a tensor on either side of the output changed. result may be NULL. */
enum ttgrid_status matmul_try(struct ttgrid_device *device, struct matmul_case test, struct ttgrid_result *result);
/* The same, but a refusal fails the test. */
struct ttgrid_result *matmul_check(struct ttgrid_device *device, struct matmul_case test);

#define BF16(...) test_spec(DIMS(__VA_ARGS__), TTGRID_BFLOAT16)
/* These return spec. Shards are measured in tiles, and lie on x by y cores from (0,0). */
struct ttgrid_spec *matmul_in(struct ttgrid_spec *spec, enum ttgrid_memory memory);
struct ttgrid_spec *matmul_sharded(struct ttgrid_spec *spec, enum ttgrid_memory memory, struct ttgrid_core cores,
                                   uint32_t height, uint32_t width, enum ttgrid_orientation orientation);
struct ttgrid_spec *matmul_padded(struct ttgrid_spec *spec, float value);
/* A spec that says only this. */
struct ttgrid_spec *matmul_output(enum ttgrid_dtype dtype, enum ttgrid_memory memory);
