/* The destination registers themselves, by slots counted from the start of DST. Nothing here waits or checks a range.
 */
#pragma once
#include "core/compute/engine.h"

/* The halves may have traded places in storage. */
static inline struct ttg_tile *ttg_dst_tile(struct ttg_engine *engine, uint32_t absolute_slot)
{
    return &engine->storage.dst[absolute_slot ^ engine->dst.swapped];
}

static inline uint32_t ttg_dst_next_section(const struct ttg_dst *dst, uint32_t base)
{
    return dst->sections > 1 ? base ^ dst->capacity : base;
}

/* Sections that math has handed over and no call has released yet; negative if a release is ahead of its commit. */
static inline int32_t ttg_dst_outstanding(const struct ttg_dst *dst) { return (int32_t)(dst->commits - dst->releases); }

static inline struct ttg_slot_words ttg_dst_words(const struct ttg_dst *dst, uint32_t absolute_slot)
{
    return dst->states[absolute_slot] == TTG_SLOT_CLEARED ? (struct ttg_slot_words){0} : dst->words[absolute_slot];
}

bool ttg_dst_holds_values(const struct ttg_dst *dst, uint32_t base, uint32_t count);

/* Both give zeros for a cleared slot. */
const struct ttg_tile *ttg_dst_contents(struct ttg_engine *engine, uint32_t absolute_slot);
struct ttg_tile *ttg_dst_modify(struct ttg_engine *engine, uint32_t absolute_slot);

void ttg_dst_clear_section(struct ttg_engine *engine, uint32_t base);

_Noreturn void ttg_dst_fail_range(struct ttg_engine *engine, const char *verb, uint64_t slot);

static inline struct ttg_blame ttg_handshake_blame(uint32_t site, uint32_t other)
{
    return (struct ttg_blame){TTG_DST_HANDSHAKE, site, other};
}
