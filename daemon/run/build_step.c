/* Getting a job's kernels built. */
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "daemon/run/job.h"
#include "proto/shared/futex.h"

/* A kernel is built once for all of its cores, with the formats of every CB that any of them has. */
static void gather_formats(const struct ttg_plan *plan, uint32_t kernel, uint8_t formats[TTG_MAX_CBS])
{
    memset(formats, TTG_NO_FORMAT, TTG_MAX_CBS);
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        if (plan->cores[core].kernels[plan->kernels[kernel].processor] == kernel)
            for (uint32_t cb = 0; cb < plan->chip->arch->cbs; cb++)
                if (plan->cores[core].cbs[cb].pages != 0)
                    formats[cb] = (uint8_t)plan->cores[core].cbs[cb].format;
}

/* Free the description whatever the result. */
static bool describe(const struct ttg_job *job, uint32_t index, struct ttg_kernel_description *description)
{
    const Ttg__Kernel *kernel = job->run->kernels[index];
    const struct ttg_kernel_plan *planned = &job->plan.kernels[index];
    struct ttg_named_word *named = calloc(kernel->n_named_compile_time_args + 1, sizeof *named);
    struct ttg_macro *defines = calloc(kernel->n_defines + 1, sizeof *defines);
    struct ttg_accessor_stride *accessors = calloc(kernel->n_accessors + 1, sizeof *accessors);
    *description = (struct ttg_kernel_description){
        .source = kernel->source,
        .text = kernel->text,
        .processor = planned->processor,
        .noc = planned->noc,
        .compute = planned->compute,
        .args = kernel->compile_time_args,
        .arg_count = kernel->n_compile_time_args,
        .named_args = named,
        .named_arg_count = kernel->n_named_compile_time_args,
        .defines = defines,
        .define_count = kernel->n_defines,
        .accessors = accessors,
        .accessor_count = kernel->n_accessors,
        .include_paths = kernel->include_paths,
        .include_path_count = kernel->n_include_paths,
    };
    if (!named || !defines || !accessors)
        return false;
    for (size_t i = 0; i < kernel->n_named_compile_time_args; i++)
        named[i] = (struct ttg_named_word){kernel->named_compile_time_args[i]->name,
                                           kernel->named_compile_time_args[i]->value};
    for (size_t i = 0; i < kernel->n_defines; i++)
        defines[i] = (struct ttg_macro){kernel->defines[i]->name, kernel->defines[i]->value};
    for (size_t i = 0; i < kernel->n_accessors; i++)
        accessors[i] = (struct ttg_accessor_stride){kernel->accessors[i]->position, kernel->accessors[i]->page_stride};
    gather_formats(&job->plan, index, description->cb_formats);
    return true;
}

static void free_descriptions(struct ttg_kernel_description *descriptions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free((void *)descriptions[i].named_args);
        free((void *)descriptions[i].defines);
        free((void *)descriptions[i].accessors);
    }
    free(descriptions);
}

static bool build_kernels(struct ttg_job *job)
{
    size_t count = job->run->n_kernels;
    struct ttg_kernel_description *descriptions = calloc(count + 1, sizeof *descriptions);
    if (!descriptions)
        return ttg_out_of_memory(&job->failure);
    bool built = true;
    for (uint32_t i = 0; built && i < count; i++)
        built = describe(job, i, &descriptions[i]) || ttg_out_of_memory(&job->failure);
    built = built && ttg_build_run(&job->build, descriptions, count, &job->failure);
    free_descriptions(descriptions, count);
    return built;
}

void ttg_job_build(struct ttg_job *job)
{
    uint64_t start = ttg_now_ns();
    const Ttg__Options *options = job->run->options;
    job->build = (struct ttg_build){.chip = job->plan.chip,
                                    .resources = job->grid->resources,
                                    .options = {.check = options->check,
                                                .debug = options->debug_core != NULL,
                                                .compile_only = options->compile_only,
                                                .tt_metal_home = options->tt_metal_home,
                                                .release = options->release},
                                    .cancelled = &job->cancelled};
    if (build_kernels(job)) {
        for (size_t i = 0; i < job->build.kernel_count; i++)
            job->plan.kernels[i].module = job->build.kernels[i].module;
        if (job->build.output)
            ttg_prints_add_notice(&job->prints, job->build.output);
    }
    job->result.compile_ms = (double)(ttg_now_ns() - start) / 1e6;
}
