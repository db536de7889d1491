#include "proto/wire/addresses.h"

static bool points_into(const uint32_t *words, size_t count, uint32_t address, uint64_t bytes)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] - address < bytes)
            return true;
    return false;
}

bool ttg_run_is_given(const Ttg__Run *run, uint32_t address, uint64_t bytes)
{
    bool given = false;
    for (size_t i = 0; i < run->n_cbs; i++)
        given |= run->cbs[i]->holds_data && run->cbs[i]->address - address < bytes;
    for (size_t i = 0; i < run->n_kernels && !given; i++) {
        const Ttg__Kernel *kernel = run->kernels[i];
        given = points_into(kernel->compile_time_args, kernel->n_compile_time_args, address, bytes) ||
                points_into(kernel->common_runtime_args, kernel->n_common_runtime_args, address, bytes);
        for (size_t entry = 0; entry < kernel->n_runtime_args && !given; entry++)
            given = points_into(kernel->runtime_args[entry]->args, kernel->runtime_args[entry]->n_args, address, bytes);
    }
    return given;
}
