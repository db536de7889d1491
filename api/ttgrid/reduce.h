/* The reduce helper for compute kernels: one call runs the inits, buffer handshakes and DST cycles of a reduction.
 * It uses the worker's exports alone, so C and C++ kernels can both include it.
 *
 * Call ttl_reduce after a full init, with DST released. It waits for the scaler and never pops it. It pushes a tile for
 * each row of tiles, with the result in column 0 (REDUCE_ROW); for each column, in row 0 (REDUCE_COL); or for each
 * batch, in element (0, 0) (REDUCE_SCALAR). POOL_AVG is a sum whose scaler holds 1/N, or 1/sqrt(N) for REDUCE_SCALAR.
 */
#pragma once
#include "ttk/common.h"
#include "ttk/compute.h"

enum ttl_reduce_input {
    TTL_STREAMING,         /* waits for and pops each tile */
    TTL_STREAMING_BATCHED, /* waits for and pops the tiles of one DST cycle, which must not straddle the CB's end */
    TTL_PRELOADED,         /* the caller waits and pops */
    TTL_PERSISTENT,        /* waits; the caller pops */
};

/* The formats that the call sets. The others must be right already. */
enum ttl_reduce_reconfig { TTL_RECONFIG_BOTH, TTL_RECONFIG_INPUT, TTL_RECONFIG_OUTPUT, TTL_RECONFIG_NONE };

/* Changes a result in DST before it is packed. It makes its own inits, and leaves the formats as they were. */
typedef void ttl_post_op(uint32_t dst, const void *context);

/* Zero is the default of every field from `rows` on. */
struct ttl_reduction {
    enum ttk_pool pool;
    enum ttk_reduce_dim dim;
    uint32_t cb_in, cb_scaler, cb_out;
    uint32_t columns;       /* of input tiles */
    uint32_t rows, batches; /* 1 by default */

    enum ttl_reduce_input input;
    /* Where preloaded and persistent tiles lie after the read pointer. By default they are contiguous. */
    uint32_t first_tile, row_stride, batch_stride;
    /* TTK_REDUCE_COL takes this many columns at once, and streamed tiles come in row-major order within each such
     * chunk. By default, and at most, it is as many as DST holds. */
    uint32_t column_chunk;
    /* The scaler tile for the last input of each result, which may be ragged. The others use tile 0. */
    uint32_t last_scaler;

    enum ttl_reduce_reconfig reconfig;
    bool fp32_accumulation;      /* tt-metal's enforce_fp32_accumulation */
    bool skip_init, skip_uninit; /* leave out reduce_init or reduce_uninit, between calls of one kind */
    ttl_post_op *post_op;        /* runs in every call that names it, so with an accumulation name it in the last */
    const void *post_op_context;
};

/* Continues from earlier results, which cb holds, one tile for each. Name it as cb_out in all calls but the last.
 * The reload switches SrcA's format and back, whatever `reconfig` says, and cuts Float32 to TF32 unless cb is in
 * unpack_to_dest_mode. Row totals that an accumulating call packs to cb are not masked. */
struct ttl_accumulation {
    uint32_t cb;
    uint32_t iteration; /* at 0 there is nothing to reload */
    uint32_t dst;       /* the first slot to use */
};

/* The input tiles of one DST cycle. */
struct ttl_reduce_block {
    uint32_t first_tile, row_stride, rows, columns;
};

TTK_INLINE void ttl_reduce_init(const struct ttl_reduction *reduction)
{
    ttk_init(TTK_INIT_REDUCE, reduction->pool, reduction->dim,
             reduction->fp32_accumulation ? TTK_FP32_ACCUMULATION : 0);
}

/* A row reduction keeps its totals in row 0 of the left faces, and shows them in column 0. Transposing each face brings
 * them back even from a tile that was packed with the mask on. */
TTK_INLINE void ttl_reduce_reload(const struct ttl_reduction *reduction, const struct ttl_accumulation *accumulation,
                                  uint32_t results)
{
    /* A scalar's maximum takes in what another row of the slot holds. */
    const bool spread = reduction->pool == TTK_POOL_MAX && reduction->dim == TTK_REDUCE_SCALAR;
    ttk_reconfig(TTK_SRCA, reduction->cb_in, accumulation->cb);
    if (spread) {
        ttk_reconfig(TTK_SRCB, reduction->cb_scaler, accumulation->cb);
        ttk_init(TTK_INIT_UNARY_BCAST, 0, TTK_BCAST_SCALAR, 0);
    } else {
        ttk_init(TTK_INIT_COPY, 0, 0, reduction->dim == TTK_REDUCE_ROW ? TTK_TRANSPOSE_WITHIN_FACES : 0);
    }
    for (uint32_t i = 0; i < results; i++) {
        ttk_compute_cb_wait_front(accumulation->cb, 1);
        if (spread)
            ttk_unary_bcast(TTK_BCAST_SCALAR, accumulation->cb, 0, accumulation->dst + i);
        else
            ttk_copy(accumulation->cb, 0, accumulation->dst + i, 1);
        ttk_compute_cb_pop_front(accumulation->cb, 1);
    }
    ttk_reconfig(TTK_SRCA, accumulation->cb, reduction->cb_in);
    if (spread)
        ttk_reconfig(TTK_SRCB, accumulation->cb, reduction->cb_scaler);
    ttl_reduce_init(reduction);
}

