/* Reads in0 and multicasts it to the cores that share its rows. */
#include "kernels/matmul/multicast.h"

void kernel_main(void)
{
    const struct matmul_args args = load_matmul_args();
    const struct matmul_core_args core = load_core_args();
    const struct tensor in0 = open_tensor(args.in0, MATMUL_CB_IN0, MATMUL_WORDS(args));

    for (uint32_t i = 0; i < matmul_output_blocks(&args); i++) {
        struct block out = output_block(&args, &core, i);
        for (uint32_t k = 0; k < args.blocks_k; k++) {
            send_block(&in0, in0_block(&args, out, k), &core, MATMUL_SEM_IN0_READY);
            if (!args.double_buffered)
                noc_async_write_barrier();
        }
    }
    noc_async_write_barrier();
}
