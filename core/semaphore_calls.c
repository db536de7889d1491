/* Local semaphores and mailboxes. Any aligned word of L1 can be a semaphore. */
#include "core/cb_window.h"
#include "core/worker.h"
#include "proto/segments.h"
#include "ttk/dataflow.h"

_Static_assert((int)TTK_UNPACK == TTG_STREAM_UNPACK && (int)TTK_PACK == TTG_STREAM_PACK, "a processor is its stream");

enum { WATCHED_WORDS = 64, MAILBOX_WORDS = 1024 };

/* For each word, how many updates the core had had when this thread last waited on it or set it. */
static _Thread_local struct watch {
    uint32_t address, since;
} watches[WATCHED_WORDS];

static uint32_t mail[TTG_MAILBOXES][MAILBOX_WORDS];

void ttg_semaphores_begin(void)
{
    for (uint32_t i = 0; i < WATCHED_WORDS; i++)
        watches[i] = (struct watch){0};
}

static struct watch *watch_of(const struct ttg_thread *thread, uint32_t address)
{
    struct watch *watch = &watches[address / TTG_L1_SEMAPHORE_STRIDE % WATCHED_WORDS];
    if (watch->address != address) /* once a word's entry is lost, nothing earlier is known to be unseen */
        *watch = (struct watch){address, watch->address ? atomic_load(&thread->view.block->word_updates) : 0};
    return watch;
}

static _Atomic uint32_t *word_at(struct ttg_thread *thread, uint32_t address)
{
    if (!ttg_is_l1_word(&thread->view, address))
        ttg_fail(thread, ttg_here(thread, TTG_NOC_BAD_TARGET),
                 "{0} uses 0x%x as a semaphore, which is not an aligned word of L1. get_semaphore turns an id into an "
                 "address.",
                 address);
    return ttg_l1_word(&thread->view, address);
}

uint32_t ttk_semaphore_address(uint32_t id)
{
    TTG_ENTER();
    /* An id that is out of range gives an address that cannot be used, since kernels compute some that they never use.
     */
    return id < TTG_SEMAPHORES ? TTG_L1_SEMAPHORES + id * TTG_L1_SEMAPHORE_STRIDE : 0;
}

void ttk_semaphore_wait(uint32_t address, uint32_t value, bool at_least)
{
    struct ttg_thread *thread = TTG_ENTER();
    word_at(thread, address);
    struct watch *watch = watch_of(thread, address);
    atomic_store(&thread->shared->watched_since, watch->since);
    enum ttg_wait_kind kind = at_least ? TTG_WAIT_WORD_AT_LEAST : TTG_WAIT_WORD_EQUALS;
    ttg_wait(thread, &(struct ttg_condition){kind, address, value, thread->site}, NULL);
    uint32_t released_by = atomic_exchange(&thread->shared->released, 0);
    watch->since = released_by ? released_by : atomic_load(&thread->view.block->word_updates);
    ttg_noc_note_reply();
    ttg_window_note_signal();
    if (thread->options.events)
        ttg_log_event(thread, (struct ttg_event){.kind = TTG_EVENT_WORD_WAIT,
                                                 .stream = ttg_main_stream(thread),
                                                 .site = thread->site,
                                                 .word = {.address = address, .value = value, .at_least = at_least}});
}

void ttk_semaphore_set(uint32_t address, uint32_t value)
{
    struct ttg_thread *thread = TTG_ENTER();
    _Atomic uint32_t *word = word_at(thread, address);
    ttg_noc_drain(thread);
    if (thread->options.events)
        ttg_log_event(thread,
                      (struct ttg_event){.kind = TTG_EVENT_WORD_SET,
                                         .stream = ttg_main_stream(thread),
                                         .site = thread->site,
                                         .word = {.address = address, .value = value, .before = atomic_load(word)}});
    watch_of(thread, address)->since = atomic_load(&thread->view.block->word_updates);
    ttg_define(thread, address, sizeof value);
    atomic_store(word, value);
    ttg_wake_ready(&thread->view);
}

static uint32_t mailbox_of(struct ttg_thread *thread, uint32_t from, uint32_t to)
{
    if (from >= TTG_STREAMS || to >= TTG_STREAMS)
        ttg_fail(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} names a mailbox that does not exist.");
    return from * TTG_STREAMS + to;
}

static void log_mail(struct ttg_thread *thread, enum ttg_event_kind kind, uint32_t stream, uint32_t mailbox)
{
    if (thread->options.events)
        ttg_log_event(thread,
                      (struct ttg_event){
                          .kind = (uint8_t)kind, .stream = (uint8_t)stream, .site = thread->site, .mailbox = mailbox});
}

void ttk_mail_send(uint32_t from, uint32_t to, uint32_t word)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_core_block *block = thread->view.block;
    uint32_t mailbox = mailbox_of(thread, from, to);
    uint32_t sent = atomic_load(&block->mail_sent[mailbox]);
    if (sent - atomic_load(&block->mail_taken[mailbox]) >= MAILBOX_WORDS)
        ttg_fail(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} leaves more than %d words unread in a mailbox.",
                 MAILBOX_WORDS);
    log_mail(thread, TTG_EVENT_MAIL_SEND, from, mailbox);
    mail[mailbox][sent % MAILBOX_WORDS] = word;
    atomic_store(&block->mail_sent[mailbox], sent + 1);
    ttg_wake_ready(&thread->view);
}

uint32_t ttk_mail_receive(uint32_t from, uint32_t to)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_core_block *block = thread->view.block;
    uint32_t mailbox = mailbox_of(thread, from, to);
    uint32_t taken = atomic_load(&block->mail_taken[mailbox]);
    struct ttg_condition arrived = {TTG_WAIT_MAIL, mailbox, taken + 1, thread->site};
    for (;;) {
        struct ttg_condition pack_side = {0};
        if (thread->processor == TTG_COMPUTE)
            ttg_compute_drain(thread, &pack_side);
        if (ttg_holds(thread, &arrived))
            break;
        ttg_wait(thread, &arrived, &pack_side);
    }
    ttg_window_note_signal();
    log_mail(thread, TTG_EVENT_MAIL_RECEIVE, to, mailbox);
    uint32_t word = mail[mailbox][taken % MAILBOX_WORDS];
    atomic_store(&block->mail_taken[mailbox], taken + 1);
    return word;
}
