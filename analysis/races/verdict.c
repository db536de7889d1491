/* Giving a conflict the narrowest code that fits, and putting it in the author's terms. */
#include <stdio.h>

#include "analysis/races/state.h"

static const char *const verbs[TTG_ACCESS_KINDS] = {
    [TTG_ACCESS_LOAD] = "reads",
    [TTG_ACCESS_UNPACK] = "unpacks",
    [TTG_ACCESS_READ_SOURCE] = "fetches",
    [TTG_ACCESS_WRITE_SOURCE] = "sends",
    [TTG_ACCESS_STORE] = "stores to",
    [TTG_ACCESS_PACK] = "packs into",
    [TTG_ACCESS_READ_LANDING] = "reads over the NoC into",
    [TTG_ACCESS_WRITE_LANDING] = "writes over the NoC to",
    [TTG_ACCESS_INCREMENT] = "increments",
};

struct conflict {
    struct ttg_races *races;
    const struct ttg_access *earlier, *later;
    struct ttg_range range;
    char memory[2 * sizeof(struct ttg_phrase) + 8];
};

static struct ttg_site site_of(const struct ttg_access *access)
{
    return ttg_site_in_stream(access->stream_id, access->site);
}

static bool is_new(struct ttg_races *races, const struct ttg_access *a, const struct ttg_access *b,
                   uint32_t circumstances)
{
    uint64_t key = ((uint64_t)a->site << 32 | b->site) * 0x9E3779B97F4A7C15ULL +
                   ((uint64_t)circumstances << 32 | a->stream_id << 16 | b->stream_id);
    uint64_t *slot = &races->reported[(key ^ key >> 16 ^ key >> 40) % TTG_REPORTED];
    bool known = *slot == key;
    *slot = key;
    return !known;
}

static void describe_memory(struct conflict *conflict)
{
    const struct ttg_plan *plan = conflict->races->plan;
    struct ttg_range range = conflict->range;
    bool at_home = ttg_access_core(conflict->earlier) == range.index && ttg_access_core(conflict->later) == range.index;
    if (range.dram)
        snprintf(conflict->memory, sizeof conflict->memory, "%s",
                 ttg_dram_phrase(plan, range.index, range.address).text);
    else
        snprintf(conflict->memory, sizeof conflict->memory, "%s%s%s",
                 ttg_l1_phrase(plan, range.index, range.address).text, at_home ? "" : " of ",
                 at_home ? "" : ttg_core_phrase(plan, range.index).text);
}

/* " on core (1,0)", if the two parties are on different cores. */
static struct ttg_phrase whereabouts(const struct conflict *conflict, const struct ttg_access *access)
{
    struct ttg_phrase phrase = {""};
    struct ttg_xy at = ttg_core_logical(conflict->races->plan->chip, ttg_access_core(access));
    if (ttg_access_core(conflict->earlier) != ttg_access_core(conflict->later))
        snprintf(phrase.text, sizeof phrase.text, " on core (%u,%u)", at.x, at.y);
    return phrase;
}

/* The later access was let in by something that did not wait for the transfer. If that was a push or pop, it is to
 * blame. */
