/* Text from kernels, through a ring of bytes that the daemon empties. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/worker.h"

/* Once the thread is to stop, what has no room is dropped. It cannot leave from here, where stdio may hold a lock. */
static void put(struct ttg_thread *thread, const char *text, size_t length)
{
    struct ttg_thread_block *shared = thread->shared;
    char *ring = thread->view.block->prints[thread->processor];
    uint32_t printed = atomic_load(&shared->printed);
    for (size_t i = 0; i < length; i++) {
        for (uint32_t taken; printed - (taken = atomic_load(&shared->print_taken)) >= TTG_PRINT_BYTES;) {
            atomic_store(&shared->printed, printed);
            if (atomic_load(&thread->view.block->stop))
                return;
            ttg_await_daemon(thread, &shared->print_taken, taken);
        }
        ring[printed++ % TTG_PRINT_BYTES] = text[i];
    }
    atomic_store(&shared->printed, printed);
}

void ttg_print(struct ttg_thread *thread, const char *text, size_t length)
{
    if (thread->processor != TTG_COMPUTE) {
        put(thread, text, length);
        return;
    }
    for (const char *end = text + length; text < end;) {
        if (thread->open_line != thread->stream) {
            const char start[] = {'\n', (char)thread->stream};
            put(thread, thread->open_line ? start : start + 1, thread->open_line ? 2 : 1);
        }
        const char *newline = memchr(text, '\n', (size_t)(end - text)), *next = newline ? newline + 1 : end;
        put(thread, text, (size_t)(next - text));
        thread->open_line = newline ? 0 : (uint8_t)thread->stream;
        text = next;
    }
}

static ssize_t write_stream(void *cookie, const char *text, size_t length)
{
    (void)cookie;
    if (ttg_self->in_kernel)
        ttg_print(ttg_self, text, length);
    return (ssize_t)length;
}

int ttg_capture_stdio(void)
{
    FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_stream});
    if (!stream)
        return errno;
    /* A buffer would mix the threads' text. */
    setvbuf(stream, NULL, _IONBF, 0);
    stdout = stderr = stream;
    return 0;
}

void ttk_print(const char *text, uint32_t length) { ttg_print(TTG_ENTER_POLL(), text, length); }

void ttk_printf(const char *format, ...)
{
    TTG_ENTER_POLL();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stdout, format, arguments);
    va_end(arguments);
}
