/* Transposes each tile and packs it as 32 rows, one for each channel. */
#include "ttgrid/compute.h"
#include "kernels/convert_to_chw/args.h"

static void transpose_in_dst(uint32_t count)
{
    copy_tile_init(CHW_CB_IN);
    for (uint32_t i = 0; i < count; i++)
        copy_tile(CHW_CB_IN, i, i);
    transpose_wh_dest_init_short();
    for (uint32_t i = 0; i < count; i++)
        transpose_wh_dest(i);
}

void kernel_main(void)
{
    const uint32_t batch = get_compile_time_arg_val(CHW_ARG_BATCH);
    const bool unpack_to_dest = get_compile_time_arg_val(CHW_ARG_UNPACK_TO_DEST);
    transpose_wh_init(CHW_CB_IN, CHW_CB_TRANSPOSED);
    pack_untilize_dest_init(1, 1, CHW_CB_TRANSPOSED);

    for (uint32_t left = get_arg_val(0); left > 0; left -= chw_next_count(left, batch)) {
        uint32_t count = chw_next_count(left, batch);
        cb_wait_front(CHW_CB_IN, count);
        tile_regs_acquire();
        if (unpack_to_dest)
            transpose_in_dst(count);
        else
            for (uint32_t i = 0; i < count; i++)
                transpose_wh_tile(CHW_CB_IN, i, i);
        tile_regs_commit();
        cb_pop_front(CHW_CB_IN, count);

        cb_reserve_back(CHW_CB_TRANSPOSED, count);
        tile_regs_wait();
        pack_untilize_dest(1, 1, CHW_CB_TRANSPOSED, count, 0, FACE_HEIGHT, 4);
        tile_regs_release();
        cb_push_back(CHW_CB_TRANSPOSED, count);
    }
    pack_untilize_uninit(CHW_CB_TRANSPOSED);
}
