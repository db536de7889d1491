/* The C API of compute kernels, under tt-metal's names and with its semantics (docs/compute-api.md).
 *
 * Template parameters are leading arguments. Where tt-metal has overloads or a rarely given default argument, the
 * plain name is the common form and the other has a suffix. */
#pragma once
#include "ttgrid/common.h"
#include "ttk/compute.h"

#define ELWADD TTK_ADD
#define ELWSUB TTK_SUB
#define ELWMUL TTK_MUL
#define BCAST_NONE TTK_BCAST_NONE
#define BCAST_COL TTK_BCAST_COL
#define BCAST_ROW TTK_BCAST_ROW
#define BCAST_SCALAR TTK_BCAST_SCALAR
#define DEST_TO_SRCA TTK_DEST_TO_SRCA
#define DEST_TO_SRCB TTK_DEST_TO_SRCB
#define POOL_SUM TTK_POOL_SUM
#define POOL_AVG TTK_POOL_AVG
#define POOL_MAX TTK_POOL_MAX
#define REDUCE_ROW TTK_REDUCE_ROW
#define REDUCE_COL TTK_REDUCE_COL
#define REDUCE_SCALAR TTK_REDUCE_SCALAR

/* A kernel is compiled for each of the three processors. These keep their argument on one. */
#define UNPACK(...) TTK_IN_UNPACK(__VA_ARGS__)
#define MATH(...) TTK_IN_MATH(__VA_ARGS__)
#define PACK(...) TTK_IN_PACK(__VA_ARGS__)

enum { NO_RELU, ZERO_RELU, MIN_THRESHOLD_RELU, MAX_THRESHOLD_RELU };

/* Circular buffers */

TTK_INLINE void cb_wait_front(uint32_t cb, uint32_t pages) { ttk_compute_cb_wait_front(cb, pages); }
TTK_INLINE void cb_pop_front(uint32_t cb, uint32_t pages) { ttk_compute_cb_pop_front(cb, pages); }
TTK_INLINE void cb_reserve_back(uint32_t cb, uint32_t pages) { ttk_compute_cb_reserve_back(cb, pages); }
TTK_INLINE void cb_push_back(uint32_t cb, uint32_t pages) { ttk_compute_cb_push_back(cb, pages); }
TTK_INLINE uint32_t get_tile_address(uint32_t cb, uint32_t tile) { return ttk_compute_tile_address(cb, tile); }
TTK_INLINE uint32_t read_tile_value(uint32_t cb, uint32_t tile, uint32_t word)
{
    return ttk_compute_tile_value(cb, tile, word);
}

/* DST */

TTK_INLINE void tile_regs_acquire(void) { ttk_dst_acquire(); }
TTK_INLINE void tile_regs_commit(void) { ttk_dst_commit(); }
TTK_INLINE void tile_regs_wait(void) { ttk_dst_wait(); }
TTK_INLINE void tile_regs_release(void) { ttk_dst_release(); }
TTK_INLINE void acquire_dst(void)
{
    ttk_dst_acquire();
    ttk_dst_wait();
}
TTK_INLINE void release_dst(void)
{
    ttk_dst_commit();
    ttk_dst_release();
}
TTK_INLINE uint32_t get_dst_capacity(void) { return ttk_dst_capacity(); }
TTK_INLINE void dprint_tensix_dest_reg(uint32_t dst) { ttk_dst_print(dst); }

/* Formats. The _from forms do nothing when the old and the new buffer have one format. */

