/* compute_kernel_lib::reduce: a whole reduction in one call, over the C helper (ttgrid/reduce.h). */
#pragma once
#include <type_traits>

#include "ttgrid/reduce.h"
#include "ttgrid_compute/all.h"

namespace compute_kernel_lib
{

enum class ReduceInputMode {
    STREAMING = TTL_STREAMING,
    STREAMING_BATCHED = TTL_STREAMING_BATCHED,
    PRELOADED = TTL_PRELOADED,
    PERSISTENT = TTL_PERSISTENT
};
enum class ReduceDataFormatReconfig {
    NONE = TTL_RECONFIG_NONE,
    INPUT = TTL_RECONFIG_INPUT,
    OUTPUT = TTL_RECONFIG_OUTPUT,
    BOTH = TTL_RECONFIG_BOTH
};

/* In tiles. */
struct TileShape {
    uint32_t rows, cols, batches;

    static constexpr TileShape grid(uint32_t rows, uint32_t cols, uint32_t batches = 1)
    {
        return {rows, cols, batches};
    }
    static constexpr TileShape single() { return grid(1, 1); }
    static constexpr TileShape row(uint32_t cols, uint32_t batches = 1) { return grid(1, cols, batches); }
    static constexpr TileShape col(uint32_t rows, uint32_t batches = 1) { return grid(rows, 1, batches); }
};

/* Of preloaded and persistent tiles. A stride of 0 means contiguous. */
struct TileLayout {
    uint32_t row_stride = 0, batch_stride = 0;

    static constexpr TileLayout contiguous() { return {}; }
    static constexpr TileLayout with_row_stride(uint32_t row_stride) { return {row_stride, 0}; }
    static constexpr TileLayout with_strides(uint32_t row_stride, uint32_t batch_stride)
    {
        return {row_stride, batch_stride};
    }
};

struct NoAccumulation {
};

struct AccumulationConfig {
    uint32_t cb_accumulator = 0, dst_index = 0;

    static constexpr AccumulationConfig with_cb(uint32_t cb, uint32_t dst = 0) { return {cb, dst}; }
};

/* After iteration 0, the reduction continues from the results that the accumulator holds. */
struct Accumulate {
    AccumulationConfig config;
    uint32_t iteration;

    constexpr Accumulate(AccumulationConfig settings, uint32_t number = 0) : config(settings), iteration(number) {}
    constexpr Accumulate(uint32_t cb, uint32_t number = 0) : config{cb, 0}, iteration(number) {}
    static constexpr Accumulate at(uint32_t cb, uint32_t number, uint32_t dst = 0)
    {
        return {AccumulationConfig{cb, dst}, number};
    }
    constexpr bool is_first() const { return iteration == 0; }
};

template <typename T>
inline constexpr bool is_accumulate_v = std::is_same_v<T, Accumulate>;

struct NoOp {
    void operator()(uint32_t /*dst*/) const {}
};

template <ckernel::PoolType Pool, ckernel::ReduceDim Dim, ReduceInputMode Input = ReduceInputMode::STREAMING,
          ReduceDataFormatReconfig Reconfig = ReduceDataFormatReconfig::BOTH, bool Init = true, bool Uninit = true,
          typename Accumulation = NoAccumulation, typename PostOp = NoOp>
TTK_INLINE void reduce(uint32_t cb_in, uint32_t cb_scaler, uint32_t cb_out, TileShape shape, TileLayout layout = {},
                       Accumulation accumulation = {}, PostOp post_op = {})
{
    static_assert(is_accumulate_v<Accumulation> || std::is_same_v<Accumulation, NoAccumulation>,
                  "the sixth argument is an Accumulate or a NoAccumulation");
    ttl_reduction reduction = {};
    reduction.pool = ckernel::ttgrid_detail::pool<Pool>();
    reduction.dim = ttk_reduce_dim(Dim);
    reduction.cb_in = cb_in;
    reduction.cb_scaler = cb_scaler;
    reduction.cb_out = cb_out;
    reduction.rows = shape.rows;
    reduction.columns = shape.cols;
    reduction.batches = shape.batches;
    reduction.input = ttl_reduce_input(Input);
    reduction.row_stride = layout.row_stride;
    reduction.batch_stride = layout.batch_stride;
    reduction.reconfig = ttl_reduce_reconfig(Reconfig);
    reduction.fp32_accumulation = DST_ACCUM_MODE;
    reduction.skip_init = !Init;
    reduction.skip_uninit = !Uninit;
    if constexpr (!std::is_same_v<PostOp, NoOp>) {
        reduction.post_op = [](uint32_t dst, const void *context) {
            (*static_cast<PostOp *>(const_cast<void *>(context)))(dst);
        };
        reduction.post_op_context = &post_op;
    }
    if constexpr (is_accumulate_v<Accumulation>) {
        const ttl_accumulation earlier = {accumulation.config.cb_accumulator, accumulation.iteration,
                                          accumulation.config.dst_index};
        ttl_reduce(&reduction, &earlier);
    } else {
        ttl_reduce(&reduction, nullptr);
    }
}

} // namespace compute_kernel_lib
