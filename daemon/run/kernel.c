#include "daemon/run/kernel.h"

static bool read_compute(const struct ttg_chip *chip, const Ttg__Kernel *kernel, struct ttg_compute_config *config,
                         struct ttg_failure *failure)
{
    const Ttg__ComputeConfig *given = kernel->compute;
    *config = (struct ttg_compute_config){.phases = 4};
    if (!given)
        return true;
    if (given->phases > 4 || given->dst_format > TTG_DST_FLOAT32)
        return ttg_refuse(failure, TTG_BAD_INPUT, "the math fidelity or DST format of %s is unknown", kernel->source);
    *config = (struct ttg_compute_config){.phases = given->phases ? given->phases : 4,
                                          .dst_format = (uint8_t)given->dst_format,
                                          .full_sync = given->dst_full_sync_en != 0,
                                          .approximate = given->math_approx_mode != 0,
                                          .precise_bfp = given->bfp8_pack_precise != 0};
    for (size_t i = 0; i < given->n_unpack_to_dest_cbs; i++) {
        if (given->unpack_to_dest_cbs[i] >= chip->arch->cbs)
            return ttg_refuse(failure, TTG_BAD_INPUT, "unpack_to_dest_mode of %s names CB %u, which does not exist",
                              kernel->source, given->unpack_to_dest_cbs[i]);
        config->unpack_to_dest |= 1ULL << given->unpack_to_dest_cbs[i];
    }
    return true;
}

bool ttg_kernel_read(const struct ttg_chip *chip, const Ttg__Kernel *kernel, struct ttg_kernel_plan *read,
                     struct ttg_failure *failure)
{
    if (kernel->processor >= TTG_PROCESSORS || kernel->noc >= TTG_NOCS)
        return ttg_refuse(failure, TTG_BAD_INPUT, "the processor or NoC of %s is unknown", kernel->source);
    if (kernel->n_compile_time_args > TTG_MAX_COMPILE_TIME_ARGS)
        return ttg_refuse(failure, TTG_BAD_INPUT, "%s has %zu compile-time arguments, and the limit is %d",
                          kernel->source, kernel->n_compile_time_args, TTG_MAX_COMPILE_TIME_ARGS);
    *read = (struct ttg_kernel_plan){.source = kernel->source,
                                     .module = kernel->module,
                                     .processor = (enum ttg_processor)kernel->processor,
                                     .noc = kernel->noc,
                                     .dynamic_noc = kernel->dynamic_noc != 0,
                                     .stock = kernel->stock != 0};
    return read_compute(chip, kernel, &read->compute, failure);
}

bool ttg_kernel_count_is_allowed(size_t count, struct ttg_failure *failure)
{
    return count <= TTG_MAX_KERNELS ||
           ttg_refuse(failure, TTG_BAD_INPUT, "the program has %zu kernels, and the limit is %d", count,
                      TTG_MAX_KERNELS);
}
