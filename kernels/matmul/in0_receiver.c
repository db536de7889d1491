/* Receives in0 from the first of the cores that share its rows. */
#include "kernels/matmul/multicast.h"

void kernel_main(void)
{
    const struct matmul_args args = load_matmul_args();
    const struct matmul_core_args core = load_core_args();

    for (uint32_t i = 0; i < matmul_output_blocks(&args); i++)
        for (uint32_t k = 0; k < args.blocks_k; k++)
            receive_block(MATMUL_CB_IN0, args.block_h * args.block_k, &core, MATMUL_SEM_IN0_READY);
    noc_async_atomic_barrier();
}
