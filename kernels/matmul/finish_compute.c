/* Adds a bias that is a whole matrix to the product, and applies an activation that is not fused. */
#include "kernels/matmul/activation.h"
#include "kernels/matmul/load.h"

static void take_tile(uint32_t cb, uint32_t dst)
{
    reconfig_data_format_srca(cb);
    copy_tile_init(cb);
    cb_wait_front(cb, 1);
    copy_tile(cb, 0, dst);
    cb_pop_front(cb, 1);
}

void kernel_main(void)
{
    const struct matmul_finish_args args = load_finish_args();
    init_sfpu(MATMUL_CB_IN0, MATMUL_CB_OUT);

    for (uint32_t left = get_arg_val(1); left > 0; left--) {
        tile_regs_acquire();
        take_tile(MATMUL_CB_IN0, 0);
        if (args.has_bias) {
            take_tile(MATMUL_CB_BIAS, 1);
            add_binary_tile_init();
            add_binary_tile(0, 1, 0);
        }
        activate(args.activation, 1);
        tile_regs_commit();
        cb_reserve_back(MATMUL_CB_OUT, 1);
        tile_regs_wait();
        pack_tile(0, MATMUL_CB_OUT);
        tile_regs_release();
        cb_push_back(MATMUL_CB_OUT, 1);
    }
}
