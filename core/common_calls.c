/* Arguments, facts about the core, and the other small calls that every kernel may make. */
#include <sched.h>
#include <string.h>

#include "chip/format.h"
#include "core/checks/cb_window.h"
#include "core/compute/buffers.h"
#include "core/worker.h"
#include "proto/shared/segments.h"

_Static_assert((int)TTK_ZEROS_BASE == TTG_L1_ZEROS && (int)TTK_ZEROS_SIZE == TTG_L1_ZEROS_BYTES &&
                   (int)TTK_WALL_CLOCK == TTG_L1_WALL_CLOCK,
               "kernels and the daemon agree on the firmware's addresses");

const struct ttk_core *ttk_this_core(void)
{
    static _Thread_local struct ttk_core core;
    struct ttg_thread *thread = &ttg_self;
    const struct ttg_chip *chip = thread->chip;
    struct ttg_xy logical = ttg_core_logical(chip, thread->core);
    core = (struct ttk_core){
        .logical_x = logical.x,
        .logical_y = logical.y,
        .relative_x = logical.x - thread->launch->first_core.x,
        .relative_y = logical.y - thread->launch->first_core.y,
        .noc_x = chip->arch->virtual_x[logical.x],
        .noc_y = chip->arch->virtual_y[logical.y],
        .noc = thread->launch->noc,
        .dram_banks = chip->arch->dram_banks,
        .l1_banks = chip->cores,
        .dram_alignment = chip->arch->dram_alignment,
        .max_packet_bytes = chip->arch->max_packet_bytes,
    };
    return &core;
}

static uint32_t arg_address(const struct ttg_thread *thread, bool common, uint32_t index)
{
    return (common ? thread->launch->common_args : thread->launch->args) + 4 * index;
}

static _Noreturn void fail_argument(struct ttg_thread *thread, const char *kind, uint32_t index, uint32_t given,
                                    const char *remark)
{
    struct ttg_xy at = ttg_core_logical(thread->chip, thread->core);
    ttg_fault(thread, ttg_here(thread, TTG_ARG_MISMATCH),
              "{0} reads %s argument %u on core (%u,%u), which was given %u argument%s.%s", kind, index, at.x, at.y,
              given, ttg_plural(given), remark);
}

void ttg_check_argument(struct ttg_thread *thread, bool common, uint32_t index)
{
    uint32_t given = common ? thread->launch->common_arg_count : thread->launch->arg_count;
    if (index >= given)
        fail_argument(thread, common ? "common runtime" : "runtime", index, given, common ? "" : "{args}");
}

uint32_t ttk_arg(bool common, uint32_t index)
{
    struct ttg_thread *thread = TTG_ENTER();
    ttg_check_argument(thread, common, index);
    return *(const uint32_t *)(uintptr_t)arg_address(thread, common, index);
}

uint32_t ttk_arg_address(bool common, uint32_t index) { return arg_address(TTG_ENTER(), common, index); }

const uint32_t *ttk_compile_time_args(uint32_t index, uint32_t count)
{
    struct ttg_thread *thread = TTG_ENTER();
    uint32_t given = thread->launch->compile_time_arg_count;
    if ((uint64_t)index + count > given)
        fail_argument(thread, "compile-time", index > given ? index : given, given, "");
    return &thread->launch->compile_time_args[index];
}

struct ttk_cb_interface *ttk_cb_pointers(uint32_t cb)
{
    struct ttg_thread *thread = TTG_ENTER();
    if (cb >= thread->chip->arch->cbs)
        ttg_cb(thread, cb);
    if (thread->processor == TTG_COMPUTE)
        ttg_finish_waits_on(&ttg_engine, cb);
    thread->cb_windows[cb].pointer_taken = true;
    return &thread->cb_pointers[cb];
}

uint32_t ttk_cb_format(uint32_t cb)
{
    return cb < TTG_MAX_CBS && ttg_self.cbs[cb].pages ? ttg_self.cbs[cb].format : TTG_NO_FORMAT;
}

uint32_t ttk_tile_bytes(uint32_t format)
{
    const struct ttg_format_info *info = ttg_format_info(format);
    return info ? info->tile_bytes : 0;
}

void ttg_give_way(struct ttg_thread *thread)
{
    if (thread->processor == TTG_COMPUTE)
        ttg_compute_drain(thread, &(struct ttg_condition){0});
    ttg_noc_announce(thread);
    sched_yield();
}

/* Kernels also make this call outside any loop, where giving up the processor would only cost a switch. */
void ttk_yield(void)
{
    static _Thread_local uint32_t calls_at_last_yield;
    struct ttg_thread *thread = TTG_ENTER_POLL();
    ttg_window_note_signal();
    if (calls_at_last_yield == thread->calls)
        ttg_give_way(thread);
    calls_at_last_yield = thread->calls;
}

static void log_zone(struct ttg_thread *thread, enum ttg_event_kind kind, const char *name)
{
    if (!thread->options.events)
        return;
    struct ttg_event event = {.kind = (uint8_t)kind, .stream = ttg_main_stream(thread), .site = thread->site};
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
