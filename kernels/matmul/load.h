/* Reads the structs of args.h in a kernel. */
#pragma once
#include "kernels/matmul/args.h"
#include "ttgrid/common.h"

TTK_INLINE void load_compile_time_args(void *args, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        ((uint32_t *)args)[i] = get_compile_time_arg_val(i);
}

TTK_INLINE struct matmul_args load_matmul_args(void)
{
    struct matmul_args args = {0};
    load_compile_time_args(&args, MATMUL_WORDS(args));
    return args;
}

TTK_INLINE struct matmul_finish_args load_finish_args(void)
{
    struct matmul_finish_args args = {0};
    load_compile_time_args(&args, MATMUL_WORDS(args));
    return args;
}

TTK_INLINE struct matmul_core_args load_core_args(void)
{
    struct matmul_core_args core = {0};
    for (uint32_t i = 0; i < MATMUL_WORDS(core); i++)
        ((uint32_t *)&core)[i] = get_arg_val(i);
    return core;
}

TTK_INLINE uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
