/* A wait that returns on the very update that ended the thread's last one. That is how a flag behaves that nobody
 * clears, and also one that is meant to stay. It is the former if more was sent, and the two sides then raced. */
#include <stdio.h>

#include "analysis/core_set.h"
#include "analysis/races/state.h"

struct ttg_suspect {
    struct ttg_suspect *next;
    struct ttg_repeated_wait wait;
    const struct ttg_word_senders *senders;
    struct ttg_core_set racers; /* the cores of the races that came after it */
    bool dismissed;
};

struct ttg_suspect *ttg_suspect_new(struct ttg_races *races, struct ttg_repeated_wait wait,
                                    const struct ttg_word_senders *senders)
{
    struct ttg_suspect *suspect = ttg_heap_new(&races->heap, sizeof *suspect);
    *suspect = (struct ttg_suspect){.next = races->suspects, .wait = wait, .senders = senders};
    return races->suspects = suspect;
}

void ttg_suspect_dismiss(struct ttg_suspect *suspect)
{
    if (suspect)
        suspect->dismissed = true;
}

static bool has_come_after(const struct ttg_races *races, uint32_t stream_id, const struct ttg_repeated_wait *wait)
{
    const struct ttg_stream_state *stream = &races->cores[stream_id / TTG_STREAMS].streams[stream_id % TTG_STREAMS];
    return ttg_clock_get(&stream->clock, wait->stream_id) >= wait->epoch;
}

void ttg_suspects_see_race(struct ttg_races *races, uint32_t first_stream, uint32_t second_stream)
{
    for (struct ttg_suspect *suspect = races->suspects; suspect; suspect = suspect->next) {
        if (has_come_after(races, first_stream, &suspect->wait) ||
            has_come_after(races, second_stream, &suspect->wait)) {
            ttg_core_set_add(&suspect->racers, first_stream / TTG_STREAMS);
            ttg_core_set_add(&suspect->racers, second_stream / TTG_STREAMS);
        }
    }
}

static bool is_guilty(const struct ttg_races *races, const struct ttg_suspect *suspect)
{
    const struct ttg_word_senders *senders = suspect->senders;
    const bool more_to_come = senders->updates > suspect->wait.updates || races->running > 0;
    for (uint32_t core = 0; !suspect->dismissed && more_to_come && core < races->plan->chip->cores; core++)
        if (senders->cores.has[core] && suspect->racers.has[core])
            return true;
    return false;
}

static struct ttg_site site_of(const struct ttg_suspect *suspect)
{
    return ttg_site_in_stream(suspect->wait.stream_id, suspect->wait.site);
}

static bool is_same_call(const struct ttg_plan *plan, struct ttg_site a, struct ttg_site b)
{
    return a.offset == b.offset && plan->cores[a.core].kernels[a.processor] == plan->cores[b.core].kernels[b.processor];
}

static void report(struct ttg_races *races, const struct ttg_suspect *suspect)
{
    const struct ttg_repeated_wait *wait = &suspect->wait;
    const struct ttg_site site = site_of(suspect);
    char goal[32] = "";
    if (wait->kind != TTG_POLLS)
        snprintf(goal, sizeof goal, " to %s %u", wait->kind == TTG_WAITS_TO_REACH ? "reach" : "equal", wait->value);
    ttg_findings_report(races->findings, TTG_SEM_STALE, TTG_ERROR,
                        (struct ttg_parties){{site, suspect->senders->first}},
                        "{0} waits for %s%s, and can return on the old value that ended the wait before. So it does "
                        "not wait for the next signal from {1}. %s",
                        ttg_l1_phrase(races->plan, site.core, wait->address).text, goal,
                        suspect->senders->increments ? "Reset the semaphore before replying, or wait for the new count."
                                                     : "Clear the flag before asking for more.");
}

/* Which cores came to race is a matter of timing, so all that made the same call are named. */
void ttg_suspects_finish(struct ttg_races *races)
{
    for (const struct ttg_suspect *guilty = races->suspects; guilty; guilty = guilty->next) {
        if (!is_guilty(races, guilty))
            continue;
        for (struct ttg_suspect *alike = races->suspects; alike; alike = alike->next) {
            if (!alike->dismissed && alike->senders->updates > 0 &&
                is_same_call(races->plan, site_of(alike), site_of(guilty))) {
                report(races, alike);
                alike->dismissed = true;
            }
        }
    }
    for (struct ttg_suspect *next; races->suspects; races->suspects = next) {
        next = races->suspects->next;
        free(races->suspects);
    }
}
