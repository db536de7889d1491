#include "core/checks/stray_transfers.h"

#include "core/cb.h"
#include "core/checks/gathers.h"

/* Of one CB, in one direction. */
struct transfers {
    struct last {
        uint32_t site, address, end, step;
        uint32_t progress, pointers_taken; /* by then */
    } last;
    /* The last that began at the CB's first byte. */
    struct opening {
        uint32_t site;
        uint32_t releases; /* the pushes, or the pops, before it */
        uint32_t from;     /* the CB that it stepped off, or TTG_MAX_CBS */
    } opening;
};

static _Thread_local struct transfers transfers[2][TTG_MAX_CBS];

void ttg_stray_transfers_begin(void) { memset(transfers, 0, sizeof transfers); }

static uint32_t stepped_off(const struct ttg_thread *thread, uint32_t onto, bool store)
{
    for (uint32_t cb = 0; cb < thread->chip->arch->cbs; cb++) {
        const struct last *last = &transfers[store][cb].last;
        if (last->site == thread->site && last->address + last->step == thread->cbs[onto].address &&
            last->progress == thread->progress && thread->cb_windows[onto].taken_at <= last->pointers_taken &&
            !ttg_cbs_overlap(&thread->cbs[cb], &thread->cbs[onto]) && !thread->cbs[cb].on_tensor)
            return cb;
    }
    return TTG_MAX_CBS;
}

static void report(struct ttg_thread *thread, struct opening stray, uint32_t cb, uint32_t other_site, bool store)
{
    ttg_report(thread, TTG_WARNING, (struct ttg_blame){TTG_BUFFER_OVERRUN, stray.site, other_site},
               "{0} steps off the end of CB %u, which has %u bytes, and %s the start of CB %u, %s. Bound the loop.",
               stray.from, thread->cbs[stray.from].bytes, store ? "fills" : "sends", cb,
               other_site ? "as {1} does" : "where it holds no page");
}

static void see_opening(struct ttg_thread *thread, uint32_t cb, bool store)
{
    struct transfers *own = &transfers[store][cb];
    const struct opening earlier = own->opening;
    own->opening = (struct opening){
        thread->site, atomic_load(&thread->view.block->cbs[cb].releases[store ? TTG_CB_PRODUCER : TTG_CB_CONSUMER]),
        stepped_off(thread, cb, store)};
    const bool steps = own->opening.from != TTG_MAX_CBS;
    const bool twice = earlier.site != 0 && earlier.site != thread->site && earlier.releases == own->opening.releases;
    const bool went_through =
        own->last.site == earlier.site && own->last.end == thread->cbs[cb].address + thread->cbs[cb].bytes;
    if (steps && ttg_cb_holds_pages(thread, own->opening.from) && !ttg_cb_holds_pages(thread, cb))
        report(thread, own->opening, cb, 0, store);
    else if (twice && steps && earlier.from == TTG_MAX_CBS)
        report(thread, own->opening, cb, earlier.site, store);
    else if (twice && !steps && earlier.from != TTG_MAX_CBS && !went_through)
        report(thread, earlier, cb, thread->site, store);
}

static void see_gather(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store)
{
    const struct ttg_stray_gather stray = ttg_gathers_see_use(thread, address, bytes, store);
    const struct ttg_cb_config *other = stray.own ? ttg_cb_holder(thread, stray.address) : NULL;
    if (other && !ttg_cbs_overlap(stray.own, other))
        ttg_report(
            thread, TTG_WARNING, (struct ttg_blame){TTG_BUFFER_OVERRUN, thread->site, 0},
            "{0} has a pointer into CB %td, which has %u bytes, and %s byte %d of it. That lies in CB %td. Bound "
            "the index.",
            stray.own - thread->cbs, stray.own->bytes, store ? "fills" : "sends",
            (int32_t)(stray.address - stray.own->address), other - thread->cbs);
}

void ttg_stray_transfers_see(struct ttg_thread *thread, uint32_t cb, uint32_t address, uint32_t bytes, bool store)
{
    see_gather(thread, address, bytes, store);
    if (address == thread->cbs[cb].address)
        see_opening(thread, cb, store);
    struct last *last = &transfers[store][cb].last;
    const uint32_t step = last->site == thread->site && address > last->address ? address - last->address : bytes;
    *last = (struct last){thread->site, address, address + bytes, step, thread->progress, thread->pointers_taken};
}
