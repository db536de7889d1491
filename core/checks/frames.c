#include "core/checks/frames.h"

#include <unwind.h>

struct walk {
    uint32_t *sites, count, capacity;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    const uintptr_t offset = _Unwind_GetIP(context) - ttg_self->module;
    if (offset >= ttg_self->module_bytes)
        return walk->count > 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
    walk->sites[walk->count++] = (uint32_t)offset;
    return walk->count == walk->capacity ? _URC_END_OF_STACK : _URC_NO_REASON;
}

uint32_t ttg_kernel_frames(uint32_t *sites, uint32_t capacity)
{
    struct walk walk = {sites, 0, capacity};
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.count;
}

void ttg_note_depth(struct ttg_thread *thread, uintptr_t stack)
{
    struct ttg_deepest_call *deepest = &thread->view.block->deepest[thread->stream];
    const uintptr_t bytes = thread->stack_limit + ttg_local_memory_bytes(thread) - stack;
    if (thread->stack_limit == 0 || thread->launch->stock || bytes <= deepest->host_bytes)
        return;
    /* A frame that is too deep by any measure is reported at once. */
    *deepest = (struct ttg_deepest_call){.host_bytes = stack < thread->stack_limit ? 0 : (uint32_t)bytes};
    ttg_kernel_frames(deepest->sites, TTG_KEPT_FRAMES);
}
