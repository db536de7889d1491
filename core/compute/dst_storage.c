#include "core/compute/dst_storage.h"

#include "core/checks/finite.h"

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
    ttg_finite_watch_change(engine, absolute_slot);
    engine->dst.words[absolute_slot].kind = TTG_WORDS_ORDINARY;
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
    /* If math has yet to start on the other half, it gets the storage that is in the host's cache. */
    struct ttg_dst *dst = &engine->dst;
    if (dst->sections > 1 && !ttg_dst_holds_values(dst, ttg_dst_next_section(dst, base), dst->capacity))
        dst->swapped ^= dst->capacity;
}

void ttg_dst_fail_range(struct ttg_engine *engine, const char *verb, uint64_t slot)
{
    const struct ttg_dst *dst = &engine->dst;
    ttg_fault(engine->thread, ttg_here(engine->thread, TTG_DST_OUT_OF_RANGE),
              "{0} %s DST slot %llu. With fp32_dest_acc_en %s and dst_full_sync_en %s, the slots are 0 to %u.", verb,
              (unsigned long long)slot, ttg_dst_is_wide(engine->mode.dst_format) ? "on" : "off",
              dst->sections == 1 ? "on" : "off", dst->capacity - 1);
}
