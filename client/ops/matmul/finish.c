/* The elementwise program that follows the product when a bias or an activation cannot be fused into it. */
#include "client/ops/matmul/matmul.h"

_Static_assert(MATMUL_BATCH_DIMS + 2 == TTGRID_MAX_RANK, "the kernels must know every batch dimension");

static struct matmul_addend addend_of(const struct ttg_operand *operand)
{
    struct matmul_addend addend = {.matrix = {operand->address, operand->height, operand->width,
                                              .rows = operand->height_tiles, .batch_rows = operand->height_tiles}};
    for (uint32_t dim = 0, step = 1; dim < MATMUL_BATCH_DIMS; dim++) {
        const uint32_t size = ttg_matmul_size(operand->shape, operand->rank, dim + 2);
        addend.steps[dim] = size > 1 ? step : 0;
        step *= size;
    }
    return addend;
}

enum ttgrid_status ttg_matmul_finish(struct ttg_op_call *call, const struct ttg_operand *product,
                                     const struct ttg_operand *bias, enum matmul_activation activation)
{
    const struct ttg_operand *out = &call->output;
    struct ttg_split split = ttg_split_work(call->grid, out->batch * out->height_tiles * out->width_tiles);
    struct ttgrid_program *program = ttg_op_program(call);
    struct matmul_finish_args args = {.has_bias = bias != NULL,
                                      .activation = activation,
                                      .out = addend_of(out).matrix,
                                      .product = addend_of(product)};
    for (uint32_t dim = 0; dim < MATMUL_BATCH_DIMS; dim++)
        args.batch_sizes[dim] = ttg_matmul_size(out->shape, out->rank, dim + 2);

    /* The writer's batches must divide its buffer; the other two take one tile at a time. */
    ttg_op_cb(program, split.ranges, split.range_count, MATMUL_CB_IN0, product->dtype, MATMUL_FINISH_BATCH);
    ttg_op_cb(program, split.ranges, split.range_count, MATMUL_CB_OUT, out->dtype, MATMUL_FINISH_BATCH);
    if (bias) {
        args.bias = addend_of(bias);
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
    ttgrid_kernel_add_accessor_args(reader, product->tensor);
    ttgrid_kernel_add_accessor_args(writer, out->tensor);
    if (bias)
        ttgrid_kernel_add_accessor_args(reader, bias->tensor);

    struct ttgrid_settings *config = ttgrid_kernel_config(compute);
    ttgrid_set_bool(config, "fp32_dest_acc_en", true);
    ttgrid_set_bool(config, "math_approx_mode", call->compute.math_approx_mode);
    ttg_op_unpack_to_dest(compute, (uint32_t)(product->dtype == TTGRID_FLOAT32) << MATMUL_CB_IN0 |
                                       (uint32_t)(bias && bias->dtype == TTGRID_FLOAT32) << MATMUL_CB_BIAS);
    return ttg_op_launch(call, program);
}
