/* A core's three kernels taking turns on the compute thread, the data movers as coroutines. One runs until it has to
 * wait, and the thread parks only when none can go on. That spares most switches between threads, which cost more than
 * a tile's arithmetic. The daemon still sees three threads, which park and wake together. */
#pragma once
#include "core/thread.h"

/* Called once, on the compute thread. `launch` runs a processor's kernel. Returns 0 or an errno. */
int ttg_one_thread_create(void (*launch)(enum ttg_processor processor));

/* Returns when the launch's kernels have all ended. */
void ttg_one_thread_run(struct ttg_core_view core);

/* Lets the next kernel that can go on do so, or else parks the thread once. The caller tests again afterwards. */
void ttg_one_thread_wait(struct ttg_thread *thread, const struct ttg_condition conditions[TTG_TRISCS]);

/* The same for a caller that waits for nothing. It returns at once if no other can go on. */
void ttg_one_thread_pass(struct ttg_thread *thread);
