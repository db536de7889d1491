/* Trials of sum, mean, dot and softmax, judged against a double-precision reference of the tests' own. */
#pragma once
#include "tests/support/support.h"

struct reduce_trial {
    const char *op;
    struct ttgrid_spec *a, *b, *output; /* b and output may be NULL */
    const float *a_values, *b_values;
    const char *fields[16]; /* names and values, ending with NULL */
    uint32_t dims;          /* a bit for each dimension that the fields reduce */
    double tolerance;       /* of the relative error */
};

struct reduce_outcome {
    struct ttgrid_spec *spec;
    float *values;
    uint32_t cores;
    double dram_read_bytes;
};

void reduce_trial_set(struct reduce_trial *trial, const char *name, const char *value);
/* Runs a trial under the race and definedness checks, with its output between two tensors that must stay intact. */
struct reduce_outcome reduce_trial_check(struct ttgrid_device *device, const struct reduce_trial *trial);
/* The trial must be refused, with this in the message. */
void reduce_trial_refused(struct ttgrid_device *device, const struct reduce_trial *trial, const char *text);

/* Draws the formats, the paddings, the placements, the grid and the compute config, for a device of 3x2 cores. The
 * tolerance follows from them. */
struct reduce_trial reduce_trial_draw(struct test_rng *rng, const char *op, const uint32_t *shape, size_t rank);
/* Moves a spec that has a shape to DRAM, to L1 or into shards. */
void reduce_draw_placement(struct test_rng *rng, struct ttgrid_spec *spec);
/* Returns the rank. */
size_t reduce_draw_shape(struct test_rng *rng, uint32_t *shape);
/* Calls check for this many seeds on each architecture. */
void reduce_campaign(unsigned rounds, void (*check)(struct ttgrid_device *, struct test_rng *));
