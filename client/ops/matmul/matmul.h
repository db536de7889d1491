/* The 2D multicast matmul (docs/operations.md): a call becomes a problem, then a config, then a program. */
#pragma once
#include "chip/format.h"
#include "client/ops/op.h"
#include "kernels/matmul/args.h"

#define TTG_MATMUL_FIELD(name) "program_config." name

enum { TTG_MATMUL_A, TTG_MATMUL_B, TTG_MATMUL_BIAS };

enum { TTG_MATMUL_MOST_CHOSEN_BLOCK_K = 8 };

/* The longest of the short sums, in tiles. A 16-bit DST that sums 4 tiles of equal terms is off by up to 2.4%, and one
 * that sums 8 by up to 4.7%. Fast math rounds a quarter as often. */
static inline uint32_t ttg_matmul_most_dst_k(const struct ttg_op_call *call) { return call->fast_math ? 8 : 4; }

extern const char *const ttg_matmul_activation_names[]; /* problem.c */

struct ttg_matmul_shape {
    uint32_t rank, sizes[TTGRID_MAX_RANK];
};

/* What is to be computed: batch products of m by k and k by n elements. */
struct ttg_matmul_problem {
    const struct ttg_operand *in0, *in1;
    const struct ttg_operand *row_bias, *later_bias; /* at most one is set; only a row of N values is fused */
    bool transpose_in0, transpose_in1;
    uint32_t batch, m, k, n;
    uint32_t m_tiles, k_tiles, n_tiles; /* an empty K counts as one tile of zeros */
    enum matmul_activation fused_activation, later_activation;
    enum ttgrid_dtype out_dtype;
    struct ttg_matmul_shape product, out; /* they differ where the product is broadcast to the bias */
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
    /* The user has left the summing to the builder: DST sums a few tiles, and the packer adds those up in float32. */
    bool short_sums;
    /* Whether the work is laid out to match each tensor's shards. If not, its tiles are reached through the NoC
     * wherever they lie. */
    bool follows_in0, follows_in1, follows_out;
};

/* The circular buffers of a working core, in tiles. */
struct ttg_matmul_buffers {
    uint32_t in0, in1, bias, out, partials;
    enum ttgrid_dtype partials_dtype, transposed_dtype;
    bool l1_acc, ends_in_partials, partials_in_out;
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

/* The size of a dimension, counted from the last, which is 0. It is 1 beyond the rank. */
static inline uint32_t ttg_matmul_size(const uint32_t *shape, uint32_t rank, uint32_t from_end)
{
    return from_end < rank ? shape[rank - 1 - from_end] : 1;
}

static inline size_t ttg_matmul_volume(struct ttg_matmul_shape shape)
{
    size_t volume = 1;
    for (uint32_t dim = 0; dim < shape.rank; dim++)
        volume *= shape.sizes[dim];
    return volume;
}

static inline bool ttg_matmul_derives_shard(const struct ttg_op_call *call)
{
    return call->wanted.sharded && !ttgrid_spec_has(call->wanted.spec, TTGRID_SHARD);
}

/* Whether the user has said nothing of how the sums over K are kept. */
static inline bool ttg_matmul_sums_are_free(const struct ttg_op_call *call)
{
    return !ttg_op_has(call, TTG_MATMUL_FIELD("in0_block_w")) && !ttg_op_has(call, "compute.fp32_dest_acc_en") &&
           !ttg_op_has(call, "compute.packer_l1_acc");
}

/* problem.c. Describing checks nothing, and is safe on any call. */
struct ttg_matmul_problem ttg_matmul_describe(const struct ttg_op_call *call);
/* Whether an activation magnifies the error of a sum, as one does that is steep or that levels off. */
bool ttg_matmul_is_delicate(const struct ttg_matmul_problem *p);
/* The output cannot hold the product for a later program if it has another size, and should not if it is so coarse that
 * the program would magnify its rounding. */
bool ttg_matmul_needs_scratch(const struct ttg_op_call *call, const struct ttg_matmul_problem *p);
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

/* finish.c. Writes activation(product + bias) to the output, in a program of its own. bias may be NULL, and product may
 * be the output. */
enum ttgrid_status ttg_matmul_finish(struct ttg_op_call *call, const struct ttg_operand *product,
                                     const struct ttg_operand *bias, enum matmul_activation activation);

/* reference.c */
enum ttgrid_status ttg_matmul_reference(const struct ttg_op_call *call, const double *const *inputs,
                                        struct ttg_reference *reference);
