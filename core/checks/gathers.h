/* A gather that leaves its circular buffer by a sum of integers. Such an address comes with no index, but it lies on a
 * line: the buffer's pointer, plus a stride times a value that the kernel has just loaded and has not compared.
 * Only clang shows every load. */
#pragma once
#include "core/thread.h"

void ttg_gathers_begin(void);

void ttg_gathers_see_comparison(void);

struct ttg_stray_gather {
    const struct ttg_cb_config *own; /* NULL if nothing has strayed */
    uint32_t address;                /* this use's, or that of the one before */
};

/* For an access or a transfer in L1, at thread->site. */
struct ttg_stray_gather ttg_gathers_see_use(const struct ttg_thread *thread, uint32_t address, uint32_t bytes,
                                            bool store);
