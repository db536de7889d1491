#include "core/checks/finite.h"

#include "core/compute/dst_storage.h"

static uint32_t section_of(const struct ttg_engine *engine, uint32_t absolute_slot)
{
    return absolute_slot >= engine->dst.capacity;
}

/* A call's results are looked at when the next one begins, since some calls put their work off until then. */
static void settle(struct ttg_engine *engine, struct ttg_finite_watch *watch)
{
    for (uint32_t slot = 0; watch->changed >> slot; slot++) {
        const uint32_t kinds = watch->changed >> slot & 1
                                   ? ttg_non_finite_among(ttg_dst_contents(engine, slot)->bits, TTG_TILE_VALUES)
                                   : 0;
        for (uint32_t kind = 0; kind < TTG_NON_FINITE_KINDS; kind++)
            if (kinds >> kind & 1 && !watch->origins[kind])
                watch->origins[kind] = watch->site;
    }
    watch->changed = 0;
}

void ttg_finite_note_change(struct ttg_engine *engine, uint32_t absolute_slot)
{
    struct ttg_finite_watch *watch = &engine->watch.finite[section_of(engine, absolute_slot)];
    if (watch->site != engine->thread->site)
        settle(engine, watch);
    watch->site = engine->thread->site;
    watch->changed |= 1U << absolute_slot;
}

void ttg_finite_note_pack(struct ttg_engine *engine, const struct ttg_pack *pack, const uint8_t *tile)
{
    const uint32_t kinds = ttg_non_finite_in_tile(ttg_format_info(pack->settings.format), TTG_FULL_TILE, tile);
    if (!kinds)
        return;
    struct ttg_finite_watch *watch = &engine->watch.finite[section_of(engine, pack->slot)];
    settle(engine, watch);
    uint32_t *sites = engine->thread->view.block->non_finite_sites;
    for (uint32_t kind = 0; kind < TTG_NON_FINITE_KINDS; kind++) {
        /* The packer may turn one kind into the other, and may overflow by itself. */
        const uint32_t origin = watch->origins[kind] ? watch->origins[kind] : watch->origins[!kind];
        if (kinds >> kind & 1 && !sites[kind])
            sites[kind] = origin ? origin : engine->thread->site;
    }
}
