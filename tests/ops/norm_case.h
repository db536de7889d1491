/* A call of a norm, described in full, and the means to run it against a double-precision reference. */
#pragma once
#include "tests/support/support.h"

/* Shard sizes are in tiles. */
struct norm_placement {
    enum ttgrid_memory memory;
    struct ttgrid_range ranges[2];
    uint32_t range_count;
    uint32_t high, wide;
    enum ttgrid_orientation orientation;
};

enum norm_form { NORM_ABSENT, NORM_TILED, NORM_ONE_ROW, NORM_STICKS };

struct norm_operand {
    enum norm_form form;
    enum ttgrid_dtype dtype;
};

struct norm_case {
    bool rms;
    uint32_t batch, height, width;   /* a batch of 0 gives rank 2 */
    enum ttgrid_dtype dtype;         /* of the input */
    struct norm_placement placement; /* of the input and the residual */
    bool placed_by_op;               /* in place of that */
    struct norm_operand residual, weight, bias;
    struct norm_operand output;             /* absent: the operation's choice */
    struct norm_placement output_placement; /* with an output */
    float pad;                              /* 0 for none */
    const char *fields[24];                 /* names and values */
    uint32_t crowd_l1_to;                   /* if not 0, only about this many bytes stay free for buffers */
    uint64_t seed;
};

void norm_case_set(struct norm_case *c, const char *name, const char *value);

/* Fails the test unless the call is right in every row, gives no warning and changes no tensor but its output. */
struct ttgrid_result *norm_case_check(struct ttgrid_device *device, const struct norm_case *c);
/* Fails the test unless the call is refused with a message that contains text. */
void norm_case_refused(struct ttgrid_device *device, const struct norm_case *c, const char *text);
