#include "core/checks/gathers.h"

#include "core/cb.h"
#include "core/stacks.h"
#include "core/wrapping.h"

enum { SOURCES = 8, USE_BITS = 5, POINTS_OF_A_LINE = 5 };

/* A place in the code that loads. */
struct source {
    uint32_t site, address, value;
    uint32_t time, comparisons; /* at its last load */
};

/* How one use has moved with one source. A point is the source's value and the first address after it. */
struct line {
    uint32_t source_site, value, address;
    uint32_t stride, points;
    bool compared; /* between the last point's load and its use */
};

/* A place in the code that accesses or transfers. */
struct use {
    uint32_t site, time;
    bool store;
    struct line lines[SOURCES];
};

static _Thread_local struct {
    struct source sources[SOURCES];
    struct use uses[1 << USE_BITS];
    uint32_t time, comparisons, next_source;
} state;

void ttg_gathers_begin(void)
{
    if (state.time != 0)
        memset(&state, 0, sizeof state);
}

void ttg_gathers_see_comparison(void) { state.comparisons++; }

static void see_load(const void *pointer, size_t bytes, const void *return_address)
{
    const struct ttg_thread *thread = ttg_self;
    const uintptr_t address = (uintptr_t)pointer;
    if (!thread->options.check || address % bytes != 0 ||
        !(ttg_in_l1(address) || ttg_in_stacks(address) || ttg_in_module(thread, address)))
        return;
    const uint32_t site = (uint32_t)((uintptr_t)return_address - thread->module);
    const uint32_t value = bytes == 1   ? *(const volatile uint8_t *)pointer
                           : bytes == 2 ? *(const volatile uint16_t *)pointer
                                        : *(const volatile uint32_t *)pointer;
    uint32_t slot = 0;
    while (slot < SOURCES && state.sources[slot].site != site)
        slot++;
    if (slot == SOURCES)
        slot = state.next_source++ % SOURCES;
    state.sources[slot] = (struct source){site, (uint32_t)address, value, ++state.time, state.comparisons};
}

/* The compiler fixes these names. NOLINTBEGIN(bugprone-reserved-identifier) */
TTK_API void __sanitizer_cov_load1(const void *pointer) { see_load(pointer, 1, __builtin_return_address(0)); }
TTK_API void __sanitizer_cov_load2(const void *pointer) { see_load(pointer, 2, __builtin_return_address(0)); }
TTK_API void __sanitizer_cov_load4(const void *pointer) { see_load(pointer, 4, __builtin_return_address(0)); }
TTK_API void __sanitizer_cov_load8(const void *pointer) { see_load(pointer, 4, __builtin_return_address(0)); }
/* NOLINTEND(bugprone-reserved-identifier) */

static void add_point(struct line *line, const struct source *source, uint32_t address)
{
    const int64_t run = (int32_t)(source->value - line->value), rise = (int32_t)(address - line->address);
    if (line->source_site != source->site) {
        *line = (struct line){source->site, .points = 1};
    } else if (line->stride != 0 && rise == run * line->stride) {
        line->points += run != 0;
    } else {
        line->stride = run != 0 && rise % run == 0 && rise / run > 0 ? (uint32_t)(rise / run) : 0;
        line->points = line->stride != 0 ? 2 : 1;
    }
    line->value = source->value;
    line->address = address;
    line->compared = source->comparisons != state.comparisons;
}

/* Then the kernel may have chosen that CB from a table. */
static bool has_loaded_pointer_to(const struct ttg_thread *thread, const struct ttg_cb_config *config)
{
    for (const struct source *source = state.sources; config && source < state.sources + SOURCES; source++)
        if (ttg_is_cb_pointer(thread, config, source->value))
            return true;
    return false;
}

/* Two points make a line only if it starts at the pointer, steps by what is used, and leads to no other pointer. */
static struct ttg_stray_gather judge(const struct ttg_thread *thread, const struct line *before,
                                     const struct line *line, uint32_t bytes)
{
    const uint32_t base = line->address - line->stride * line->value;
    const struct ttg_cb_config *own = ttg_cb_holder(thread, base);
    if (!own || !thread->cb_windows[own - thread->cbs].pointer_taken ||
        ttg_cb_holds(own, line->address) == ttg_cb_holds(own, before->address))
        return (struct ttg_stray_gather){0};
    const struct line *stray = ttg_cb_holds(own, line->address) ? before : line;
    const struct ttg_cb_config *other = ttg_cb_holder(thread, stray->address);
    const bool at_other = ttg_is_cb_pointer(thread, other, stray->address);
    const bool is_line = ttg_is_cb_pointer(thread, own, base) ? line->points > 2 || (line->stride == bytes && !at_other)
                                                              : line->points >= POINTS_OF_A_LINE;
    /* That may be one loop over several whole CBs. */
    const bool counts_on = at_other && line->value == before->value + 1;
    return is_line && !counts_on && !line->compared && !before->compared && !has_loaded_pointer_to(thread, other)
               ? (struct ttg_stray_gather){own, stray->address}
               : (struct ttg_stray_gather){0};
}

struct ttg_stray_gather ttg_gathers_see_use(const struct ttg_thread *thread, uint32_t address, uint32_t bytes,
                                            bool store)
{
    struct ttg_stray_gather stray = {0};
    if (state.time == 0)
        return stray;
    struct use *use = &state.uses[(2 * thread->site + store) * 0x9E3779B1U >> (32 - USE_BITS)];
    if (use->site != thread->site || use->store != store)
        *use = (struct use){.site = thread->site, .store = store};
    for (uint32_t slot = 0; slot < SOURCES; slot++) {
        const struct source *source = &state.sources[slot];
        if (source->time <= use->time || source->address == address)
            continue;
        const struct line before = use->lines[slot];
        add_point(&use->lines[slot], source, address);
        if (use->lines[slot].points > 1 && !stray.own)
            stray = judge(thread, &before, &use->lines[slot], bytes);
    }
    use->time = state.time;
    return stray;
}