TTK_INLINE void compute_kernel_hw_startup(uint32_t cb_a, uint32_t cb_b, uint32_t cb_out)
{
    ttk_configure(cb_a, cb_b, cb_out);
}
TTK_INLINE void reconfig_data_format_srca(uint32_t cb)
{
    TTK_UNLESS_ON(TTK_PACK, ttk_reconfig(TTK_SRCA, TTK_NO_CB, cb));
}
TTK_INLINE void reconfig_data_format_srcb(uint32_t cb)
{
    TTK_UNLESS_ON(TTK_PACK, ttk_reconfig(TTK_SRCB, TTK_NO_CB, cb));
}
TTK_INLINE void pack_reconfig_data_format(uint32_t cb) { TTK_ON(TTK_PACK, ttk_reconfig(TTK_PACKER, TTK_NO_CB, cb)); }
TTK_INLINE void reconfig_data_format_srca_from(uint32_t old_cb, uint32_t cb) { ttk_reconfig(TTK_SRCA, old_cb, cb); }
TTK_INLINE void reconfig_data_format_srcb_from(uint32_t old_cb, uint32_t cb) { ttk_reconfig(TTK_SRCB, old_cb, cb); }
TTK_INLINE void pack_reconfig_data_format_from(uint32_t old_cb, uint32_t cb) { ttk_reconfig(TTK_PACKER, old_cb, cb); }
TTK_INLINE void reconfig_data_format(uint32_t cb_a, uint32_t cb_b)
{
    reconfig_data_format_srca(cb_a);
    reconfig_data_format_srcb(cb_b);
}
TTK_INLINE void reconfig_data_format_from(uint32_t old_a, uint32_t cb_a, uint32_t old_b, uint32_t cb_b)
{
    reconfig_data_format_srca_from(old_a, cb_a);
    reconfig_data_format_srcb_from(old_b, cb_b);
}

/* Copies and transposes. Short inits set no format, so they ignore the buffers that tt-metal has them name. */

TTK_INLINE void copy_tile_init(uint32_t cb)
{
    (void)cb;
    TTK_UNLESS_ON(TTK_PACK, ttk_init(TTK_INIT_COPY, 0, 0, 0));
}
TTK_INLINE void copy_tile_to_dst_init_short(uint32_t cb) { copy_tile_init(cb); }
TTK_INLINE void copy_tile_to_dst_init_short_with_dt(uint32_t old_cb, uint32_t cb)
{
    reconfig_data_format_srca_from(old_cb, cb);
    copy_tile_init(cb);
}
TTK_INLINE void unary_op_init_common(uint32_t cb, uint32_t cb_out)
{
    ttk_configure(cb, cb, cb_out);
    copy_tile_init(cb);
}
TTK_INLINE void init_sfpu(uint32_t cb, uint32_t cb_out) { unary_op_init_common(cb, cb_out); }
TTK_INLINE void copy_tile(uint32_t cb, uint32_t tile, uint32_t dst) { ttk_copy(cb, tile, dst, 1); }
TTK_INLINE void copy_block_matmul_partials(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttk_copy(cb, tile, dst, count);
}
TTK_INLINE void transpose_wh_init_short(uint32_t cb)
{
    (void)cb;
    ttk_init(TTK_INIT_TRANSPOSE, 0, 0, 0);
}
TTK_INLINE void transpose_wh_init(uint32_t cb, uint32_t cb_out)
{
    ttk_configure(cb, cb, cb_out);
    transpose_wh_init_short(cb);
}
TTK_INLINE void transpose_wh_tile(uint32_t cb, uint32_t tile, uint32_t dst) { ttk_transpose(cb, tile, dst); }
TTK_INLINE void transpose_wh_dest_init_short(void) { ttk_init(TTK_INIT_TRANSPOSE_DEST, 0, 0, 0); }
TTK_INLINE void transpose_wh_dest(uint32_t dst) { ttk_transpose_dest(dst); }
TTK_INLINE void unary_bcast_init(enum ttk_broadcast dim, uint32_t cb, uint32_t cb_out)
{
    ttk_configure(cb, cb, cb_out);
    ttk_init(TTK_INIT_UNARY_BCAST, 0, dim, 0);
}
TTK_INLINE void unary_bcast(enum ttk_broadcast dim, uint32_t cb, uint32_t tile, uint32_t dst)
{
    ttk_unary_bcast(dim, cb, tile, dst);
}

/* Elementwise. A multiply always adds to its DST slot; add and subtract do so only after acc_to_dest. */

