#include "core/compute/buffers.h"

#include "core/checks/cb_window.h"
#include "core/compute/dst.h"

static const struct ttg_cb_block *shared_cb(const struct ttg_engine *engine, uint32_t cb)
{
    return &engine->thread->view.block->cbs[cb];
}

static bool data_mover_called(const struct ttg_engine *engine, uint32_t cb, enum ttg_cb_call call)
{
    const _Atomic uint32_t *sites = shared_cb(engine, cb)->last_site[call];
    return sites[TTG_RISCV_0] || sites[TTG_RISCV_1];
}

bool ttg_filled_by_others(const struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_cb_config *configs = engine->thread->cbs;
    for (uint32_t view = 0; view < TTG_MAX_CBS; view++)
        if (ttg_cbs_overlap(&configs[cb], &configs[view]) &&
            (data_mover_called(engine, view, TTG_CB_PUSH) || shared_cb(engine, view)->write_address_taken))
            return true;
    return false;
}

bool ttg_drained_by_others(const struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_cb_config *configs = engine->thread->cbs;
    for (uint32_t view = 0; view < TTG_MAX_CBS; view++)
        if (ttg_cbs_overlap(&configs[cb], &configs[view]) && data_mover_called(engine, view, TTG_CB_WAIT))
            return true;
    return false;
}

const struct ttg_format_info *ttg_buffer_format(struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_format_info *format = ttg_format_info(ttg_cb(engine->thread, cb)->format);
    if (!format)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                  "{0} computes on CB %u, which has no data format.", cb);
    return format;
}

void ttg_check_tile_pages(struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_format_info *format = ttg_buffer_format(engine, cb);
    const uint32_t page_bytes = engine->thread->cbs[cb].page_bytes;
    if (page_bytes < format->tile_bytes)
        ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                   "{0} takes the pages of CB %u for tiles, but they have %u bytes and a %s tile has %u. Correct the "
                   "page_size or the data_format.",
                   cb, page_bytes, format->metal_name, format->tile_bytes);
}

/* The window check judges pages that another thread fills. The thread's own are simply there or not. */
static void check_unwaited_read(struct ttg_engine *engine, uint32_t cb, uint32_t page)
{
    struct ttg_thread *thread = engine->thread;
    const struct ttg_cb_use *use = &engine->cbs[cb];
    const struct ttg_cb_config *config = &thread->cbs[cb];
    ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "reads a page that no cb_wait_front covers");
    ttg_window_use(thread,
                   (struct ttg_page_use){TTG_CB_CONSUMER, cb, page,
                                         ttg_cb_read_address(thread, cb) + page * config->page_bytes, thread->site});
    const bool missing = (int64_t)page >= (int32_t)(use->pushes - shared_cb(engine, cb)->popped);
    if (use->produces && use->waited && missing && !config->on_tensor && !ttg_cb_is_aliased(thread, cb) &&
        !data_mover_called(engine, cb, TTG_CB_PUSH))
        ttg_report(thread, TTG_WARNING, ttg_engine_blame(engine, TTG_CB_OUTSIDE_WINDOW, use->wait_site),
                   "{0} reads page %u of CB %u, but the wait at {1} covers only %u page%s. Wait for %u.", page, cb,
                   use->waited, ttg_plural(use->waited), page + 1);
}

