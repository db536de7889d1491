/* The framework's own view of a call. Operations use op.h. */
#pragma once
#include "client/lib/settings.h"
#include "client/ops/op.h"

struct ttgrid_call {
    const struct ttgrid_op *op; /* NULL after an unknown name */
    struct ttgrid_settings fields;
    const struct ttgrid_tensor *inputs[TTG_OP_MAX_INPUTS];
    struct ttgrid_spec *wanted;
    struct ttg_sticky error;
};

/* Something that a helper made for the length of a call. */
struct ttg_op_loan {
    struct ttgrid_spec *spec;
    struct ttgrid_tensor *tensor;
    struct ttgrid_program *program;
    struct ttg_op_loan *next;
};

struct ttg_op_state {
    const struct ttgrid_settings *fields, *options;
    struct ttgrid_result *result;
    struct ttgrid_tensor *output;
    struct ttg_op_loan *loans;
    bool has_launched;
};

/* The fields that every operation has. */
extern const struct ttgrid_field ttg_op_common_fields[];

size_t ttg_op_input_count(const struct ttgrid_op *op);
/* Frees the loans, and the output unless the caller has taken it. */
void ttg_op_state_clear(struct ttg_op_state *state);

/* Runs the operation, then compares its output with its reference. */
enum ttgrid_status ttg_op_run_verified(struct ttg_op_call *call);
