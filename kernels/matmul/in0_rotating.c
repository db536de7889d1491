/* Moves a block-sharded in0: each K block is sent by the core whose shard holds it, and received by the others. */
#include "kernels/matmul/multicast.h"

void kernel_main(void)
{
    const struct matmul_args args = load_matmul_args();
    struct matmul_core_args core = load_core_args();
    const struct tensor in0 = open_tensor(args.in0, MATMUL_CB_IN0, MATMUL_WORDS(args));
    const uint32_t tiles = args.block_h * args.block_k;

    for (uint32_t i = 0; i < matmul_output_blocks(&args); i++) {
        struct block out = output_block(&args, &core, i);
        for (uint32_t k = 0; k < args.blocks_k; k++) {
            uint32_t owner = k / args.blocks_per_owner;
            if (owner == core.position) {
                send_block(&in0, in0_block(&args, out, k), &core, MATMUL_SEM_IN0_READY);
                /* Another sender may be the next to fill these pages. */
                noc_async_write_barrier();
            } else if (core.has_work) {
                core.sender_x = get_arg_val(MATMUL_WORDS(core) + 2 * owner);
                core.sender_y = get_arg_val(MATMUL_WORDS(core) + 2 * owner + 1);
                receive_block(MATMUL_CB_IN0, tiles, &core, MATMUL_SEM_IN0_READY);
            } else {
                cb_reserve_back(MATMUL_CB_IN0, tiles);
                cb_push_back(MATMUL_CB_IN0, tiles);
            }
            /* A core that only sends has no compute kernel, yet its write pointer must keep in step. */
            if (!core.has_work) {
                cb_wait_front(MATMUL_CB_IN0, tiles);
                cb_pop_front(MATMUL_CB_IN0, tiles);
            }
        }
    }
    noc_async_atomic_barrier();
}
