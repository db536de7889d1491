/* Checking each access against those that came before it in the log. */
#include "analysis/races/state.h"

struct touch {
    struct ttg_races *races;
    struct ttg_access *access;
    const struct ttg_clock *clock;
    struct ttg_range range;
};

struct ttg_access *ttg_access_new(struct ttg_races *races, const struct ttg_stream_state *stream,
                                  enum ttg_access_kind kind, uint32_t site)
{
    struct ttg_access *access = ttg_heap_new_unset(&races->heap, sizeof *access);
    *access = (struct ttg_access){
        .references = 1, .kind = kind, .stream_id = stream->id, .epoch = ttg_epoch(stream), .site = site};
    return access;
}

void ttg_access_keep_clock(struct ttg_access *access, const struct ttg_stream_state *stream)
{
    access->has_clock = true;
    access->clock = ttg_clock_copy(&stream->clock);
}

static void replace(struct ttg_access **slot, struct ttg_access *access)
{
    ttg_access_hold(access);
    ttg_access_drop(*slot);
    *slot = access;
}

static bool is_ordered(const struct touch *touch, const struct ttg_access *earlier)
{
    const uint32_t place = ttg_range_place(touch->range);
    return !earlier || earlier == touch->access || ttg_ordered_before(earlier, touch->access, place, touch->clock) ||
           ((ttg_access_writes(earlier) || ttg_access_writes(touch->access)) &&
            ttg_surplus_orders(touch->races, earlier, place, touch->clock));
}

static struct ttg_range range_of(const struct touch *touch, const struct ttg_interval *interval)
{
    return (struct ttg_range){touch->range.dram, touch->range.index, interval->start, interval->end - interval->start};
}

static void report(const struct touch *touch, const struct ttg_access *earlier, const struct ttg_interval *interval)
{
    ttg_report_conflict(touch->races, earlier, touch->access, ttg_began_before(earlier, touch->clock),
                        range_of(touch, interval));
}

static bool is_same_reader(const struct ttg_access *a, const struct ttg_access *b)
{
    return a->stream_id == b->stream_id && a->kind == b->kind;
}

static void remember_further_read(const struct touch *touch, struct ttg_interval *interval)
{
    uint32_t slot = 0;
    while (slot < interval->further_count && !is_same_reader(interval->further[slot], touch->access))
        slot++;
    if (slot == interval->further_count) {
        TTG_HEAP_GROW(&touch->races->heap, interval->further, slot);
        interval->further[interval->further_count++] = NULL;
    }
    replace(&interval->further[slot], touch->access);
}

/* A read that is behind the new one adds nothing. */
static void remember_read(const struct touch *touch, struct ttg_interval *interval)
{
    struct ttg_access *read = touch->access;
    uint32_t slot = 0;
    for (; slot < TTG_KEPT_READS; slot++) {
        const struct ttg_access *kept = interval->reads[slot];
        if (kept && kept->word && kept->site == read->site && kept->stream_id == read->stream_id)
            read->polled = true;
        if (is_ordered(touch, kept) || is_same_reader(kept, read))
            break;
    }
    if (slot == TTG_KEPT_READS)
        remember_further_read(touch, interval);
    else
        replace(&interval->reads[slot], read);
}

static void see_read(void *context, struct ttg_interval *interval)
{
    const struct touch *touch = context;
    remember_read(touch, interval);
    if (interval->rival) {
        bool overtaken = interval->rival->kind == TTG_ACCESS_READ_LANDING &&
                         interval->rival->stream_id == interval->write->stream_id;
        ttg_report_conflict(touch->races, interval->rival, interval->write, overtaken, range_of(touch, interval));
        replace(&interval->rival, NULL);
    }
    if (!is_ordered(touch, interval->write))
        report(touch, interval->write, interval);
}

static void see_write(void *context, struct ttg_interval *interval)
{
    const struct touch *touch = context;
    touch->access->refills |= interval->write && interval->write != touch->access;
    for (uint32_t i = 0; i < TTG_KEPT_READS + interval->further_count; i++) {
        struct ttg_access **read = i < TTG_KEPT_READS ? &interval->reads[i] : &interval->further[i - TTG_KEPT_READS];
        if (!is_ordered(touch, *read))
            report(touch, *read, interval);
        replace(read, NULL);
    }
    interval->further_count = 0;
    struct ttg_access *earlier = interval->write;
    bool both_signals = earlier && earlier->word && touch->access->word &&
                        (earlier->channel || touch->access->channel || (earlier->atomic && touch->access->atomic));
    if (is_ordered(touch, earlier) || both_signals) {
        if (is_ordered(touch, interval->rival))
            replace(&interval->rival, NULL);
    } else if (earlier->kind == TTG_ACCESS_READ_LANDING && !touch->access->channel &&
               ttg_began_before(earlier, touch->clock)) {
        report(touch, earlier, interval);
    } else {
        replace(&interval->rival, earlier);
    }
    replace(&interval->write, touch->access);
}

