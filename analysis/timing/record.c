/* Writes the timeline, and follows the chains of work that may turn out to be the critical path. */
#include <stdlib.h>
#include <string.h>

#include "analysis/timing/machine.h"

struct ttg_chain *ttg_chain_hold(struct ttg_chain *chain)
{
    if (chain)
        chain->references++;
    return chain;
}

void ttg_chain_drop(struct ttg_machine *machine, struct ttg_chain *chain)
{
    while (chain && --chain->references == 0) {
        struct ttg_chain *before = chain->before;
        ttg_pool_give(&machine->chains, chain);
        chain = before;
    }
}

void ttg_chain_follow(struct ttg_machine *machine, struct ttg_runner *runner, struct ttg_chain *cause)
{
    ttg_chain_hold(cause);
    ttg_chain_drop(machine, runner->chain);
    runner->chain = cause;
}

/* Inline, since a step that is passed through memory costs more than the work. */
__attribute__((always_inline)) inline void ttg_chain_extend(struct ttg_machine *machine, struct ttg_runner *runner,
                                                            struct ttg_chain step)
{
    struct ttg_chain *last = runner->chain;
    /* Compared with &&, the narrow fields are stored and then loaded as one word, which stalls. */
    if (last && !((last->core ^ step.core) | (last->stream ^ step.stream) | (last->activity ^ step.activity)) &&
        last->site == step.site)
        return;
    struct ttg_chain *added = ttg_pool_take(&machine->chains, &machine->budget);
    if (!added)
        return;
    *added = step;
    added->before = last;
    added->references = 1;
    runner->chain = added;
}

static bool room_for_detail(struct ttg_machine *machine, void *array, size_t count, size_t item_bytes)
{
    if (!machine->options.detailed || machine->budget.fault)
        return false;
    if (++machine->details > TTG_TIMING_MAX_DETAILS) {
        machine->budget.fault = TTG_TIMING_TOO_DETAILED;
        return false;
    }
    return ttg_make_room(&machine->budget, array, count, item_bytes);
}

static void add_span(struct ttg_machine *machine, struct ttg_track *track, struct ttg_span span)
{
    struct ttg_span *last = track->span_count ? &track->spans[track->span_count - 1] : NULL;
    if (last && last->activity == span.activity && last->site == span.site && last->subject == span.subject)
        last->end = span.end;
    else if (room_for_detail(machine, &track->spans, track->span_count, sizeof span))
        track->spans[track->span_count++] = span;
}

static void flush_sketch(struct ttg_machine *machine, struct ttg_runner *runner)
{
    for (struct ttg_span *span = runner->sketch; runner->sketched_cycles > 0; span++) {
        uint64_t cycles = span->end;
        if (cycles == 0)
            continue;
        span->start = runner->time - runner->sketched_cycles;
        span->end += span->start;
        add_span(machine, runner->track, *span);
        runner->sketched_cycles -= cycles;
        *span = (struct ttg_span){0};
    }
}

static void record_span(struct ttg_machine *machine, struct ttg_runner *runner, struct ttg_span span)
{
    uint64_t cycles = span.end - span.start, grain = machine->options.grain;
    if (cycles >= grain || runner->sketched_cycles >= grain)
        flush_sketch(machine, runner);
    if (cycles >= grain) {
        add_span(machine, runner->track, span);
        return;
    }
    struct ttg_span *sum = &runner->sketch[span.activity];
    *sum = (struct ttg_span){0, sum->end + cycles, span.site, span.subject, span.activity};
    runner->sketched_cycles += cycles;
}

void ttg_record_activity(struct ttg_machine *machine, struct ttg_runner *runner, enum ttg_activity activity,
                         uint32_t site, uint32_t subject, uint64_t until)
{
    if (activity == TTG_DOING_CONTROL)
        site = 0; /* a row of short calls is one span */
    runner->track->cycles[activity] += until - runner->time;
    if (machine->options.detailed)
        record_span(machine, runner, (struct ttg_span){runner->time, until, site, subject, (uint8_t)activity});
    if (activity < TTG_FIRST_WAIT)
        ttg_chain_extend(machine, runner,
                         (struct ttg_chain){.start = runner->time,
                                            .site = site,
                                            .core = runner->core,
                                            .stream = runner->stream,
                                            .activity = (uint8_t)activity});
    runner->time = until;
}

static void close_zone(struct ttg_runner *runner)
{
    if (runner->zone_depth > 0 && --runner->zone_depth < TTG_MAX_ZONE_DEPTH)
        runner->track->zones[runner->open_zones[runner->zone_depth]].end = runner->time;
}

void ttg_record_zone(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op)
{
    struct ttg_track *track = runner->track;
    if (machine->options.grain > 0)
        return;
    if (op->kind == TTG_OP_ZONE_END) {
        close_zone(runner);
    } else if (runner->zone_depth >= TTG_MAX_ZONE_DEPTH) {
        runner->zone_depth++;
    } else if (room_for_detail(machine, &track->zones, track->zone_count, sizeof *track->zones)) {
        struct ttg_zone *zone = &track->zones[track->zone_count];
        *zone = (struct ttg_zone){.start = runner->time, .site = op->site, .depth = runner->zone_depth};
        memcpy(zone->name, ttg_table_item(&machine->spool->zone_names, op->zone), TTG_ZONE_NAME_BYTES);
        runner->open_zones[runner->zone_depth++] = (uint32_t)track->zone_count++;
    }
}

