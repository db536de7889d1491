/* The elementwise program that follows the product when a bias or an activation cannot be fused into it. */
#include "client/ops/matmul/matmul.h"

/* The tiles of an operand, cut to the output's width and height. */
static struct matmul_matrix matrix_of(const struct ttg_operand *operand, const struct ttg_operand *out)
{
    return (struct matmul_matrix){operand->address, out->height, out->width,
                                  .rows = operand->batch * out->height_tiles};
}

enum ttgrid_status ttg_matmul_finish(struct ttg_op_call *call, const struct ttg_operand *bias,
                                     enum matmul_activation activation)
{
    const struct ttg_operand *out = &call->output;
    struct ttg_split split = ttg_split_work(call->grid, out->batch * out->height_tiles * out->width_tiles);
    struct ttgrid_program *program = ttg_op_program(call);
    struct matmul_finish_args args = {.has_bias = bias != NULL, .activation = activation, .out = matrix_of(out, out)};

    /* The writer's batches must divide its buffer; the other two take one tile at a time. */
    ttg_op_cb(program, split.ranges, split.range_count, MATMUL_CB_IN0, out->dtype, MATMUL_FINISH_BATCH);
    ttg_op_cb(program, split.ranges, split.range_count, MATMUL_CB_OUT, out->dtype, MATMUL_FINISH_BATCH);
    if (bias) {
        args.bias = matrix_of(bias, out);
        ttg_op_cb(program, split.ranges, split.range_count, MATMUL_CB_BIAS, bias->dtype, MATMUL_FINISH_BATCH);
    }

    struct ttgrid_kernel *reader = ttgrid_program_add_kernel(program, "builtin:matmul/finish_reader", TTGRID_READER,
                                                             split.ranges, split.range_count);
    struct ttgrid_kernel *writer = ttgrid_program_add_kernel(program, "builtin:matmul/finish_writer", TTGRID_WRITER,
                                                             split.ranges, split.range_count);
    struct ttgrid_kernel *compute = ttgrid_program_add_kernel(program, "builtin:matmul/finish_compute", TTGRID_COMPUTE,
                                                              split.ranges, split.range_count);
    struct ttgrid_kernel *kernels[] = {reader, writer, compute};
    for (size_t i = 0; i < sizeof kernels / sizeof kernels[0]; i++) {
        ttgrid_kernel_add_compile_args(kernels[i], TTG_WORDS(args));
        for (uint32_t core = 0; core < split.core_count; core++) {
            struct ttg_share share = ttg_split_share(&split, core);
            const uint32_t tiles[] = {share.first, share.count};
            ttgrid_kernel_add_runtime_args(kernels[i], ttg_one_core(share.core), tiles, 2);
        }
    }
    ttgrid_kernel_add_accessor_args(reader, out->tensor);
    ttgrid_kernel_add_accessor_args(writer, out->tensor);
    if (bias)
        ttgrid_kernel_add_accessor_args(reader, bias->tensor);

    /* Float32 tiles go straight to DST, since the source registers would cut them to 19 bits. */
    int64_t unpack_to_dest[2];
    size_t count = 0;
    if (out->dtype == TTGRID_FLOAT32)
        unpack_to_dest[count++] = MATMUL_CB_IN0;
    if (bias && bias->dtype == TTGRID_FLOAT32)
        unpack_to_dest[count++] = MATMUL_CB_BIAS;
    struct ttgrid_settings *config = ttgrid_kernel_config(compute);
    ttgrid_set_bool(config, "fp32_dest_acc_en", true);
    ttgrid_set_bool(config, "math_approx_mode", call->compute.math_approx_mode);
    if (count)
        ttgrid_set_ints(config, "unpack_to_dest_mode", unpack_to_dest, count);
    return ttg_op_launch(call, program);
}
