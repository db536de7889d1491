#include "core/checks/indexing.h"

#include <stdio.h>

#include "core/cb.h"

enum { PLACE_BITS = 5 };

/* A place in the code. The latest index may have been for another pointer, so it counts only once two accesses with
 * different indices have given the same base. */
struct place {
    uint32_t site;
    uint32_t address, base, calls;  /* at its last access */
    const struct ttg_cb_config *cb; /* that of the base, if it has come twice and the thread has a pointer there */
    bool repeated, confirmed;
};

static _Thread_local struct {
    uint32_t index;
    struct place places[1 << PLACE_BITS];
    struct stray {
        uint32_t site, base, address, end; /* site is 0 if there is none */
        bool store, in_order;              /* it came from the CB's last value, and went on without a gap */
    } stray;
} state;

void ttg_indexing_begin(void) { memset(&state, 0, sizeof state); }

/* The compiler fixes these names. NOLINTBEGIN(bugprone-reserved-identifier) */
TTK_API void __sanitizer_cov_trace_gep(uintptr_t index) { state.index = (uint32_t)index; }
TTK_API void __sanitizer_cov_trace_pc(void) {}
/* NOLINTEND(bugprone-reserved-identifier) */

void ttg_indexing_flush(struct ttg_thread *thread)
{
    const struct stray stray = state.stray;
    state.stray.site = 0;
    if (stray.site == 0)
        return;
    const uint32_t own = ttg_cb_at(thread, stray.base), other = ttg_cb_at(thread, stray.address);
    const uint32_t last = ttg_cb_at(thread, stray.end - 1);
    /* One loop may go over several whole CBs on purpose. */
    if (stray.in_order && last < TTG_MAX_CBS && stray.end == thread->cbs[last].address + thread->cbs[last].bytes)
        return;
    const struct ttg_cb_config *config = &thread->cbs[own];
    char neighbour[16] = "";
    if (other < TTG_MAX_CBS)
        snprintf(neighbour, sizeof neighbour, ", in CB %u", other);
    ttg_report(thread, stray.in_order && !stray.store ? TTG_WARNING : TTG_ERROR,
               (struct ttg_blame){TTG_BUFFER_OVERRUN, stray.site, 0},
               "{0} indexes a pointer into CB %u, which has %u bytes, and %s byte %d of it. That lies %s it%s. Bound "
               "the index.",
               own, config->bytes, stray.store ? "writes" : "reads", (int32_t)(stray.address - config->address),
               stray.address < config->address ? "before" : "behind", neighbour);
}

static bool holds(const struct ttg_cb_config *config, uint32_t address)
{
    return address - config->address < config->bytes;
}

/* A tensor may be larger than its CB. The page behind any other CB is checked whether or not there is an index. */
static bool is_astray(const struct ttg_thread *thread, const struct ttg_cb_config *own, uint32_t address)
{
    return ttg_cb_at(thread, address) < TTG_MAX_CBS ||
           (!own->on_tensor && address - own->address >= own->bytes + own->page_bytes);
}

static void judge(struct ttg_thread *thread, const struct place *place, uint32_t address, uint32_t bytes, bool store)
{
    struct stray *stray = &state.stray;
    if (stray->site == place->site) {
        stray->in_order &= address == stray->end;
        stray->end = address + bytes;
    } else if (stray->site == 0 && is_astray(thread, place->cb, address)) {
        const bool in_order = address == place->cb->address + place->cb->bytes && place->address + bytes == address;
        *stray = (struct stray){place->site, place->base, address, address + bytes, store, in_order};
    }
}

/* An access must have been in the base's CB, since a pointer to the end of one CB points into the next. */
static void see_same_base(struct ttg_thread *thread, struct place *place, uint32_t address, uint32_t bytes, bool store)
{
    if (!place->repeated) {
        const uint32_t cb = ttg_cb_at(thread, place->base);
        place->cb = cb < TTG_MAX_CBS && thread->cb_windows[cb].pointer_taken ? &thread->cbs[cb] : NULL;
        place->repeated = true;
    }
    if (!place->cb)
        return;
    const bool inside = holds(place->cb, address), was_inside = holds(place->cb, place->address);
    if (inside && !was_inside && !place->confirmed)
        judge(thread, place, place->address, bytes, store);
    place->confirmed |= inside || was_inside;
    if (!inside && place->confirmed)
        judge(thread, place, address, bytes, store);
}

void ttg_indexing_see(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store)
{
    struct place *place = &state.places[thread->site * 0x9E3779B1U >> (32 - PLACE_BITS)];
    const uint32_t base = address - state.index * bytes;
    /* A kernel that has filled one CB may have moved its pointer to the next. */
    const bool moved = place->cb && address == place->cb->address + place->cb->bytes && place->calls != thread->calls;
    if (place->site != thread->site || base != place->base || moved)
        *place = (struct place){.site = thread->site, .base = base};
    else if (address != place->address)
        see_same_base(thread, place, address, bytes, store);
    place->address = address;
    place->calls = thread->calls;
}
