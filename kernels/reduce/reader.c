/* Makes the scalers, then streams lines of one or two tensors with their padding made harmless. */
#include "kernels/reduce/walk.h"

static void push_scalers(const struct line_reader_args *args)
{
    const bool along_w = args->axis == LINE_ALONG_W;
    const uint32_t elements = along_w ? args->walk.width : args->walk.height;
    if (args->on_sfpu) {
        ttl_push_mask(LINE_CB_SCALER, along_w ? TILE_HEIGHT : 1, along_w ? 1 : TILE_WIDTH);
        return;
    }
    ttl_push_scaler(LINE_CB_SCALER, 1);
    ttl_push_partial_scaler(LINE_CB_SCALER, along_w ? TTK_REDUCE_ROW : TTK_REDUCE_COL, (elements - 1) % TILE_WIDTH + 1,
                            1);
}

static void replace_padding(const struct line_reader_args *args, uint32_t cb, uint32_t tile, uint32_t page)
{
    const struct tile_extent extent = extent_of_page(page, args->walk.height, args->walk.width);
    ttl_fill_padding(cb, tile, extent.rows, extent.columns, TTL_PAD_ZERO);
    if (args->pad_with_minus_infinity)
        ttl_fill_padding(cb, tile, args->axis == LINE_ALONG_H ? extent.rows : TILE_HEIGHT,
                         args->axis == LINE_ALONG_W ? extent.columns : TILE_WIDTH, TTL_PAD_MINUS_INFINITY);
}

static void read_burst(const struct line_reader_args *args, const struct TensorAccessor *tensor, uint32_t cb,
                       uint32_t first_step, uint32_t tiles)
{
    const uint32_t first_line = get_arg_val(0);
    cb_reserve_back(cb, tiles);
    const uint32_t base = get_write_ptr(cb);
    for (uint32_t i = 0; i < tiles; i++)
        noc_async_read_page(walk_page(&args->walk, first_line, first_step + i), tensor, base + i * tensor->page_size);
    noc_async_read_barrier();
    for (uint32_t i = 0; i < tiles; i++)
        replace_padding(args, cb, base + i * tensor->page_size, walk_page(&args->walk, first_line, first_step + i));
    cb_push_back(cb, tiles);
}

void kernel_main(void)
{
    const struct line_reader_args args = LINE_ARGS(struct line_reader_args);
    const struct TensorAccessor input =
        TensorAccessor(LINE_WORDS(struct line_reader_args), args.walk.address, get_tile_size(LINE_CB_IN));
    const struct TensorAccessor other =
        args.has_other
            ? TensorAccessor(input.next_compile_time_args_offset, args.other_address, get_tile_size(LINE_CB_OTHER))
            : input;
    if (args.axis != LINE_ALONG_OUTER)
        push_scalers(&args);

    const uint32_t steps = walk_steps(&args.walk);
    for (uint32_t step = 0; step < steps; step += args.walk.burst) {
        const uint32_t tiles = line_min(args.walk.burst, steps - step);
        read_burst(&args, &input, LINE_CB_IN, step, tiles);
        if (args.has_other)
            read_burst(&args, &other, LINE_CB_OTHER, step, tiles);
    }
}
