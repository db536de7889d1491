/* A wait is a victim if it depends on a wait that does not depend on it in turn. What remains are waits on threads
 * that have finished, and cycles. In a cycle the likeliest wait takes the blame. */
#include "analysis/hangs/wait_graph.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS = (TTG_MAX_WAITS + 63) / 64 };

typedef uint64_t wait_set[WORDS];

static bool contains(const wait_set set, uint32_t wait) { return set[wait / 64] >> wait % 64 & 1; }

static bool is_plausible(const struct ttg_plan *plan, uint32_t core, struct ttg_condition condition)
{
    struct ttg_core_view view = ttg_plan_core(plan, core);
    if (ttg_is_cb_wait(condition.kind))
        return condition.subject < TTG_MAX_CBS;
    if (ttg_is_word_wait(condition.kind))
        return ttg_is_l1_word(&view, condition.subject);
    return condition.kind != TTG_WAIT_NONE && condition.kind < TTG_WAIT_KINDS;
}

static void add_waits(struct ttg_wait_graph *graph, const struct ttg_plan *plan, uint32_t core, uint32_t processor)
{
    const struct ttg_thread_block *thread = &ttg_plan_core(plan, core).block->threads[processor];
    if (!ttg_runs(plan, core, processor) || !ttg_is_parked(atomic_load(&thread->park)))
        return;
    for (uint32_t which = 0; which < ttg_waits_of(processor); which++) {
        const struct ttg_condition condition = ttg_published_condition(thread, which);
        if (is_plausible(plan, core, condition))
            graph->waits[graph->count++] = (struct ttg_wait){
                .core = core, .processor = processor, .stream = processor + which, .condition = condition};
    }
}

static bool is_mail_wait(uint32_t kind) { return kind == TTG_WAIT_MAIL || kind == TTG_WAIT_MAIL_ROOM; }

/* The streams of its own core that could end the wait, as a mask. */
static uint32_t possible_streams(const struct ttg_wait *wait)
{
    const uint32_t mailbox = wait->condition.subject % TTG_MAILBOXES;
    switch (wait->condition.kind) {
    case TTG_WAIT_CB_PAGES:
        return 1U << TTG_STREAM_PACK;
    case TTG_WAIT_CB_SPACE:
        return 1U << TTG_STREAM_UNPACK;
    case TTG_WAIT_MAIL:
        return 1U << mailbox / TTG_STREAMS;
    case TTG_WAIT_MAIL_ROOM:
        return 1U << mailbox % TTG_STREAMS;
    case TTG_WAIT_DST:
        return 1U << (wait->stream == TTG_STREAM_MATH ? TTG_STREAM_PACK : TTG_STREAM_MATH);
    case TTG_WAIT_OPERANDS:
        return 1U << (wait->stream == TTG_STREAM_MATH ? TTG_STREAM_UNPACK : TTG_STREAM_MATH);
    default:
        return (1U << TTG_STREAM_UNPACK | 1U << TTG_STREAM_MATH | 1U << TTG_STREAM_PACK) & ~(1U << wait->stream);
    }
}

/* Whether it is one compute processor that waits for another. */
static bool is_within_compute(const struct ttg_wait *wait)
{
    return wait->processor == TTG_COMPUTE && wait->condition.kind >= TTG_WAIT_MAIL &&
           wait->triscs >= 1U << TTG_STREAM_UNPACK;
}

uint32_t ttg_broken_handshake(const struct ttg_plan *plan, const struct ttg_wait *wait)
{
    const struct ttg_handshake_sites sites = ttg_plan_core(plan, wait->core).block->handshake;
    if (wait->condition.kind != TTG_WAIT_DST)
        return 0;
    if (wait->stream == TTG_STREAM_MATH)
        return sites.dropped_wait;
    return sites.unwaited_release ? sites.unwaited_release : sites.dropped_acquire;
}

static bool find_cb_suppliers(const struct ttg_plan *plan, struct ttg_wait *wait)
{
    const struct ttg_cb_block *cb = &ttg_plan_core(plan, wait->core).block->cbs[wait->condition.subject];
    enum ttg_cb_call opening = wait->condition.kind == TTG_WAIT_CB_PAGES ? TTG_CB_RESERVE : TTG_CB_WAIT;
    bool any = false;
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
        if (cb->last_site[opening][processor] || cb->last_site[opening + 1][processor])
            any = wait->suppliers[wait->core * TTG_PROCESSORS + processor] = true;
    return any;
}

