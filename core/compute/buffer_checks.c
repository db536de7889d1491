#include "core/compute/buffer_checks.h"

#include "core/checks/cb_window.h"
#include "core/compute/habits.h"

static bool data_mover_called(const struct ttg_engine *engine, uint32_t cb, enum ttg_cb_call call)
{
    const _Atomic uint32_t *sites = ttg_shared_cb(engine, cb)->last_site[call];
    return sites[TTG_RISCV_0] || sites[TTG_RISCV_1];
}

bool ttg_filled_by_others(const struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_cb_config *configs = engine->thread->cbs;
    for (uint32_t view = 0; view < TTG_MAX_CBS; view++)
        if (ttg_cbs_overlap(&configs[cb], &configs[view]) &&
            (data_mover_called(engine, view, TTG_CB_PUSH) || ttg_shared_cb(engine, view)->write_address_taken))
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

TTG_SELDOM static const struct ttg_format_info *check_format(struct ttg_engine *engine, uint32_t cb)
{
    const uint32_t code = ttg_cb(engine->thread, cb)->format;
    const struct ttg_format_info *format = ttg_cb_format_info(code);
    if (code == TTG_FP8_E4M3 && !engine->thread->chip->arch->has_fp8)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} computes on CB %u, which holds Fp8_e4m3. Only Blackhole has that format.", cb);
    if (code == TTG_FLOAT16 && !engine->five_bit_exponents)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                  "{0} computes on CB %u, which holds Float16, in a kernel that also has Float16_b or a block format. "
                  "tt-metal does not build that. Use one width of exponent for all of a kernel's buffers.",
                  cb);
    if (!format)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                  "{0} computes on CB %u, which has no data format.", cb);
    return engine->cbs[cb].format = format;
}

const struct ttg_format_info *ttg_buffer_format(struct ttg_engine *engine, uint32_t cb)
{
    return cb < TTG_MAX_CBS && engine->cbs[cb].format ? engine->cbs[cb].format : check_format(engine, cb);
}

TTG_SELDOM static void check_pages(struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_format_info *format = ttg_buffer_format(engine, cb);
    const uint32_t page_bytes = engine->thread->cbs[cb].page_bytes;
    const uint32_t tile_bytes = ttg_moved_bytes(format, engine->thread->cbs[cb].tile);
    engine->cbs[cb].holds_tiles = page_bytes >= tile_bytes;
    if (page_bytes < tile_bytes)
        ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                   "{0} takes the pages of CB %u for tiles, but they have %u bytes and a %s tile has %u. Correct the "
                   "page_size, the data_format or the tile.",
                   cb, page_bytes, format->metal_name, tile_bytes);
}

void ttg_check_tile_pages(struct ttg_engine *engine, uint32_t cb)
{
    if (cb >= TTG_MAX_CBS || !engine->cbs[cb].holds_tiles)
        check_pages(engine, cb);
}

/* The window check judges pages that another thread fills. The thread's own are simply there or not. */
TTG_SELDOM static void check_unwaited_read(struct ttg_engine *engine, uint32_t cb, uint32_t page)
{
    struct ttg_thread *thread = engine->thread;
    const struct ttg_cb_use *use = &engine->cbs[cb];
    const struct ttg_cb_config *config = &thread->cbs[cb];
    ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "reads a page that no cb_wait_front covers");
    ttg_window_use(thread,
                   (struct ttg_page_use){TTG_CB_CONSUMER, cb, page,
                                         ttg_cb_read_address(thread, cb) + page * config->page_bytes, thread->site});
    const bool missing = (int64_t)page >= (int32_t)(use->pushes - ttg_shared_cb(engine, cb)->popped);
    if (use->produces && use->waited && missing && !config->on_tensor && !ttg_cb_is_aliased(thread, cb) &&
        !data_mover_called(engine, cb, TTG_CB_PUSH))
        ttg_report(thread, TTG_WARNING, ttg_engine_blame(engine, TTG_CB_OUTSIDE_WINDOW, use->wait_site),
                   "{0} reads page %u of CB %u, but the wait at {1} covers only %u page%s. Wait for %u.", page, cb,
                   use->waited, ttg_plural(use->waited), page + 1);
}

/* Reports an access that ends beyond its CB. */
TTG_SELDOM static void report_overrun(struct ttg_engine *engine, enum ttg_level level, bool packs, uint32_t cb,
                                      uint32_t pointer, uint32_t page)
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
    const bool excused = ttg_habit_drops_what_lies_past_the_end(config, pointer + (uint64_t)page * config->page_bytes);
    report_overrun(engine, excused ? TTG_WARNING : TTG_ERROR, false, cb, pointer, page);
}

void ttg_check_write_extent(struct ttg_engine *engine, uint32_t cb, uint32_t page, uint64_t offset, uint64_t bytes)
{
    const struct ttg_cb_config *config = &engine->thread->cbs[cb];
    const uint32_t pointer = ttg_cb_write_address(engine->thread, cb);
    const uint64_t end = pointer + offset + bytes, limit = (uint64_t)config->address + config->bytes;
    if (end <= limit)
        return;
    if (ttg_habit_packs_half_a_row_too_much(config, ttg_buffer_format(engine, cb), bytes, end - limit)) {
        ttg_report(
            engine->thread, TTG_WARNING, ttg_here(engine->thread, TTG_BUFFER_OVERRUN),
            "{0} packs a row of 32 values into the last page of CB %u, which holds 16. The rest overwrites the %u "
            "bytes after the CB.",
            cb, config->page_bytes);
        return;
    }
    /* The daemon reports a forgotten push, since it knows who is kept waiting. */
    if (engine->cbs[cb].pushes == 0 && engine->cbs[cb].reserves > 1 && engine->thread->cb_pointers[cb].fifo_wr_tile_ptr)
        atomic_store(&engine->thread->view.block->cbs[cb].unpushed_site, engine->thread->site);
    else
        report_overrun(engine, TTG_ERROR, true, cb, pointer, page);
    ttg_leave(engine->thread, TTG_FAULTED);
}
