#include "core/checks/cb_window.h"

#include <string.h>

#include "proto/shared/futex.h"

/* A clock counts the pushes and pops of the two data movers, the unpacker and the packer. Its last entry is 1 once a
 * signal has been read. */
enum { PACKER = TTG_PROCESSORS, ACTORS, SIGNALLED = ACTORS, CLOCK_ENTRIES, KEPT_RELEASES = 64 };

/* The last pushes or pops of each CB, shared by the core's threads. The CB's counter publishes them. */
static struct release {
    _Atomic uint32_t before, after; /* pages in all */
    _Atomic uint32_t actor, clock[CLOCK_ENTRIES];
} releases[TTG_MAX_CBS][TTG_CB_SIDES][KEPT_RELEASES];

static struct knowledge {
    uint32_t clocks[2][CLOCK_ENTRIES]; /* the second is the packer's */
    struct window {
        uint32_t given;    /* pages that this thread has pushed or popped */
        uint32_t held;     /* pages beyond those, by the call at site */
        uint32_t acquired; /* releases of the other side that it has taken in */
        uint32_t site;
    } windows[TTG_MAX_CBS][TTG_CB_SIDES];
} knowledge[TTG_PROCESSORS];

static struct knowledge *own_knowledge(void) { return &knowledge[ttg_self->processor]; }

static uint32_t peek(const _Atomic uint32_t *word) { return atomic_load_explicit(word, memory_order_relaxed); }
static void poke(_Atomic uint32_t *word, uint32_t value) { atomic_store_explicit(word, value, memory_order_relaxed); }
static bool is_less(uint32_t a, uint32_t b) { return (int32_t)(a - b) < 0; }

void ttg_windows_begin(void) { memset(own_knowledge(), 0, sizeof *knowledge); }
void ttg_window_note_signal(void) { own_knowledge()->clocks[0][SIGNALLED] = 1; }

static bool is_packer(const struct ttg_thread *thread, enum ttg_cb_side side)
{
    return thread->processor == TTG_COMPUTE && side == TTG_CB_PRODUCER;
}

/* The packer is given all that the unpacker knows, which can only hide a fault. */
static uint32_t *clock_of(const struct ttg_thread *thread, enum ttg_cb_side side)
{
    struct knowledge *own = own_knowledge();
    if (!is_packer(thread, side))
        return own->clocks[0];
    for (uint32_t i = 0; i < CLOCK_ENTRIES; i++)
        own->clocks[1][i] = own->clocks[0][i] > own->clocks[1][i] ? own->clocks[0][i] : own->clocks[1][i];
    return own->clocks[1];
}

/* The total that the other side must have reached before this side may have `pages` beyond its pointer. */
static uint32_t total_needed(const struct ttg_thread *thread, uint32_t cb, enum ttg_cb_side side, uint32_t pages)
{
    return own_knowledge()->windows[cb][side].given + pages - (side == TTG_CB_PRODUCER ? thread->cbs[cb].pages : 0);
}

/* The other side's first release from *next on that reaches the total, or the oldest that is kept, or NULL. */
static const struct release *find_release(const struct ttg_thread *thread, uint32_t cb, enum ttg_cb_side side,
                                          uint32_t total, uint32_t *next)
{
    uint32_t count = atomic_load_explicit(&thread->view.block->cbs[cb].releases[!side], memory_order_acquire);
    if (count - *next > KEPT_RELEASES)
        *next = count - KEPT_RELEASES;
    for (; *next != count; ++*next)
        if (!is_less(peek(&releases[cb][!side][*next % KEPT_RELEASES].after), total))
            return &releases[cb][!side][*next % KEPT_RELEASES];
    return NULL;
}

static void acquire(struct ttg_thread *thread, enum ttg_cb_side side, struct ttg_cb_step step)
{
    struct knowledge *own = own_knowledge();
    struct window *window = &own->windows[step.cb][side];
    if (step.pages < window->held)
        return;
    window->held = step.pages;
    window->site = step.site;
    uint32_t total = total_needed(thread, step.cb, side, step.pages);
    const struct release *release =
        is_less(0, total) ? find_release(thread, step.cb, side, total, &window->acquired) : NULL;
    uint32_t *clock = own->clocks[is_packer(thread, side)];
    for (uint32_t i = 0; release && i < CLOCK_ENTRIES; i++)
        clock[i] = peek(&release->clock[i]) > clock[i] ? peek(&release->clock[i]) : clock[i];
}

static bool is_ordered(const struct ttg_thread *thread, struct ttg_page_use use)
{
    uint32_t total = total_needed(thread, use.cb, use.side, use.page + 1);
    if (!is_less(0, total))
        return true; /* the first fill */
    uint32_t next = own_knowledge()->windows[use.cb][use.side].acquired;
    const struct release *release = find_release(thread, use.cb, use.side, total, &next);
    if (!release)
        return false;
    uint32_t actor = peek(&release->actor) % ACTORS;
    bool forgotten = !is_less(peek(&release->before), total);
    return forgotten || peek(&release->clock[actor]) <= clock_of(thread, use.side)[actor];
}

