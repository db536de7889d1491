/* The way from the unpacker to math. The unpacker queues references to L1, and math reads through them, so that a
 * whole tile is unpacked and computed in one go. */
#pragma once
#include "core/compute/engine.h"

/* The unpacker waits for room, opens the operands of the next feed and gives it. */
struct ttg_feed *ttg_feed_begin(struct ttg_engine *engine, struct ttg_mop call);
void ttg_feed_give(struct ttg_engine *engine, struct ttg_feed *feed);
/* Waits until math has taken every feed. */
void ttg_feeds_drain(struct ttg_engine *engine);

/* Math waits for the oldest feed. Its references hold until math next blocks, and it is done with them before it ends
 * the feed. */
const struct ttg_feed *ttg_feed_take(struct ttg_engine *engine);
static inline void ttg_feed_end(struct ttg_engine *engine)
{
    engine->feeds.banks -= engine->storage.feeds[engine->feeds.taken++ % TTG_FEEDS].banks;
}

/* The one after that which math has taken, or NULL if the unpacker has not given it yet. */
static inline const struct ttg_feed *ttg_next_feed(const struct ttg_engine *engine)
{
    const struct ttg_feeds *feeds = &engine->feeds;
    return feeds->given - feeds->taken > 1 ? &engine->storage.feeds[(feeds->taken + 1) % TTG_FEEDS] : NULL;
}

/* Operands come from other processes, and are seldom in the host's cache. The bytes need not be mapped. */
static inline void ttg_fetch_ahead(const uint8_t *first, size_t bytes)
{
    enum { CACHE_LINE = 64, TO_SECOND_LEVEL = 2 };
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch(first + at, 0, TO_SECOND_LEVEL);
}

/* Reports operands that math has left in the source registers. */
void ttg_feeds_end(struct ttg_engine *engine);