void ttg_touch(struct ttg_races *races, struct ttg_access *access, const struct ttg_clock *clock,
               struct ttg_range range)
{
    const struct ttg_plan *plan = races->plan;
    const struct ttg_buffer *buffer = range.dram ? ttg_buffer_at(&plan->memory->dram_buffers, range.address) : NULL;
    const uint64_t limit = buffer       ? (uint64_t)buffer->address + buffer->bank_bytes
                           : range.dram ? plan->chip->arch->dram_bank_bytes
                                        : plan->chip->arch->l1_bytes;
    /* The router and the worker report these themselves. */
    if ((range.dram && !buffer && !plan->raw_memory) || range.address + range.bytes > limit)
        return;
    if (!range.dram && range.index == ttg_access_core(access) && access->kind != TTG_ACCESS_READ_SOURCE &&
        access->kind < TTG_ACCESS_WRITE_LANDING)
        access->outside_window |= ttg_is_outside_windows(races, access->stream_id, range.address, range.bytes);
    struct touch touch = {races, access, clock, range};
    ttg_history_update(&races->heap, range.dram ? &races->dram[range.index] : &races->cores[range.index].l1,
                       (uint32_t)range.address, (uint32_t)(range.address + range.bytes),
                       ttg_access_writes(access) ? see_write : see_read, &touch);
}

void ttg_check_tensor_end(struct ttg_races *races, const struct ttg_event *event)
{
    const struct ttg_plan *plan = races->plan;
    uint64_t address = event->access.address, end = address + event->access.bytes;
    const struct ttg_buffer *buffer = ttg_l1_buffer_at(plan, event->core, address);
    /* L1 has no gaps between tensors, but a core that holds no shard of the next one has. */
    if (!buffer && address > plan->cores[event->core].cbs_end && !plan->raw_memory &&
        !ttg_plan_scratch_at(plan, event->core, address))
        buffer = ttg_l1_buffer_at(plan, event->core, address - TTG_L1_ALIGNMENT);
    if (!buffer || end <= (uint64_t)buffer->address + buffer->bank_bytes)
        return;
    /* One loop may go over several whole tensors in turn. */
    const struct ttg_buffer *last = ttg_l1_buffer_at(plan, event->core, end - 1);
    if (last && end == (uint64_t)last->address + last->bank_bytes && address <= buffer->address + sizeof(uint32_t) &&
        last->bank_bytes >= buffer->bank_bytes)
        return;
    uint32_t surplus = (uint32_t)(end - buffer->address - buffer->bank_bytes);
    bool store = event->kind != TTG_EVENT_LOAD;
    ttg_findings_report(
        races->findings, TTG_BUFFER_OVERRUN, store || surplus >= buffer->map.page_bytes ? TTG_ERROR : TTG_WARNING,
        (struct ttg_parties){{ttg_site_of(event->core, ttg_stream_processor(event->stream), event->site)}},
        "{0} %s %u bytes past the end of tensor %s, which has %u on this core.%s%s%s", store ? "writes" : "reads",
        surplus, buffer->name, buffer->bank_bytes, last ? " That is in tensor " : "", last ? last->name : "",
        last ? "." : "");
}

/* The host reads tensors afterwards. Two transfers to one page are left to wrong-index, since they may agree. */
static void see_host_read(void *context, struct ttg_interval *interval)
{
    const struct touch *touch = context;
    if (interval->rival && !(interval->rival->channel && interval->write->channel) &&
        ttg_l1_buffer_at(touch->races->plan, touch->range.index, interval->start))
        ttg_report_conflict(touch->races, interval->rival, interval->write, false, range_of(touch, interval));
}

void ttg_memory_finish(struct ttg_races *races)
{
    for (uint32_t core = 0; core < races->plan->chip->cores; core++)
        ttg_history_free(&races->cores[core].l1, see_host_read, &(struct touch){.races = races, .range.index = core});
    for (uint32_t bank = 0; bank < TTG_MAX_DRAM_BANKS; bank++)
        ttg_history_free(&races->dram[bank], NULL, NULL);
}
