/* The unpack, math and pack processors of a compute kernel: three coroutines of the compute thread. One runs until it
 * has to wait, and then the next that can. The thread parks only when none can. */
#pragma once
#include "core/thread.h"

/* Called once, on the compute thread. Returns 0 or an errno. */
int ttg_triscs_create(void);

/* Runs the three passes of a kernel until all have returned. */
void ttg_triscs_run(struct ttg_thread *thread, ttg_kernel_entry *const entries[TTG_TRISCS]);

/* Returns at once unless a processor calls it. Then all three are dropped, and the thread leaves its kernel. */
void ttg_triscs_abandon(const struct ttg_thread *thread);

/* Blocks the caller alone. A wait for another of the three gives `is_over`, and its condition only names it. */
void ttg_trisc_wait(struct ttg_thread *thread, const struct ttg_condition *condition, bool (*is_over)(void));

/* Lets the next of the others that can run do so. Returns false if there was none. */
bool ttg_trisc_pass(struct ttg_thread *thread);

/* What a processor that cannot run waits for, or else TTG_WAIT_NONE. */
enum ttg_wait_kind ttg_trisc_obstacle(const struct ttg_thread *thread, enum ttg_stream stream);

/* The lowest address of the running processor's stack, or 0 if the caller is none of the three. */
uintptr_t ttg_trisc_stack(const struct ttg_thread *thread);
