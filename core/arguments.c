#include "core/arguments.h"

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
