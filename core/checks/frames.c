#include "core/checks/frames.h"

#include <unwind.h>

/* Less than LEAST_ARRAY_BYTES below a frame may be the arguments of a call. */
enum { LEAST_ARRAY_BYTES = 128 };

/* The stack pointer at the entry of each function that a processor is in, as a ring. Whatever lies between that and the
 * next frame was allocated as the function ran. */
static struct entries {
    _Alignas(64) uint32_t count;
    uintptr_t stacks[TTG_KEPT_FRAMES];
} entries[TTG_STREAMS];

struct walk {
    uint32_t *sites, count, capacity;
    uintptr_t stacks[TTG_KEPT_FRAMES];
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    const uintptr_t address = _Unwind_GetIP(context);
    if (!ttg_in_module(ttg_self, address))
        return walk->count > 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
    walk->stacks[walk->count % TTG_KEPT_FRAMES] = _Unwind_GetCFA(context);
    walk->sites[walk->count++] = (uint32_t)(address - ttg_self->module);
    return walk->count == walk->capacity ? _URC_END_OF_STACK : _URC_NO_REASON;
}

uint32_t ttg_kernel_frames(uint32_t *sites, uint32_t capacity)
{
    struct walk walk = {.sites = sites, .capacity = capacity};
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.count;
}

static uintptr_t entry_of(const struct ttg_thread *thread, uint32_t calls_out)
{
    const struct entries *own = &entries[thread->stream];
    return own->stacks[(own->count - 1 - calls_out) % TTG_KEPT_FRAMES];
}

/* A frame that is not instrumented has no entry. */
static void weigh_variable_arrays(const struct ttg_thread *thread, const struct walk *walk,
                                  struct ttg_deepest_call *deepest)
{
    for (uint32_t frame = 0, calls_out = 0; frame < walk->count; frame++) {
        const uintptr_t entry = entry_of(thread, calls_out);
        const uintptr_t top =
            frame + 1 < walk->count ? walk->stacks[frame + 1] : thread->stack_limit + ttg_local_memory_bytes(thread);
        if (entry < walk->stacks[frame] || entry >= top)
            continue;
        calls_out++;
        if (entry - walk->stacks[frame] >= LEAST_ARRAY_BYTES) {
            deepest->variable_bytes += (uint32_t)(entry - walk->stacks[frame]);
            deepest->variable_site = walk->sites[frame];
        }
    }
}

static void note_depth(struct ttg_thread *thread, uintptr_t stack, const void *return_address)
{
    struct ttg_deepest_call *deepest = &thread->view.block->deepest[thread->stream];
    const uintptr_t top = thread->stack_limit + ttg_local_memory_bytes(thread);
    if (stack < thread->stack_limit) {
        *deepest = (struct ttg_deepest_call){0};
        thread->site = (uint32_t)((uintptr_t)return_address - thread->module);
        ttg_report_deep_stack(thread, stack);
    } else if (thread->stack_limit != 0 && !thread->launch->stock && top - stack > deepest->host_bytes) {
        *deepest = (struct ttg_deepest_call){0};
        struct walk walk = {.sites = deepest->sites, .capacity = TTG_KEPT_FRAMES};
        _Unwind_Backtrace(visit_frame, &walk);
        deepest->host_bytes = (uint32_t)(top - (walk.count > 0 ? walk.stacks[0] : stack));
        weigh_variable_arrays(thread, &walk, deepest);
    }
}

void ttg_frames_enter(struct ttg_thread *thread, uintptr_t stack, const void *return_address)
{
    struct entries *own = &entries[thread->stream];
    own->stacks[own->count++ % TTG_KEPT_FRAMES] = stack;
    note_depth(thread, stack, return_address);
}

void ttg_frames_leave(const struct ttg_thread *thread) { entries[thread->stream].count--; }

void ttg_frames_see_access(struct ttg_thread *thread, uintptr_t address, const void *return_address)
{
    if (address < entry_of(thread, 0) && address >= (uintptr_t)__builtin_frame_address(0))
        note_depth(thread, address, return_address);
}
