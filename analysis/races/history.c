#include "analysis/races/history.h"

#include <string.h>

/* No interval crosses a chunk, which keeps the sorted arrays short. */
enum { CHUNK_BITS = 14, REGION_BITS = 24, REGION_CHUNKS = 1 << (REGION_BITS - CHUNK_BITS) };

struct ttg_chunk {
    uint32_t count;
    struct ttg_interval *intervals;
};

/* Makes a bitwise copy into one of its own. */
static void hold_all(struct ttg_heap *heap, struct ttg_interval *interval)
{
    struct ttg_access **further = interval->further;
    interval->further =
        interval->further_count ? ttg_heap_new(heap, interval->further_count * sizeof(struct ttg_access *)) : NULL;
    for (uint32_t i = 0; i < interval->further_count; i++)
        interval->further[i] = ttg_access_hold(further[i]);
    ttg_access_hold(interval->write);
    ttg_access_hold(interval->rival);
    for (uint32_t i = 0; i < TTG_KEPT_READS; i++)
        ttg_access_hold(interval->reads[i]);
}

static void drop_all(struct ttg_interval *interval)
{
    for (uint32_t i = 0; i < interval->further_count; i++)
        ttg_access_drop(interval->further[i]);
    free(interval->further);
    ttg_access_drop(interval->write);
    ttg_access_drop(interval->rival);
    for (uint32_t i = 0; i < TTG_KEPT_READS; i++)
        ttg_access_drop(interval->reads[i]);
}

static uint32_t first_ending_after(const struct ttg_chunk *chunk, uint32_t address)
{
    uint32_t low = 0, high = chunk->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (chunk->intervals[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct ttg_heap *heap, struct ttg_chunk *chunk, uint32_t index, struct ttg_interval interval)
{
    TTG_HEAP_GROW(heap, chunk->intervals, chunk->count);
    hold_all(heap, &interval);
    memmove(&chunk->intervals[index + 1], &chunk->intervals[index], (chunk->count++ - index) * sizeof interval);
    chunk->intervals[index] = interval;
}

static void split(struct ttg_heap *heap, struct ttg_chunk *chunk, uint32_t index, uint32_t address)
{
    insert(heap, chunk, index, chunk->intervals[index]);
    chunk->intervals[index].end = chunk->intervals[index + 1].start = address;
}

static bool is_alike(const struct ttg_interval *a, const struct ttg_interval *b)
{
    return a->write == b->write && a->rival == b->rival && memcmp(a->reads, b->reads, sizeof a->reads) == 0 &&
           a->further_count == b->further_count &&
           (a->further_count == 0 ||
            memcmp(a->further, b->further, a->further_count * sizeof(struct ttg_access *)) == 0);
}

static void join_alike(struct ttg_chunk *chunk, uint32_t first, uint32_t end)
{
    uint32_t kept = first;
    for (uint32_t i = first + 1; i < end; i++) {
        if (is_alike(&chunk->intervals[kept], &chunk->intervals[i])) {
            chunk->intervals[kept].end = chunk->intervals[i].end;
            drop_all(&chunk->intervals[i]);
        } else {
            chunk->intervals[++kept] = chunk->intervals[i];
        }
    }
    if (++kept == end)
        return;
    memmove(&chunk->intervals[kept], &chunk->intervals[end], (chunk->count - end) * sizeof chunk->intervals[0]);
    chunk->count -= end - kept;
}

static void update_chunk(struct ttg_heap *heap, struct ttg_chunk *chunk, uint32_t start, uint32_t end,
                         ttg_interval_visitor *visit, void *context)
{
    uint32_t first = first_ending_after(chunk, start);
    if (first < chunk->count && chunk->intervals[first].start < start)
        split(heap, chunk, first++, start);
    uint32_t index = first;
    for (; start < end; start = chunk->intervals[index++].end) {
        uint32_t next =
            index < chunk->count && chunk->intervals[index].start < end ? chunk->intervals[index].start : end;
        if (next > start)
            insert(heap, chunk, index, (struct ttg_interval){.start = start, .end = next});
        else if (chunk->intervals[index].end > end)
            split(heap, chunk, index, end);
        visit(context, &chunk->intervals[index]);
    }
    if (index != first)
        join_alike(chunk, first, index);
}

void ttg_history_update(struct ttg_heap *heap, struct ttg_history *history, uint32_t start, uint32_t end,
                        ttg_interval_visitor *visit, void *context)
{
    while (start < end) {
        struct ttg_chunk **region = &history->regions[start >> REGION_BITS];
        if (!*region)
            *region = ttg_heap_new(heap, REGION_CHUNKS * sizeof **region);
        uint32_t last = start | ((1U << CHUNK_BITS) - 1);
        uint32_t stop = last < end ? last + 1 : end;
        update_chunk(heap, &(*region)[(start >> CHUNK_BITS) % REGION_CHUNKS], start, stop, visit, context);
        start = stop;
    }
}

const struct ttg_interval *ttg_history_at(const struct ttg_history *history, uint32_t address)
{
    const struct ttg_chunk *region = history->regions[address >> REGION_BITS];
    if (!region)
        return NULL;
    const struct ttg_chunk *chunk = &region[(address >> CHUNK_BITS) % REGION_CHUNKS];
    uint32_t index = first_ending_after(chunk, address);
    return index < chunk->count && chunk->intervals[index].start <= address ? &chunk->intervals[index] : NULL;
}

void ttg_history_free(struct ttg_history *history, ttg_interval_visitor *visit, void *context)
{
    for (size_t region = 0; region < sizeof history->regions / sizeof history->regions[0]; region++) {
        for (uint32_t i = 0; i < REGION_CHUNKS && history->regions[region]; i++) {
            struct ttg_chunk *chunk = &history->regions[region][i];
            for (uint32_t index = 0; index < chunk->count; index++) {
                if (visit)
                    visit(context, &chunk->intervals[index]);
                drop_all(&chunk->intervals[index]);
            }
            free(chunk->intervals);
        }
        free(history->regions[region]);
    }
}
