/* Whether an operation's output is near enough to its reference (docs/operations.md). */
#pragma once
#include "client/ops/op.h"

enum ttg_op_verdict {
    TTG_OP_SOUND,
    TTG_OP_NOT_FINITE,      /* where the reference is finite */
    TTG_OP_ROUNDED_AWAY,    /* far from the reference, though no further than the configuration's rounding explains */
    TTG_OP_BEYOND_ROUNDING, /* further than that */
};

struct ttg_op_judgement {
    enum ttg_op_verdict verdict;
    double relative_error, max_error, tolerance; /* of the whole output */
    size_t not_finite;
    /* The first tile, row or column that fails although the whole does not, or else "". */
    char part[96];
    double part_error; /* relative */
};

/* Of the output, only the dtype, batch, height, width and volume count. Overwrites got and the reference's arrays. */
struct ttg_op_judgement ttg_op_judge(const struct ttg_operand *output, double *got, struct ttg_reference reference);
