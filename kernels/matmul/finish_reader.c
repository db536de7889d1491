/* Reads the product back, and with it the tiles of a bias that is a whole matrix. */
#include "kernels/matmul/blocks.h"

static void push_tile(const struct tensor *tensor, uint32_t tile)
{
    uint32_t width = tiles_of(tensor->matrix.width);
    cb_reserve_back(tensor->cb, 1);
    read_block(tensor, (struct block){0, tile / width % tensor->matrix.rows, tile % width, 1, 1});
    cb_push_back(tensor->cb, 1);
}

void kernel_main(void)
{
    const struct matmul_finish_args args = load_finish_args();
    const uint32_t first = get_arg_val(0), count = get_arg_val(1);
    const struct tensor product = open_tensor(args.out, MATMUL_CB_IN0, MATMUL_WORDS(args));
    struct tensor bias = {0};
    if (args.has_bias)
        bias = open_tensor(args.bias, MATMUL_CB_BIAS, product.pages.next_compile_time_args_offset);

    for (uint32_t tile = first; tile < first + count; tile++) {
        push_tile(&product, tile);
        if (args.has_bias)
            push_tile(&bias, tile);
    }
}
