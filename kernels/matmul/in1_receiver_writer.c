/* Receives in1 and the bias from the first of the cores that share their columns, and writes this core's output. */
#include "kernels/matmul/multicast.h"

void kernel_main(void)
{
    const struct matmul_args args = load_matmul_args();
    const struct matmul_core_args core = load_core_args();
    const struct tensor out = open_tensor(args.out, MATMUL_CB_OUT, MATMUL_WORDS(args));

    for (uint32_t i = 0; i < matmul_output_blocks(&args); i++) {
        for (uint32_t k = 0; k < args.blocks_k; k++)
            receive_block(MATMUL_CB_IN1, args.block_k * args.block_w, &core, MATMUL_SEM_IN1_READY);
        if (bias_follows(&args, i))
            receive_block(MATMUL_CB_BIAS, args.block_w, &core, MATMUL_SEM_IN1_READY);
        if (!args.out_in_place)
            write_block(&args, &out, output_block(&args, &core, i));
    }
    noc_async_atomic_barrier();
}
