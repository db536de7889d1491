/* Adds a bias that is more than a row to the product, and applies an activation that is not fused. */
#include "kernels/lib/vector_unit.h"
#include "kernels/matmul/activation.h"
#include "kernels/matmul/load.h"

static enum ttk_broadcast broadcast_of(const struct matmul_matrix *addend, const struct matmul_matrix *out)
{
    if (addend->height < out->height)
        return addend->width < out->width ? BCAST_SCALAR : BCAST_ROW;
    return addend->width < out->width ? BCAST_COL : BCAST_NONE;
}

void kernel_main(void)
{
    const struct matmul_finish_args args = load_finish_args();
    init_sfpu(MATMUL_CB_IN0, MATMUL_CB_OUT);

    for (uint32_t left = get_arg_val(1); left > 0; left--) {
        tile_regs_acquire();
        take_tile(broadcast_of(&args.product.matrix, &args.out), MATMUL_CB_IN0, 0);
        if (args.has_bias) {
            take_tile(broadcast_of(&args.bias.matrix, &args.out), MATMUL_CB_BIAS, 1);
            combine_slots(ELWADD, 0, 1);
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
