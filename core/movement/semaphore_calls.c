/* Local semaphores. Any aligned word of L1 can be a semaphore. */
#include "core/checks/cb_window.h"
#include "core/movement/movement.h"
#include "proto/shared/segments.h"
#include "ttk/dataflow.h"

enum { WATCHED_WORDS = 64 };

/* For each word, how many updates the core had had when this thread last waited on it or set it. */
static struct watch {
    uint32_t address, since;
    uint32_t last_set;
} watches[TTG_PROCESSORS][WATCHED_WORDS];

void ttg_semaphores_begin(const struct ttg_thread *thread) { memset(watches[thread->processor], 0, sizeof *watches); }

static struct watch *watch_of(const struct ttg_thread *thread, uint32_t address)
{
    struct watch *watch = &watches[thread->processor][address / TTG_L1_SEMAPHORE_STRIDE % WATCHED_WORDS];
    if (watch->address != address) /* once a word's entry is lost, nothing earlier is known to be unseen */
        *watch = (struct watch){.address = address,
                                .since = watch->address ? atomic_load(&thread->view.block->word_updates) : 0};
    return watch;
}

static _Atomic uint32_t *word_at(struct ttg_thread *thread, uint32_t address)
{
    if (!ttg_is_l1_word(&thread->view, address))
        ttg_fault(thread, ttg_here(thread, TTG_NOC_BAD_TARGET),
                  "{0} uses 0x%x as a semaphore, which is not an aligned word of L1. get_semaphore turns an id into an "
                  "address.",
                  address);
    return ttg_l1_word(&thread->view, address);
}

uint32_t ttk_semaphore_address(uint32_t id)
{
    const struct ttg_thread *thread = TTG_ENTER();
    /* An id that is out of range gives an address that cannot be used, since kernels compute some that they never use.
     */
    return id < TTG_SEMAPHORES ? ttg_semaphore_address(thread->view.block->semaphores, id) : 0;
}

static void log_wait(struct ttg_thread *thread, enum ttg_event_kind kind, const struct ttg_condition *condition)
{
    TTG_LOG_EVENT(thread, (struct ttg_event){.kind = (uint8_t)kind,
                                             .stream = (uint8_t)thread->stream,
                                             .site = thread->site,
                                             .word = {.address = condition->subject,
                                                      .value = condition->value,
                                                      .at_least = condition->kind == TTG_WAIT_WORD_AT_LEAST}});
}

void ttk_semaphore_wait(uint32_t address, uint32_t value, bool at_least)
{
    struct ttg_thread *thread = TTG_ENTER();
    const _Atomic uint32_t *word = word_at(thread, address);
    struct watch *watch = watch_of(thread, address);
    atomic_store(&thread->shared->watched_since, watch->since);
    enum ttg_wait_kind kind = at_least ? TTG_WAIT_WORD_AT_LEAST : TTG_WAIT_WORD_EQUALS;
    const struct ttg_condition condition = {kind, address, value, thread->site};
    if (!ttg_holds(thread, &condition)) {
        if (thread->options.check && !at_least && atomic_load(word) > value)
            log_wait(thread, TTG_EVENT_WORD_PASSED, &condition);
        ttg_wait(thread, &condition);
        ttg_note_progress(thread);
    }
    uint32_t released_by = atomic_exchange(&thread->shared->released, 0);
    watch->since = released_by ? released_by : atomic_load(&thread->view.block->word_updates);
    ttg_noc_note_reply();
    ttg_window_note_signal();
    if (thread->options.events)
        log_wait(thread, TTG_EVENT_WORD_WAIT, &condition);
}

void ttk_semaphore_set(uint32_t address, uint32_t value)
{
    struct ttg_thread *thread = TTG_ENTER();
    _Atomic uint32_t *word = word_at(thread, address);
    ttg_noc_drain(thread);
    if (thread->options.events)
        TTG_LOG_EVENT(thread,
                      (struct ttg_event){.kind = TTG_EVENT_WORD_SET,
                                         .stream = (uint8_t)thread->stream,
                                         .site = thread->site,
                                         .word = {.address = address, .value = value, .before = atomic_load(word)}});
    struct watch *watch = watch_of(thread, address);
    watch->since = atomic_load(&thread->view.block->word_updates);
    /* A loop that polls may clear its word again before each look. */
    if (value != watch->last_set && value != atomic_load(word))
        ttg_note_progress(thread);
    watch->last_set = value;
    ttg_define(thread, address, sizeof value);
    atomic_store(word, value);
    ttg_wake_others(thread);
}
