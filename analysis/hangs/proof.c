#include "analysis/hangs/hang.h"

#include <string.h>

/* Fills generations, with 0 for a thread that has finished. Returns false if one is running, or none is left. */
static bool scan(const struct ttg_plan *plan, uint32_t launch_serial, uint32_t generations[TTG_MAX_THREADS])
{
    bool any_parked = false;
    for (uint32_t thread = 0; thread < plan->chip->cores * TTG_PROCESSORS; thread++) {
        uint32_t core = thread / TTG_PROCESSORS, processor = thread % TTG_PROCESSORS;
        const struct ttg_thread_block *block = &ttg_plan_core(plan, core).block->threads[processor];
        generations[thread] = 0;
        if (!ttg_runs(plan, core, processor) || atomic_load(&block->finished) == launch_serial)
            continue;
        generations[thread] = atomic_load(&block->park);
        if (!ttg_is_parked(generations[thread]))
            return false;
        any_parked = true;
    }
    return any_parked;
}

/* A thread that ran between the two scans has a new generation. If none did, then no request was issued meanwhile,
 * the router was done before the conditions were read, and nothing is left to change them. */
bool ttg_is_stuck(const struct ttg_plan *plan, uint32_t launch_serial, const struct ttg_router *router)
{
    uint32_t before[TTG_MAX_THREADS], after[TTG_MAX_THREADS];
    uint32_t threads = plan->chip->cores * TTG_PROCESSORS;
    if (!scan(plan, launch_serial, before) || !ttg_router_is_idle(router))
        return false;
    bool any_waits = false;
    for (uint32_t thread = 0; thread < threads; thread++) {
        struct ttg_core_view view = ttg_plan_core(plan, thread / TTG_PROCESSORS);
        any_waits |= before[thread] != 0;
        if (before[thread] != 0 && ttg_can_run(&view, thread % TTG_PROCESSORS))
            return false;
    }
    return any_waits && scan(plan, launch_serial, after) && memcmp(before, after, threads * sizeof before[0]) == 0;
}

static const struct ttg_word_update *missed_update(const struct ttg_word_history *history,
                                                   struct ttg_condition condition, uint32_t since)
{
    const struct ttg_word_update *earliest = NULL, *update;
    for (uint32_t serial = history->count; serial > since && (update = ttg_word_update(history, serial)); serial--)
        if (update->address == condition.subject && update->after == condition.value)
            earliest = update;
    return earliest;
}

bool ttg_release_missed_values(const struct ttg_plan *plan, const struct ttg_word_history *histories,
                               struct ttg_findings *findings)
{
    bool any = false;
    for (uint32_t thread = 0; thread < plan->chip->cores * TTG_PROCESSORS; thread++) {
        uint32_t core = thread / TTG_PROCESSORS, processor = thread % TTG_PROCESSORS;
        const struct ttg_core_view view = ttg_plan_core(plan, core);
        struct ttg_thread_block *block = &view.block->threads[processor];
        uint32_t generation = atomic_load(&block->park);
        struct ttg_condition condition = ttg_published_condition(block, 0);
        if (!ttg_runs(plan, core, processor) || !ttg_is_parked(generation) || condition.kind != TTG_WAIT_WORD_EQUALS)
            continue;
        const struct ttg_word_update *update =
            missed_update(&histories[core], condition, atomic_load(&block->watched_since));
        if (!update)
            continue;
        ttg_findings_report(findings, TTG_SEM_STUCK, TTG_WARNING,
                            (struct ttg_parties){{ttg_site_of(core, processor, condition.site), update->from}},
                            "{0} waits for %s to equal %u, a value that it had only briefly, after {1}. A processor "
                            "that comes late hangs. Use noc_semaphore_wait_min.",
                            ttg_l1_phrase(plan, core, condition.subject).text, condition.value);
        atomic_store(&block->released, update->serial);
        ttg_wake(&view, processor, generation);
        any = true;
    }
    return any;
}
