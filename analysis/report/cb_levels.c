/* How full each CB is over time, as pairs of the cycles since the last change and the pages from then on. If there are
 * too many changes, each grain keeps its lowest, its highest and its last. */
#include <stdlib.h>

#include "analysis/report/writer.h"

enum { MAX_POINTS = 150000, ALL_CBS = TTG_MAX_CORES * TTG_MAX_CBS };

/* The timeline's levels, sorted by CB. */
struct sorted {
    size_t starts[ALL_CBS + 1], next[ALL_CBS];
    struct ttg_cb_level levels[];
};

static uint32_t slot_of(const struct ttg_cb_level *level) { return (uint32_t)level->core * TTG_MAX_CBS + level->cb; }

static void sort_levels(struct sorted *sorted, const struct ttg_timeline *timeline)
{
    for (size_t i = 0; i < timeline->cb_level_count; i++)
        sorted->starts[slot_of(&timeline->cb_levels[i]) + 1]++;
    for (uint32_t slot = 0; slot < ALL_CBS; slot++) {
        sorted->next[slot] = sorted->starts[slot];
        sorted->starts[slot + 1] += sorted->starts[slot];
    }
    for (size_t i = 0; i < timeline->cb_level_count; i++)
        sorted->levels[sorted->next[slot_of(&timeline->cb_levels[i])]++] = timeline->cb_levels[i];
}

/* Returns how many points are kept, and writes them unless writer is NULL. */
static size_t sample(struct ttg_writer *writer, const struct sorted *sorted, uint32_t slot, uint64_t grain)
{
    const struct ttg_cb_level *levels = sorted->levels;
    size_t count = 0;
    uint64_t time = 0;
    for (size_t first = sorted->starts[slot], end; first < sorted->starts[slot + 1]; first = end) {
        size_t low = first, high = first;
        for (end = first + 1; end < sorted->starts[slot + 1] && levels[end].time - levels[first].time < grain; end++) {
            low = levels[end].pages <= levels[low].pages ? end : low;
            high = levels[end].pages >= levels[high].pages ? end : high;
        }
        const size_t kept[] = {low < high ? low : high, low < high ? high : low, end - 1};
        for (size_t i = 0; i < sizeof kept / sizeof kept[0]; i++) {
            if (i > 0 && kept[i] == kept[i - 1])
                continue;
            count++;
            if (writer) {
                ttg_put_count(writer, NULL, levels[kept[i]].time - time);
                ttg_put_integer(writer, NULL, levels[kept[i]].pages);
                time = levels[kept[i]].time;
            }
        }
    }
    return count;
}

static uint64_t find_grain(const struct sorted *sorted)
{
    for (uint64_t grain = 0;; grain = ttg_coarser(grain)) {
        size_t count = 0;
        for (uint32_t slot = 0; slot < ALL_CBS && count <= MAX_POINTS; slot++)
            count += sample(NULL, sorted, slot, grain);
        if (count <= MAX_POINTS)
            return grain;
    }
}

static void put_cb(struct ttg_writer *writer, const struct sorted *sorted, uint32_t slot, uint64_t grain)
{
    uint64_t cycles = writer->report->timeline->device_cycles;
    const struct ttg_cb_level *end = &sorted->levels[sorted->starts[slot + 1]];
    double page_cycles = 0;
    int32_t peak = 0;
    for (const struct ttg_cb_level *level = &sorted->levels[sorted->starts[slot]]; level < end; level++) {
        uint64_t until = level + 1 < end ? level[1].time : cycles;
        page_cycles += until > level->time ? level->pages * (double)(until - level->time) : 0;
        peak = level->pages > peak ? level->pages : peak;
    }
    ttg_put_open(writer, NULL, '{');
    ttg_put_count(writer, "core", slot / TTG_MAX_CBS);
    ttg_put_count(writer, "cb", slot % TTG_MAX_CBS);
    ttg_put_real(writer, "mean", cycles > 0 ? page_cycles / (double)cycles : 0);
    ttg_put_integer(writer, "peak", peak);
    ttg_put_open(writer, "points", '[');
    sample(writer, sorted, slot, grain);
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

void ttg_put_cb_levels(struct ttg_writer *writer)
{
    const struct ttg_timeline *timeline = writer->report->timeline;
    struct sorted *sorted =
        ttg_budget_alloc(&writer->budget, sizeof *sorted + timeline->cb_level_count * sizeof *sorted->levels);
    if (!sorted)
        return;
    sort_levels(sorted, timeline);
    uint64_t grain = find_grain(sorted);
    ttg_put_count(writer, "levelGrain", grain);
    ttg_put_open(writer, "levels", '[');
    for (uint32_t slot = 0; slot < ALL_CBS; slot++)
        if (sorted->starts[slot + 1] > sorted->starts[slot])
            put_cb(writer, sorted, slot, grain);
    ttg_put_close(writer, ']');
    free(sorted);
}
