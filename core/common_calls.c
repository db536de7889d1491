/* Facts about the core, and the other small calls that every kernel may make. */
#include <string.h>

#include "chip/format.h"
#include "core/checks/cb_window.h"
#include "proto/shared/segments.h"

_Static_assert((int)TTK_ZEROS_BASE == TTG_L1_ZEROS && (int)TTK_ZEROS_SIZE == TTG_L1_ZEROS_BYTES &&
                   (int)TTK_WALL_CLOCK == TTG_L1_WALL_CLOCK,
               "kernels and the daemon agree on the firmware's addresses");

const struct ttk_core *ttk_this_core(void) { return &ttg_self->facts; }

struct ttk_cb_interface *ttk_cb_pointers(uint32_t cb)
{
    struct ttg_thread *thread = TTG_ENTER();
    /* Kernels make buffer objects for an id that means "none", and never use them. */
    static _Thread_local struct ttk_cb_interface of_no_cb;
    if (cb >= TTG_MAX_CBS)
        return &of_no_cb;
    thread->cb_windows[cb].pointer_taken = true;
    thread->pointers_taken++;
    return &thread->cb_pointers[cb];
}

uint32_t ttk_cb_format(uint32_t cb)
{
    return cb < TTG_MAX_CBS && ttg_self->cbs[cb].pages ? ttg_self->cbs[cb].format : TTG_NO_FORMAT;
}

uint32_t ttk_cb_tile_bytes(uint32_t cb)
{
    const struct ttg_format_info *format = ttg_format_info(ttk_cb_format(cb));
    return format ? ttg_tile_bytes(format, ttg_self->cbs[cb].tile) : 0;
}

uint32_t ttk_cb_tile_height(uint32_t cb)
{
    return cb < TTG_MAX_CBS && ttg_self->cbs[cb].pages ? ttg_self->cbs[cb].tile.height : TTG_TILE_SIDE;
}

/* Kernels also make this call outside any loop, where giving up the processor would only cost a switch. */
void ttk_yield(void)
{
    struct ttg_thread *thread = TTG_ENTER_POLL();
    ttg_window_note_signal();
    if (thread->calls_at_last_yield == thread->calls)
        ttg_give_way(thread);
    thread->calls_at_last_yield = thread->calls;
}

static void log_zone(struct ttg_thread *thread, enum ttg_event_kind kind, const char *name)
{
    if (!thread->options.events)
        return;
    struct ttg_event event = {.kind = (uint8_t)kind, .stream = (uint8_t)thread->stream, .site = thread->site};
    memset(event.zone, 0, sizeof event.zone);
    memcpy(event.zone, name, strnlen(name, sizeof event.zone));
    TTG_LOG_EVENT(thread, event);
}

void ttk_zone_begin(const char *name) { log_zone(TTG_ENTER(), TTG_EVENT_ZONE_BEGIN, name); }
void ttk_zone_end(void) { log_zone(TTG_ENTER(), TTG_EVENT_ZONE_END, ""); }

void ttk_assert_failed(const char *condition)
{
    struct ttg_thread *thread = TTG_ENTER();
    ttg_fault(thread, ttg_here(thread, TTG_KERNEL_ASSERT), "ASSERT(%s) failed at {0}.", condition);
}

void ttk_unsupported(const char *what)
{
    struct ttg_thread *thread = TTG_ENTER();
    ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} uses %s, which ttgrid does not model.", what);
}