TTK_INLINE void binary_op_init_common(uint32_t cb_a, uint32_t cb_b, uint32_t cb_out)
{
    ttk_configure(cb_a, cb_b, cb_out);
    TTK_ON(TTK_UNPACK, ttk_init(TTK_INIT_BINARY, 0, BCAST_NONE, 0));
}
TTK_INLINE void binary_tiles_init(bool full_init, enum ttk_binary_op op, uint32_t cb_a, uint32_t cb_b, bool acc_to_dest)
{
    (void)cb_a, (void)cb_b;
    if (full_init || TTK_TRISC == (int)TTK_MATH)
        ttk_init(TTK_INIT_BINARY, op, BCAST_NONE, acc_to_dest ? TTK_ACC_TO_DEST : 0);
}
TTK_INLINE void bcast_init_short(enum ttk_binary_op op, enum ttk_broadcast dim, uint32_t cb_a, uint32_t cb_b)
{
    (void)cb_a, (void)cb_b;
    TTK_UNLESS_ON(TTK_PACK, ttk_init(TTK_INIT_BINARY, op, dim, 0));
}
TTK_INLINE void init_bcast(enum ttk_binary_op op, enum ttk_broadcast dim, uint32_t cb_a, uint32_t cb_b, uint32_t cb_out)
{
    ttk_configure(cb_a, cb_b, cb_out);
    bcast_init_short(op, dim, cb_a, cb_b);
}
TTK_INLINE void any_tiles_bcast(enum ttk_binary_op op, enum ttk_broadcast dim, uint32_t cb_a, uint32_t cb_b,
                                uint32_t tile_a, uint32_t tile_b, uint32_t dst)
{
    ttk_binary(op, dim, cb_a, cb_b, tile_a, tile_b, dst, 0);
}
/* Broadcasts the given row of B. */
TTK_INLINE void any_tiles_bcast_row(enum ttk_binary_op op, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a,
                                    uint32_t tile_b, uint32_t dst, uint32_t row)
{
    ttk_binary(op, BCAST_ROW, cb_a, cb_b, tile_a, tile_b, dst, row);
}

#define TTGRID_BINARY(init, call, op, dim)                                                                             \
    TTK_INLINE void init(uint32_t cb_a, uint32_t cb_b) { bcast_init_short(op, dim, cb_a, cb_b); }                      \
    TTK_INLINE void call(uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b, uint32_t dst)                 \
    {                                                                                                                  \
        any_tiles_bcast(op, dim, cb_a, cb_b, tile_a, tile_b, dst);                                                     \
    }
TTGRID_BINARY(add_tiles_init, add_tiles, ELWADD, BCAST_NONE)
TTGRID_BINARY(sub_tiles_init, sub_tiles, ELWSUB, BCAST_NONE)
TTGRID_BINARY(mul_tiles_init, mul_tiles, ELWMUL, BCAST_NONE)
TTGRID_BINARY(add_bcast_rows_init_short, add_tiles_bcast_rows, ELWADD, BCAST_ROW)
TTGRID_BINARY(sub_bcast_rows_init_short, sub_tiles_bcast_rows, ELWSUB, BCAST_ROW)
TTGRID_BINARY(mul_bcast_rows_init_short, mul_tiles_bcast_rows, ELWMUL, BCAST_ROW)
TTGRID_BINARY(add_bcast_cols_init_short, add_tiles_bcast_cols, ELWADD, BCAST_COL)
TTGRID_BINARY(sub_bcast_cols_init_short, sub_tiles_bcast_cols, ELWSUB, BCAST_COL)
TTGRID_BINARY(mul_bcast_cols_init_short, mul_tiles_bcast_cols, ELWMUL, BCAST_COL)
TTGRID_BINARY(add_bcast_scalar_init_short, add_tiles_bcast_scalar, ELWADD, BCAST_SCALAR)
TTGRID_BINARY(sub_tiles_bcast_scalar_init_short, sub_tiles_bcast_scalar, ELWSUB, BCAST_SCALAR)
TTGRID_BINARY(mul_tiles_bcast_scalar_init_short, mul_tiles_bcast_scalar, ELWMUL, BCAST_SCALAR)
#undef TTGRID_BINARY

