#include "core/checks/indexing.h"

#include <stdio.h>

#include "core/cb.h"
#include "core/checks/gathers.h"

enum { PLACE_BITS = 5, SEEN_BITS = 12, STEPS_OF_A_WALK = 3, KEPT_INDICES = 4 };

struct access {
    uint32_t site, address, bytes;
    uint32_t base; /* by the latest index, which may have been for another pointer */
    bool store;
    bool indexed; /* no other access has come since that index */
};

/* A place in the code. Its index is believed once two accesses have given the same base, or the kernel's pointer. */
struct place {
    struct access last;
    uint32_t progress, pointers_taken, functions; /* by then */
    const struct ttg_cb_config *home;             /* of the last access */
    const struct ttg_cb_config *cb; /* that of the base, if it has come twice and the thread has a pointer there */
    bool repeated, confirmed;
    bool at_pointer;              /* the last base was the kernel's pointer into the home */
    uint32_t steps, longest_step; /* of its walk, while that has only gone up */
};

struct stray {
    struct access first; /* its site is 0 if there is none */
    const struct ttg_cb_config *own;
    uint32_t last_address;
    uint32_t step; /* with which it left the CB and went on, or 0 if it jumped */
    bool sure;
};

static _Thread_local struct {
    uint32_t indices[KEPT_INDICES], index_count; /* a ring */
    uint32_t functions;
    bool index_is_new;
    struct place places[1 << PLACE_BITS];
    uint64_t seen[(1 << SEEN_BITS) / 64]; /* by a hash of the site */
    struct stray stray;
} state;

void ttg_indexing_begin(void) { memset(&state, 0, sizeof state); }
void ttg_indexing_enter_function(void) { state.functions++; }

/* A load or a store through the pointer wraps (core/wrapping.h), but nothing sees it being compared. */
static void note_wrapping_step(struct ttg_thread *thread, const void *return_address)
{
    if (thread->options.check && !thread->launch->stock)
        ttg_report(thread, TTG_NOTE,
                   (struct ttg_blame){TTG_UNSUPPORTED, (uint32_t)((uintptr_t)return_address - thread->module), 0},
                   "{0} moves a pointer back by an unsigned step. Its loads and stores are the chip's, but it has 64 "
                   "bits in a comparison or a difference. Give the step a signed type.");
}

/* The compiler fixes this name. NOLINTNEXTLINE(bugprone-reserved-identifier) */
TTK_API void __sanitizer_cov_trace_gep(uintptr_t index)
{
    state.indices[state.index_count++ % KEPT_INDICES] = (uint32_t)index;
    state.index_is_new = true;
    if (index > INT32_MAX && index <= UINT32_MAX)
        note_wrapping_step(ttg_self, __builtin_return_address(0));
}

static uint32_t recent_index(uint32_t before) { return state.indices[(state.index_count - 1 - before) % KEPT_INDICES]; }

/* A copy loads and stores at one site. */
static bool is_same_place(const struct access *a, const struct access *b)
{
    return a->site == b->site && a->store == b->store;
}

static const struct ttg_cb_window *window_of(const struct ttg_thread *thread, const struct ttg_cb_config *config)
{
    return &thread->cb_windows[config - thread->cbs];
}

/* One loop may go over several whole CBs on purpose. */
static bool has_covered_cb(const struct ttg_thread *thread, const struct stray *stray)
{
    const struct ttg_cb_config *last = ttg_cb_holder(thread, stray->last_address);
    return stray->step != 0 && last && !ttg_cb_holds(last, stray->last_address + stray->step);
}

void ttg_indexing_flush(struct ttg_thread *thread)
{
    const struct stray stray = state.stray;
    state.stray.first.site = 0;
    if (stray.first.site == 0 || has_covered_cb(thread, &stray))
        return;
    const uint32_t address = stray.first.address, other = ttg_cb_at(thread, address);
    char neighbour[16] = "";
    if (other < TTG_MAX_CBS)
        snprintf(neighbour, sizeof neighbour, ", in CB %u", other);
    ttg_report(thread, stray.sure ? TTG_ERROR : TTG_WARNING,
               (struct ttg_blame){TTG_BUFFER_OVERRUN, stray.first.site, 0},
               "{0} has a pointer into CB %td, which has %u bytes, and %s byte %d of it. That lies %s it%s. Bound the "
               "%s.",
               stray.own - thread->cbs, stray.own->bytes, stray.first.store ? "writes" : "reads",
               (int32_t)(address - stray.own->address), address < stray.own->address ? "before" : "behind", neighbour,
               stray.step ? "loop" : "index");
}

