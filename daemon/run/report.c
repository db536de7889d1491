#include "daemon/run/report.h"

#include <sys/param.h>

#include "analysis/report/report.h"

static void weigh_core(const struct ttg_plan *plan, uint32_t core, Ttg__Result__Memory *fullest)
{
    const uint32_t first_free = plan->chip->arch->l1_first_free;
    const uint32_t cbs = MAX(plan->cores[core].cbs_end, first_free) - first_free;
    const struct ttg_buffers *buffers = &plan->memory->l1_buffers;
    uint32_t tensors = 0;
    for (uint32_t i = 0; i < buffers->count; i++)
        tensors += ttg_has_bank(&buffers->items[i]->map, core) ? buffers->items[i]->bank_bytes : 0;
    if ((uint64_t)tensors + cbs > (uint64_t)fullest->l1_tensors + fullest->l1_cbs) {
        fullest->l1_tensors = tensors;
        fullest->l1_cbs = cbs;
    }
}

/* A tensor takes the same addresses in every bank of DRAM, whether or not it has pages there. */
static void weigh_memory(const struct ttg_plan *plan, Ttg__Result__Memory *memory)
{
    const struct ttg_arch *arch = plan->chip->arch;
    ttg__result__memory__init(memory);
    memory->l1_capacity = arch->l1_bytes - arch->l1_first_free;
    memory->dram_capacity = (uint64_t)arch->dram_banks * arch->dram_bank_bytes;
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        weigh_core(plan, core, memory);
    for (uint32_t i = 0; i < plan->memory->dram_buffers.count; i++)
        memory->dram += (uint64_t)arch->dram_banks * plan->memory->dram_buffers.items[i]->bank_bytes;
}

void ttg_job_report(struct ttg_job *job)
{
    if (!job->run->options->report || job->failure.failed)
        return;
    job->result.memory = &job->memory_in_use;
    weigh_memory(&job->plan, job->result.memory);
    struct ttg_report report = {
        .name = job->run->name,
        .resources = job->grid->resources,
        .plan = &job->plan,
        .sources = job->sources,
        .digest = &job->digest,
        .launched = job->serial != 0,
        .completed = job->completed,
        .traffic = job->traffic,
        .transcript = &job->prints.transcript,
        .timeline = job->timeline,
        .hang = job->hang,
    };
    size_t size = 0;
    char *page = ttg_report_page(&report, &size);
    if (page)
        job->result.report = (ProtobufCBinaryData){size, (uint8_t *)page};
    else
        ttg_out_of_memory(&job->failure);
}
