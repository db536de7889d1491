/* Text from kernels, through a ring of bytes that the daemon empties. */
#include <stdarg.h>
#include <stdio.h>

#include "core/worker.h"
#include "proto/shared/futex.h"

enum { ROOM_WAIT_NS = 10000000 };

void ttg_print(struct ttg_thread *thread, const char *text, uint32_t length)
{
    struct ttg_thread_block *shared = thread->shared;
    char *ring = thread->view.block->prints[thread->processor];
    uint32_t printed = atomic_load(&shared->printed);
    for (uint32_t i = 0; i < length; i++) {
        for (uint32_t taken; printed - (taken = atomic_load(&shared->print_taken)) >= TTG_PRINT_BYTES;) {
            if (atomic_load(&thread->view.block->stop))
                ttg_leave(thread, TTG_STOPPED);
            atomic_store(&shared->printed, printed);
            ttg_doorbell_alert(&thread->hub->doorbells[0]);
            ttg_futex_wait(&shared->print_taken, taken, ROOM_WAIT_NS);
        }
        ring[printed++ % TTG_PRINT_BYTES] = text[i];
    }
    atomic_store(&shared->printed, printed);
}

/* Printing is no progress, or a loop that only prints would never be stopped. */
void ttk_print(const char *text, uint32_t length) { ttg_print(TTG_ENTER_POLL(), text, length); }

void ttk_printf(const char *format, ...)
{
    struct ttg_thread *thread = TTG_ENTER_POLL();
    char text[TTG_PRINT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length > 0)
        ttg_print(thread, text, (uint32_t)length < sizeof text ? (uint32_t)length : sizeof text - 1);
}