void ttg_record_cb_level(struct ttg_machine *machine, uint32_t core, uint32_t cb)
{
    struct ttg_timeline *timeline = machine->timeline;
    struct ttg_cb_level level = {machine->network.agenda.now, (uint16_t)core, (uint16_t)cb,
                                 (int32_t)machine->cores[core].cb_pages[cb]};
    size_t *last = &machine->cores[core].last_level[cb];
    if (*last > 0 && level.time - timeline->cb_levels[*last - 1].time < machine->options.grain) {
        timeline->cb_levels[*last - 1].pages = level.pages;
    } else if (room_for_detail(machine, &timeline->cb_levels, timeline->cb_level_count, sizeof level)) {
        timeline->cb_levels[timeline->cb_level_count++] = level;
        *last = timeline->cb_level_count;
    }
}

void ttg_record_transfer(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op)
{
    struct ttg_timeline *timeline = machine->timeline;
    const struct ttg_transfer_op *transfer = &op->transfer;
    runner->transfer = SIZE_MAX;
    if (machine->options.grain > 0 ||
        !room_for_detail(machine, &timeline->transfers, timeline->transfer_count, sizeof *timeline->transfers))
        return;
    runner->transfer = timeline->transfer_count++;
    timeline->transfers[runner->transfer] = (struct ttg_timed_transfer){
        .start = runner->time,
        .end = runner->time,
        .bytes = transfer->bytes,
        .site = op->site,
        .core = runner->core,
        .stream = runner->stream,
        .kind = transfer->kind,
        .flags = transfer->flags,
        .noc = transfer->noc,
        .vc = transfer->vc,
        .dram = transfer->dram,
        .bank = transfer->bank,
        .node_x = transfer->node_x,
        .node_y = transfer->node_y,
        .low_x = transfer->low_x,
        .low_y = transfer->low_y,
        .high_x = transfer->high_x,
        .high_y = transfer->high_y,
    };
}

/* Pipelined steps overlap. The later one gets the time that they share. */
static void unwind_critical_path(struct ttg_machine *machine, const struct ttg_chain *last)
{
    struct ttg_timeline *timeline = machine->timeline;
    size_t length = 0;
    for (const struct ttg_chain *step = last; step; step = step->before)
        length++;
    struct ttg_critical_step *steps = ttg_budget_alloc(&machine->budget, (length + 1) * sizeof *steps);
    if (!steps)
        return;
    size_t first = length;
    uint64_t end = timeline->device_cycles;
    for (const struct ttg_chain *step = last; step; step = step->before) {
        if (step->start >= end)
            continue;
        steps[--first] =
            (struct ttg_critical_step){step->start, end, step->site, step->core, step->stream, step->activity};
        end = step->start;
    }
    timeline->critical_step_count = length - first;
    timeline->critical_path = memmove(steps, steps + first, timeline->critical_step_count * sizeof *steps);
}

static void add_rates(struct ttg_machine *machine, uint32_t computing_cores)
{
    struct ttg_timeline *timeline = machine->timeline;
    double cycles = (double)timeline->device_cycles;
    uint32_t banks = machine->network.chip->arch->dram_banks;
    if (timeline->device_cycles == 0)
        return;
    timeline->microseconds = cycles / machine->timing->clock_ghz / 1e3;
    timeline->tflops = (double)timeline->flops / timeline->microseconds / 1e6;
    timeline->utilisation = computing_cores ? machine->matrix_cycles / computing_cores / cycles : 0;
    for (uint32_t bank = 0; bank < banks; bank++)
        timeline->dram_utilisation += (double)timeline->banks[bank].busy_cycles / banks / cycles;
}

void ttg_record_end(struct ttg_machine *machine)
{
    struct ttg_timeline *timeline = machine->timeline;
    const struct ttg_chain *critical = NULL;
    uint32_t computing_cores = 0;
    for (uint32_t core = 0; core < machine->network.chip->cores; core++) {
        uint64_t compute_end = 0;
        for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
            struct ttg_runner *runner = &machine->cores[core].runners[stream];
            while (runner->zone_depth > 0)
                close_zone(runner);
            flush_sketch(machine, runner);
            timeline->tracks[core][stream].end = runner->time;
            if (runner->time > timeline->device_cycles) {
                timeline->device_cycles = runner->time;
                critical = runner->chain;
            }
            if (stream >= TTG_DATA_MOVERS)
                compute_end = ttg_later(compute_end, runner->time);
        }
        computing_cores += timeline->tracks[core][TTG_STREAM_MATH].runs;
        timeline->compute_cycles += compute_end;
    }
    timeline->compute_cycles /= computing_cores ? computing_cores : 1;
    for (uint32_t link = 0; link < TTG_MAX_LINKS; link++)
        timeline->links[link] = machine->network.links[link].load;
    memcpy(timeline->banks, machine->network.banks, sizeof timeline->banks);
    timeline->grain = machine->options.grain;
    add_rates(machine, computing_cores);
    unwind_critical_path(machine, critical);
}
