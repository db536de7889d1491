/* A core is a process. Each of its streams has a track, and another if it has zones. Arrows end on its track "NoC". */
#include <inttypes.h>
#include <string.h>

#include "analysis/timing/summary.h"
#include "analysis/trace/trace.h"
#include "plan/json_text.h"

enum {
    DRAM_PROCESS = TTG_MAX_CORES + 1,
    CRITICAL_PROCESS = 0,
    NOC_TRACK = 2 * TTG_STREAMS + 1,
    MAX_ARROWS = 500000, /* beyond which a multicast gets one arrow, to its last core */
};

struct writer {
    FILE *out;
    const struct ttg_plan *plan;
    struct ttg_sources *sources;
    uint64_t arrows;
};

struct track {
    uint32_t process, thread;
};

static struct track stream_track(uint32_t core, uint32_t stream) { return (struct track){core + 1, 2 * stream + 2}; }
static struct track zone_track(uint32_t core, uint32_t stream) { return (struct track){core + 1, 2 * stream + 1}; }
static struct track noc_track(uint32_t core) { return (struct track){core + 1, NOC_TRACK}; }
static struct track bank_track(uint32_t bank) { return (struct track){DRAM_PROCESS, bank + 1}; }

/* Viewers count whole nanoseconds. Rounding both ends of a slice keeps neighbours from overlapping. */
static uint64_t nanoseconds(const struct writer *writer, uint64_t cycles)
{
    return (uint64_t)((double)cycles / writer->plan->chip->arch->timing->clock_ghz);
}

