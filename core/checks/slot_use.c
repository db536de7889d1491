#include "core/checks/slot_use.h"

static struct ttg_section_use *section_of(struct ttg_engine *engine, uint32_t slot)
{
    return &engine->watch.sections[slot >= engine->dst.capacity];
}

static struct ttg_slot_call call_on(const struct ttg_engine *engine, uint32_t site, uint32_t slot)
{
    return (struct ttg_slot_call){site, slot % engine->dst.capacity};
}

static void drop(struct ttg_engine *engine, uint32_t slot, struct ttg_slot_call *first)
{
    if (first->site == 0)
        *first = call_on(engine, engine->watch.unused_results[slot], slot);
    engine->watch.unused_results[slot] = 0;
}

void ttg_slots_see_result(struct ttg_engine *engine, uint32_t first, uint32_t count, bool adds)
{
    for (uint32_t slot = first; engine->thread->options.check && slot < first + count && slot < TTG_DST_SLOTS; slot++) {
        if (!adds)
            drop(engine, slot, &section_of(engine, slot)->overwritten);
        engine->watch.unused_results[slot] = engine->thread->site;
    }
}

void ttg_slots_see_use(struct ttg_engine *engine, uint32_t slot)
{
    if (!engine->thread->options.check || slot >= TTG_DST_SLOTS)
        return;
    struct ttg_section_use *section = section_of(engine, slot);
    if (engine->dst.states[slot] == TTG_SLOT_CLEARED && section->blank.site == 0) {
        section->blank = call_on(engine, engine->thread->site, slot);
        section->only_packs_blank = engine->thread->stream == TTG_STREAM_PACK;
    }
    section->packs_result |= engine->thread->stream == TTG_STREAM_PACK && engine->dst.states[slot] != TTG_SLOT_CLEARED;
    engine->watch.unused_results[slot] = 0;
}

void ttg_slots_see_vector_result(struct ttg_engine *engine, uint32_t slot)
{
    if (engine->thread->options.check)
        section_of(engine, slot)->vector_result = call_on(engine, engine->thread->site, slot);
}

void ttg_slots_see_any_use(struct ttg_engine *engine)
{
    for (uint32_t slot = 0; slot < engine->dst.capacity; slot++)
        engine->watch.unused_results[engine->dst.math_base + slot] = 0;
}

void ttg_slots_see_release(struct ttg_engine *engine, uint32_t section_base)
{
    if (!engine->thread->options.check)
        return;
    struct ttg_section_use *section = section_of(engine, section_base);
    /* A kernel may pack a whole block of slots, whatever it has done in them. */
    struct ttg_slot_call dropped = section->only_packs_blank ? (struct ttg_slot_call){0} : section->overwritten;
    for (uint32_t slot = 0; slot < engine->dst.capacity; slot++)
        drop(engine, section_base + slot, &dropped);
    if (dropped.site == 0 && section->only_packs_blank && !section->packs_result)
        dropped = section->vector_result;
    if (section->blank.site != 0 && dropped.site != 0)
        ttg_report(engine->thread, TTG_WARNING, (struct ttg_blame){TTG_WRONG_INDEX, section->blank.site, dropped.site},
                   "{0} takes DST slot %u, which nothing has written, while nothing takes what {1} has put in slot %u. "
                   "Correct the DST index of one of them.",
                   section->blank.slot, dropped.slot);
    *section = (struct ttg_section_use){0};
}