/* A tensor may be larger than its CB, and so may another CB on the same memory. The page behind any other CB is checked
 * whether or not there is an index. */
static bool is_astray(const struct ttg_thread *thread, const struct ttg_cb_config *own, uint32_t address)
{
    for (uint32_t cb = 0; cb < thread->chip->arch->cbs; cb++)
        if (ttg_cb_holds(&thread->cbs[cb], address) && ttg_cb_holds(&thread->cbs[cb], own->address))
            return false;
    return ttg_cb_holder(thread, address) ||
           (!own->on_tensor && address - own->address >= own->bytes + own->page_bytes);
}

static void suspect(const struct ttg_thread *thread, struct stray stray)
{
    stray.last_address = stray.first.address;
    if (is_same_place(&state.stray.first, &stray.first))
        state.stray.sure |= stray.sure && state.stray.step == 0;
    else if (state.stray.first.site == 0 && stray.own && is_astray(thread, stray.own, stray.first.address))
        state.stray = stray;
}

static void follow_stray(const struct ttg_thread *thread, const struct access *access)
{
    struct stray *stray = &state.stray;
    if (access->address - stray->last_address > stray->step) {
        stray->first.site = has_covered_cb(thread, stray) ? 0 : stray->first.site;
        stray->step = 0;
    }
    stray->last_address = access->address;
}

/* An index that only reads on past the end often fetches a value that is dropped. */
static void suspect_index(const struct ttg_thread *thread, const struct place *place, struct access access)
{
    const bool in_order =
        access.address == place->cb->address + place->cb->bytes && place->last.address + access.bytes == access.address;
    suspect(thread,
            (struct stray){access, place->cb, .step = in_order ? access.bytes : 0, .sure = access.store || !in_order});
}

/* A negative index must have been in the base's CB, since a pointer to the end of one CB points into the next. */
static void see_same_base(const struct ttg_thread *thread, struct place *place, const struct access *access)
{
    if (!place->repeated) {
        const struct ttg_cb_config *cb = ttg_cb_holder(thread, access->base);
        place->cb = cb && window_of(thread, cb)->pointer_taken ? cb : NULL;
        place->repeated = true;
    }
    if (!place->cb)
        return;
    const bool inside = ttg_cb_holds(place->cb, access->address),
               was_inside = ttg_cb_holds(place->cb, place->last.address);
    if (inside && !was_inside && !place->confirmed)
        suspect_index(thread, place, place->last);
    place->confirmed |=
        inside || was_inside || (access->address > access->base && ttg_is_cb_pointer(thread, place->cb, access->base));
    if (!inside && place->confirmed)
        suspect_index(thread, place, *access);
}

static void see_first_access(const struct ttg_thread *thread, const struct access *access)
{
    const struct ttg_cb_config *own = access->indexed ? ttg_cb_holder(thread, access->base) : NULL;
    if (access->address > access->base && ttg_is_cb_pointer(thread, own, access->base) &&
        !ttg_cb_holds(own, access->address))
        suspect(thread, (struct stray){*access, own, .sure = false});
}

static bool has_called_on(const struct ttg_thread *thread, uint32_t cb)
{
    const struct ttg_cb_block *shared = &thread->view.block->cbs[cb];
    return shared->last_site[TTG_CB_PUSH][thread->processor] || shared->last_site[TTG_CB_POP][thread->processor];
}

/* Whether an earlier index leads from the CB's pointer to the base, as that of a table's row does. */
static bool is_row_of(const struct ttg_thread *thread, const struct ttg_cb_config *config, const struct access *access)
{
    for (uint32_t before = 1; before < KEPT_INDICES; before++)
        if ((int32_t)recent_index(before) > 0 &&
            ttg_is_cb_pointer(thread, config, access->base - recent_index(before) * access->bytes))
            return true;
    return false;
}

static bool is_stray_row(const struct ttg_thread *thread, const struct place *place, const struct access *access)
{
    const struct ttg_cb_config *other = ttg_cb_holder(thread, access->base);
    return access->indexed && is_row_of(thread, place->home, access) &&
           !ttg_is_cb_pointer(thread, other, access->base) && !is_row_of(thread, other, access);
}

/* With no index, a jump looks like a change of pointers. It is none if it lands in a CB that the thread has no pointer
 * to, or has given up, or if it loads what nothing has written. */
