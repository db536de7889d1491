/* Mailboxes: a queue of words from each processor to each other. */
#include "core/checks/cb_window.h"
#include "core/own_work.h"
#include "core/thread.h"

_Static_assert((int)TTK_UNPACK == TTG_STREAM_UNPACK && (int)TTK_PACK == TTG_STREAM_PACK, "a processor is its stream");

enum { MAILBOX_WORDS = 1024 };

/* Rings, indexed by the control block's counts. */
static uint32_t mail[TTG_MAILBOXES][MAILBOX_WORDS];

static uint32_t mailbox_of(struct ttg_thread *thread, uint32_t from, uint32_t to)
{
    if (from >= TTG_STREAMS || to >= TTG_STREAMS)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} names a mailbox that does not exist.");
    if (from == TTK_RISCV_1 || to == TTK_RISCV_1)
        ttg_report(thread, TTG_WARNING, ttg_here(thread, TTG_UNSUPPORTED),
                   "{0} uses a mailbox on RISCV_1, which has none on the chip. Run this kernel on RISCV_0.");
    return from * TTG_STREAMS + to;
}

static void log_mail(struct ttg_thread *thread, enum ttg_event_kind kind, uint32_t mailbox)
{
    if (thread->options.events)
        TTG_LOG_EVENT(thread, (struct ttg_event){.kind = (uint8_t)kind,
                                                 .stream = (uint8_t)thread->stream,
                                                 .site = thread->site,
                                                 .mailbox = mailbox});
}

void ttk_mail_send(uint32_t to, uint32_t word)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_core_block *block = thread->view.block;
    const uint32_t mailbox = mailbox_of(thread, thread->stream, to), sent = atomic_load(&block->mail_sent[mailbox]);
    if (thread->stream == TTG_STREAM_UNPACK && to < TTG_DATA_MOVERS)
        thread->hooks->finish_unpacking(thread);
    ttg_wait(thread, &(struct ttg_condition){TTG_WAIT_MAIL_ROOM, mailbox, sent + 1 - MAILBOX_WORDS, thread->site});
    log_mail(thread, TTG_EVENT_MAIL_SEND, mailbox);
    mail[mailbox][sent % MAILBOX_WORDS] = word;
    atomic_store(&block->mail_sent[mailbox], sent + 1);
    /* Each read_tile_value sends mail within compute, also in a loop that only polls. */
    if (thread->processor != TTG_COMPUTE || to < TTG_DATA_MOVERS)
        ttg_note_progress(thread);
    ttg_wake_others(thread);
}

static struct ttg_condition next_word(const struct ttg_thread *thread, uint32_t mailbox)
{
    return (struct ttg_condition){TTG_WAIT_MAIL, mailbox, atomic_load(&thread->view.block->mail_taken[mailbox]) + 1,
                                  thread->site};
}

uint32_t ttk_mail_receive(uint32_t from)
{
    struct ttg_thread *thread = TTG_ENTER();
    const uint32_t mailbox = mailbox_of(thread, from, thread->stream);
    const struct ttg_condition arrived = next_word(thread, mailbox);
    ttg_wait(thread, &arrived);
    ttg_window_note_signal();
    log_mail(thread, TTG_EVENT_MAIL_RECEIVE, mailbox);
    const uint32_t word = mail[mailbox][(arrived.value - 1) % MAILBOX_WORDS];
    atomic_store(&thread->view.block->mail_taken[mailbox], arrived.value);
    ttg_wake_others(thread);
    return word;
}

bool ttk_mail_is_waiting(uint32_t from)
{
    struct ttg_thread *thread = TTG_ENTER_POLL();
    const struct ttg_condition arrived = next_word(thread, mailbox_of(thread, from, thread->stream));
    ttg_own_work_poll(thread, TTG_MAX_CBS + from);
    if (!ttg_holds(thread, &arrived))
        ttg_give_way(thread);
    return ttg_holds(thread, &arrived);
}
