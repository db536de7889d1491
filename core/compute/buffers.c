#include "core/compute/buffers.h"

#include "core/compute/buffer_checks.h"
#include "core/compute/dst_storage.h"
#include "core/compute/pack/pack_queue.h"

static struct ttg_condition pages_at_front(const struct ttg_cb_step *wait)
{
    return (struct ttg_condition){TTG_WAIT_CB_PAGES, wait->cb, wait->pages, wait->site};
}

static void block_on(struct ttg_engine *engine, const struct ttg_cb_step *wait)
{
    const struct ttg_condition arrived = pages_at_front(wait);
    for (;;) {
        const struct ttg_condition pack_side = ttg_pack_queue_run(engine);
        if (ttg_holds(engine->thread, &arrived))
            break;
        const uint32_t own_pages = engine->cbs[wait->cb].pushes - ttg_shared_cb(engine, wait->cb)->popped;
        if (pack_side.kind == TTG_WAIT_DST && engine->cbs[wait->cb].produces && (int32_t)(own_pages - wait->pages) >= 0)
            ttg_dst_check_committed(engine, "went on to read the result");
        ttg_wait(engine->thread, &arrived, pack_side.kind == TTG_WAIT_NONE ? NULL : &pack_side);
    }
    ttg_cb_complete(engine->thread, *wait);
}

void ttg_finish_deferred_waits(struct ttg_engine *engine)
{
    for (uint32_t i = 0; i < engine->unpacker.deferred_wait_count; i++)
        block_on(engine, &engine->unpacker.deferred_waits[i]);
    engine->unpacker.deferred_wait_count = 0;
}

void ttg_finish_waits_on(struct ttg_engine *engine, uint32_t cb)
{
    for (uint32_t i = 0; i < engine->unpacker.deferred_wait_count; i++)
        if (engine->unpacker.deferred_waits[i].cb == cb)
            ttg_finish_deferred_waits(engine);
}

/* The pages may depend on a commit or push further down the source, which on the chip this wait does not hold up.
 * That can be so in the kernel's own buffers, and in any other while results are on their way out of DST. */
static bool waits_for_itself(struct ttg_engine *engine, const struct ttg_cb_step *wait)
{
    const struct ttg_dst *dst = &engine->dst;
    if (!engine->cbs[wait->cb].produces && dst->commits == dst->releases && dst->pushing_section != dst->releases + 1)
        return false;
    ttg_pack_queue_run(engine);
    const struct ttg_condition arrived = pages_at_front(wait);
    return !ttg_holds(engine->thread, &arrived);
}

static struct ttg_cb_step begin_call(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    ttg_cb_begin(thread, call, cb, pages);
    const uint32_t address = call == TTG_CB_WAIT      ? ttg_cb_read_address(thread, cb)
                             : call == TTG_CB_RESERVE ? ttg_cb_write_address(thread, cb)
                                                      : ttg_cb_advance(thread, call, cb, pages);
    return (struct ttg_cb_step){call, cb, pages, address, thread->site};
}

static uint32_t shrink(uint32_t window, uint32_t pages) { return window > pages ? window - pages : 0; }

void ttk_compute_cb_wait_front(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    const struct ttg_cb_step wait = begin_call(engine->thread, TTG_CB_WAIT, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    use->consumes = true;
    if (pages >= use->waited) {
        use->waited = pages;
        use->wait_site = wait.site;
    }
    if (engine->unpacker.deferred_wait_count == TTG_DEFERRED_WAITS)
        ttg_finish_deferred_waits(engine);
    if (engine->unpacker.deferred_wait_count > 0 || waits_for_itself(engine, &wait))
        engine->unpacker.deferred_waits[engine->unpacker.deferred_wait_count++] = wait;
    else
        block_on(engine, &wait);
}

void ttk_compute_cb_pop_front(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_finish_deferred_waits(engine);
    const struct ttg_cb_step pop = begin_call(engine->thread, TTG_CB_POP, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    if (pages > use->waited)
        ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "pops pages that no cb_wait_front covers");
    use->consumes = true;
    use->waited = shrink(use->waited, pages);
    ttg_cb_complete(engine->thread, pop);
    ttg_pack_queue_run(engine);
}

void ttk_compute_cb_reserve_back(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    const struct ttg_cb_step reserve = begin_call(engine->thread, TTG_CB_RESERVE, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    use->produces = true;
    use->reserves++;
    if (pages >= use->reserved) {
        use->reserved = pages;
        use->reserve_site = reserve.site;
    }
    ttg_pack_queue_add(engine, &(struct ttg_pack_step){.kind = TTG_STEP_CB, .site = reserve.site, .cb = reserve});
}

void ttk_compute_cb_push_back(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    const struct ttg_cb_step push = begin_call(engine->thread, TTG_CB_PUSH, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    if (pages > use->reserved)
        ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "pushes pages that no cb_reserve_back covers");
    if (engine->dst.waited)
        engine->dst.pushing_section = engine->dst.releases + 1;
    use->produces = true;
    use->pushes += pages;
    use->reserved = shrink(use->reserved, pages);
    engine->thread->cb_pointers[cb].fifo_wr_tile_ptr = 0;
    ttg_pack_queue_add(engine, &(struct ttg_pack_step){.kind = TTG_STEP_CB, .site = push.site, .cb = push});
}

uint32_t ttk_compute_tile_address(uint32_t cb, uint32_t tile)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_cb(engine->thread, cb);
    ttg_finish_deferred_waits(engine);
    engine->unpacker.has_tile_pointer = true;
    return ttg_cb_read_address(engine->thread, cb) + tile * ttg_cb_page_stride(engine, cb);
}
