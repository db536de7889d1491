/* The parts of the builder of LayerNorm and RMSNorm. */
#pragma once
#include <string.h>

#include "client/ops/op.h"
#include "kernels/norm/args.h"

enum ttg_norm_input { TTG_NORM_A, TTG_NORM_WEIGHT, TTG_NORM_BIAS, TTG_NORM_RESIDUAL };

#define TTG_NORM_EPSILON 1e-12

/* Beyond 64 KiB of table, Welford divides. */
enum { TTG_NORM_MOST_RECIPROCALS = 16384 };

/* How the work is cut up so that it fits L1. It needs no tensors, so it can also judge a placement. */
struct ttg_norm_plan {
    struct norm_config config; /* without addresses */
    uint32_t core_rows;        /* the most tile rows on a core */
    uint32_t stream_depth;     /* chunks in a buffer that is read from or written to a tensor */
    enum ttgrid_dtype output_dtype;
    bool fits;
};

struct ttg_norm_buffer {
    enum norm_cb cb;
    enum ttgrid_dtype dtype;
    uint32_t tiles;
};

/* Those that lie on no tensor. */
struct ttg_norm_buffers {
    struct ttg_norm_buffer list[NORM_CB_ANCHOR + 1];
    size_t count;
};

static inline enum norm_method ttg_norm_method(const struct ttg_op_call *call)
{
    if (strcmp(call->op->name, "rmsnorm") == 0)
        return NORM_RMS;
    return ttg_op_bool(call, "program_config.use_welford", false) ? NORM_WELFORD : NORM_TWO_PASS;
}

/* Whether the vector unit does all the arithmetic. The matrix unit would keep 11 bits of a float32, of a sum with the
 * residual, and of the mean. The last is a small fraction of a narrower input's own step, which fast math gives up
 * for a shorter run. */
static inline bool ttg_norm_on_sfpu(const struct ttg_op_call *call)
{
    const bool wide = call->inputs[TTG_NORM_A].dtype == TTGRID_FLOAT32 || call->inputs[TTG_NORM_RESIDUAL].spec;
    return call->compute.fp32_dest_acc_en && !ttg_op_bool(call, "program_config.legacy_reduction", false) &&
           (wide || !(ttg_op_has_any(call, "compute.") || call->fast_math));
}

static inline uint32_t ttg_norm_tile_rows(const struct ttg_operand *a) { return a->batch * a->height_tiles; }
static inline bool ttg_norm_in_place(const struct ttg_op_call *call)
{
    return ttg_op_bool(call, "program_config.inplace", false);
}

/* The name of a given field that applies only to a sharded input, or NULL. */
const char *ttg_norm_sharded_field(const struct ttg_op_call *call);
/* Refuses a call that breaks a rule. */
enum ttgrid_status ttg_norm_check(const struct ttg_op_call *call);

/* a and output need not be the call's own. budget is the L1 left for circular buffers. */
struct ttg_norm_plan ttg_norm_plan(const struct ttg_op_call *call, const struct ttg_operand *a,
                                   const struct ttg_operand *output, uint64_t budget);
struct ttg_norm_buffers ttg_norm_buffers(const struct ttg_op_call *call, const struct ttg_norm_plan *plan);

void ttg_norm_place(struct ttg_op_call *call, struct ttgrid_spec *const *specs);

/* Builds and runs the program, once the call has its output. */
enum ttgrid_status ttg_norm_launch(struct ttg_op_call *call);
