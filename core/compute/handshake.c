/* A broken handshake mostly ends in a hang, which only the daemon can prove. So the calls that would be to blame are
 * left in the control block. */
#include "core/compute/handshake.h"

#include "core/checks/compute_watch.h"
#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"
#include "core/triscs.h"

static struct ttg_handshake_sites *sites_of(const struct ttg_engine *engine)
{
    return &engine->thread->view.block->handshake;
}

static bool has_free_section(void) { return ttg_dst_outstanding(&ttg_engine.dst) < (int32_t)ttg_engine.dst.sections; }
static bool has_committed_section(void) { return ttg_dst_outstanding(&ttg_engine.dst) > 0; }
static bool is_all_released(void) { return !has_committed_section(); }

static void await_other_side(struct ttg_engine *engine, bool (*is_over)(void))
{
    if (!is_over())
        ttg_trisc_wait(engine->thread, &(struct ttg_condition){TTG_WAIT_DST, 0, 0, engine->thread->site}, is_over);
}

void ttg_dst_await_section(struct ttg_engine *engine) { await_other_side(engine, has_free_section); }

void ttg_dst_acquire(struct ttg_engine *engine)
{
    struct ttg_handshake_sites *sites = sites_of(engine);
    if (engine->dst.acquired) {
        ttg_engine_note_style(engine, TTG_DST_HANDSHAKE, "acquires DST again before committing it");
        sites->dropped_acquire = sites->dropped_acquire ? sites->dropped_acquire : sites->open_acquire;
    }
    ttg_dst_await_section(engine);
    ttg_engine_log(engine, TTG_EVENT_DST_ACQUIRE);
    engine->dst.acquired = true;
    sites->open_acquire = engine->thread->site;
}

TTG_HOT void ttk_math_acquire(void) { ttg_dst_acquire(TTG_MATH_ENTER()); }

static void check_acquired(struct ttg_engine *engine)
{
    const struct ttg_dst *dst = &engine->dst;
    if (dst->acquired || !dst->unacquired_write_site)
        return;
    const bool reused = !ttg_habit_skips_the_first_acquire(dst);
    ttg_report(engine->thread, reused ? TTG_ERROR : TTG_WARNING,
               ttg_handshake_blame(dst->unacquired_write_site, engine->thread->site),
               "{0} writes DST, and {1} commits it, with no tile_regs_acquire before them. %s",
               reused ? "The packer may still be reading that section."
                      : "That is safe only until the section is used again.");
}

static void clear_section(struct ttg_engine *engine, uint32_t base, uint32_t release_site)
{
    ttg_watch_release(engine, base, release_site);
    ttg_dst_clear_section(engine, base);
}

TTG_HOT void ttk_math_commit(void)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    struct ttg_dst *dst = &engine->dst;
    struct ttg_handshake_sites *sites = sites_of(engine);
    check_acquired(engine);
    ttg_dst_await_section(engine);
    ttg_engine_log(engine, TTG_EVENT_DST_COMMIT);
    if (ttg_dst_outstanding(dst) < 0)
        clear_section(engine, dst->math_base, sites->unwaited_release);
    dst->committed_bases[dst->commits++ % 2] = dst->math_base;
    dst->math_base = ttg_dst_next_section(dst, dst->math_base);
    dst->acquired = false;
    dst->unacquired_write_site = sites->open_acquire = 0;
    sites->last_commit = engine->thread->site;
    /* The packer then finds the section in the host's cache. */
    ttg_trisc_pass(engine->thread);
}

void ttg_dst_wait(struct ttg_engine *engine)
{
    struct ttg_handshake_sites *sites = sites_of(engine);
    if (engine->dst.waited && engine->dst.packed && !sites->dropped_wait)
        sites->dropped_wait = sites->open_wait;
    await_other_side(engine, has_committed_section);
    ttg_engine_log(engine, TTG_EVENT_DST_WAIT);
    engine->dst.waited = true;
    sites->open_wait = engine->thread->site;
}

TTG_HOT void ttk_pack_wait(void) { ttg_dst_wait(TTG_PACK_ENTER()); }

/* A release that has not waited may come before its commit. It then takes effect at the commit. */
TTG_HOT void ttk_pack_release(void)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    struct ttg_dst *dst = &engine->dst;
    if (!dst->waited)
        sites_of(engine)->unwaited_release = engine->thread->site;
    if (has_committed_section())
        clear_section(engine, dst->pack_base, engine->thread->site);
    dst->releases++;
    dst->pack_base = ttg_dst_next_section(dst, dst->pack_base);
    dst->waited = dst->packed = false;
    sites_of(engine)->open_wait = 0;
}

static void restart_math(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    await_other_side(engine, is_all_released);
    if (dst->math_base != 0 && dst->acquired && ttg_dst_holds_values(dst, dst->math_base, dst->capacity))
        ttg_report(engine->thread, TTG_WARNING,
                   ttg_engine_blame(engine, TTG_INIT_MISMATCH, sites_of(engine)->open_acquire),
                   "{0} is a full init, which moves math to the first half of DST. What was computed since {1} stays "
                   "behind in the second. Use a short init here.");
    ttg_engine_log(engine, TTG_EVENT_DST_DRAIN);
    dst->math_base = 0;
    dst->commits_at_restart = dst->commits;
}

void ttk_dst_restart(void)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    if (engine->thread->stream == TTG_STREAM_MATH) {
        restart_math(engine);
    } else if (engine->thread->stream == TTG_STREAM_PACK) {
        engine->dst.pack_base = 0;
        engine->dst.pack_restart_site = engine->thread->site;
    }
}

void ttk_math_set_wide_dst(bool wide)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    await_other_side(engine, is_all_released);
    ttg_engine_log(engine, TTG_EVENT_DST_DRAIN);
    ttg_engine_set_dst_format(engine, wide ? TTG_DST_FLOAT32 : TTG_DST_BFLOAT16);
}

void ttg_dst_end(struct ttg_engine *engine)
{
    const struct ttg_handshake_sites *sites = sites_of(engine);
    const int32_t outstanding = ttg_dst_outstanding(&engine->dst);
    if (outstanding > 0 && sites->dropped_wait)
        ttg_report(engine->thread, TTG_ERROR, ttg_handshake_blame(sites->dropped_wait, 0),
                   "The packer never releases the DST section that it got at {0}, so its next wait gets that one "
                   "again. Call tile_regs_release after packing.");
    else if (outstanding > 0)
        ttg_report(engine->thread, TTG_WARNING,
                   ttg_handshake_blame(sites->open_wait ? sites->open_wait : sites->last_commit, 0),
                   "The kernel returns without releasing the DST section of {0}. The next program's init would wait "
                   "for it. Call tile_regs_release.");
    else if (outstanding < 0)
        ttg_report(engine->thread, TTG_WARNING, ttg_handshake_blame(sites->unwaited_release, 0),
                   "{0} releases DST when no section is committed.");
}

uint32_t ttk_dst_capacity(void) { return TTG_ENGINE_ENTER()->dst.capacity; }

uint32_t ttk_dst_section(void)
{
    const struct ttg_engine *engine = TTG_ENGINE_ENTER();
    return engine->thread->stream == TTG_STREAM_PACK ? engine->dst.pack_base : engine->dst.math_base;
}
