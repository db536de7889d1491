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

bool ttg_holds_any(const struct ttg_core_view *core, enum ttg_processor processor,
                   const struct ttg_condition conditions[TTG_TRISCS])
{
    for (uint32_t which = 0; which < ttg_waits_of(processor); which++)
        if (ttg_condition_holds(core, processor, &conditions[which]))
            return true;
    return false;
}

/* Ordering: the parker stores park (A) and then loads the state (B); a waker changes the state, and after the fence
 * (C) loads park (D). All are seq_cst, so B or D sees the other side's store and no wake-up is lost. A also publishes
 * the conditions. A waker that reads those of a later wait fails its exchange, since the generation has moved on.
 * Returns whether the thread may sleep. */
static bool begin_parking(const struct ttg_core_view *core, enum ttg_processor processor,
                          const struct ttg_condition *conditions, uint32_t *generation)
{
    struct ttg_thread_block *thread = &core->block->threads[processor];
    for (uint32_t which = 0; which < ttg_waits_of(processor); which++)
        publish(&thread->waits[which], &conditions[which]);
    *generation = atomic_load(&thread->park) | 1;
    atomic_store(&thread->park, *generation);                                               /* A */
    return !atomic_load(&core->block->stop) && !ttg_holds_any(core, processor, conditions); /* B */
}

static bool end_parking(struct ttg_thread_block *thread, uint32_t generation)
{
    return ttg_is_parked(generation) && atomic_compare_exchange_strong(&thread->park, &generation, generation + 1);
}

void ttg_park(const struct ttg_core_view *core, enum ttg_processor processor,
              const struct ttg_condition conditions[TTG_TRISCS])
{
    struct ttg_thread_block *thread = &core->block->threads[processor];
    uint32_t generation;
    if (begin_parking(core, processor, conditions, &generation))
        while (atomic_load(&thread->park) == generation)
            ttg_futex_wait(&thread->park, generation, TTG_FOREVER);
    end_parking(thread, generation);
}

static bool was_asleep(_Atomic uint32_t *asleep) { return atomic_load(asleep) && atomic_exchange(asleep, 0); }

/* asleep is set before any of them is parked, so a waker that has found one parked finds that too. */
void ttg_park_together(const struct ttg_core_view *core, const struct ttg_condition *const awaited[TTG_PROCESSORS])
{
    uint32_t generations[TTG_PROCESSORS] = {0};
    bool may_sleep = true;
    ttg_call_routers_if_work_runs_short(core->hub);
    atomic_store(&core->block->asleep, 1);
    for (enum ttg_processor processor = 0; processor < TTG_PROCESSORS && may_sleep; processor++)
        may_sleep = !awaited[processor] || begin_parking(core, processor, awaited[processor], &generations[processor]);
    while (may_sleep && atomic_load(&core->block->asleep) == 1)
        ttg_futex_wait(&core->block->asleep, 1, TTG_FOREVER);
    if (!was_asleep(&core->block->asleep))
        atomic_fetch_sub(&core->hub->queued_cores, 1);
    for (enum ttg_processor processor = 0; processor < TTG_PROCESSORS; processor++)
        end_parking(&core->block->threads[processor], generations[processor]);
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

void ttg_wake(const struct ttg_core_view *core, enum ttg_processor processor, uint32_t generation)
{
    struct ttg_core_block *block = core->block;
    if (!end_parking(&block->threads[processor], generation))
        return;
    if (block->on_one_thread == 0) {
        ttg_futex_wake(&block->threads[processor].park);
    } else if (was_asleep(&block->asleep)) {
        atomic_fetch_add(&core->hub->queued_cores, 1);
        ttg_futex_wake(&block->asleep);
    }
}

void ttg_wake_ready(const struct ttg_core_view *core)
{
    atomic_thread_fence(memory_order_seq_cst); /* C */
    for (enum ttg_processor processor = 0; processor < TTG_PROCESSORS; processor++) {
        uint32_t generation = atomic_load(&core->block->threads[processor].park); /* D */
        if (ttg_is_parked(generation) && ttg_can_run(core, processor))
            ttg_wake(core, processor, generation);
    }
}

/* The same pattern: a caller stores its news and loads asleep; the router stores asleep and loads the news. */
static void wake_router(struct ttg_doorbell *doorbell)
{
    if (was_asleep(&doorbell->asleep))
        ttg_futex_wake(&doorbell->asleep);
}

static bool has_news(const struct ttg_doorbell *doorbell)
{
    bool news = atomic_load(&doorbell->attention);
    for (uint32_t i = 0; i < TTG_RING_MASK_WORDS; i++)
        news |= atomic_load(&doorbell->rings[i]) != 0;
    return news;
}

void ttg_doorbell_leave(struct ttg_doorbell *doorbell, uint32_t ring)
{
    atomic_fetch_or(&doorbell->rings[ring / 64], 1ULL << ring % 64);
}

void ttg_doorbell_ring(struct ttg_doorbell *doorbell, uint32_t ring)
{
    ttg_doorbell_leave(doorbell, ring);
    wake_router(doorbell);
}

void ttg_call_routers(struct ttg_hub *hub)
{
    for (uint32_t i = 0; i < hub->routers && i < TTG_MAX_ROUTERS; i++)
        if (has_news(&hub->doorbells[i]))
            wake_router(&hub->doorbells[i]);
}

void ttg_call_routers_if_work_runs_short(struct ttg_hub *hub)
{
    if (atomic_load(&hub->queued_cores) < hub->enough_queued)
        ttg_call_routers(hub);
}

void ttg_doorbell_alert(struct ttg_doorbell *doorbell)
{
    atomic_store(&doorbell->attention, 1);
    wake_router(doorbell);
}

void ttg_doorbell_wait(struct ttg_doorbell *doorbell, uint64_t timeout_ns)
{
    atomic_store(&doorbell->asleep, 1);
    if (!has_news(doorbell))
        ttg_futex_wait(&doorbell->asleep, 1, timeout_ns);
    atomic_store(&doorbell->asleep, 0);
}

void ttg_call_thread(struct ttg_hub *hub, uint32_t thread)
{
    ttg_futex_wake_some(&hub->launch_bells[thread / TTG_BELL_THREADS], 1U << thread % TTG_BELL_THREADS);
}

void ttg_call_all_threads(struct ttg_hub *hub)
{
    for (uint32_t i = 0; i < TTG_LAUNCH_BELLS && atomic_load(&hub->unstarted) != 0; i++) {
        const uint32_t threads = atomic_load(&hub->uncalled[i]) != 0 ? atomic_exchange(&hub->uncalled[i], 0) : 0;
        if (threads != 0)
            ttg_futex_wake_some(&hub->launch_bells[i], threads);
    }
}
