/* Writes finished tiles to the output, which may be the product that they came from. */
#include "kernels/matmul/blocks.h"

void kernel_main(void)
{
    const struct matmul_finish_args args = load_finish_args();
    const uint32_t first = get_arg_val(0), end = first + get_arg_val(1);
    const struct tensor out = open_tensor(args.out, MATMUL_CB_OUT, MATMUL_WORDS(args));

    for (uint32_t tile = first; tile < end; tile += MATMUL_FINISH_BATCH) {
        uint32_t count = smaller(MATMUL_FINISH_BATCH, end - tile);
        cb_wait_front(out.cb, count);
        for (uint32_t i = 0; i < count; i++)
            noc_async_write_tile(tile + i, &out.pages, get_read_ptr(out.cb) + i * out.pages.page_size);
        noc_async_write_barrier();
        cb_pop_front(out.cb, count);
    }
}
