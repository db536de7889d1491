#include "core/checks/indexing.h"

#include "core/cb.h"

enum { PLACE_BITS = 5 };

/* A place in the code. The latest index may have been for another pointer, so it counts only once two accesses with
 * different indices have given the same base. */
struct place {
    uint32_t site;
    uint32_t address, base, calls; /* at its last access */
    uint32_t low, high;            /* the extent of the base's CB; high is 0 until the base counts */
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
    const bool before = stray.address < config->address;
    ttg_report(thread, stray.in_order && !stray.store ? TTG_WARNING : TTG_ERROR,
               (struct ttg_blame){TTG_BUFFER_OVERRUN, stray.site, 0},
               "{0} indexes a pointer into CB %u, which has %u bytes, and %s byte %d of it. That lies %s it, in CB %u. "
               "Bound the index.",
               own, config->bytes, stray.store ? "writes" : "reads", (int32_t)(stray.address - config->address),
               before ? "before" : "behind", other);
}

static void judge(struct ttg_thread *thread, const struct place *place, uint32_t address, uint32_t bytes, bool store)
{
    if (place->high == 0 || (address >= place->low && address < place->high))
        return;
    struct stray *stray = &state.stray;
    if (stray->site == place->site) {
        stray->in_order &= address == stray->end;
        stray->end = address + bytes;
    } else if (stray->site == 0 && ttg_cb_at(thread, address) < TTG_MAX_CBS) {
        const bool in_order = address == place->high && place->address + bytes == address;
        *stray = (struct stray){place->site, place->base, address, address + bytes, store, in_order};
    }
}

/* One of the two accesses must be in the base's CB, since a pointer to the end of one CB points into the next. */
static void adopt_base(const struct ttg_thread *thread, struct place *place, uint32_t address)
{
    const uint32_t cb = ttg_cb_at(thread, place->base);
    const bool known = cb < TTG_MAX_CBS && !thread->cbs[cb].on_tensor && thread->cb_windows[cb].pointer_taken &&
                       (ttg_cb_at(thread, address) == cb || ttg_cb_at(thread, place->address) == cb);
    place->low = known ? thread->cbs[cb].address : 0;
    place->high = known ? place->low + thread->cbs[cb].bytes : 0;
}

void ttg_indexing_see(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store)
{
    struct place *place = &state.places[thread->site * 0x9E3779B1U >> (32 - PLACE_BITS)];
    if (place->site != thread->site)
        *place = (struct place){.site = thread->site};
    const uint32_t base = address - state.index * bytes;
    /* A kernel that has filled one CB may have moved its pointer to the next. */
    const bool moved = address == place->high && place->calls != thread->calls;
    if (base != place->base || moved) {
        place->high = 0;
    } else if (address != place->address) {
        if (place->high == 0) {
            adopt_base(thread, place, address);
            judge(thread, place, place->address, bytes, store);
        }
        judge(thread, place, address, bytes, store);
    }
    place->base = base;
    place->address = address;
    place->calls = thread->calls;
}
