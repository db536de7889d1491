/* Mailboxes: a queue of words from each processor to each other. One thread plays the three compute processors, and
 * cannot always tell which it is. So words travel between threads, with their sender and receiver beside them, and a
 * read takes the oldest that fits. */
#include "core/checks/cb_window.h"
#include "core/thread.h"

_Static_assert((int)TTK_UNPACK == TTG_STREAM_UNPACK, "a processor is its stream");

enum { MAILBOX_WORDS = 1024 };

struct letter {
    uint32_t word;
    uint8_t from, to;
};

/* Rings, indexed by the control block's counts. The receiving thread owns the letters that are sent and not taken. */
static struct letter mail[TTG_MAILBOXES][MAILBOX_WORDS];

static uint32_t stream_of(uint32_t processor) { return processor < TTK_UNPACK ? processor : TTK_UNPACK; }

static uint32_t mailbox_of(struct ttg_thread *thread, uint32_t from, uint32_t to)
{
    if (from > TTK_ANY_TRISC || to > TTK_ANY_TRISC)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} names a mailbox that does not exist.");
    if (from == TTK_RISCV_1 || to == TTK_RISCV_1)
        ttg_report(thread, TTG_WARNING, ttg_here(thread, TTG_UNSUPPORTED),
                   "{0} uses a mailbox on RISCV_1, which has none on the chip. Run this kernel on RISCV_0.");
    return stream_of(from) * TTG_STREAMS + stream_of(to);
}

static void log_mail(struct ttg_thread *thread, enum ttg_event_kind kind, uint32_t processor, uint32_t mailbox)
{
    struct ttg_event event = {
        .kind = (uint8_t)kind, .stream = (uint8_t)stream_of(processor), .site = thread->site, .mailbox = mailbox};
    if (thread->options.events)
        TTG_LOG_EVENT(thread, event);
}

void ttk_mail_send(uint32_t from, uint32_t to, uint32_t word)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_core_block *block = thread->view.block;
    uint32_t mailbox = mailbox_of(thread, from, to);
    uint32_t sent = atomic_load(&block->mail_sent[mailbox]);
    if (sent - atomic_load(&block->mail_taken[mailbox]) >= MAILBOX_WORDS)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} leaves more than %d words unread in a mailbox.",
                  MAILBOX_WORDS);
    log_mail(thread, TTG_EVENT_MAIL_SEND, from, mailbox);
    mail[mailbox][sent % MAILBOX_WORDS] = (struct letter){word, (uint8_t)from, (uint8_t)to};
    atomic_store(&block->mail_sent[mailbox], sent + 1);
    ttg_note_progress(thread);
    ttg_wake_ready(&thread->view);
}

/* Waits until `count` letters have been sent in all. */
static void await_mail(struct ttg_thread *thread, uint32_t mailbox, uint32_t count)
{
    struct ttg_condition arrived = {TTG_WAIT_MAIL, mailbox, count, thread->site};
    for (;;) {
        struct ttg_condition pack_side = {0};
        if (thread->processor == TTG_COMPUTE)
            ttg_compute_drain(thread, &pack_side);
        if (ttg_holds(thread, &arrived))
            return;
        if (mailbox == TTK_UNPACK * (int)TTG_STREAMS + TTK_UNPACK)
            ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                      "{0} reads a word that no compute processor has sent yet. One thread runs unpack, math and pack "
                      "in the order of the source, so the write must come first.");
        ttg_wait(thread, &arrived, &pack_side);
    }
}

static bool fits(uint32_t one, uint32_t other)
{
    return one == other || one == TTK_ANY_TRISC || other == TTK_ANY_TRISC;
}

uint32_t ttk_mail_receive(uint32_t from, uint32_t to)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_core_block *block = thread->view.block;
    uint32_t mailbox = mailbox_of(thread, from, to);
    struct letter *ring = mail[mailbox], letter;
    uint32_t taken = atomic_load(&block->mail_taken[mailbox]), at = taken;
    for (;; at++) {
        await_mail(thread, mailbox, at + 1);
        letter = ring[at % MAILBOX_WORDS];
        if (fits(letter.from, from) && fits(letter.to, to))
            break;
    }
    ttg_window_note_signal();
    log_mail(thread, TTG_EVENT_MAIL_RECEIVE, to, mailbox);
    for (; at != taken; at--) /* older letters for the other processors close the gap */
        ring[at % MAILBOX_WORDS] = ring[(at - 1) % MAILBOX_WORDS];
    atomic_store(&block->mail_taken[mailbox], taken + 1);
    return letter.word;
}