static void check_use(struct ttg_thread *thread, struct ttg_page_use use, enum ttg_stray_kind kind)
{
    static const char *const departures[TTG_STRAY_KINDS][TTG_CB_SIDES] = {
        [TTG_STRAY_TRANSFER] = {"fills a page that no cb_reserve_back", "sends a page that no cb_wait_front"},
        [TTG_STRAY_RELEASE] = {"pushes pages that no cb_reserve_back", "pops pages that no cb_wait_front"},
    };
    const struct window *window = &own_knowledge()->windows[use.cb][use.side];
    const struct ttg_cb_config *config = &thread->cbs[use.cb];
    struct ttg_stray *stray = &thread->view.block->cbs[use.cb].strays[use.side][thread->processor];
    if (use.page < window->held || thread->skips_checks)
        return;
    if (thread->options.strict && thread->processor != TTG_COMPUTE)
        ttg_report(thread, TTG_NOTE, (struct ttg_blame){TTG_CB_OUTSIDE_WINDOW, use.site, 0}, "{0} %s covers, in CB %u.",
                   departures[kind][use.side], use.cb);
    /* A kernel that moves the pointer itself has left the order of the counters. */
    bool in_turn = (use.address - config->address) / config->page_bytes == (window->given + use.page) % config->pages;
    /* A pop of a CB that nothing fills may be excused, so it must not hide a read. */
    bool outranks = use.side == TTG_CB_CONSUMER && stray->kind == TTG_STRAY_RELEASE && kind != TTG_STRAY_RELEASE &&
                    !peek(&thread->view.block->cbs[use.cb].pushed);
    if ((stray->site && !outranks) || config->on_tensor || !in_turn || is_ordered(thread, use) ||
        ttg_cb_is_aliased(thread, use.cb))
        return;
    const uint32_t *clock = clock_of(thread, use.side);
    bool informed = false;
    for (uint32_t actor = 0; actor < ACTORS; actor++)
        informed |= clock[actor] != 0 && (actor == PACKER ? TTG_COMPUTE : actor) != thread->processor;
    *stray = (struct ttg_stray){.time_ns = ttg_now_ns(),
                                .site = use.site,
                                .window_site = window->site,
                                .page = use.page,
                                .held = window->held,
                                .given = window->given,
                                .kind = (uint8_t)kind,
                                .informed = informed,
                                .signalled = clock[SIGNALLED] != 0};
}

static void give(struct ttg_thread *thread, enum ttg_cb_side side, struct ttg_cb_step step)
{
    struct window *window = &own_knowledge()->windows[step.cb][side];
    if (step.pages > window->held) {
        uint32_t last = step.pages - 1, address = step.address + last * thread->cbs[step.cb].page_bytes;
        check_use(thread, (struct ttg_page_use){side, step.cb, last, address, step.site}, TTG_STRAY_RELEASE);
    }
    window->given += step.pages;
    window->held = window->held > step.pages ? window->held - step.pages : 0;
    window->site = window->held ? window->site : step.site;

    struct ttg_cb_block *shared = &thread->view.block->cbs[step.cb];
    uint32_t count = peek(&shared->releases[side]);
    uint32_t total = peek(side == TTG_CB_PRODUCER ? &shared->pushed : &shared->popped);
    uint32_t actor = is_packer(thread, side) ? PACKER : thread->processor;
    uint32_t *clock = clock_of(thread, side);
    struct release *release = &releases[step.cb][side][count % KEPT_RELEASES];
    clock[actor]++;
    poke(&release->before, total);
    poke(&release->after, total + step.pages);
    poke(&release->actor, actor);
    for (uint32_t i = 0; i < CLOCK_ENTRIES; i++)
        poke(&release->clock[i], clock[i]);
    atomic_store_explicit(&shared->releases[side], count + 1, memory_order_release);
}

void ttg_window_step(struct ttg_thread *thread, struct ttg_cb_step step)
{
    enum ttg_cb_side side = step.call <= TTG_CB_PUSH ? TTG_CB_PRODUCER : TTG_CB_CONSUMER;
    (step.call == TTG_CB_PUSH || step.call == TTG_CB_POP ? give : acquire)(thread, side, step);
}

void ttg_window_use(struct ttg_thread *thread, struct ttg_page_use use) { check_use(thread, use, TTG_STRAY_TILE); }

/* Pages from a side's pointer to the address, going round the end. */
static uint32_t pages_ahead(const struct ttg_thread *thread, uint32_t cb, enum ttg_cb_side side, uint32_t address)
{
    const struct ttg_cb_config *config = &thread->cbs[cb];
    uint32_t pointer = side == TTG_CB_PRODUCER ? ttg_cb_write_address(thread, cb) : ttg_cb_read_address(thread, cb);
    return (address >= pointer ? address - pointer : address + config->bytes - pointer) / config->page_bytes;
}

void ttg_window_transfer(struct ttg_thread *thread, uint32_t cb, uint32_t address, uint32_t bytes, bool store)
{
    struct knowledge *own = own_knowledge();
    enum ttg_cb_side side = store ? TTG_CB_PRODUCER : TTG_CB_CONSUMER;
    const uint32_t ends[] = {address, address + bytes - 1};
    for (uint32_t i = 0; i < 2 && bytes > 0; i++) {
        uint32_t page = pages_ahead(thread, cb, side, ends[i]);
        if (page >= own->windows[cb][side].held &&
            pages_ahead(thread, cb, !side, ends[i]) >= own->windows[cb][!side].held)
            check_use(thread, (struct ttg_page_use){side, cb, page, ends[i], thread->site}, TTG_STRAY_TRANSFER);
    }
}