TTK_INLINE void ttl_reduce_pool(const struct ttl_reduction *reduction, struct ttl_reduce_block block, uint32_t dst)
{
    const bool streaming = reduction->input == TTL_STREAMING, by_column = reduction->dim == TTK_REDUCE_COL;
    if (reduction->input == TTL_STREAMING_BATCHED) {
        block.first_tile = 0;
        block.row_stride = block.columns;
    }
    const uint32_t end = block.first_tile + (block.rows - 1) * block.row_stride + block.columns;
    if (reduction->input == TTL_STREAMING_BATCHED || reduction->input == TTL_PERSISTENT)
        ttk_compute_cb_wait_front(reduction->cb_in, end);

    for (uint32_t row = 0; row < block.rows; row++) {
        for (uint32_t column = 0; column < block.columns; column++) {
            const bool last = row + 1 == block.rows && (by_column || column + 1 == block.columns);
            if (streaming)
                ttk_compute_cb_wait_front(reduction->cb_in, 1);
            ttk_reduce(reduction->pool, reduction->dim, reduction->cb_in, reduction->cb_scaler,
                       streaming ? 0 : block.first_tile + row * block.row_stride + column,
                       last ? reduction->last_scaler : 0, by_column ? dst + column : dst);
            if (streaming)
                ttk_compute_cb_pop_front(reduction->cb_in, 1);
        }
    }
    if (reduction->input == TTL_STREAMING_BATCHED)
        ttk_compute_cb_pop_front(reduction->cb_in, end);
}

TTK_INLINE void ttl_reduce_cycle(const struct ttl_reduction *reduction, const struct ttl_accumulation *accumulation,
                                 struct ttl_reduce_block block)
{
    const uint32_t results = reduction->dim == TTK_REDUCE_COL ? block.columns : 1;
    const uint32_t dst = accumulation ? accumulation->dst : 0;
    /* Unpack-to-dest cannot transpose, so row totals bound for the accumulator keep their copy in row 0. */
    const bool unmasked = accumulation && reduction->dim == TTK_REDUCE_ROW && reduction->cb_out == accumulation->cb;

    ttk_dst_acquire();
    if (accumulation && accumulation->iteration > 0)
        ttl_reduce_reload(reduction, accumulation, results);
    ttl_reduce_pool(reduction, block, dst);
    if (reduction->post_op) {
        for (uint32_t i = 0; i < results; i++)
            reduction->post_op(dst + i, reduction->post_op_context);
        ttl_reduce_init(reduction);
    }
    ttk_dst_commit();

    if (unmasked)
        ttk_init(TTK_UNINIT_REDUCE, 0, 0, 0);
    ttk_dst_wait();
    for (uint32_t i = 0; i < results; i++) {
        ttk_compute_cb_reserve_back(reduction->cb_out, 1);
        ttk_pack(dst + i, reduction->cb_out, 1);
        ttk_compute_cb_push_back(reduction->cb_out, 1);
    }
    ttk_dst_release();
    if (unmasked)
        ttl_reduce_init(reduction);
}

/* How the tiles of one batch divide into DST cycles. */
TTK_INLINE struct ttl_reduce_block ttl_reduce_step(const struct ttl_reduction *reduction, uint32_t rows, uint32_t dst)
{
    struct ttl_reduce_block step = {0, reduction->row_stride ? reduction->row_stride : reduction->columns,
                                    reduction->dim == TTK_REDUCE_ROW ? 1 : rows, reduction->columns};
    if (reduction->dim == TTK_REDUCE_COL) {
        const uint32_t capacity = ttk_dst_capacity(), room = dst < capacity ? capacity - dst : 1;
        step.columns = reduction->column_chunk && reduction->column_chunk < room ? reduction->column_chunk : room;
    }
    return step;
}

/* Pushes one tile for each row, column or batch. Call it after a full init, with DST released. The scaler is waited for
 * and never popped. With a null accumulation, the compiler leaves no reload code. */
TTK_INLINE void ttl_reduce(const struct ttl_reduction *reduction, const struct ttl_accumulation *accumulation)
{
    const uint32_t rows = reduction->rows ? reduction->rows : 1, batches = reduction->batches ? reduction->batches : 1;
    const struct ttl_reduce_block step = ttl_reduce_step(reduction, rows, accumulation ? accumulation->dst : 0);
    const uint32_t batch_stride = reduction->batch_stride ? reduction->batch_stride : rows * step.row_stride;

    if (reduction->reconfig == TTL_RECONFIG_BOTH || reduction->reconfig == TTL_RECONFIG_INPUT) {
        ttk_reconfig(TTK_SRCA, TTK_NO_CB, reduction->cb_in);
        ttk_reconfig(TTK_SRCB, TTK_NO_CB, reduction->cb_scaler);
    }
    if (reduction->reconfig == TTL_RECONFIG_BOTH || reduction->reconfig == TTL_RECONFIG_OUTPUT)
        ttk_reconfig(TTK_PACKER, TTK_NO_CB, reduction->cb_out);
    if (!reduction->skip_init)
        ttl_reduce_init(reduction);
    ttk_compute_cb_wait_front(reduction->cb_scaler, reduction->last_scaler + 1);

    for (uint32_t batch = 0; batch < batches; batch++) {
        for (uint32_t row = 0; row < rows; row += step.rows) {
            for (uint32_t column = 0; column < reduction->columns; column += step.columns) {
                struct ttl_reduce_block block = step;
                block.first_tile = reduction->first_tile + batch * batch_stride + row * step.row_stride + column;
                if (block.columns > reduction->columns - column)
                    block.columns = reduction->columns - column;
                ttl_reduce_cycle(reduction, accumulation, block);
            }
        }
    }
    if (!reduction->skip_uninit)
        ttk_init(TTK_UNINIT_REDUCE, 0, 0, 0);
}
