#include "proto/shared/park.h"

#include "proto/shared/futex.h"
#include "proto/shared/segments.h"

bool ttg_is_l1_word(const struct ttg_core_view *core, uint32_t address)
{
    return address % 4 == 0 && address >= TTG_L1_MAPPED_FROM && address < core->l1_bytes;
}

static bool has_reached(const _Atomic uint32_t *counter, uint32_t value)
{
    return (int32_t)(atomic_load(counter) - value) >= 0;
}

bool ttg_condition_holds(const struct ttg_core_view *core, enum ttg_processor processor,
                         const struct ttg_condition *condition)
{
    const struct ttg_core_block *block = core->block;
    uint32_t subject = condition->subject;
    int64_t value = condition->value;
    switch (condition->kind) {
    case TTG_WAIT_CB_PAGES:
        return subject < TTG_MAX_CBS && ttg_cb_fill(&block->cbs[subject]) >= value;
    case TTG_WAIT_CB_SPACE:
        return subject < TTG_MAX_CBS && ttg_cb_fill(&block->cbs[subject]) + value <= block->cbs[subject].config.pages;
    case TTG_WAIT_WORD_EQUALS:
        return ttg_is_l1_word(core, subject) && atomic_load(ttg_l1_word(core, subject)) == value;
    case TTG_WAIT_WORD_AT_LEAST:
        return ttg_is_l1_word(core, subject) && atomic_load(ttg_l1_word(core, subject)) >= value;
    case TTG_WAIT_COUNTER:
        return processor < TTG_DATA_MOVERS && subject < TTG_COUNTERS &&
               has_reached(&block->rings[processor].counters[subject], condition->value);
    case TTG_WAIT_COMPLETED:
        return processor < TTG_DATA_MOVERS && has_reached(&block->rings[processor].completed, condition->value);
    case TTG_WAIT_MAIL:
        return subject < TTG_MAILBOXES && has_reached(&block->mail_sent[subject], condition->value);
    case TTG_WAIT_MAIL_ROOM:
        return subject < TTG_MAILBOXES && has_reached(&block->mail_taken[subject], condition->value);
    default:
        return false;
    }
}

struct ttg_condition ttg_published_condition(const struct ttg_thread_block *thread, uint32_t which)
{
    const struct ttg_shared_condition *shared = &thread->waits[which];
    return (struct ttg_condition){shared->kind, shared->subject, shared->value, shared->site};
}

static void publish(struct ttg_shared_condition *shared, const struct ttg_condition *condition)
{
    atomic_store_explicit(&shared->kind, condition->kind, memory_order_relaxed);
    atomic_store_explicit(&shared->subject, condition->subject, memory_order_relaxed);
    atomic_store_explicit(&shared->value, condition->value, memory_order_relaxed);
    atomic_store_explicit(&shared->site, condition->site, memory_order_relaxed);
}

static bool holds_any(const struct ttg_core_view *core, enum ttg_processor processor,
                      const struct ttg_condition *conditions)
{
    for (uint32_t which = 0; which < ttg_waits_of(processor); which++)
        if (ttg_condition_holds(core, processor, &conditions[which]))
            return true;
    return false;
}

/* Ordering: the parker stores park (A) and then loads the state (B); a waker changes the state, and after the fence
 * (C) loads park (D). All are seq_cst, so B or D sees the other side's store and no wake-up is lost. A also publishes
 * the conditions. A waker that reads those of a later wait fails its exchange, since the generation has moved on. */
void ttg_park(const struct ttg_core_view *core, enum ttg_processor processor,
              const struct ttg_condition conditions[TTG_TRISCS])
{
    struct ttg_thread_block *thread = &core->block->threads[processor];
    for (uint32_t which = 0; which < ttg_waits_of(processor); which++)
        publish(&thread->waits[which], &conditions[which]);
    uint32_t generation = atomic_load(&thread->park) | 1;
    atomic_store(&thread->park, generation);                                         /* A */
    if (!atomic_load(&core->block->stop) && !holds_any(core, processor, conditions)) /* B */
        while (atomic_load(&thread->park) == generation)
            ttg_futex_wait(&thread->park, generation, TTG_FOREVER);
    atomic_compare_exchange_strong(&thread->park, &generation, generation + 1);
}

bool ttg_can_run(const struct ttg_core_view *core, enum ttg_processor processor)
{
    for (uint32_t which = 0; which < ttg_waits_of(processor); which++) {
        struct ttg_condition condition = ttg_published_condition(&core->block->threads[processor], which);
        if (ttg_condition_holds(core, processor, &condition))
            return true;
    }
    return false;
}

void ttg_wake(struct ttg_thread_block *thread, uint32_t generation)
{
    if (ttg_is_parked(generation) && atomic_compare_exchange_strong(&thread->park, &generation, generation + 1))
        ttg_futex_wake(&thread->park);
}

void ttg_wake_ready(const struct ttg_core_view *core)
{
    atomic_thread_fence(memory_order_seq_cst); /* C */
    for (enum ttg_processor processor = 0; processor < TTG_PROCESSORS; processor++) {
        struct ttg_thread_block *thread = &core->block->threads[processor];
        uint32_t generation = atomic_load(&thread->park); /* D */
        if (ttg_is_parked(generation) && ttg_can_run(core, processor))
            ttg_wake(thread, generation);
    }
}

/* The same pattern: a caller stores its news and loads asleep; the router stores asleep and loads the news. */
static void wake_router(struct ttg_doorbell *doorbell)
{
    if (atomic_load(&doorbell->asleep) && atomic_exchange(&doorbell->asleep, 0))
        ttg_futex_wake(&doorbell->asleep);
}

void ttg_doorbell_ring(struct ttg_doorbell *doorbell, uint32_t ring)
{
    atomic_fetch_or(&doorbell->rings[ring / 64], 1ULL << ring % 64);
    wake_router(doorbell);
}

void ttg_doorbell_alert(struct ttg_doorbell *doorbell)
{
    atomic_store(&doorbell->attention, 1);
    wake_router(doorbell);
}

void ttg_doorbell_wait(struct ttg_doorbell *doorbell, uint64_t timeout_ns)
{
    atomic_store(&doorbell->asleep, 1);
    bool news = atomic_load(&doorbell->attention);
    for (uint32_t i = 0; i < TTG_RING_MASK_WORDS; i++)
        news |= atomic_load(&doorbell->rings[i]) != 0;
    if (!news)
        ttg_futex_wait(&doorbell->asleep, 1, timeout_ns);
    atomic_store(&doorbell->asleep, 0);
}

void ttg_call_thread(struct ttg_hub *hub, uint32_t thread)
{
    ttg_futex_wake_some(&hub->launch_bells[thread / TTG_BELL_THREADS], 1U << thread % TTG_BELL_THREADS);
}

void ttg_call_all_threads(struct ttg_hub *hub)
{
    if (atomic_load(&hub->unstarted) != 0 && !atomic_exchange(&hub->all_called, 1))
        for (uint32_t i = 0; i < TTG_LAUNCH_BELLS; i++)
            ttg_futex_wake(&hub->launch_bells[i]);
}
