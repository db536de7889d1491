#include "daemon/run/job.h"

#include <stdlib.h>

#include "daemon/run/program.h"
#include "daemon/run/report.h"

bool ttg_job_prepare(struct ttg_job *job, const Ttg__Run *run, struct ttg_grid *grid, struct ttg_client_memory *memory)
{
    job->run = run;
    job->grid = grid;
    job->memory = memory;
    job->plan.control = grid->control.base;
    job->findings = (struct ttg_findings)TTG_FINDINGS_INIT;
    pthread_mutex_init(&job->prints.lock, NULL);
    ttg__result__init(&job->result);
    if (!ttg_program_plan(job->run, memory, &job->chip, &job->plan, &job->findings, &job->failure))
        return false;
    memory->has_raw_data |= run->raw_memory;
    job->sources = ttg_sources_open(&job->plan, grid->resources);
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
}

void ttg_job_ran_short(struct ttg_job *job)
{
    ttg_refuse(&job->failure, TTG_HOST_SHORTAGE,
               "the host ran out of shared memory during the run: make room in /dev/shm, or use less");
}

static bool has_error(const struct ttg_digest *digest)
{
    return digest->count > 0 && digest->entries[0].level == TTG_ERROR;
}

void ttg_job_digest(struct ttg_job *job, bool ended_early)
{
    struct ttg_digest *digest = &job->digest;
    if (ended_early && !ttg_findings_has_error(&job->findings))
        ttg_findings_report(&job->findings, TTG_KERNEL_CRASH, TTG_ERROR,
                            (struct ttg_parties){{ttg_site_of(TTG_MAX_CORES, TTG_PROCESSORS, 0)}},
                            "The program ended early, and a kernel has overwritten the record of why.");
    if (job->findings.lost) {
        ttg_refuse(&job->failure, TTG_HOST_SHORTAGE,
                   "the program has more than %u findings over all of its cores, and there is no room for the rest",
                   job->findings.count);
        return;
    }
    for (int pass = 0; pass < 2; pass++) {
        if (!ttg_digest_make(digest, &job->plan, &job->findings, job->sources) ||
            (pass == 0 && !ttg_digest_excuse(digest))) {
            ttg_out_of_memory(&job->failure);
            return;
        }
        const Ttg__Options *options = job->run->options;
        for (size_t i = 0; i < options->n_suppressions && pass == 0; i++)
            ttg_digest_suppress(digest, options->suppressions[i]->code, options->suppressions[i]->file);
        if (!ended_early || has_error(digest))
            return;
        /* What ended a program cannot be suppressed, or its outputs would pass for good. */
        ttg_digest_free(digest);
    }
}
