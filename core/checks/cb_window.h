/* The always-on check that a thread keeps to the pages that it has reserved or waited for.
 *
 * A page outside the window is still safe if other CB calls order it. So the core's threads keep small vector clocks,
 * and the verdict follows from what a thread knows, never from how far the others happen to have run. Whether the CB
 * has another side at all is known only at the end, so a stray access is left in the control block for the daemon. */
#pragma once
#include "core/cb.h"

void ttg_windows_begin(void);

/* Takes each CB call as it completes, before a push or pop moves the counter. */
void ttg_window_step(struct ttg_thread *thread, struct ttg_cb_step step);

struct ttg_page_use {
    enum ttg_cb_side side; /* the producer's for a store */
    uint32_t cb;
    uint32_t page; /* after the pointer */
    uint32_t address, site;
};

/* Checks an unpack or a pack. */
void ttg_window_use(struct ttg_thread *thread, struct ttg_page_use use);

/* Checks the local end of a transfer, which starts in the CB. */
void ttg_window_transfer(struct ttg_thread *thread, uint32_t cb, uint32_t address, uint32_t bytes, bool store);

/* The thread has read a semaphore, flag or mailbox, and so may know more than its CB calls show. */
void ttg_window_note_signal(void);