TTK_INLINE void add_tiles_bcast(enum ttk_broadcast dim, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b,
                                uint32_t dst)
{
    any_tiles_bcast(ELWADD, dim, cb_a, cb_b, tile_a, tile_b, dst);
}
TTK_INLINE void sub_tiles_bcast(enum ttk_broadcast dim, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b,
                                uint32_t dst)
{
    any_tiles_bcast(ELWSUB, dim, cb_a, cb_b, tile_a, tile_b, dst);
}
TTK_INLINE void mul_tiles_bcast(enum ttk_broadcast dim, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b,
                                uint32_t dst)
{
    any_tiles_bcast(ELWMUL, dim, cb_a, cb_b, tile_a, tile_b, dst);
}
TTK_INLINE void binary_dest_reuse_tiles_init(enum ttk_binary_op op, enum ttk_reuse side, uint32_t cb)
{
    (void)cb;
    ttk_init(TTK_INIT_DEST_REUSE, op, side, 0);
}
/* Overwrites the slot. The tile goes through the source register that DST does not: SrcB for DEST_TO_SRCA. */
TTK_INLINE void binary_dest_reuse_tiles(enum ttk_binary_op op, enum ttk_reuse side, uint32_t cb, uint32_t tile,
                                        uint32_t dst)
{
    ttk_binary_dest_reuse(op, side, cb, tile, dst);
}

/* Matmul. in0 goes through SrcB and in1 through SrcA. */

