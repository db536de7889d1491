// Reads every block of a and b that this core needs from DRAM, whichever other cores need it too.
#include "api/dataflow/dataflow_api.h"

constexpr uint32_t side = get_compile_time_arg_val(0);     // of the matrices, in tiles
constexpr uint32_t per_core = get_compile_time_arg_val(1); // the side of a core's output
constexpr uint32_t block_k = get_compile_time_arg_val(2);

template <typename Tensor>
void read_block(const Tensor &tensor, uint32_t cb, uint32_t row, uint32_t column, uint32_t height, uint32_t width)
{
    cb_reserve_back(cb, height * width);
    for (uint32_t i = 0; i < height * width; i++)
        noc_async_read_page((row + i / width) * side + column + i % width, tensor,
                            get_write_ptr(cb) + i * get_tile_size(cb));
}

void kernel_main()
{
    constexpr auto cb_a = tt::CBIndex::c_0, cb_b = tt::CBIndex::c_1;
    constexpr auto a_args = TensorAccessorArgs<3>();
    constexpr auto b_args = TensorAccessorArgs<a_args.next_compile_time_args_offset()>();
    const auto a = TensorAccessor(a_args, get_common_arg_val<uint32_t>(0), get_tile_size(cb_a));
    const auto b = TensorAccessor(b_args, get_common_arg_val<uint32_t>(1), get_tile_size(cb_b));

    for (uint32_t k = 0; k < side; k += block_k) {
        DeviceZoneScopedN("read a block of a and of b");
        read_block(a, cb_a, get_absolute_logical_y() * per_core, k, per_core, block_k);
        read_block(b, cb_b, k, get_absolute_logical_x() * per_core, block_k, per_core);
        noc_async_read_barrier();
        cb_push_back(cb_a, per_core * block_k);
        cb_push_back(cb_b, block_k * per_core);
    }
}
