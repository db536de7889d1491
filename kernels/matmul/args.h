/* What matmul's builder and kernels agree on. Every struct is a list of 32-bit arguments, and sizes are in tiles. */
#pragma once
#include <stdint.h>

enum {
    MATMUL_CB_IN0 = 0,
    MATMUL_CB_IN1 = 1,
    MATMUL_CB_BIAS = 3,
    MATMUL_CB_OUT = 4,
    MATMUL_CB_PARTIALS = 5,
    MATMUL_CB_IN0_TRANSPOSED = 10,
};

/* An operand's READY counts receivers on its sender, and the FLAG after it tells a receiver that its block has landed.
 * VALID holds the value that is multicast into a flag, and never changes. */
enum {
    MATMUL_SEM_IN0_READY,
    MATMUL_SEM_IN0_FLAG,
    MATMUL_SEM_IN1_READY,
    MATMUL_SEM_IN1_FLAG,
    MATMUL_SEM_VALID,
};

enum matmul_activation {
    MATMUL_NO_ACTIVATION,
    MATMUL_RELU,
    MATMUL_RELU6,
    MATMUL_GELU,
    MATMUL_GELU_APPROX,
    MATMUL_SILU,
    MATMUL_SIGMOID,
    MATMUL_SIGMOID_APPROX,
    MATMUL_HARDSIGMOID,
    MATMUL_TANH,
    MATMUL_SOFTPLUS,
    MATMUL_EXP,
    MATMUL_ABS,
    MATMUL_SIGN,
    MATMUL_SQUARE,
    MATMUL_SQRT,
    MATMUL_RSQRT,
    MATMUL_RECIP,
    MATMUL_LOG,
};

/* A stack of matrices as the product sees it, whichever way round it is stored. */
struct matmul_matrix {
    uint32_t address;
    uint32_t height, width; /* of one matrix, in elements */
    uint32_t transposed;    /* it is stored as width by height */
    uint32_t rows;          /* tile rows that the cores share out: with fused batches, those of every matrix */
    uint32_t batch_rows;    /* tile rows from one pass of the batch loop to the next */
};

/* The compile-time arguments of every kernel of the product. A data-movement kernel's accessors follow them. */
struct matmul_args {
    /* The loops, outermost first. */
    uint32_t batches, blocks_h, blocks_w, blocks_k;
    uint32_t block_h, block_w, block_k;
    uint32_t dst_k; /* tiles of a K block that DST sums before it is packed */
    uint32_t subblock_h, subblock_w;

    uint32_t double_buffered;
    uint32_t has_bias, activation, l1_acc;
    uint32_t ends_in_partials; /* the last K block leaves the sums in L1, and one more pass makes the output */
    uint32_t out_in_place;     /* the output's buffer is its shard, so nothing is written */
    uint32_t partials_in_out;  /* the partial sums share the output buffer's memory */
    uint32_t blocks_per_owner; /* K blocks in a shard of a block-sharded in0 */
    struct matmul_matrix in0, in1, bias, out;
};

/* The runtime arguments of a data-movement kernel. Coordinates are the NoC's. */
struct matmul_core_args {
    uint32_t first_row, first_column; /* of this core's part of the output */
    uint32_t sender_x, sender_y;
    uint32_t receivers, start_x, start_y, end_x, end_y; /* whom this core multicasts to when it sends */
    /* Rotating senders only. The x and y of each owner of a shard follow. */
    uint32_t position, has_work;
};

enum { MATMUL_BATCH_DIMS = 6 };

/* A tensor that is broadcast to the output. */
struct matmul_addend {
    struct matmul_matrix matrix;
    uint32_t steps[MATMUL_BATCH_DIMS]; /* in matrices, along each batch dimension of the output; 0 where it repeats */
};

/* The compile-time arguments of the program that adds a bias or applies an activation after the product. The runtime
 * arguments are a first tile and a count. */
struct matmul_finish_args {
    uint32_t has_bias, activation;
    uint32_t batch_sizes[MATMUL_BATCH_DIMS]; /* of the output, innermost first */
    struct matmul_matrix out;
    struct matmul_addend product, bias;
};
enum { MATMUL_FINISH_BATCH = 8 };

#define MATMUL_WORDS(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))

static inline uint32_t matmul_output_blocks(const struct matmul_args *args)
{
    return args->batches * args->blocks_h * args->blocks_w;
}
