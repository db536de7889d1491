#include "core/compute/dst_storage.h"

bool ttg_dst_holds_values(const struct ttg_dst *dst, uint32_t base, uint32_t count)
{
    for (uint32_t slot = 0; slot < count; slot++)
        if (dst->states[base + slot] != TTG_SLOT_CLEARED)
            return true;
    return false;
}

const struct ttg_tile *ttg_dst_contents(struct ttg_engine *engine, uint32_t absolute_slot)
{
    static const struct ttg_tile zeros;
    return engine->dst.states[absolute_slot] == TTG_SLOT_CLEARED ? &zeros : ttg_dst_tile(engine, absolute_slot);
}

struct ttg_tile *ttg_dst_modify(struct ttg_engine *engine, uint32_t absolute_slot)
{
    if (engine->dst.states[absolute_slot] == TTG_SLOT_CLEARED) {
        engine->dst.states[absolute_slot] = TTG_SLOT_WRITTEN;
        if (!engine->skip_math)
            memset(ttg_dst_tile(engine, absolute_slot), 0, sizeof(struct ttg_tile));
    }
    return ttg_dst_tile(engine, absolute_slot);
}

void ttg_dst_clear_section(struct ttg_engine *engine, uint32_t base)
{
    for (uint32_t slot = 0; slot < engine->dst.capacity; slot++)
        engine->dst.states[base + slot] = TTG_SLOT_CLEARED;
    engine->dst.releases_done++;
    /* If math has yet to start on the other half, it gets the storage that is in the host's cache. */
    struct ttg_dst *dst = &engine->dst;
    if (dst->sections > 1 && !ttg_dst_holds_values(dst, ttg_dst_next_section(dst, base), dst->capacity))
        dst->swapped ^= dst->capacity;
}

void ttg_dst_check_committed(struct ttg_engine *engine, const char *what_math_did)
{
    const struct ttg_dst *dst = &engine->dst;
    if (ttg_dst_outstanding(dst) >= (dst->waited ? 1 : 0))
        return;
    if (dst->acquired)
        ttg_fault(engine->thread, ttg_handshake_blame(dst->wait_site, dst->acquire_site),
                  "The pack thread waits for DST at {0}. The math thread acquired it at {1} and %s without "
                  "tile_regs_commit.",
                  what_math_did);
    ttg_fault(engine->thread, ttg_handshake_blame(dst->wait_site, 0),
              "The pack thread waits for DST at {0}, but the math thread has no section to commit. Each tile_regs_wait "
              "needs its own tile_regs_acquire and tile_regs_commit.");
}
