#include "analysis/races/clock.h"

#include <string.h>

void ttg_clock_drop(struct ttg_clock *clock)
{
    if (clock->far && --clock->far->references == 0)
        free(clock->far);
    clock->far = NULL;
}

static void raise_to(uint32_t *restrict epochs, const uint32_t *restrict others, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        epochs[i] = others[i] > epochs[i] ? others[i] : epochs[i];
}

static bool includes(const struct ttg_far_clock *a, const struct ttg_far_clock *b)
{
    if (a == b || !b || !a)
        return a == b || !b;
    uint32_t behind = 0;
    for (uint32_t i = 0; i < a->streams; i++)
        behind |= a->epochs[i] < b->epochs[i];
    return !behind;
}

static uint32_t *make_own(struct ttg_heap *heap, struct ttg_clock *clock, uint32_t streams)
{
    if (!clock->far || clock->far->references > 1) {
        struct ttg_far_clock *own = ttg_heap_new(heap, sizeof *own + streams * sizeof own->epochs[0]);
        *own = (struct ttg_far_clock){1, streams};
        if (clock->far)
            memcpy(own->epochs, clock->far->epochs, streams * sizeof own->epochs[0]);
        ttg_clock_drop(clock);
        clock->far = own;
    }
    return clock->far->epochs;
}

void ttg_clock_join(struct ttg_heap *heap, struct ttg_clock *into, const struct ttg_clock *from, uint32_t streams)
{
    if (into->core != from->core) {
        uint32_t *epochs = make_own(heap, into, streams);
        if (from->far)
            raise_to(epochs, from->far->epochs, streams);
        raise_to(&epochs[ttg_stream_id(from->core, 0)], from->near, TTG_STREAMS);
        raise_to(into->near, &epochs[ttg_stream_id(into->core, 0)], TTG_STREAMS);
        return;
    }
    raise_to(into->near, from->near, TTG_STREAMS);
    if (includes(into->far, from->far))
        return;
    if (includes(from->far, into->far)) {
        ttg_clock_drop(into);
        into->far = ttg_clock_copy(from).far;
    } else {
        raise_to(make_own(heap, into, streams), from->far->epochs, streams);
    }
}
