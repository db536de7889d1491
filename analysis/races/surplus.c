/* Increments that a first poll found beyond those that it asked for. A kernel that reads the count relies on them at
 * once. One that relies on them only after polling for the same value again has merely been lucky. */
#include "analysis/races/state.h"

struct ttg_surplus {
    struct ttg_surplus *next;
    uint32_t stream_id, epoch;
    uint32_t repeated_epoch; /* 0 until the poll is repeated */
    bool relied_on;
    uint32_t count;
    struct ttg_access **increments;
};

struct ttg_surplus *ttg_surplus_new(struct ttg_races *races, const struct ttg_stream_state *stream)
{
    struct ttg_surplus *surplus = ttg_heap_new(&races->heap, sizeof *surplus);
    *surplus = (struct ttg_surplus){.next = races->surpluses, .stream_id = stream->id, .epoch = ttg_epoch(stream)};
    return races->surpluses = surplus;
}

void ttg_surplus_add(struct ttg_races *races, struct ttg_surplus *surplus, struct ttg_access *increment)
{
    TTG_HEAP_GROW(&races->heap, surplus->increments, surplus->count);
    surplus->increments[surplus->count++] = ttg_access_hold(increment);
}

bool ttg_surplus_repeat(struct ttg_surplus *surplus, const struct ttg_stream_state *stream)
{
    if (surplus && surplus->stream_id == stream->id && surplus->repeated_epoch == 0)
        surplus->repeated_epoch = ttg_epoch(stream);
    return surplus && surplus->relied_on;
}

static bool covers(const struct ttg_surplus *surplus, const struct ttg_access *earlier, uint32_t place)
{
    for (uint32_t i = surplus->count; i-- > 0;)
        if (earlier == surplus->increments[i] ||
            ttg_ordered_before(earlier, surplus->increments[i], place, &surplus->increments[i]->clock))
            return true;
    return false;
}

bool ttg_surplus_orders(const struct ttg_races *races, const struct ttg_access *earlier, uint32_t place,
                        const struct ttg_clock *clock)
{
    for (struct ttg_surplus *surplus = races->surpluses; surplus; surplus = surplus->next) {
        const uint32_t known = ttg_clock_get(clock, surplus->stream_id);
        const bool in_time = surplus->relied_on || surplus->repeated_epoch == 0 || known < surplus->repeated_epoch;
        if (known >= surplus->epoch && in_time && covers(surplus, earlier, place))
            return surplus->relied_on = true;
    }
    return false;
}

void ttg_surpluses_free(struct ttg_races *races)
{
    for (struct ttg_surplus *surplus; (surplus = races->surpluses) != NULL; free(surplus)) {
        races->surpluses = surplus->next;
        for (uint32_t i = 0; i < surplus->count; i++)
            ttg_access_drop(surplus->increments[i]);
        free(surplus->increments);
    }
}