TTK_INLINE void mm_init_short(uint32_t cb_in0, uint32_t cb_in1, bool transpose)
{
    (void)cb_in0, (void)cb_in1;
    ttk_init(TTK_INIT_MATMUL, 1, 1, transpose ? TTK_TRANSPOSE_IN1 : 0);
}
TTK_INLINE void mm_init(uint32_t cb_in0, uint32_t cb_in1, uint32_t cb_out, bool transpose)
{
    ttk_configure(cb_in1, cb_in0, cb_out);
    mm_init_short(cb_in0, cb_in1, transpose);
}
TTK_INLINE void mm_init_short_with_dt(uint32_t cb_in0, uint32_t cb_in1, uint32_t old_srca, bool transpose)
{
    reconfig_data_format_srca_from(old_srca, cb_in1);
    mm_init_short(cb_in0, cb_in1, transpose);
}
TTK_INLINE void matmul_tiles(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst)
{
    ttk_matmul(cb_in0, cb_in1, tile0, tile1, dst, 1, 1, 1);
}
TTK_INLINE void mm_block_init_short(uint32_t cb_in0, uint32_t cb_in1, bool transpose, uint32_t ct_dim, uint32_t rt_dim,
                                    uint32_t kt_dim)
{
    (void)cb_in0, (void)cb_in1;
    ttk_init(TTK_INIT_MATMUL, ct_dim, rt_dim, kt_dim * TTK_KT_DIM | (transpose ? TTK_TRANSPOSE_IN1 : 0));
}
TTK_INLINE void mm_block_init(uint32_t cb_in0, uint32_t cb_in1, uint32_t cb_out, bool transpose, uint32_t ct_dim,
                              uint32_t rt_dim, uint32_t kt_dim)
{
    ttk_configure(cb_in1, cb_in0, cb_out);
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
TTK_INLINE void mm_block_init_short_with_dt(uint32_t cb_in0, uint32_t cb_in1, uint32_t old_in1, bool transpose,
                                            uint32_t ct_dim, uint32_t rt_dim, uint32_t kt_dim)
{
    reconfig_data_format_srca_from(old_in1, cb_in1);
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
TTK_INLINE void mm_block_init_short_with_both_dt(uint32_t cb_in0, uint32_t cb_in1, uint32_t old_in0, uint32_t old_in1,
                                                 bool transpose, uint32_t ct_dim, uint32_t rt_dim, uint32_t kt_dim)
{
    reconfig_data_format_from(old_in1, cb_in1, old_in0, cb_in0);
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
/* One step of the inner dimension; kt_dim is only in0's row stride. The init decides whether in1 is transposed. */
TTK_INLINE void matmul_block(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst,
                             bool transpose, uint32_t ct_dim, uint32_t rt_dim, uint32_t kt_dim)
{
    (void)transpose;
    ttk_matmul(cb_in0, cb_in1, tile0, tile1, dst, ct_dim, rt_dim, kt_dim);
}

/* Reduce. From the init to the uninit, the packer writes zeros outside the result. */

TTK_INLINE void reduce_init(enum ttk_pool pool, enum ttk_reduce_dim dim, bool enforce_fp32_accumulation, uint32_t cb,
                            uint32_t cb_scaler, uint32_t cb_out)
{
    (void)cb, (void)cb_scaler, (void)cb_out;
    ttk_init(TTK_INIT_REDUCE, pool, dim, enforce_fp32_accumulation ? TTK_FP32_ACCUMULATION : 0);
}
TTK_INLINE void reduce_tile(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler, uint32_t tile,
                            uint32_t scaler_tile, uint32_t dst)
{
    ttk_reduce(pool, dim, cb, cb_scaler, tile, scaler_tile, dst);
}
TTK_INLINE void reduce_uninit(void) { ttk_init(TTK_UNINIT_REDUCE, 0, 0, 0); }

/* Pooling: column reductions over a window of rows, in 2 or 4 faces. The init sets no format and no mask. */

TTK_INLINE void tilizeA_B_reduce_init(enum ttk_pool pool, uint32_t cb, uint32_t cb_scaler, uint32_t tiles)
{
    (void)cb, (void)cb_scaler, (void)tiles;
    ttk_init(TTK_INIT_WINDOW, 0, 0, 0);
    TTK_ON(TTK_MATH, ttk_init(TTK_INIT_REDUCE, pool, REDUCE_COL, 0));
}
/* Faces of fewer than 16 rows are filled up with minus infinity or with zeros. */
TTK_INLINE void unpack_tilizeA_B_block(bool minus_infinity, uint32_t cb, uint32_t cb_scaler, uint32_t tiles,
                                       uint32_t scaler_tile, uint32_t num_faces, uint32_t face_r_dim)
{
    const struct ttk_window window = {tiles, num_faces, face_r_dim,
                                      minus_infinity ? TTK_PAD_MINUS_INFINITY : TTK_PAD_ZEROS};
    TTK_ON(TTK_UNPACK, ttk_unpack_window(cb, cb_scaler, scaler_tile, &window));
}
TTK_INLINE void reduce_tile_math(enum ttk_pool pool, uint32_t dst, uint32_t num_faces)
{
    TTK_ON(TTK_MATH, ttk_math_reduce(pool, REDUCE_COL, num_faces, dst));
}
TTK_INLINE void unpack_tilizeA_B_uninit(uint32_t cb)
{
    (void)cb;
    ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0);
}

/* Packing */

TTK_INLINE void pack_tile(uint32_t dst, uint32_t cb) { ttk_pack(dst, cb, 1); }
/* tt-metal's pack_tile<true>. */
TTK_INLINE void pack_tile_at(uint32_t dst, uint32_t cb, uint32_t page) { ttk_pack_at(dst, cb, page); }
TTK_INLINE void pack_tile_block(uint32_t dst, uint32_t cb, uint32_t count) { ttk_pack(dst, cb, count); }
TTK_INLINE void pack_reconfig_l1_acc(bool enable) { ttk_pack_l1_acc(enable); }
/* A mode such as ZERO_RELU, with a bfloat16 threshold in the high 16 bits. */
TTK_INLINE void pack_relu_config(uint32_t config) { ttk_pack_relu(config); }

/* Layout. Call the _block functions outside acquire and release: they run their own DST cycles. */

TTK_INLINE void tilize_init(uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    (void)cb, (void)cb_out;
    ttk_init(TTK_INIT_TILIZE, tiles, 0, 0);
}
TTK_INLINE void tilize_init_short_with_dt(uint32_t old_cb, uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    reconfig_data_format_srca_from(old_cb, cb);
    tilize_init(cb, tiles, cb_out);
}
TTK_INLINE void tilize_block(uint32_t cb, uint32_t tiles, uint32_t cb_out) { ttk_tilize(cb, tiles, cb_out, 0, 0); }
TTK_INLINE void tilize_block_at(uint32_t cb, uint32_t tiles, uint32_t cb_out, uint32_t first_in, uint32_t first_out)
{
    ttk_tilize(cb, tiles, cb_out, first_in, first_out);
}
TTK_INLINE void tilize_uninit(uint32_t cb, uint32_t cb_out)
{
    (void)cb, (void)cb_out;
    ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0);
}
TTK_INLINE void tilize_uninit_with_dt(uint32_t old_cb, uint32_t cb, uint32_t cb_out)
{
    tilize_uninit(old_cb, cb_out);
    reconfig_data_format_srca_from(old_cb, cb);
}
TTK_INLINE void untilize_init(uint32_t cb)
{
    (void)cb;
    ttk_init(TTK_INIT_UNTILIZE, 0, 0, 0);
}
TTK_INLINE void untilize_block(uint32_t cb, uint32_t tiles, uint32_t cb_out) { ttk_untilize(cb, tiles, cb_out); }
TTK_INLINE void untilize_uninit(uint32_t cb)
{
    (void)cb;
    ttk_init(TTK_UNINIT_UNTILIZE, 0, 0, 0);
}
TTK_INLINE void pack_untilize_dest_init(uint32_t block_ct_dim, uint32_t full_ct_dim, uint32_t cb_out)
{
    pack_reconfig_data_format(cb_out);
    ttk_init(TTK_INIT_PACK_UNTILIZE, block_ct_dim, full_ct_dim, 0);
}
TTK_INLINE void pack_untilize_init(uint32_t block_ct_dim, uint32_t full_ct_dim, uint32_t cb, uint32_t cb_out)
{
    pack_untilize_dest_init(block_ct_dim, full_ct_dim, cb_out);
    copy_tile_init(cb);
}
/* Of each tile, packs the first face_r_dim rows of the first num_faces faces; 16 and 4 give whole tiles. */
TTK_INLINE void pack_untilize_dest(uint32_t block_ct_dim, uint32_t full_ct_dim, uint32_t cb_out, uint32_t block_rt_dim,
                                   uint32_t block_c_index, uint32_t face_r_dim, uint32_t num_faces)
{
    const struct ttk_untilize_block block = {
        0, block_ct_dim, block_rt_dim, full_ct_dim, block_c_index, face_r_dim, num_faces, 32};
    ttk_pack_untilize_dest(cb_out, &block);
}
TTK_INLINE void pack_untilize_block(uint32_t block_ct_dim, uint32_t full_ct_dim, uint32_t cb, uint32_t block_rt_dim,
                                    uint32_t cb_out, uint32_t block_c_index)
{
    const struct ttk_untilize_block block = {0, block_ct_dim, block_rt_dim, full_ct_dim, block_c_index, 0, 0, 32};
    ttk_pack_untilize(cb, cb_out, &block);
}
TTK_INLINE void pack_untilize_uninit(uint32_t cb_out)
{
    (void)cb_out;
    ttk_init(TTK_UNINIT_PACK_UNTILIZE, 0, 0, 0);
}

/* The SFPU: NAME and NAME_init for each row of ttk/sfpu_list.h. Scalars are the bits of a float or an integer. */

#define TTGRID_SFPU_INIT(name, ...)                                                                                    \
    TTK_INLINE void name##_init(void) { ttk_init(TTK_INIT_SFPU, TTK_SFPU_##name, 0, 0); }
#define TTGRID_SFPU(name, parameters, ...)                                                                             \
    TTK_INLINE void name parameters { ttk_sfpu(TTK_SFPU_##name, TTK_ALL_FACES, __VA_ARGS__); }
#define TTGRID_SFPU_CALL(name, tiles, scalars, ...) TTK_SFPU_CALL(TTGRID_SFPU, name, tiles, scalars)
TTK_SFPU_FUNCTIONS(TTGRID_SFPU_INIT)
TTK_SFPU_REGULAR(TTGRID_SFPU_CALL)
TTK_SFPU_VARIANTS(TTGRID_SFPU_CALL)
TTGRID_SFPU(exp_tile, (uint32_t dst), dst, dst, 0, 0, 0x3F800000, 0, 0)
TTGRID_SFPU(sigmoid_tile, (uint32_t dst), dst, dst, 0, 0, 0, 0, 0)
TTGRID_SFPU(where_tile, (uint32_t condition, uint32_t yes, uint32_t no, uint32_t out), out, condition, yes, no, 0, 0, 0)
TTGRID_SFPU(copy_dest_values, (uint32_t in, uint32_t out), out, in, 0, 0, 0, 0, 0)

TTK_INLINE void binop_with_scalar_tile_init(void) { add_unary_tile_init(); }
TTK_INLINE void fill_tile_bitcast(uint32_t dst, uint32_t bits)
{
    ttk_sfpu(TTK_SFPU_fill_tile, TTK_ALL_FACES, dst, 0, 0, 0, bits, 0, 0);
}
TTK_INLINE void fill_tile(uint32_t dst, float value) { fill_tile_bitcast(dst, ttk_float_bits(value)); }
TTK_INLINE void fill_tile_int(uint32_t dst, uint32_t value)
{
    ttk_sfpu(TTK_SFPU_fill_tile_int, TTK_ALL_FACES, dst, 0, 0, 0, value, 0, 0);
}
TTK_INLINE void power_iterative_tile(uint32_t dst, uint32_t exponent)
{
    ttk_sfpu(TTK_SFPU_power_iterative_tile, TTK_ALL_FACES, dst, dst, 0, 0, ttk_float_bits((float)exponent), 0, 0);
}
TTK_INLINE void round_tile(uint32_t dst, int32_t decimals)
{
    ttk_sfpu(TTK_SFPU_round_tile, TTK_ALL_FACES, dst, dst, 0, 0, ttk_float_bits((float)decimals), 0, 0);
}
/* As since ttnn 0.69: x * clamp(x / 2 + 1, 0, 1). */
TTK_INLINE void hardmish_tile(uint32_t dst)
{
    ttk_sfpu(TTK_SFPU_hardmish_tile, TTK_ALL_FACES, dst, dst, 0, 0, ttk_float_bits(0.5F), ttk_float_bits(1), 0);
}
/* As on the chip, the mask is DST[dst + 1] whatever dst_mask says. Where it is 0, the result is 0 or infinity. */
TTK_INLINE void mask_tile(uint32_t dst, uint32_t dst_mask)
{
    (void)dst_mask;
    ttk_sfpu(TTK_SFPU_mask_tile, TTK_ALL_FACES, dst, dst, dst + 1, 0, 0, 0, 0);
}
TTK_INLINE void mask_tile_int(uint32_t dst, uint32_t dst_mask)
{
    (void)dst_mask;
    ttk_sfpu(TTK_SFPU_mask_tile_int, TTK_ALL_FACES, dst, dst, dst + 1, 0, 0, 0, 0);
}
TTK_INLINE void mask_posinf_tile(uint32_t dst, uint32_t dst_mask)
{
    (void)dst_mask;
    ttk_sfpu(TTK_SFPU_mask_posinf_tile, TTK_ALL_FACES, dst, dst, dst + 1, 0, 0, 0, 0);
}

/* Welford: a running mean and M2 for each column. `lut` holds the float bits of 1 / (i + 1), or lut_size is 0. */

TTK_INLINE void welford_init(void) { TTK_ON(TTK_MATH, ttk_math_welford_clear()); }
TTK_INLINE void welford_clear(void) { TTK_ON(TTK_MATH, ttk_math_welford_clear()); }
TTK_INLINE void welford_update(uint32_t lut_size, uint32_t dst, uint32_t first_sample, const uint32_t *lut)
{
    TTK_ON(TTK_MATH, ttk_math_welford_update(dst, first_sample, 0, 32, lut, lut_size));
}
TTK_INLINE void welford_update_rows(uint32_t lut_size, uint32_t dst, uint32_t first_sample, uint32_t first_row,
                                    uint32_t rows, const uint32_t *lut)
{
    TTK_ON(TTK_MATH, ttk_math_welford_update(dst, first_sample, first_row, rows, lut, lut_size));
}
TTK_INLINE void welford_save_state(uint32_t dst, uint32_t group)
{
    TTK_ON(TTK_MATH, ttk_math_welford_save(dst, group));
}
TTK_INLINE void welford_restore_state(uint32_t dst, uint32_t group)
{
    TTK_ON(TTK_MATH, ttk_math_welford_restore(dst, group));
}
TTK_INLINE void welford_finalize_to_row(uint32_t lut_size, uint32_t dst, uint32_t last_sample, const uint32_t *lut)
{
    TTK_ON(TTK_MATH, ttk_math_welford_finalize(true, dst, 0, last_sample, lut, lut_size));
}
TTK_INLINE void welford_finalize_to_face(uint32_t lut_size, uint32_t dst, uint32_t group, uint32_t last_sample,
                                         const uint32_t *lut)
{
    TTK_ON(TTK_MATH, ttk_math_welford_finalize(false, dst, group, last_sample, lut, lut_size));
}
