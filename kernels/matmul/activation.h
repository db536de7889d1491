/* Activations on the vector unit. */
#pragma once
#include "kernels/matmul/args.h"
#include "ttgrid/compute.h"

/* Applies an activation to the first `tiles` slots of DST. */
static inline void activate(enum matmul_activation activation, uint32_t tiles)
{
    enum { FLOAT_1 = 0x3F800000, FLOAT_6 = 0x40C00000, FLOAT_20 = 0x41A00000 };
    uint32_t dst = 0;
#define APPLY(function, ...)                                                                                           \
    for (function##_init(); dst < tiles; dst++)                                                                        \
        function(__VA_ARGS__);                                                                                         \
    break
    /* clang-format off */
    switch (activation) {
    case MATMUL_NO_ACTIVATION:  break;
    case MATMUL_RELU:           APPLY(relu_tile, dst);
    case MATMUL_RELU6:          APPLY(relu_max_tile, dst, FLOAT_6);
    case MATMUL_GELU:           APPLY(gelu_tile, dst);
    case MATMUL_GELU_APPROX:    APPLY(gelu_approx_tile, dst);
    case MATMUL_SILU:           APPLY(silu_tile, dst);
    case MATMUL_SIGMOID:        APPLY(sigmoid_tile, dst);
    case MATMUL_SIGMOID_APPROX: APPLY(sigmoid_approx_tile, dst);
    case MATMUL_HARDSIGMOID:    APPLY(hardsigmoid_tile, dst);
    case MATMUL_TANH:           APPLY(tanh_tile, dst);
    case MATMUL_SOFTPLUS:       APPLY(softplus_tile, dst, FLOAT_1, FLOAT_1, FLOAT_20);
    case MATMUL_EXP:            APPLY(exp_tile, dst);
    case MATMUL_ABS:            APPLY(abs_tile, dst);
    case MATMUL_SIGN:           APPLY(sign_tile, dst);
    case MATMUL_SQUARE:         APPLY(square_tile, dst);
    case MATMUL_SQRT:           APPLY(sqrt_tile, dst);
    case MATMUL_RSQRT:          APPLY(rsqrt_tile, dst);
    case MATMUL_RECIP:          APPLY(recip_tile, dst);
    case MATMUL_LOG:            APPLY(log_tile, dst);
    }
    /* clang-format on */
#undef APPLY
}
