#include "analysis/timing/summary.h"

#include <inttypes.h>
#include <string.h>

#include "plan/json_text.h"
#include "proto/shared/finding.h"

enum { SHARES_IN_TEXT = 6, ACTIVITIES_IN_TEXT = 4 };

static const double least_part_in_text = 0.005;

static uint32_t kernel_of(const struct ttg_plan *plan, uint32_t core, uint32_t stream)
{
    return plan->cores[core].kernels[ttg_stream_processor(stream)];
}

/* One stream of every core that runs a source file, which a program may add as several kernels. */
struct group {
    uint32_t cores;
    uint64_t cycles[TTG_ACTIVITIES], total;
};

static struct group gather(const struct ttg_summary *summary, uint32_t first_core, uint32_t stream, bool *gathered)
{
    const struct ttg_plan *plan = summary->plan;
    const char *source = plan->kernels[kernel_of(plan, first_core, stream)].source;
    struct group group = {0};
    for (uint32_t core = first_core; core < plan->chip->cores; core++) {
        const struct ttg_track *track = &summary->timeline->tracks[core][stream];
        if (!track->runs || strcmp(plan->kernels[kernel_of(plan, core, stream)].source, source) != 0)
            continue;
        gathered[core] = true;
        group.cores++;
        group.total += track->end - track->start;
        for (uint32_t activity = 0; activity < TTG_ACTIVITIES; activity++)
            group.cycles[activity] += track->cycles[activity];
    }
    return group;
}

static void write_group(FILE *out, const char *source, uint32_t stream, struct group group)
{
    fprintf(out, "    %-8s", ttg_stream_names[stream]);
    ttg_place_print(out, (struct ttg_place){source, 0});
    fprintf(out, " on %u core%s, %" PRIu64 " cycles", group.cores, ttg_plural(group.cores), group.total / group.cores);
    for (uint32_t shown = 0; shown < ACTIVITIES_IN_TEXT; shown++) {
        uint32_t most = 0;
        for (uint32_t activity = 1; activity < TTG_ACTIVITIES; activity++)
            most = group.cycles[activity] > group.cycles[most] ? activity : most;
        double part = (double)group.cycles[most] / (double)group.total;
        if (part >= least_part_in_text)
            fprintf(out, "%s%.0f%% %s", shown == 0 ? "\n            " : ", ", 100 * part, ttg_activities[most].label);
        group.cycles[most] = 0;
    }
    fputc('\n', out);
}

static void write_threads(FILE *out, const struct ttg_summary *summary)
{
    const struct ttg_plan *plan = summary->plan;
    fputs("  threads, on average\n", out);
    for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
        bool gathered[TTG_MAX_CORES] = {false};
        for (uint32_t core = 0; core < plan->chip->cores; core++)
            if (summary->timeline->tracks[core][stream].runs && !gathered[core])
                write_group(out, plan->kernels[kernel_of(plan, core, stream)].source, stream,
                            gather(summary, core, stream, gathered));
    }
}

void ttg_summary_write_text(FILE *out, const struct ttg_summary *summary)
{
    const struct ttg_timeline *timeline = summary->timeline;
    const struct ttg_arch *arch = summary->plan->chip->arch;
    fprintf(out, "estimate: %" PRIu64 " cycles, %.2f us on %s at %g GHz", timeline->device_cycles,
            timeline->microseconds, arch->title, arch->timing->clock_ghz);
    if (timeline->flops > 0)
        fprintf(out, ", %.3g TFLOPS", timeline->tflops);
    fprintf(out, "\n  %s\n  busy: matrix units %.0f%%, DRAM %.0f%%, busiest link %.0f%%\n", timeline->bottleneck,
            100 * timeline->utilisation, 100 * timeline->dram_utilisation,
            100 * ttg_part_of_run(timeline, timeline->links[summary->busiest_link].busy_cycles));
    if (timeline->unexplained_waits > 0)
        fprintf(out, "  The estimate may be too high: the model could not see what ended %" PRIu64 " of the waits.\n",
                timeline->unexplained_waits);
    fputs("  critical path\n", out);
    for (uint32_t i = 0; i < summary->share_count && i < SHARES_IN_TEXT; i++) {
        const struct ttg_critical_share *share = &summary->shares[i];
        if (ttg_part_of_run(timeline, share->cycles) < least_part_in_text)
            break;
        fprintf(out, "    %3.0f%%  %-18s %-8s", 100 * ttg_part_of_run(timeline, share->cycles),
                ttg_critical_label(share->activity), ttg_stream_names[share->stream]);
        ttg_place_print(out, share->place);
        fputc('\n', out);
    }
    write_threads(out, summary);
}

static void write_json_thread(FILE *out, const struct ttg_summary *summary, uint32_t core, uint32_t stream)
{
    const struct ttg_track *track = &summary->timeline->tracks[core][stream];
    struct ttg_xy at = ttg_core_logical(summary->plan->chip, core);
    fprintf(out, "{\"core\":[%u,%u],\"thread\":\"%s\",\"end\":%" PRIu64 ",\"cycles\":{", at.x, at.y,
            ttg_stream_names[stream], track->end);
    const char *comma = "";
    for (uint32_t activity = 0; activity < TTG_ACTIVITIES; activity++) {
        if (track->cycles[activity] > 0) {
            fprintf(out, "%s\"%s\":%" PRIu64, comma, ttg_activities[activity].key, track->cycles[activity]);
            comma = ",";
        }
    }
    fputs("}}", out);
}

void ttg_summary_write_json(FILE *out, const struct ttg_summary *summary)
{
    const struct ttg_timeline *timeline = summary->timeline;
    fprintf(out,
            "{\"microseconds\":%.4f,\"flops\":%" PRIu64 ",\"tflops\":%.6g,\"utilisation\":%.4f,"
            "\"dram_utilisation\":%.4f,\"link_utilisation\":%.4f,\"unexplained_waits\":%" PRIu64 ",\"bottleneck\":",
            timeline->microseconds, timeline->flops, timeline->tflops, timeline->utilisation,
            timeline->dram_utilisation, ttg_part_of_run(timeline, timeline->links[summary->busiest_link].busy_cycles),
            timeline->unexplained_waits);
    ttg_json_write_text(out, timeline->bottleneck);
    fputs(",\"critical_path\":[", out);
    for (uint32_t i = 0; i < summary->share_count; i++) {
        const struct ttg_critical_share *share = &summary->shares[i];
        fprintf(out,
                "%s{\"cycles\":%" PRIu64 ",\"activity\":\"%s\",\"thread\":\"%s\",\"line\":%u,\"file\":", i ? "," : "",
                share->cycles, ttg_activities[share->activity].key, ttg_stream_names[share->stream], share->place.line);
        ttg_json_write_text(out, share->place.file);
        fputc('}', out);
    }
    fputs("],\"threads\":[", out);
    const char *comma = "";
    for (uint32_t i = 0; i < summary->plan->chip->cores * TTG_STREAMS; i++) {
        if (timeline->tracks[i / TTG_STREAMS][i % TTG_STREAMS].runs) {
            fputs(comma, out);
            write_json_thread(out, summary, i / TTG_STREAMS, i % TTG_STREAMS);
            comma = ",";
        }
    }
    fputs("]}", out);
}
