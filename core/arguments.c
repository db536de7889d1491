#include "core/arguments.h"

#include <string.h>

#include "core/own_work.h"

static uint32_t arg_address(const struct ttg_thread *thread, bool common, uint32_t index)
{
    return (common ? thread->launch->common_args : thread->launch->args) + 4 * index;
}

static void report_argument(struct ttg_thread *thread, enum ttg_level level, const char *kind, uint32_t index,
                            uint32_t given)
{
    struct ttg_xy at = ttg_core_logical(thread->chip, thread->core);
    ttg_report(thread, level, ttg_here(thread, TTG_ARG_MISMATCH),
               "{0} reads %s argument %u on core (%u,%u), which was given %u argument%s.%s", kind, index, at.x, at.y,
               given, ttg_plural(given), strcmp(kind, "runtime") == 0 ? "{args}" : "");
    if (level == TTG_ERROR)
        ttg_leave(thread, TTG_FAULTED);
}

/* Stock kernels read all their arguments first, even on cores that get fewer because they use fewer. */
bool ttg_check_argument(struct ttg_thread *thread, bool common, uint32_t index)
{
    uint32_t given = common ? thread->launch->common_arg_count : thread->launch->arg_count;
    if (index >= given)
        report_argument(thread, thread->launch->stock ? TTG_WARNING : TTG_ERROR, common ? "common runtime" : "runtime",
                        index, given);
    return index < given;
}

uint32_t ttk_arg(bool common, uint32_t index)
{
    struct ttg_thread *thread = TTG_ENTER();
    if (thread->options.time)
        ttg_own_work_access(thread, thread->launch->args, sizeof(uint32_t), false);
    return ttg_check_argument(thread, common, index) ? *(const uint32_t *)(uintptr_t)arg_address(thread, common, index)
                                                     : 0;
}

uint32_t ttk_arg_address(bool common, uint32_t index) { return arg_address(TTG_ENTER(), common, index); }

const uint32_t *ttk_compile_time_args(uint32_t index, uint32_t count)
{
    struct ttg_thread *thread = TTG_ENTER();
    uint32_t given = thread->launch->compile_time_arg_count;
    if ((uint64_t)index + count > given)
        report_argument(thread, TTG_ERROR, "compile-time", index > given ? index : given, given);
    return &thread->launch->compile_time_args[index];
}
