// The LLK's families that ttnn's simpler operations leave out. CB 0 and CB 1 hold four tiles, and CB 2 one of ones.
// test_llk.py says what each step packs into CB 16.
#include "api/compute/experimental/matmul_custom.h"
#include "api/compute/experimental/sdpa_sub_custom.h"
#include "api/compute/pack_untilize.h"
#include "api/compute/reduce_custom.h"
#include "api/compute/tile_move_copy.h"
#include "api/compute/tilize.h"
#include "api/compute/transpose.h"
#include "api/compute/transpose_dest.h"

constexpr uint32_t a = 0, b = 1, ones = 2, out = 16, rows = 24;

template <class Work>
void step(uint32_t tiles, Work work)
{
    tile_regs_acquire();
    work();
    tile_regs_commit();
    cb_reserve_back(out, tiles);
    tile_regs_wait();
    pack_block(0, out, tiles);
    tile_regs_release();
    cb_push_back(out, tiles);
}

void kernel_main()
{
    compute_kernel_hw_startup(a, b, out);
    for (uint32_t cb : {a, b, ones}) {
        cb_reserve_back(cb, cb == ones ? 1 : 4);
        cb_push_back(cb, cb == ones ? 1 : 4);
        cb_wait_front(cb, cb == ones ? 1 : 4);
    }

    mm_no_mop_init_short(a, b, true, 2, 1, 1);
    step(2, [] { matmul_block_no_mop(a, b, 0, 1, 0, true, 2, 1, 1); });

    sub_bcast_cols_init_short_custom(a, b, 2);
    step(2, [] { sub_tiles_bcast_cols_custom(a, b, 2, 3, 0, 2); });

    reduce_block_max_row_init<4>(out);
    step(1, [] { reduce_block_max_row<4>(a, ones, 0, 0); });
    reduce_block_max_row_uninit(a);

    transpose_init(a);
    step(1, [] { transpose_tile(a, 1, 0); });

    step(1, [] {
        copy_tile_init(b);
        copy_tile(b, 2, 0);
        transpose_dest_init();
        transpose_dest(0);
    });

    // One pack writes three tiles.
    copy_tile_init(a);
    tile_regs_acquire();
    copy_block(a, 1, 0, 3);
    tile_regs_commit();
    cb_reserve_back(out, 3);
    tile_regs_wait();
    PACK(llk_pack_init(out, 3));
    pack_tile<true>(0, out, 0);
    PACK(llk_pack_init(out));
    tile_regs_release();
    cb_push_back(out, 3);

    // To rows and back. Three tiles are an odd number for each chip's fast tilize.
    pack_untilize_init<3>(b, rows);
    cb_reserve_back(rows, 3);
    pack_untilize_block<3>(b, 1, rows);
    cb_push_back(rows, 3);
    pack_untilize_uninit(rows);
    fast_tilize_init(rows, 3, out);
    cb_wait_front(rows, 3);
    cb_reserve_back(out, 3);
    fast_tilize_block(rows, 3, out);
    cb_push_back(out, 3);
    cb_pop_front(rows, 3);
    fast_tilize_uninit(rows, out, 3);
}