static void write_time(const struct writer *writer, const char *key, uint64_t ns)
{
    fprintf(writer->out, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

/* These two leave the event's object open. Thread ids are unique across processes, as viewers expect. */
static void begin_event(const struct writer *writer, char phase, const char *name, struct track track, uint64_t time)
{
    fprintf(writer->out, ",\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":", phase, track.process + 1,
            (track.process + 10) * 100 + track.thread);
    ttg_json_write_text(writer->out, name);
    write_time(writer, "ts", nanoseconds(writer, time));
}

static void begin_slice(const struct writer *writer, const char *name, struct track track, uint64_t start, uint64_t end)
{
    begin_event(writer, 'X', name, track, start);
    write_time(writer, "dur", nanoseconds(writer, end) - nanoseconds(writer, start));
}

static void write_name(const struct writer *writer, const char *what, struct track track, const char *name)
{
    begin_event(writer, 'M', what, track, 0);
    fputs(",\"args\":{\"name\":", writer->out);
    ttg_json_write_text(writer->out, name);
    fputs("}}", writer->out);
}

/* Leaves the arguments open too. */
static void begin_arguments(const struct writer *writer, struct ttg_site site, uint64_t cycles)
{
    struct ttg_place place = ttg_source_place(writer->sources, site);
    const char *slash = strrchr(place.file, '/');
    fprintf(writer->out, ",\"args\":{\"cycles\":%" PRIu64 ",\"file\":", cycles);
    ttg_json_write_text(writer->out, slash ? slash + 1 : place.file);
    if (place.line != 0)
        fprintf(writer->out, ",\"line\":%u", place.line);
}

static void write_span(const struct writer *writer, uint32_t core, uint32_t stream, const struct ttg_span *span)
{
    begin_slice(writer, ttg_activities[span->activity].label, stream_track(core, stream), span->start, span->end);
    begin_arguments(writer, ttg_stream_site(core, stream, span->site), span->end - span->start);
    if (span->activity == TTG_WAITING_CB_PAGES || span->activity == TTG_WAITING_CB_SPACE)
        fprintf(writer->out, ",\"cb\":%u", span->subject);
    if (span->activity == TTG_WAITING_SEMAPHORE) {
        fputs(",\"on\":", writer->out);
        ttg_json_write_text(writer->out, ttg_l1_phrase(writer->plan, core, span->subject).text);
    }
    fputs("}}", writer->out);
}

static void write_stream(const struct writer *writer, uint32_t core, uint32_t stream, const struct ttg_track *track)
{
    write_name(writer, "thread_name", stream_track(core, stream), ttg_stream_names[stream]);
    for (size_t i = 0; i < track->span_count; i++)
        write_span(writer, core, stream, &track->spans[i]);
    if (track->zone_count == 0)
        return;
    char name[32];
    snprintf(name, sizeof name, "%s zones", ttg_stream_names[stream]);
    write_name(writer, "thread_name", zone_track(core, stream), name);
    for (const struct ttg_zone *zone = track->zones; zone < track->zones + track->zone_count; zone++) {
        begin_slice(writer, zone->name, zone_track(core, stream), zone->start, zone->end);
        begin_arguments(writer, ttg_stream_site(core, stream, zone->site), zone->end - zone->start);
        fputs("}}", writer->out);
    }
}

static const char *transfer_name(const struct ttg_timed_transfer *transfer)
{
    if (transfer->kind != TTG_WRITE)
        return transfer->kind == TTG_READ ? "read" : "increment";
    return transfer->flags & TTG_MULTICAST ? "multicast" : "write";
}

/* An arrow needs a slice to hold on to. */
static void write_mark(const struct writer *writer, const struct ttg_timed_transfer *transfer, struct track track,
                       uint64_t time)
{
    begin_slice(writer, transfer_name(transfer), track, time, time);
    begin_arguments(writer, ttg_stream_site(transfer->core, transfer->stream, transfer->site),
                    transfer->end - transfer->start);
    fprintf(writer->out, ",\"bytes\":%u,\"noc\":%u}}", transfer->bytes, transfer->noc);
}

/* It follows the data, from the time of the call to that of the last landing. */
static void write_arrow(struct writer *writer, const struct ttg_timed_transfer *transfer, struct track remote)
{
    bool reads = transfer->kind == TTG_READ;
    struct track from = reads ? remote : stream_track(transfer->core, transfer->stream);
    struct track to = reads ? noc_track(transfer->core) : remote;
    writer->arrows++;
    if (reads)
        write_mark(writer, transfer, from, transfer->start);
    /* Two cycles on, it is inside the slice of the call, and not at the end of the one before. */
    begin_event(writer, 's', transfer_name(transfer), from, transfer->start + (reads ? 0 : 2));
    fprintf(writer->out, ",\"cat\":\"noc\",\"id\":%" PRIu64 "}", writer->arrows);
    write_mark(writer, transfer, to, transfer->end);
    begin_event(writer, 'f', transfer_name(transfer), to, transfer->end);
    fprintf(writer->out, ",\"cat\":\"noc\",\"id\":%" PRIu64 ",\"bp\":\"e\"}", writer->arrows);
}

static void write_transfer(struct writer *writer, const struct ttg_timed_transfer *transfer)
{
    if (transfer->end == transfer->start)
        return;
    if (transfer->dram) {
        write_arrow(writer, transfer, bank_track(transfer->bank));
        return;
    }
    bool skips_sender = (transfer->flags & (TTG_MULTICAST | TTG_LOOPBACK)) == TTG_MULTICAST;
    for (uint32_t y = transfer->high_y + 1U; y-- > transfer->low_y;) {
        for (uint32_t x = transfer->high_x + 1U; x-- > transfer->low_x;) {
            uint32_t core = ttg_core_index(writer->plan->chip, (struct ttg_xy){x, y});
            if (skips_sender && core == transfer->core)
                continue;
            write_arrow(writer, transfer, noc_track(core));
            if (writer->arrows > MAX_ARROWS)
                return;
        }
    }
}

static void write_cb_level(const struct writer *writer, const struct ttg_cb_level *level)
{
    char name[16];
    snprintf(name, sizeof name, "CB %u", level->cb);
    begin_event(writer, 'C', name, noc_track(level->core), level->time);
    fprintf(writer->out, ",\"args\":{\"pages\":%d}}", level->pages);
}

static void write_critical_path(const struct writer *writer, const struct ttg_timeline *timeline)
{
    const struct track track = {CRITICAL_PROCESS, 1};
    write_name(writer, "thread_name", track, "critical path");
    for (size_t i = 0; i < timeline->critical_step_count; i++) {
        const struct ttg_critical_step *step = &timeline->critical_path[i];
        begin_slice(writer, ttg_critical_label(step->activity), track, step->start, step->end);
        begin_arguments(writer, ttg_stream_site(step->core, step->stream, step->site), step->end - step->start);
        fprintf(writer->out, ",\"on\":\"%s, %s\"}}", ttg_core_phrase(writer->plan, step->core).text,
                ttg_stream_names[step->stream]);
    }
}

void ttg_write_chrome_trace(FILE *out, const struct ttg_plan *plan, struct ttg_sources *sources,
                            const struct ttg_timeline *timeline)
{
    struct writer writer = {out, plan, sources, 0};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"ts\":0,\"args\":{\"name\":\"program\"}}",
          out);
    write_critical_path(&writer, timeline);
    write_name(&writer, "process_name", bank_track(0), "DRAM");
    for (uint32_t bank = 0; bank < plan->chip->arch->dram_banks; bank++) {
        char name[16];
        snprintf(name, sizeof name, "bank %u", bank);
        write_name(&writer, "thread_name", bank_track(bank), name);
    }
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        write_name(&writer, "process_name", noc_track(core), ttg_core_phrase(plan, core).text);
        write_name(&writer, "thread_name", noc_track(core), "NoC");
        for (uint32_t stream = 0; stream < TTG_STREAMS; stream++)
            if (timeline->tracks[core][stream].runs)
                write_stream(&writer, core, stream, &timeline->tracks[core][stream]);
    }
    for (size_t i = 0; i < timeline->transfer_count; i++)
        write_transfer(&writer, &timeline->transfers[i]);
    for (size_t i = 0; i < timeline->cb_level_count; i++)
        write_cb_level(&writer, &timeline->cb_levels[i]);
    fputs("\n]}\n", out);
}
