#include "core/compute/unpack/feeds.h"

#include <stdlib.h>

#include "core/checks/compute_watch.h"
#include "core/compute/handshake.h"
#include "core/triscs.h"

/* Each source register has two, which hold a face each, or a tile of a matmul. */
enum { BANKS = 2 };

static uint32_t queued(void) { return ttg_engine.feeds.given - ttg_engine.feeds.taken; }

static bool is_a_signal(enum ttg_wait_kind kind) { return kind == TTG_WAIT_MAIL || kind == TTG_WAIT_TRISC_SEMAPHORE; }

/* On the chip the unpack processor runs ahead of its unit, and so can still send what math is waiting for. */
static bool math_awaits_a_signal(void)
{
    const enum ttg_wait_kind kind = ttg_trisc_obstacle(ttg_engine.thread, TTG_STREAM_MATH);
    return is_a_signal(kind == TTG_WAIT_DST ? ttg_trisc_obstacle(ttg_engine.thread, TTG_STREAM_PACK) : kind);
}

static bool has_room(void) { return queued() < TTG_FEEDS; }
static bool has_free_bank(void) { return ttg_engine.feeds.banks < BANKS || (has_room() && math_awaits_a_signal()); }
static bool has_left_l1(void) { return ttg_engine.feeds.banks <= BANKS || math_awaits_a_signal(); }
static bool is_empty(void) { return queued() == 0; }
static bool has_feed(void) { return queued() > 0; }

static void await_other_side(struct ttg_engine *engine, bool (*is_over)(void))
{
    const uint32_t oldest = has_feed() ? engine->storage.feeds[engine->feeds.taken % TTG_FEEDS].call.site : 0;
    ttg_trisc_wait(engine->thread, &(struct ttg_condition){TTG_WAIT_OPERANDS, 0, oldest, engine->thread->site},
                   is_over);
}

struct ttg_feed *ttg_feed_begin(struct ttg_engine *engine, struct ttg_mop call)
{
    /* A long queue saves switches. The log, though, must show a read after the work that the banks make it wait for. */
    if (engine->thread->options.events ? engine->feeds.banks >= BANKS || !has_room() : !has_room())
        await_other_side(engine, engine->thread->options.events ? has_free_bank : has_room);
    struct ttg_feed *feed = &engine->storage.feeds[engine->feeds.given % TTG_FEEDS];
    feed->call = call;
    if (call.fit == TTG_MISFIT_FOR_MATH)
        feed->wrong_init = engine->unpacker.mop;
    feed->banks = 4;
    feed->a.runs = feed->b.runs = 0;
    feed->detached = false;
    return feed;
}

static bool has_pointer(const struct ttg_engine *engine, const struct ttg_source *source)
{
    return source->runs > 0 && engine->thread->cb_windows[source->cb].pointer_taken;
}

void ttg_feed_give(struct ttg_engine *engine, struct ttg_feed *feed)
{
    ttg_watch_feed(engine, feed);
    engine->feeds.given++;
    engine->feeds.banks += feed->banks;
    /* With a pointer to its operands, the kernel could change them before math has read them. */
    if (has_pointer(engine, &feed->a) || has_pointer(engine, &feed->b))
        ttg_finish_unpacking(engine->thread);
}

void ttg_feeds_drain(struct ttg_engine *engine) { await_other_side(engine, is_empty); }

static const uint8_t *copy_runs(uint8_t **room, const uint8_t *from, const struct ttg_source *source)
{
    const uint8_t *copy = *room;
    for (size_t run = 0; run < source->runs; run++, *room += source->run_bytes)
        memcpy(*room, from + run * source->stride, source->run_bytes);
    return copy;
}

static void copy_source(uint8_t **room, struct ttg_source *source)
{
    if (source->runs == 0)
        return;
    source->bytes = copy_runs(room, source->bytes, source);
    source->marks = source->marks ? copy_runs(room, source->marks, source) : NULL;
    source->stride = source->run_bytes;
}

static void detach(struct ttg_engine *engine, struct ttg_feed *feed)
{
    const size_t needed = 2 * (ttg_source_bytes(&feed->a) + ttg_source_bytes(&feed->b));
    if (needed > feed->copy_bytes) {
        free(feed->copy);
        feed->copy = malloc(needed);
        feed->copy_bytes = feed->copy ? needed : 0;
        if (!feed->copy)
            ttg_engine_fail_out_of_memory(engine);
    }
    uint8_t *room = feed->copy;
    copy_source(&room, &feed->a);
    copy_source(&room, &feed->b);
    feed->detached = true;
}

void ttg_finish_unpacking(struct ttg_thread *thread)
{
    struct ttg_engine *engine = &ttg_engine;
    if (has_feed() && has_left_l1())
        ttg_trisc_pass(thread);
    if (has_feed())
        await_other_side(engine, has_left_l1);
    ttg_compute_finish_products(thread);
    for (uint32_t i = engine->feeds.taken; i != engine->feeds.given; i++)
        if (!engine->storage.feeds[i % TTG_FEEDS].detached)
            detach(engine, &engine->storage.feeds[i % TTG_FEEDS]);
}

void ttk_sync(void)
{
    struct ttg_thread *thread = TTG_ENTER();
    if (thread->stream == TTG_STREAM_UNPACK)
        ttg_finish_unpacking(thread);
}

const struct ttg_feed *ttg_feed_take(struct ttg_engine *engine)
{
    if (!engine->dst.acquired)
        ttg_dst_await_section(engine);
    if (!has_feed())
        await_other_side(engine, has_feed);
    const struct ttg_feed *feed = &engine->storage.feeds[engine->feeds.taken % TTG_FEEDS];
    /* A tensor's tiles are mostly taken in order. Those of other buffers have just been written. */
    if (feed->a.runs == 1 && engine->thread->cbs[feed->a.cb].on_tensor)
        ttg_fetch_ahead(feed->a.bytes + (size_t)2 * feed->a.run_bytes, feed->a.run_bytes);
    return feed;
}

void ttg_feeds_end(struct ttg_engine *engine)
{
    if (has_feed())
        ttg_report(
            engine->thread, TTG_ERROR,
            (struct ttg_blame){TTG_TRISC_MISMATCH, engine->storage.feeds[engine->feeds.taken % TTG_FEEDS].call.site, 0},
            "{0} unpacks operands that math never takes. They stay in the source registers, where the next "
            "program would find them. Unpack and math must make the same calls.");
}
