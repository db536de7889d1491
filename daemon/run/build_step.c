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

void ttg_job_build(struct ttg_job *job)
{
    uint64_t start = ttg_now_ns();
    struct ttg_build *build = &job->build;
    *build = (struct ttg_build){.chip = job->plan.chip,
                                .resources = job->grid->resources,
                                .options = job->run->options,
                                .cancelled = &job->cancelled,
                                .count = job->run->n_kernels,
                                .kernels = calloc(job->run->n_kernels + 1, sizeof *build->kernels)};
    if (!build->kernels) {
        ttg_out_of_memory(&job->failure);
        return;
    }
    for (uint32_t i = 0; i < build->count; i++) {
        build->kernels[i].kernel = job->run->kernels[i];
        gather_formats(&job->plan, i, build->kernels[i].cb_formats);
        job->plan.kernels[i].module = build->kernels[i].module;
    }
    if (!ttg_build_run(build))
        ttg_refuse(&job->failure, build->failure, "%s", build->message);
    else if (build->output && build->output[0])
        ttg_prints_add_notice(&job->prints, build->output);
    job->result.compile_ms = (double)(ttg_now_ns() - start) / 1e6;
}