static void report_unfinished_transfer(const struct conflict *conflict)
{
    static const struct {
        enum ttg_code code;
        const char *transfer, *doing, *barrier;
    } faults[TTG_ACCESS_KINDS] = {
        [TTG_ACCESS_READ_SOURCE] = {TTG_NOC_SOURCE_REUSED, "read", "fetching it", "noc_async_read_barrier"},
        [TTG_ACCESS_WRITE_SOURCE] = {TTG_NOC_SOURCE_REUSED, "write", "sending it", "noc_async_writes_flushed"},
        [TTG_ACCESS_READ_LANDING] = {TTG_NOC_READ_EARLY, "read", "filling it", "noc_async_read_barrier"},
        [TTG_ACCESS_WRITE_LANDING] = {TTG_SIGNAL_BEFORE_DATA, "write", "on its way there", "noc_async_write_barrier"},
        [TTG_ACCESS_INCREMENT] = {TTG_SIGNAL_BEFORE_DATA, "increment", "on its way there", "noc_async_atomic_barrier"},
    };
    const struct ttg_access *transfer = conflict->earlier, *later = conflict->later;
    enum ttg_access_kind kind = transfer->kind;
    uint32_t noc = transfer->channel->request.noc;
    uint32_t handover =
        conflict->range.dram || later->stream_id == transfer->stream_id
            ? 0
            : ttg_handover_site(conflict->races, transfer, conflict->range.index, conflict->range.address);
    struct ttg_site signal =
        later->stream_id == transfer->stream_id ? (struct ttg_site){0} : ttg_signal_after(conflict->races, transfer);
    struct ttg_findings *findings = conflict->races->findings;
    bool pushes = ttg_access_writes(transfer);
    if (handover)
        ttg_findings_report(
            findings, faults[kind].code, TTG_ERROR,
            (struct ttg_parties){
                {ttg_site_in_stream(transfer->stream_id, handover), site_of(transfer), site_of(later)}},
            "{0} %s %s while the %s from {1} may still be %s, and then {2}%s %s it. Add %s for NoC %u before the %s.",
            pushes ? "pushes" : "pops", conflict->memory, faults[kind].transfer, faults[kind].doing,
            whereabouts(conflict, later).text, verbs[later->kind], faults[kind].barrier, noc, pushes ? "push" : "pop");
    else
        ttg_findings_report(
            findings, faults[kind].code, TTG_ERROR, (struct ttg_parties){{site_of(later), site_of(transfer), signal}},
            "{0}%s %s %s while the %s from {1}%s may still be %s. Call %s for NoC %u %s.",
            whereabouts(conflict, later).text, verbs[later->kind], conflict->memory, faults[kind].transfer,
            whereabouts(conflict, transfer).text, faults[kind].doing, faults[kind].barrier, noc,
            signal.offset ? "before the signal at {2}, which can overtake it" : "in between");
}

/* The epoch of the writer's last signal to reach a reader that has nothing to read but this write, or 0. */
static uint32_t early_signal(const struct ttg_races *races, const struct ttg_access *write,
                             const struct ttg_access *read)
{
    if (write->kind != TTG_ACCESS_WRITE_LANDING || write->refills || write->word || ttg_access_writes(read) ||
        ttg_access_core(write) == ttg_access_core(read))
        return 0;
    return ttg_clock_get(&ttg_stream_of(races, read)->clock, write->stream_id);
}

static void report_early_signal(const struct conflict *conflict, const struct ttg_access *write,
                                const struct ttg_access *read)
{
    struct ttg_site signal =
        ttg_signal_by(ttg_stream_of(conflict->races, write), early_signal(conflict->races, write, read));
    ttg_findings_report(conflict->races->findings, TTG_SIGNAL_BEFORE_DATA, TTG_ERROR,
                        (struct ttg_parties){{site_of(read), site_of(write), signal}},
                        "{0}%s %s %s after a signal%s that was sent before the write at {1}%s. Write the data first.",
                        whereabouts(conflict, read).text, verbs[read->kind], conflict->memory,
                        signal.offset ? ", at {2}," : "", whereabouts(conflict, write).text);
}

static bool is_of_a_tile(const struct ttg_access *access)
{
    return access->kind == TTG_ACCESS_UNPACK || access->kind == TTG_ACCESS_PACK;
}

/* Plain code runs on all three compute processors, whose stores then mostly race with the same values. */
static enum ttg_level level_of(const struct conflict *conflict)
{
    struct ttg_site a = site_of(conflict->earlier), b = site_of(conflict->later);
    const bool within_compute = a.core == b.core && a.processor == TTG_COMPUTE && b.processor == TTG_COMPUTE;
    return within_compute && !(is_of_a_tile(conflict->earlier) && is_of_a_tile(conflict->later)) ? TTG_WARNING
                                                                                                 : TTG_ERROR;
}

static void report_outside_window(const struct conflict *conflict)
{
    /* If both are outside their windows, the reader is taken to be the one that strayed. */
    bool blames_later =
        conflict->later->outside_window && (!conflict->earlier->outside_window || !ttg_access_writes(conflict->later));
    const struct ttg_access *stray = blames_later ? conflict->later : conflict->earlier;
    const struct ttg_access *other = blames_later ? conflict->earlier : conflict->later;
    ttg_findings_report(
        conflict->races->findings, TTG_CB_OUTSIDE_WINDOW, level_of(conflict),
        (struct ttg_parties){{site_of(stray), site_of(other)}},
        "{0} %s %s, which it has not %s or has already given up, and nothing orders that with {1}%s, which %s it.",
        verbs[stray->kind], conflict->memory, ttg_access_writes(stray) ? "reserved" : "waited for",
        whereabouts(conflict, other).text, verbs[other->kind]);
}

