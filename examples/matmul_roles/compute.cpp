// Multiplies one block of K at a time, a row of output tiles at once. The packer adds up the blocks in the output.
#include "api/compute/matmul.h"
#include "api/compute/pack.h"

constexpr uint32_t side = get_compile_time_arg_val(0);
constexpr uint32_t per_core = get_compile_time_arg_val(1);
constexpr uint32_t block_k = get_compile_time_arg_val(2);

void kernel_main()
{
    constexpr auto cb_a = tt::CBIndex::c_0, cb_b = tt::CBIndex::c_1, cb_out = tt::CBIndex::c_16;

    compute_kernel_hw_startup<SrcOrder::Reverse>(cb_a, cb_b, cb_out);
    matmul_block_init(cb_a, cb_b, false, per_core, 1, block_k);
    cb_reserve_back(cb_out, per_core * per_core);
    for (uint32_t block = 0; block < side / block_k; block++) {
        cb_wait_front(cb_a, per_core * block_k);
        cb_wait_front(cb_b, block_k * per_core);
        pack_reconfig_l1_acc(block > 0);
        for (uint32_t row = 0; row < per_core; row++) {
            tile_regs_acquire();
            for (uint32_t k = 0; k < block_k; k++)
                matmul_block(cb_a, cb_b, row * block_k + k, k * per_core, 0, false, per_core, 1, block_k);
            tile_regs_commit();
            tile_regs_wait();
            for (uint32_t column = 0; column < per_core; column++)
                pack_tile<true>(column, cb_out, row * per_core + column);
            tile_regs_release();
        }
        cb_pop_front(cb_a, per_core * block_k);
        cb_pop_front(cb_b, block_k * per_core);
    }
    pack_reconfig_l1_acc(false);
    cb_push_back(cb_out, per_core * per_core);
}
