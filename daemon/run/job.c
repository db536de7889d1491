#include "daemon/run/job.h"

#include <stdlib.h>

#include "daemon/run/program.h"
#include "daemon/run/report.h"

bool ttg_job_prepare(struct ttg_job *job, Ttg__Request *request, struct ttg_grid *grid,
                     struct ttg_client_memory *memory)
{
    job->request = request;
    job->run = request->run;
    job->grid = grid;
    job->memory = memory;
    job->plan.control = grid->control.base;
    job->findings = (struct ttg_findings)TTG_FINDINGS_INIT;
    pthread_mutex_init(&job->prints.lock, NULL);
    ttg__result__init(&job->result);
    if (!ttg_program_plan(job->run, memory, &job->plan, &job->findings, &job->failure))
        return false;
    job->sources = ttg_sources_open(&job->plan);
    if (!job->sources)
        return ttg_out_of_memory(&job->failure);
    if (job->findings.count > 0) {
        ttg_job_digest(job, true);
        ttg_job_report(job);
        return false;
    }
    for (uint32_t core = 0; core < grid->chip.cores; core++)
        job->result.cores += ttg_core_runs(&job->plan, core);
    return !job->run->options->validate_only;
}

static void free_text(char *text)
{
    if (text != protobuf_c_empty_string)
        free(text);
}

void ttg_job_free(struct ttg_job *job)
{
    free_text(job->result.timing_json);
    free_text(job->result.timing_text);
    free(job->result.trace.data);
    free(job->result.noc_trace.data);
    free(job->result.report.data);
    ttg_transcript_free(&job->prints.transcript);
    ttg_digest_free(&job->digest);
    free(job->hang);
    ttg_timeline_free(job->timeline);
    ttg_sources_close(job->sources);
    ttg_findings_free(&job->findings);
    free(job->build.kernels);
    free(job->build.output);
    ttg__request__free_unpacked(job->request, NULL);
}
