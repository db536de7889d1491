/* The input's buffer is its shard, so there is nothing to read: this only announces the tiles. */
#include "kernels/convert_to_chw/args.h"
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    uint32_t tiles = get_arg_val(0);
    cb_reserve_back(CHW_CB_IN, tiles);
    cb_push_back(CHW_CB_IN, tiles);
}
