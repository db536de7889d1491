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

/* Reports operands that math has left in the source registers. */
void ttg_feeds_end(struct ttg_engine *engine);
