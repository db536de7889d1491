#include "core/checks/frames.h"

#include <unwind.h>

struct walk {
    uint32_t *sites, count, capacity;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    const uintptr_t offset = _Unwind_GetIP(context) - ttg_self.module;
    if (offset >= ttg_self.module_bytes)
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
