#include "core/compute/dst.h"

#include "core/checks/finite.h"
#include "core/compute/dst_storage.h"
#include "core/compute/handshake.h"

static void check_range(struct ttg_engine *engine, const char *verb, uint64_t slot)
{
    if (slot >= engine->dst.capacity)
        ttg_dst_fail_range(engine, verb, slot);
}

const struct ttg_tile *ttg_dst_read(struct ttg_engine *engine, uint32_t slot)
{
    check_range(engine, "reads", slot);
    if (!engine->dst.acquired)
        ttg_dst_await_section(engine);
    return ttg_dst_contents(engine, engine->dst.math_base + slot);
}

static uint32_t begin_write(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    struct ttg_dst *dst = &engine->dst;
    check_range(engine, "writes", (uint64_t)slot + count - 1);
    if (!dst->acquired)
        ttg_dst_await_section(engine);
    if (!dst->acquired && !dst->unacquired_write_site) {
        dst->unacquired_write_site = engine->thread->site;
        ttg_engine_note_style(engine, TTG_DST_HANDSHAKE, "writes DST outside tile_regs_acquire and tile_regs_commit");
    }
    return dst->math_base + slot;
}

enum ttg_slot_state *ttg_dst_state(struct ttg_engine *engine, uint32_t slot)
{
    return &engine->dst.states[begin_write(engine, slot, 1)];
}

struct ttg_tile *ttg_dst_overwrite(struct ttg_engine *engine, uint32_t slot)
{
    slot = begin_write(engine, slot, 1);
    ttg_finite_watch_change(engine, slot);
    engine->dst.states[slot] = TTG_SLOT_WRITTEN;
    engine->dst.words[slot].kind = TTG_WORDS_ORDINARY;
    return ttg_dst_tile(engine, slot);
}

struct ttg_tile *ttg_dst_update(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    const uint32_t first = begin_write(engine, slot, count);
    for (uint32_t i = 0; i < count; i++)
        ttg_dst_modify(engine, first + i);
    return ttg_dst_tile(engine, first);
}

struct ttg_tile *ttg_dst_claim_cleared(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    const uint32_t first = begin_write(engine, slot, count);
    if (ttg_dst_holds_values(&engine->dst, first, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        ttg_finite_watch_change(engine, first + i);
        engine->dst.states[first + i] = TTG_SLOT_WRITTEN;
        engine->dst.words[first + i].kind = TTG_WORDS_ORDINARY;
    }
    return ttg_dst_tile(engine, first);
}

void ttg_dst_prepare_write(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    begin_write(engine, slot, count);
}

uint32_t ttg_dst_pack_slot(struct ttg_engine *engine, uint32_t slot)
{
    struct ttg_dst *dst = &engine->dst;
    check_range(engine, "packs", slot);
    dst->packed = true;
    if (!dst->waited)
        ttg_report(engine->thread, TTG_ERROR, ttg_handshake_blame(engine->thread->site, 0),
                   "{0} packs DST slot %u outside tile_regs_wait and tile_regs_release, so the packer may take a stale "
                   "or half-finished tile.",
                   slot);
    else if (dst->pack_base != dst->committed_bases[dst->releases % 2])
        ttg_report(engine->thread, TTG_ERROR, ttg_handshake_blame(engine->thread->site, dst->pack_restart_site),
                   "{0} packs from one half of DST, but math has committed the other. The full init at {1} came "
                   "between a commit and its release, or did not run on both processors. Use a short init there.");
    return dst->pack_base + slot;
}
