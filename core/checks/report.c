/* Findings that a thread makes about its own kernel. They go through a ring that the daemon empties. */
#include <stdarg.h>
#include <stdio.h>

#include "core/checks/frames.h"
#include "proto/shared/futex.h"

enum { REMEMBERED = 8192, MOST_PROBES = 16 };

/* What has been reported in this launch. It only spares work, since the daemon drops repeats too. */
static uint64_t reported[TTG_PROCESSORS][REMEMBERED];
static bool has_reported[TTG_PROCESSORS];

void ttg_reports_begin(void)
{
    if (has_reported[ttg_self->processor])
        memset(reported[ttg_self->processor], 0, sizeof *reported);
    has_reported[ttg_self->processor] = false;
}

static bool is_repeat(enum ttg_level level, struct ttg_blame blame)
{
    const uint64_t key = (uint64_t)blame.site << 32 | ((uint32_t)blame.code * TTG_LEVELS + (uint32_t)level + 1);
    const uint64_t home = key * 0x9E3779B97F4A7C15U >> 40;
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        uint64_t *entry = &reported[ttg_self->processor][(home + probe) % REMEMBERED];
        if (*entry == key)
            return true;
        if (*entry == 0) {
            *entry = key;
            has_reported[ttg_self->processor] = true;
            break;
        }
    }
    return false;
}

static void record(struct ttg_thread *thread, enum ttg_level level, struct ttg_blame blame, const char *format,
                   va_list arguments)
{
    if (is_repeat(level, blame))
        return;
    struct ttg_thread_block *shared = thread->shared;
    const uint32_t count = atomic_load(&shared->finding_count);
    for (uint32_t taken; count - (taken = atomic_load(&shared->findings_taken)) >= TTG_THREAD_FINDINGS;)
        ttg_await_daemon(thread, &shared->findings_taken, taken);
    struct ttg_site site = {(uint16_t)thread->core, (uint16_t)thread->processor, blame.site};
    struct ttg_site other = {site.core, site.processor, blame.other};
    struct ttg_finding *finding = &thread->view.block->findings[thread->processor][count % TTG_THREAD_FINDINGS];
    *finding = (struct ttg_finding){.code = blame.code,
                                    .level = level,
                                    .time_ns = ttg_now_ns(),
                                    .site_count = blame.other ? 2 : 1,
                                    .sites = {site, other}};
    uint32_t frames[1 + TTG_FINDING_CALLERS] = {0};
    if (ttg_kernel_frames(frames, 1 + TTG_FINDING_CALLERS) > 1 && frames[0] == blame.site)
        memcpy(finding->callers, frames + 1, sizeof finding->callers);
    vsnprintf(finding->text, TTG_FINDING_TEXT, format, arguments);
    atomic_store(&shared->finding_count, count + 1);
}

void ttg_report(struct ttg_thread *thread, enum ttg_level level, struct ttg_blame blame, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(thread, level, blame, format, arguments);
    va_end(arguments);
}

void ttg_fault(struct ttg_thread *thread, struct ttg_blame blame, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(thread, TTG_ERROR, blame, format, arguments);
    va_end(arguments);
    ttg_leave(thread, TTG_FAULTED);
}

void ttg_fault_unless_stock(struct ttg_thread *thread, struct ttg_blame blame, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(thread, TTG_ERROR, blame, format, arguments);
    va_end(arguments);
    if (!thread->launch->stock)
        ttg_leave(thread, TTG_FAULTED);
}

void ttg_report_deep_stack(struct ttg_thread *thread, uintptr_t stack)
{
    uint32_t available = ttg_local_memory_bytes(thread);
    double used = (double)(thread->stack_limit - stack + available);
    thread->stack_limit = 0;
    ttg_report(thread, TTG_WARNING, ttg_here(thread, TTG_STACK_OVERFLOW),
               "At {0} the kernel has about %.1f KiB of locals, as the host lays them out. A %s %s processor has %u "
               "KiB of local memory in all.",
               used / 1024, thread->chip->arch->title, thread->processor == TTG_COMPUTE ? "compute" : "data-movement",
               available / 1024);
}
