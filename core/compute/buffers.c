/* The circular-buffer calls of a compute kernel: the unpacker waits and pops, and the packer reserves and pushes. */
#include "core/compute/buffer_checks.h"
#include "core/compute/unpack/feeds.h"

static void await_pages(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    const enum ttg_wait_kind kind = call == TTG_CB_WAIT ? TTG_WAIT_CB_PAGES : TTG_WAIT_CB_SPACE;
    ttg_wait(thread, &(struct ttg_condition){kind, cb, pages, thread->site});
    ttg_cb_complete(thread, (struct ttg_cb_step){call, cb, pages, ttg_cb_address(thread, call, cb), thread->site});
}

static struct ttg_cb_step begin_release(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    ttg_cb_begin(thread, call, cb, pages);
    return (struct ttg_cb_step){call, cb, pages, ttg_cb_advance(thread, call, cb, pages), thread->site};
}

static uint32_t shrink(uint32_t window, uint32_t pages) { return window > pages ? window - pages : 0; }

TTG_HOT void ttk_unpack_wait(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    ttg_cb_begin(engine->thread, TTG_CB_WAIT, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    use->consumes = true;
    if (pages >= use->waited) {
        use->waited = pages;
        use->wait_site = engine->thread->site;
    }
    await_pages(engine->thread, TTG_CB_WAIT, cb, pages);
}

TTG_HOT void ttk_unpack_pop(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    const struct ttg_cb_step pop = begin_release(engine->thread, TTG_CB_POP, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    if (pages > use->waited)
        ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "pops pages that no cb_wait_front covers");
    use->consumes = true;
    use->waited = shrink(use->waited, pages);
    ttg_finish_unpacking(engine->thread);
    ttg_cb_complete(engine->thread, pop);
}

TTG_HOT void ttk_pack_reserve(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    ttg_cb_begin(engine->thread, TTG_CB_RESERVE, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    use->produces = true;
    use->reserves++;
    if (pages >= use->reserved) {
        use->reserved = pages;
        use->reserve_site = engine->thread->site;
    }
    await_pages(engine->thread, TTG_CB_RESERVE, cb, pages);
}

TTG_HOT void ttk_pack_push(uint32_t cb, uint32_t pages)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    const struct ttg_cb_step push = begin_release(engine->thread, TTG_CB_PUSH, cb, pages);
    struct ttg_cb_use *use = &engine->cbs[cb];
    if (pages > use->reserved)
        ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "pushes pages that no cb_reserve_back covers");
    use->produces = true;
    use->pushes += pages;
    use->reserved = shrink(use->reserved, pages);
    ttg_cb_complete(engine->thread, push);
}
