/* The 2D multicast matmul (docs/ops/matmul.md): a call becomes a problem, then a config, then a program. */
#pragma once
#include "chip/format.h"
#include "client/ops/op.h"
#include "kernels/matmul/args.h"

#define TTG_MATMUL_FIELD(name) "program_config." name

enum { TTG_MATMUL_A, TTG_MATMUL_B, TTG_MATMUL_BIAS };

/* Beyond this many tiles of K, a 16-bit DST drifts by more than the partial sums' own rounding. */
enum { TTG_MATMUL_MOST_CHOSEN_BLOCK_K = 8 };

extern const char *const ttg_matmul_activation_names[];

/* What is to be computed: batch products of m by k and k by n elements. */
struct ttg_matmul_problem {
    const struct ttg_operand *in0, *in1;
    const struct ttg_operand *row_bias, *matrix_bias; /* at most one is set */
    bool transpose_in0, transpose_in1;
    uint32_t batch, m, k, n;
    uint32_t m_tiles, k_tiles, n_tiles; /* an empty K counts as one tile of zeros */
    enum matmul_activation fused_activation, later_activation;
    enum ttgrid_dtype out_dtype;
    uint32_t out_rank, out_shape[TTGRID_MAX_RANK];
};

/* How one dimension of the output is cut up, in tiles. */
struct ttg_matmul_cut {
    uint32_t total, per_core, block, subblock;
};

struct ttg_matmul_config {
    struct ttgrid_core grid;
    struct ttg_matmul_cut m, n;
    uint32_t block_k;
    bool transpose_mcast, fuse_batch, double_buffered;
    /* Whether the work is laid out to match each tensor's shards. If not, its tiles are reached through the NoC
     * wherever they lie. */
    bool follows_in0, follows_in1, follows_out;
};

/* The circular buffers of a working core, in tiles. */
struct ttg_matmul_buffers {
    uint32_t in0, in1, bias, out, partials;
    enum ttgrid_dtype partials_dtype;
    bool l1_acc, partials_in_out;
    uint64_t bytes; /* without an output that lies on its shard */
};

static inline uint32_t ttg_matmul_cores(struct ttg_matmul_cut cut) { return ttg_div_up(cut.total, cut.per_core); }

/* The core that computes the given part of M and of N. It also turns a grid's size into cores along N and M. */
static inline struct ttgrid_core ttg_matmul_core(const struct ttg_matmul_config *config, uint32_t row, uint32_t column)
{
    return config->transpose_mcast ? (struct ttgrid_core){row, column} : (struct ttgrid_core){column, row};
}

static inline bool ttg_matmul_is_block_float(enum ttgrid_dtype dtype)
{
    return dtype == TTGRID_BFLOAT8_B || dtype == TTGRID_BFLOAT4_B;
}

/* problem.c. Describing checks nothing, and is safe on any call. */
struct ttg_matmul_problem ttg_matmul_describe(const struct ttg_op_call *call);
enum ttgrid_status ttg_matmul_check_problem(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem);

/* config.c. Follows the fields that are given and chooses the rest. Unless the output's shard is to be derived from the
 * config, the output must exist already, since it may take L1. */
enum ttgrid_status ttg_matmul_configure(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                        struct ttg_matmul_config *config);
struct ttg_matmul_buffers ttg_matmul_buffers(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                             const struct ttg_matmul_config *config);
/* The bytes of L1 that the buffers may take. */
uint64_t ttg_matmul_l1_budget(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                              const struct ttg_matmul_config *config);

/* rules.c */
enum ttgrid_status ttg_matmul_check_config(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                           const struct ttg_matmul_config *config);

/* program.c */
struct ttgrid_range ttg_matmul_working_cores(const struct ttg_matmul_config *config);
/* How many cores of a line hold a part of a block-sharded in0; 0 if the senders do not rotate. */
uint32_t ttg_matmul_owners(const struct ttg_matmul_problem *problem, const struct ttg_matmul_config *config);
enum ttgrid_status ttg_matmul_multiply(struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                       const struct ttg_matmul_config *config);

/* finish.c. Adds bias, which may be NULL, to the output and applies the activation, in a program of its own. */
enum ttgrid_status ttg_matmul_finish(struct ttg_op_call *call, const struct ttg_operand *bias,
                                     enum matmul_activation activation);

/* reference.c */
void ttg_matmul_reference(const struct ttg_op_call *call, const double *const *inputs, double *output);
double ttg_matmul_tolerance(const struct ttg_op_call *call);
double ttg_matmul_error_norm(const struct ttg_op_call *call, const double *const *inputs, const double *output);
