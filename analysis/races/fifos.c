/* Circular buffers: a push comes before the wait that it satisfies, and a pop before the reserve. */
#include "analysis/races/state.h"

enum { SPARE_RELEASES = 4, MOST_RELEASES = 4096 };

/* A push or a pop. */
struct release {
    uint64_t before, after; /* pages in all */
    uint32_t stream_id, epoch, site, address;
    struct ttg_clock clock;
};

/* The producing or the consuming side. Its releases form a ring that is long enough for any wait that is possible. */
struct side {
    uint64_t pages, count;
    struct release *releases;
    uint64_t acquired[TTG_STREAMS]; /* how many of them each stream of the other side has seen */
    struct window {
        uint64_t start, end;
    } windows[TTG_PROCESSORS];
};

struct ttg_fifo {
    const struct ttg_cb_config *config;
    uint32_t capacity;
    struct side sides[2];
};

enum { PRODUCER, CONSUMER };

static struct ttg_fifo *fifo_of(struct ttg_races *races, uint32_t core, uint32_t cb)
{
    struct ttg_fifo **slot = &races->cores[core].fifos[cb];
    if (!*slot) {
        *slot = ttg_heap_new(&races->heap, sizeof **slot);
        struct ttg_fifo *fifo = *slot;
        fifo->config = &races->plan->cores[core].cbs[cb];
        fifo->capacity = SPARE_RELEASES + (fifo->config->pages < MOST_RELEASES ? fifo->config->pages : MOST_RELEASES);
        for (uint32_t side = 0; side < 2; side++)
            fifo->sides[side].releases = ttg_heap_new(&races->heap, fifo->capacity * sizeof(struct release));
    }
    return *slot;
}

static uint64_t oldest(const struct ttg_fifo *fifo, const struct side *side)
{
    return side->count > fifo->capacity ? side->count - fifo->capacity : 0;
}

/* Acquires the other side's releases up to the one that brought its total to needed, and no later one. */
static void acquire_until(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_fifo *fifo,
                          struct side *other, int64_t needed)
{
    uint64_t *next = &other->acquired[stream->id % TTG_STREAMS];
    if (*next < oldest(fifo, other) && needed > 0) {
        *next = oldest(fifo, other);
        if ((int64_t)other->releases[*next % fifo->capacity].before >= needed)
            ttg_acquire(races, stream, &other->releases[*next % fifo->capacity].clock);
    }
    for (; *next < other->count && (int64_t)other->releases[*next % fifo->capacity].before < needed; ++*next)
        ttg_acquire(races, stream, &other->releases[*next % fifo->capacity].clock);
}

static void release(struct ttg_races *races, const struct ttg_stream_state *stream, const struct ttg_event *event,
                    const struct ttg_fifo *fifo, struct side *side)
{
    const struct release *last = &side->releases[(side->count + fifo->capacity - 1) % fifo->capacity];
    if (side->count > 0 && ttg_clock_get(&stream->clock, last->stream_id) < last->epoch)
        ttg_findings_report(races->findings, TTG_L1_RACE, TTG_ERROR,
                            (struct ttg_parties){{ttg_site_in_stream(stream->id, event->site),
                                                  ttg_site_in_stream(last->stream_id, last->site)}},
                            "{0} and {1} both %s CB %u, from different processors and in no fixed order. A circular "
                            "buffer has one %s at a time.",
                            event->kind == TTG_EVENT_CB_PUSH ? "push to" : "pop", event->cb.index,
                            event->kind == TTG_EVENT_CB_PUSH ? "producer" : "consumer");
    struct release *slot = &side->releases[side->count++ % fifo->capacity];
    ttg_clock_drop(&slot->clock);
    *slot =
        (struct release){side->pages,       side->pages + event->cb.pages, stream->id, ttg_epoch(stream), event->site,
                         event->cb.address, ttg_clock_copy(&stream->clock)};
    side->pages = slot->after;
}

void ttg_fifo_see(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    if (event->cb.index >= TTG_MAX_CBS || event->cb.pages == 0)
        return;
    struct ttg_fifo *fifo = fifo_of(races, event->core, event->cb.index);
    bool produces = event->kind == TTG_EVENT_CB_RESERVE || event->kind == TTG_EVENT_CB_PUSH;
    struct side *own = &fifo->sides[produces ? PRODUCER : CONSUMER];
    struct window *window = &own->windows[ttg_stream_processor(event->stream)];
    uint64_t end = event->cb.address + (uint64_t)event->cb.pages * fifo->config->page_bytes;
    if (event->kind == TTG_EVENT_CB_PUSH || event->kind == TTG_EVENT_CB_POP) {
        release(races, stream, event, fifo, own);
        window->start = end;
        return;
    }
    *window =
        (struct window){event->cb.address, window->start == event->cb.address && window->end > end ? window->end : end};
    int64_t needed = (int64_t)(own->pages + event->cb.pages) - (produces ? fifo->config->pages : 0);
    acquire_until(races, stream, fifo, &fifo->sides[produces ? CONSUMER : PRODUCER], needed);
}

static bool holds(const struct ttg_fifo *fifo, uint64_t address)
{
    return fifo && address - fifo->config->address < fifo->config->bytes;
}

bool ttg_is_in_fifo(const struct ttg_races *races, uint32_t core, uint64_t address)
{
    for (uint32_t cb = 0; cb < races->plan->chip->arch->cbs; cb++)
        if (holds(races->cores[core].fifos[cb], address))
            return true;
    return false;
}

bool ttg_is_outside_windows(const struct ttg_races *races, uint32_t stream_id, uint64_t address, uint64_t bytes)
{
    uint32_t processor = ttg_stream_processor(stream_id % TTG_STREAMS);
    for (uint32_t cb = 0; cb < races->plan->chip->arch->cbs; cb++) {
        const struct ttg_fifo *fifo = races->cores[stream_id / TTG_STREAMS].fifos[cb];
        for (uint32_t side = 0; side < 2 && fifo; side++) {
            const struct window *window = &fifo->sides[side].windows[processor];
            if (address >= window->start && address + bytes <= window->end)
                return false;
        }
    }
    return true;
}

uint32_t ttg_handover_site(const struct ttg_races *races, const struct ttg_access *access, uint32_t core,
                           uint64_t address)
{
    for (uint32_t cb = 0; cb < races->plan->chip->arch->cbs; cb++) {
        const struct ttg_fifo *fifo = races->cores[core].fifos[cb];
        if (!holds(fifo, address))
            continue;
        const struct side *side = &fifo->sides[ttg_access_writes(access) ? PRODUCER : CONSUMER];
        for (uint64_t i = oldest(fifo, side); i < side->count; i++) {
            const struct release *given = &side->releases[i % fifo->capacity];
            if (given->stream_id == access->stream_id && given->epoch > access->epoch &&
                address - given->address < (given->after - given->before) * fifo->config->page_bytes)
                return given->site;
        }
    }
    return 0;
}

void ttg_fifos_free(struct ttg_core_state *core)
{
    for (uint32_t cb = 0; cb < TTG_MAX_CBS; cb++) {
        struct ttg_fifo *fifo = core->fifos[cb];
        for (uint32_t side = 0; side < 2 && fifo; side++) {
            for (uint32_t i = 0; i < fifo->capacity && i < fifo->sides[side].count; i++)
                ttg_clock_drop(&fifo->sides[side].releases[i].clock);
            free(fifo->sides[side].releases);
        }
        free(fifo);
    }
}
