#include "daemon/run/estimate.h"

#include <stdio_ext.h>
#include <stdlib.h>

#include "analysis/timing/replay.h"
#include "analysis/timing/summary.h"
#include "analysis/trace/trace.h"

enum { SKETCH_GRAINS = 1000 };

enum part { TEXT, JSON, CHROME_TRACE, METAL_TRACE };

enum { MAX_TRACE_MIB = 480 }; /* so that a reply can hold both traces */

static bool wants_details(const Ttg__Options *options)
{
    return options->trace || options->noc_trace || options->report;
}

bool ttg_job_wants_estimate(const struct ttg_job *job)
{
    return job->run->options->time || wants_details(job->run->options);
}

/* The data ends with a NUL, which its length leaves out. It is NULL after a failure. */
static ProtobufCBinaryData render(struct ttg_job *job, const struct ttg_summary *summary, enum part part)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool written = out != NULL;
    if (out) {
        __fsetlocking(out, FSETLOCKING_BYCALLER);
        if (part == TEXT)
            ttg_summary_write_text(out, summary);
        else if (part == JSON)
            ttg_summary_write_json(out, summary);
        else if (part == CHROME_TRACE)
            ttg_write_chrome_trace(out, &job->plan, job->sources, summary->timeline);
        else
            written = ttg_write_metal_trace(out, &job->plan, summary->timeline);
        written &= !ferror(out);
        written &= fclose(out) == 0;
    }
    if (written && size <= (size_t)MAX_TRACE_MIB << 20)
        return (ProtobufCBinaryData){size, (uint8_t *)text};
    free(text);
    if (written)
        ttg_refuse(&job->failure, TTG_HOST_SHORTAGE,
                   "the trace would take %zu MiB, and the limit is %d; trace a smaller problem", size >> 20,
                   MAX_TRACE_MIB);
    ttg_out_of_memory(&job->failure);
    return (ProtobufCBinaryData){0};
}

static void fill_result(struct ttg_job *job, struct ttg_timeline *timeline)
{
    Ttg__Result *result = &job->result;
    struct ttg_summary summary;
    ttg_summarise(&summary, &job->plan, job->sources, timeline);
    if (job->completed) {
        result->timed = true;
        result->device_cycles = timeline->device_cycles;
        result->compute_cycles = timeline->compute_cycles;
        result->timing_text = (char *)render(job, &summary, TEXT).data;
        result->timing_json = (char *)render(job, &summary, JSON).data;
    }
    if (job->run->options->trace)
        result->trace = render(job, &summary, CHROME_TRACE);
    if (job->run->options->noc_trace)
        result->noc_trace = render(job, &summary, METAL_TRACE);
}

static void refuse(struct ttg_job *job, enum ttg_timing_fault fault)
{
    if (fault == TTG_TIMING_TOO_LONG)
        ttg_refuse(&job->failure, TTG_HOST_SHORTAGE,
                   "the program is too long to time: its calls take more than %d MiB; time a smaller problem",
                   TTG_TIMING_MAX_MIB);
    else if (fault == TTG_TIMING_TOO_DETAILED)
        ttg_refuse(&job->failure, TTG_HOST_SHORTAGE,
                   "the program's timeline has more than %d items, too many for a trace; ask for the time or a report "
                   "alone, or use a smaller problem",
                   TTG_TIMING_MAX_DETAILS);
    else if (fault == TTG_TIMING_CANCELLED)
        ttg_refuse(&job->failure, TTG_CANCELLED, "the run was cancelled");
    else
        ttg_out_of_memory(&job->failure);
}

/* Where a run has too many details, a report makes do with a sketch, whose grain follows from the run's length. */
static enum ttg_timing_fault sketch(const struct ttg_spool *spool, struct ttg_replay_options options,
                                    struct ttg_timeline **timeline)
{
    struct ttg_timeline *totals = NULL;
    options.detailed = false;
    enum ttg_timing_fault fault = ttg_replay(spool, options, &totals);
    if (fault)
        return fault;
    options.detailed = true;
    options.grain = totals->device_cycles / SKETCH_GRAINS + 1;
    ttg_timeline_free(totals);
    while ((fault = ttg_replay(spool, options, timeline)) == TTG_TIMING_TOO_DETAILED)
        options.grain *= 4;
    return fault;
}

void ttg_job_estimate(struct ttg_job *job, struct ttg_spool *spool)
{
    struct ttg_replay_options options = {wants_details(job->run->options), !job->completed, job->cancelled, 0};
    struct ttg_timeline *timeline = NULL;
    enum ttg_timing_fault fault = TTG_TIMING_OK;
    for (uint32_t i = 0; job->hang && i < job->hang->count; i++) {
        const struct ttg_wait *wait = &job->hang->waits[i];
        ttg_spool_add_hung_wait(spool, wait->core, wait->stream, wait->condition);
    }
    if (!job->failure.failed && (job->completed || options.detailed))
        fault = ttg_replay(spool, options, &timeline);
    if (fault == TTG_TIMING_TOO_DETAILED && !job->run->options->trace && !job->run->options->noc_trace)
        fault = sketch(spool, options, &timeline);
    ttg_spool_free(spool);
    /* Why a program ended early matters more than its timeline. */
    if (fault && job->completed)
        refuse(job, fault);
    if (timeline)
        fill_result(job, timeline);
    if (job->run->options->report)
        job->timeline = timeline;
    else
        ttg_timeline_free(timeline);
}
