/* Findings that a thread makes about its own kernel. They wait in the control block for the daemon. */
#include <stdarg.h>
#include <stdio.h>

#include "core/worker.h"
#include "proto/shared/futex.h"

/* Notes and warnings leave room for errors, and those for the one that ends the program. */
static uint32_t room_for(enum ttg_level level) { return TTG_THREAD_FINDINGS - (level == TTG_ERROR ? 1 : 4); }

static void record(struct ttg_thread *thread, uint32_t room, enum ttg_level level, struct ttg_blame blame,
                   const char *format, va_list arguments)
{
    struct ttg_finding *findings = thread->view.block->findings[thread->processor];
    uint32_t count = atomic_load(&thread->shared->finding_count);
    if (count >= room)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (findings[i].code == blame.code && findings[i].level == level && findings[i].sites[0].offset == blame.site)
            return;
    struct ttg_site site = {(uint16_t)thread->core, (uint16_t)thread->processor, blame.site};
    struct ttg_site other = {site.core, site.processor, blame.other};
    findings[count] = (struct ttg_finding){.code = blame.code,
                                           .level = level,
                                           .time_ns = ttg_now_ns(),
                                           .site_count = blame.other ? 2 : 1,
                                           .sites = {site, other}};
    vsnprintf(findings[count].text, TTG_FINDING_TEXT, format, arguments);
    atomic_store(&thread->shared->finding_count, count + 1);
}

void ttg_report(struct ttg_thread *thread, enum ttg_level level, struct ttg_blame blame, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(thread, room_for(level), level, blame, format, arguments);
    va_end(arguments);
}

void ttg_fault(struct ttg_thread *thread, struct ttg_blame blame, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(thread, TTG_THREAD_FINDINGS, TTG_ERROR, blame, format, arguments);
    va_end(arguments);
    ttg_leave(thread, TTG_FAULTED);
}
