/* Formats and shapes that the chip accepts without complaint, and garbles. */
#pragma once
#include "core/compute/pack/pack_layout.h"

void ttg_check_unusual_operands(struct ttg_engine *engine, const struct ttg_feed *feed);

/* For a feed that goes into arithmetic. */
static inline void ttg_check_operands(struct ttg_engine *engine, const struct ttg_feed *feed)
{
    if (engine->thread->skips_checks)
        return;
    const struct ttg_source *a = feed->a.runs ? &feed->a : &feed->b, *b = feed->b.runs ? &feed->b : a;
    if (a->format->format != TTG_BFLOAT16 || b->format->format != TTG_BFLOAT16 || !ttg_tile_is_full(a->shape) ||
        !ttg_tile_is_full(b->shape))
        ttg_check_unusual_operands(engine, feed);
}

void ttg_check_unary_broadcast(struct ttg_engine *engine, const struct ttg_source *source,
                               enum ttk_broadcast broadcast);

void ttg_check_tilize_shape(struct ttg_engine *engine, struct ttg_tile_shape shape, bool fast);
void ttg_check_pack(struct ttg_engine *engine, const struct ttg_pack *pack);