/* Reports an access that ends beyond its CB. */
static void report_overrun(struct ttg_engine *engine, enum ttg_level level, bool packs, uint32_t cb, uint32_t pointer,
                           uint32_t page)
{
    struct ttg_thread *thread = engine->thread;
    const struct ttg_cb_config *config = &thread->cbs[cb];
    const char *verb = packs ? "packs" : "reads";
    const uint32_t at = (pointer - config->address) / config->page_bytes;
    const struct ttg_cb_use *use = &engine->cbs[cb];
    const uint32_t held = packs ? use->reserved : use->waited;
    if (held > 0 && page >= held && page < config->pages)
        ttg_report(thread, level,
                   ttg_engine_blame(engine, TTG_CB_OUTSIDE_WINDOW, packs ? use->reserve_site : use->wait_site),
                   "{0} %s page %u of CB %u, but the %s at {1} covers only %u page%s. That page is past the CB's end.",
                   verb, page, cb, packs ? "reserve" : "wait", held, ttg_plural(held));
    else if (at == 0 || page >= config->pages)
        ttg_report(thread, level, ttg_here(thread, TTG_BUFFER_OVERRUN),
                   "{0} %s past the end of CB %u, at page %u after its pointer. It has %u pages of %u bytes.", verb, cb,
                   page, config->pages, config->page_bytes);
    else
        ttg_report(thread, level, ttg_here(thread, TTG_CB_WRAP_STRADDLE),
                   "{0} %s page %u of a block that starts at page %u of CB %u, which has %u pages. An index does not "
                   "wrap, so that is past the end. Make the size a multiple of every block size.",
                   verb, page, at, cb, config->pages);
}

void ttg_check_read(struct ttg_engine *engine, uint32_t cb, uint32_t page, uint64_t offset, uint64_t bytes)
{
    const struct ttg_cb_config *config = &engine->thread->cbs[cb];
    if (page >= engine->cbs[cb].waited)
        check_unwaited_read(engine, cb, page);
    const uint32_t pointer = ttg_cb_read_address(engine->thread, cb);
    const uint64_t end = (uint64_t)config->address + config->bytes;
    if (pointer + offset + bytes <= end)
        return;
    /* Kernels do read on past a short shard or a last, partial tile, and drop the surplus. */
    const bool certain = !config->on_tensor && pointer + (uint64_t)page * config->page_bytes >= end;
    report_overrun(engine, certain ? TTG_ERROR : TTG_WARNING, false, cb, pointer, page);
}

void ttg_check_write_extent(struct ttg_engine *engine, uint32_t cb, uint32_t page, uint64_t offset, uint64_t bytes)
{
    const struct ttg_cb_config *config = &engine->thread->cbs[cb];
    const uint32_t pointer = ttg_cb_write_address(engine->thread, cb);
    if (pointer + offset + bytes <= (uint64_t)config->address + config->bytes)
        return;
    /* The daemon reports a forgotten push, since it knows who is kept waiting. */
    if (engine->cbs[cb].pushes == 0 && engine->cbs[cb].reserves > 1 && engine->thread->cb_pointers[cb].fifo_wr_tile_ptr)
        atomic_store(&engine->thread->view.block->cbs[cb].unpushed_site, engine->thread->site);
    else
        report_overrun(engine, TTG_ERROR, true, cb, pointer, page);
    ttg_leave(engine->thread, TTG_FAULTED);
}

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
        const uint32_t own_pages = engine->cbs[wait->cb].pushes - shared_cb(engine, wait->cb)->popped;
        if (pack_side.kind == TTG_WAIT_DST && engine->cbs[wait->cb].produces && (int32_t)(own_pages - wait->pages) >= 0)
            ttg_dst_check_committed(engine, "went on to read the result");
        ttg_wait(engine->thread, &arrived, pack_side.kind == TTG_WAIT_NONE ? NULL : &pack_side);
    }
    ttg_cb_complete(engine->thread, *wait);
}

void ttg_finish_deferred_waits(struct ttg_engine *engine)
{
    for (uint32_t i = 0; i < engine->deferred_wait_count; i++)
        block_on(engine, &engine->deferred_waits[i]);
    engine->deferred_wait_count = 0;
}

void ttg_finish_waits_on(struct ttg_engine *engine, uint32_t cb)
{
    for (uint32_t i = 0; i < engine->deferred_wait_count; i++)
        if (engine->deferred_waits[i].cb == cb)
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
    if (engine->deferred_wait_count == TTG_DEFERRED_WAITS)
        ttg_finish_deferred_waits(engine);
    if (engine->deferred_wait_count > 0 || waits_for_itself(engine, &wait))
        engine->deferred_waits[engine->deferred_wait_count++] = wait;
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
    engine->has_tile_pointer = true;
    return ttg_cb_read_address(engine->thread, cb) + tile * ttg_page_stride(engine, cb);
}
