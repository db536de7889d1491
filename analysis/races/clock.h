/* Vector clocks over streams, which are numbered core by core.
 *
 * Most synchronisation stays within a core. So a clock holds its own core's entries itself and shares the rest with
 * other clocks, which makes copies and local joins cheap. */
#pragma once
#include "analysis/races/heap.h"
#include "proto/shared/event.h"

struct ttg_far_clock {
    uint32_t references, streams;
    uint32_t epochs[];
};

/* Zeroed but for core, it knows nothing. */
struct ttg_clock {
    uint32_t core;
    uint32_t near[TTG_STREAMS];
    struct ttg_far_clock *far; /* or NULL; never changed once shared */
};

static inline uint32_t ttg_stream_id(uint32_t core, uint32_t stream) { return core * TTG_STREAMS + stream; }

static inline uint32_t ttg_clock_get(const struct ttg_clock *clock, uint32_t stream_id)
{
    if (stream_id / TTG_STREAMS == clock->core)
        return clock->near[stream_id % TTG_STREAMS];
    return clock->far ? clock->far->epochs[stream_id] : 0;
}

static inline struct ttg_clock ttg_clock_copy(const struct ttg_clock *clock)
{
    if (clock->far)
        clock->far->references++;
    return *clock;
}

void ttg_clock_drop(struct ttg_clock *clock);
void ttg_clock_join(struct ttg_heap *heap, struct ttg_clock *into, const struct ttg_clock *from, uint32_t streams);