/* Those who have updated the word. Failing that, those whom the thread has signalled, since they owe it a reply. */
static bool find_word_suppliers(const struct ttg_plan *plan, const struct ttg_word_history *histories,
                                struct ttg_wait *wait)
{
    bool any = false;
    const struct ttg_word_history *own = &histories[wait->core];
    const struct ttg_word_update *update;
    for (uint32_t serial = own->count; (update = ttg_word_update(own, serial)); serial--)
        if (update->address == wait->condition.subject)
            any = wait->suppliers[update->from.core * TTG_PROCESSORS + update->from.processor] = true;
    if (any)
        return true;
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        for (uint32_t serial = histories[core].count; (update = ttg_word_update(&histories[core], serial)); serial--) {
            if (update->from.core != wait->core || update->from.processor != wait->processor)
                continue;
            const struct ttg_core_block *block = ttg_plan_core(plan, core).block;
            for (uint32_t processor = 0; processor < TTG_DATA_MOVERS; processor++) {
                struct ttg_condition theirs = ttg_published_condition(&block->threads[processor], 0);
                if (ttg_is_word_wait(theirs.kind) && theirs.subject == update->address)
                    wait->suppliers[core * TTG_PROCESSORS + processor] = true;
            }
        }
    }
    return false;
}

static void find_suppliers(const struct ttg_plan *plan, const struct ttg_word_history *histories, struct ttg_wait *wait)
{
    uint32_t kind = wait->condition.kind;
    wait->triscs = possible_streams(wait);
    if (is_mail_wait(kind) || kind >= TTG_WAIT_DST) {
        wait->suppliers[wait->core * TTG_PROCESSORS + ttg_stream_processor((uint32_t)__builtin_ctz(wait->triscs))] =
            true;
    } else if (ttg_is_word_wait(kind)) {
        wait->guessed = !find_word_suppliers(plan, histories, wait);
    } else if (ttg_is_cb_wait(kind) && !find_cb_suppliers(plan, wait)) {
        wait->guessed = true;
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            wait->suppliers[wait->core * TTG_PROCESSORS + processor] =
                (processor != wait->processor || processor == TTG_COMPUTE) && ttg_runs(plan, wait->core, processor);
    }
}

enum suspicion {
    RELAY,  /* within compute, on a processor that is itself held up */
    SIGNAL, /* the same, by a semaphore or mail, which a kernel pairs up by hand */
    UNTOUCHED_WORD,
    BYPASSED_WORD, /* untouched, while a signal lies in another word of its core */
    FULL_CB,
    STARVED_MOVER,
    TOUCHED_WORD,
    STARVED_COMPUTE,
    PARTIAL_COUNT,
    UNPOPPED_CB,
    HANDSHAKE
};

/* Whether the full CB has never been popped, while another that was filled side by side with it has run dry. */
static bool is_passed_over(const struct ttg_plan *plan, const struct ttg_wait *wait)
{
    const struct ttg_cb_block *cbs = ttg_plan_core(plan, wait->core).block->cbs, *full = &cbs[wait->condition.subject];
    for (uint32_t processor = 0; processor < TTG_PROCESSORS && atomic_load(&full->popped) == 0; processor++) {
        const struct ttg_thread_block *thread = &ttg_plan_core(plan, wait->core).block->threads[processor];
        struct ttg_condition theirs = ttg_published_condition(thread, 0);
        if (!ttg_is_parked(atomic_load(&thread->park)) || theirs.kind != TTG_WAIT_CB_PAGES ||
            theirs.subject >= TTG_MAX_CBS)
            continue;
        const struct ttg_cb_block *dry = &cbs[theirs.subject];
        if (dry->last_site[TTG_CB_PUSH][wait->processor] && atomic_load(&dry->popped) > 0 &&
            atomic_load(&dry->last_turn[TTG_CB_PUSH]) > atomic_load(&full->first_push_turn))
            return true;
    }
    return false;
}

static bool holds_signal(const struct ttg_core_view *view, const struct ttg_word_history *history)
{
    const struct ttg_word_update *last = ttg_word_update(history, history->count);
    return last && atomic_load(ttg_l1_word(view, last->address)) != 0;
}

