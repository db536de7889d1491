/* Reads in1 and the bias, multicasts them to the cores that share their columns, and writes this core's output. */
#include "kernels/matmul/multicast.h"

void kernel_main(void)
{
    const struct matmul_args args = load_matmul_args();
    const struct matmul_core_args core = load_core_args();
    const struct tensor out = open_tensor(args.out, MATMUL_CB_OUT, MATMUL_WORDS(args));
    const struct tensor in1 = open_tensor(args.in1, MATMUL_CB_IN1, out.pages.next_compile_time_args_offset);

    for (uint32_t i = 0; i < matmul_output_blocks(&args); i++) {
        struct block block = output_block(&args, &core, i);
        for (uint32_t k = 0; k < args.blocks_k; k++) {
            send_block(&in1, in1_block(&args, block, k), &core, MATMUL_SEM_IN1_READY);
            if (!args.double_buffered)
                noc_async_write_barrier();
        }
        if (bias_follows(&args, i)) {
            const struct tensor bias = open_tensor(args.bias, MATMUL_CB_BIAS, in1.pages.next_compile_time_args_offset);
            send_block(&bias, (struct block){0, 0, block.column, 1, block.width}, &core, MATMUL_SEM_IN1_READY);
            noc_async_write_barrier();
        }
        if (!args.out_in_place)
            write_block(&args, &out, block);
    }
    noc_async_write_barrier();
}