static bool lands_astray(const struct ttg_thread *thread, const struct place *place, const struct access *access)
{
    const uint32_t home = (uint32_t)(place->home - thread->cbs), other = ttg_cb_at(thread, access->address);
    if (other == TTG_MAX_CBS || thread->cbs[other].on_tensor || !thread->cb_windows[home].pointer_taken ||
        ttg_cb_is_aliased(thread, other) || ttg_is_cb_pointer(thread, &thread->cbs[other], access->address))
        return false;
    if (!ttg_cb_holds_pages(thread, other) &&
        (!ttg_cb_is_pointer_taken(thread, other) || (ttg_cb_holds_pages(thread, home) && has_called_on(thread, other))))
        return true;
    return !access->store && thread->shadow && thread->shadow[access->address] == TTG_MARK_CB + other &&
           thread->shadow[place->last.address] == TTG_DEFINED && place->pointers_taken == thread->pointers_taken &&
           place->functions == state.functions;
}

/* A kernel that has filled and pushed one CB may move its pointer to the next, and then looks just like one that walks
 * on. */
static void see_departure(const struct ttg_thread *thread, const struct place *place, const struct access *access)
{
    const bool may_have_moved = place->progress != thread->progress &&
                                ttg_is_cb_pointer(thread, ttg_cb_holder(thread, access->address), access->address);
    if (place->at_pointer && access->indexed && access->address > access->base &&
        ttg_is_cb_pointer(thread, place->home, access->base) && access->base != place->last.base)
        suspect(thread, (struct stray){*access, place->home, .sure = true});
    else if (place->steps >= STEPS_OF_A_WALK && access->address - place->last.address == place->longest_step &&
             window_of(thread, place->home)->pointer_taken && !may_have_moved)
        suspect(thread, (struct stray){*access, place->home, .step = place->longest_step, .sure = false});
    else if (is_stray_row(thread, place, access) || lands_astray(thread, place, access))
        suspect(thread, (struct stray){*access, place->home, .sure = false});
}

static void see_again(const struct ttg_thread *thread, struct place *place, const struct access *access)
{
    const bool new_pointer = place->pointers_taken != thread->pointers_taken;
    const bool moved = new_pointer && place->cb && access->address == place->cb->address + place->cb->bytes;
    if (access->base != place->last.base || moved) {
        place->cb = NULL;
        place->repeated = place->confirmed = false;
    } else if (access->address != place->last.address) {
        see_same_base(thread, place, access);
    }
    const bool leaves = place->home && !ttg_cb_holds(place->home, access->address);
    if (new_pointer || place->functions != state.functions || access->address < place->last.address)
        place->steps = place->longest_step = 0;
    if (leaves) {
        see_departure(thread, place, access);
        place->home = ttg_cb_holder(thread, access->address);
        place->steps = place->longest_step = 0;
    } else if (!new_pointer && access->address > place->last.address) {
        const uint32_t step = access->address - place->last.address;
        place->steps++;
        place->longest_step = step > place->longest_step ? step : place->longest_step;
    }
}

void ttg_indexing_see(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store, bool one_value)
{
    const uint32_t base = one_value ? address - recent_index(0) * bytes : address;
    const struct access access = {thread->site, address, bytes, base, store, one_value && state.index_is_new};
    const uint32_t hash = (2 * access.site + store) * 0x9E3779B1U >> (32 - SEEN_BITS);
    struct place *place = &state.places[hash >> (SEEN_BITS - PLACE_BITS)];
    if (is_same_place(&state.stray.first, &access))
        follow_stray(thread, &access);
    if (is_same_place(&place->last, &access)) {
        see_again(thread, place, &access);
    } else {
        const bool is_first = !(state.seen[hash / 64] >> hash % 64 & 1);
        state.seen[hash / 64] |= 1ULL << hash % 64;
        if (is_first)
            see_first_access(thread, &access);
        place->home = place->home && ttg_cb_holds(place->home, address) ? place->home : ttg_cb_holder(thread, address);
        *place = (struct place){.home = place->home};
    }
    const struct ttg_stray_gather gather = ttg_gathers_see_use(thread, address, bytes, store);
    if (gather.own)
        suspect(thread,
                (struct stray){{access.site, gather.address, bytes, .store = store}, gather.own, .sure = false});
    state.index_is_new = false;
    place->last = access;
    place->at_pointer = access.indexed && ttg_is_cb_pointer(thread, place->home, access.base);
    place->progress = thread->progress;
    place->pointers_taken = thread->pointers_taken;
    place->functions = state.functions;
}
