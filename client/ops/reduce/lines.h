/* What sum, mean, dot and softmax share: their common rules, and the program that deals lines of tiles over the grid.
 * kernels/reduce/args.h says what a line is. */
#pragma once
#include "client/ops/op.h"
#include "kernels/reduce/args.h"

struct ttg_lines {
    enum line_axis axis;
    uint32_t length, stride; /* as in struct line_walk */
    uint32_t count;
};

/* The lines that run along dimensions first to last of a tensor that is not empty. Only outer dimensions merge so. */
struct ttg_lines ttg_lines_along(const struct ttg_operand *operand, uint32_t first, uint32_t last);
/* Each tile as a line of its own. */
struct ttg_lines ttg_lines_of_one_tile(const struct ttg_operand *operand);

enum ttg_line_work {
    TTG_LINE_SUM,
    TTG_LINE_RETILE, /* copies to an output of another shape; the lines are the output's tiles */
    TTG_LINE_DOT,
    TTG_LINE_SOFTMAX,
};

struct ttg_line_job {
    enum ttg_line_work work;
    struct ttg_lines lines;
    const struct ttg_operand *input, *other, *output;
    float scale; /* of a sum, or 0 for none */
    bool resident, numeric_stable, approximate;
};

/* The L1 that a job's circular buffers need at the least. */
uint64_t ttg_line_job_bytes(const struct ttg_op_call *call, const struct ttg_line_job *job);
enum ttgrid_status ttg_line_job_run(struct ttg_op_call *call, const struct ttg_line_job *job);

/* The format of everything between the input and the output. */
static inline enum ttgrid_dtype ttg_line_dtype(const struct ttg_op_call *call)
{
    return call->compute.fp32_dest_acc_en ? TTGRID_FLOAT32 : TTGRID_BFLOAT16;
}

/* Whether the vector unit does all the arithmetic. The matrix unit would keep 11 bits of each term, so it serves only a
 * 16-bit DST, and a user's own compute config on tensors that have no more bits than that. */
static inline bool ttg_line_on_sfpu(const struct ttg_op_call *call)
{
    return call->compute.fp32_dest_acc_en && (ttg_op_has_float32(call) || !ttg_op_has_any(call, "compute."));
}

/* Refuses inputs, and a wanted output, that are not tiled floats. */
enum ttgrid_status ttg_line_check_tensors(const struct ttg_op_call *call);
/* Refuses a dim that the first input lacks. A negative one counts from the end, and a scalar has one dimension. */
enum ttgrid_status ttg_line_dim(const struct ttg_op_call *call, int64_t given, uint32_t *dim);
/* Allocates an output that is interleaved: in L1 if the first input is, else in DRAM. */
enum ttgrid_status ttg_line_output(struct ttg_op_call *call, const uint32_t *shape, size_t rank);

/* Of sum, mean and dot. */
struct ttg_op_compute ttg_line_default_compute(const struct ttg_op_call *call);

/* The relative error of a total whose terms do not cancel. */
double ttg_line_error(const struct ttg_op_call *call);

/* A total on the host. Terms that cancel leave behind their own rounding errors, and those of their subtotals. */
struct ttg_host_total {
    double total, peak, squares;
};
void ttg_host_total_add(struct ttg_host_total *total, double term);
/* Makes totals the reference, one for each element of the output. */
void ttg_line_reference(const struct ttg_op_call *call, const struct ttg_host_total *totals,
                        struct ttg_reference *reference);