static enum suspicion suspicion_of(const struct ttg_plan *plan, const struct ttg_word_history *histories,
                                   const struct ttg_wait *wait, bool depends_on_any)
{
    struct ttg_core_view view = ttg_plan_core(plan, wait->core);
    uint32_t subject = wait->condition.subject;
    switch (wait->condition.kind) {
    case TTG_WAIT_CB_SPACE:
        return view.block->cbs[subject].stale_waits > 0 || is_passed_over(plan, wait) ? UNPOPPED_CB : FULL_CB;
    case TTG_WAIT_CB_PAGES:
        return wait->processor == TTG_COMPUTE ? STARVED_COMPUTE : STARVED_MOVER;
    case TTG_WAIT_WORD_EQUALS:
    case TTG_WAIT_WORD_AT_LEAST:
        if (wait->guessed)
            return holds_signal(&view, &histories[wait->core]) ? BYPASSED_WORD : UNTOUCHED_WORD;
        return atomic_load(ttg_l1_word(&view, subject)) != 0 ? PARTIAL_COUNT : TOUCHED_WORD;
    default:
        if (!is_within_compute(wait) || !depends_on_any || ttg_broken_handshake(plan, wait))
            return HANDSHAKE;
        return wait->condition.kind == TTG_WAIT_DST || wait->condition.kind == TTG_WAIT_OPERANDS ? RELAY : SIGNAL;
    }
}

/* Whether the processor that is in one wait could end another. */
static bool could_end(const struct ttg_wait *supplier, const struct ttg_wait *wait)
{
    return wait->suppliers[supplier->core * TTG_PROCESSORS + supplier->processor] &&
           (supplier->processor != TTG_COMPUTE || wait->triscs >> supplier->stream & 1);
}

static void close_transitively(const struct ttg_wait_graph *graph, wait_set *reaches)
{
    for (uint32_t from = 0; from < graph->count; from++)
        for (uint32_t to = 0; to < graph->count; to++)
            if (could_end(&graph->waits[to], &graph->waits[from]))
                reaches[from][to / 64] |= 1ULL << to % 64;
    for (uint32_t via = 0; via < graph->count; via++)
        for (uint32_t from = 0; from < graph->count; from++)
            for (uint32_t word = 0; word < WORDS && contains(reaches[from], via); word++)
                reaches[from][word] |= reaches[via][word];
}

static void mark_causes(const struct ttg_plan *plan, const struct ttg_word_history *histories,
                        struct ttg_wait_graph *graph, wait_set *reaches)
{
    enum suspicion suspicions[TTG_MAX_WAITS];
    static const wait_set none;
    for (uint32_t wait = 0; wait < graph->count; wait++)
        suspicions[wait] =
            suspicion_of(plan, histories, &graph->waits[wait], memcmp(reaches[wait], none, sizeof none) != 0);
    enum suspicion highest = RELAY;
    for (uint32_t wait = 0; wait < graph->count; wait++) {
        bool is_cause = true;
        for (uint32_t other = 0; other < graph->count; other++)
            if (contains(reaches[wait], other))
                is_cause &= contains(reaches[other], wait) && suspicions[other] <= suspicions[wait];
        graph->waits[wait].is_cause = is_cause;
        highest = is_cause && suspicions[wait] > highest ? suspicions[wait] : highest;
    }
    /* Whoever was to signal an untouched word is unknown, and is probably held up by a cause that is known. */
    for (uint32_t wait = 0; wait < graph->count; wait++)
        graph->waits[wait].is_cause &= suspicions[wait] > BYPASSED_WORD || suspicions[wait] == highest;
}

struct ttg_wait_graph *ttg_wait_graph_build(const struct ttg_plan *plan, const struct ttg_word_history *histories)
{
    struct ttg_wait_graph *graph = calloc(1, sizeof *graph);
    wait_set *reaches = calloc(TTG_MAX_WAITS, sizeof *reaches);
    if (!graph || !reaches) {
        free(graph);
        free(reaches);
        return NULL;
    }
    for (uint32_t thread = 0; thread < plan->chip->cores * TTG_PROCESSORS; thread++)
        add_waits(graph, plan, thread / TTG_PROCESSORS, thread % TTG_PROCESSORS);
    for (uint32_t wait = 0; wait < graph->count; wait++)
        find_suppliers(plan, histories, &graph->waits[wait]);
    close_transitively(graph, reaches);
    mark_causes(plan, histories, graph, reaches);
    free(reaches);
    return graph;
}

const struct ttg_wait *ttg_wait_of(const struct ttg_wait_graph *graph, uint32_t core, uint32_t processor)
{
    const struct ttg_wait *found = NULL;
    for (const struct ttg_wait *wait = graph->waits; wait < graph->waits + graph->count; wait++)
        if (wait->core == core && wait->processor == processor &&
            (!found || (is_within_compute(found) && !is_within_compute(wait))))
            found = wait;
    return found;
}

const struct ttg_wait *ttg_wait_in_stream(const struct ttg_wait_graph *graph, uint32_t core, uint32_t stream)
{
    for (const struct ttg_wait *wait = graph->waits; wait < graph->waits + graph->count; wait++)
        if (wait->core == core && wait->stream == stream)
            return wait;
    return NULL;
}
