#include "daemon/run/report.h"

#include "analysis/report/report.h"

void ttg_job_report(struct ttg_job *job)
{
    if (!job->run->options->report || job->failure.failed)
        return;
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
