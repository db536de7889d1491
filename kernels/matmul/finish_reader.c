/* Reads the product back, and with it the tiles of a bias that is more than a row. */
#include "kernels/matmul/blocks.h"

/* Pushes the tile of an addend that goes into the given tile of the output. */
static void push_tile(const struct matmul_finish_args *args, const struct matmul_addend *addend,
                      const struct tensor *tensor, uint32_t tile)
{
    const uint32_t width = tiles_of(args->out.width), height = tiles_of(args->out.height);
    struct block block = {.row = tile / width % height % tiles_of(addend->matrix.height),
                          .column = tile % width % tiles_of(addend->matrix.width),
                          .height = 1,
                          .width = 1};
    for (uint32_t dim = 0, batch = tile / width / height; dim < MATMUL_BATCH_DIMS; batch /= args->batch_sizes[dim++])
        block.batch += batch % args->batch_sizes[dim] * addend->steps[dim];
    cb_reserve_back(tensor->cb, 1);
    read_block(tensor, block);
    cb_push_back(tensor->cb, 1);
}

void kernel_main(void)
{
    const struct matmul_finish_args args = load_finish_args();
    const uint32_t first = get_arg_val(0), count = get_arg_val(1);
    const struct tensor product = open_tensor(args.product.matrix, MATMUL_CB_IN0, MATMUL_WORDS(args));
    struct tensor bias = {0};
    if (args.has_bias)
        bias = open_tensor(args.bias.matrix, MATMUL_CB_BIAS, product.pages.next_compile_time_args_offset);

    for (uint32_t tile = first; tile < first + count; tile++) {
        push_tile(&args, &args.product, &product, tile);
        if (args.has_bias)
            push_tile(&args, &args.bias, &bias, tile);
    }
}