/* The writer comes first, and of two the lower stream, so that the report does not depend on who won. */
static void report_plain_race(const struct conflict *conflict, enum ttg_level level, const char *remark)
{
    const struct ttg_access *a = conflict->earlier, *b = conflict->later;
    if (!ttg_access_writes(a) || (ttg_access_writes(b) && b->stream_id < a->stream_id)) {
        a = conflict->later;
        b = conflict->earlier;
    }
    ttg_findings_report(conflict->races->findings, TTG_L1_RACE, level, (struct ttg_parties){{site_of(a), site_of(b)}},
                        "{0}%s %s %s, and nothing orders that with {1}%s, which %s it.%s",
                        whereabouts(conflict, a).text, verbs[a->kind], conflict->memory, whereabouts(conflict, b).text,
                        verbs[b->kind], remark);
}

/* Semaphores are read at any moment, by polling them from afar or by passing their value on. */
static bool is_glance_at_word(const struct ttg_access *write, const struct ttg_access *read, bool read_is_later)
{
    return write->word && read->word &&
           (read->kind == TTG_ACCESS_READ_SOURCE || (read->kind == TTG_ACCESS_WRITE_SOURCE && read_is_later) ||
            read->polled);
}

void ttg_report_conflict(struct ttg_races *races, const struct ttg_access *earlier, const struct ttg_access *later,
                         bool informed, struct ttg_range range)
{
    bool one_reads = !ttg_access_writes(earlier) || !ttg_access_writes(later);
    const struct ttg_access *read = ttg_access_writes(earlier) ? later : earlier,
                            *write = read == later ? earlier : later;
    if (one_reads && is_glance_at_word(write, read, read == later))
        return;
    if (earlier->stream_id != later->stream_id && !(earlier->word && later->word))
        ttg_suspects_see_race(races, earlier->stream_id, later->stream_id);
    if (!is_new(races, earlier, later, 4U * (earlier->word && later->word) + informed))
        return;
    struct conflict conflict = {.races = races, .earlier = earlier, .later = later, .range = range};
    describe_memory(&conflict);
    bool in_fifo = !range.dram && ttg_is_in_fifo(races, range.index, range.address);
    bool same_transfer = earlier->channel && earlier->channel == later->channel && earlier->sequence == later->sequence;
    if (same_transfer)
        ttg_findings_report(races->findings, TTG_L1_RACE, TTG_ERROR, (struct ttg_parties){{site_of(later)}},
                            "{0} copies within %s, and its two ends overlap. The NoC fetches and stores the parts of a "
                            "transfer in any order. Copy through other memory.",
                            conflict.memory);
    else if (informed && earlier->channel)
        report_unfinished_transfer(&conflict);
    else if (in_fifo && (earlier->outside_window || later->outside_window))
        report_outside_window(&conflict);
    else if (early_signal(races, write, read))
        report_early_signal(&conflict, write, read);
    else if (one_reads && !in_fifo && write->word && read->word && read->kind == TTG_ACCESS_LOAD)
        report_plain_race(&conflict, TTG_WARNING, " That is harmless only if the word is a flag that is polled.");
    else
        report_plain_race(&conflict, level_of(&conflict), "");
}

void ttg_report_lost_update(struct ttg_races *races, const struct ttg_access *store, uint32_t value,
                            const struct ttg_access *other, struct ttg_range range)
{
    ttg_suspects_see_race(races, store->stream_id, other->stream_id);
    if (!is_new(races, store, other, 2))
        return;
    struct conflict conflict = {.races = races, .earlier = other, .later = store, .range = range};
    describe_memory(&conflict);
    ttg_findings_report(
        races->findings, TTG_SEM_LOST_UPDATE, TTG_ERROR, (struct ttg_parties){{site_of(store), site_of(other)}},
        "{0} sets %s to %u, and nothing orders that with the %s from {1}%s, so either may erase the other.%s",
        conflict.memory, value, other->kind == TTG_ACCESS_INCREMENT ? "increment" : "store",
        whereabouts(&conflict, other).text,
        store->channel || ttg_access_core(store) == ttg_access_core(other)
            ? ""
            : " Reset before replying, or count upwards without resetting.");
}
