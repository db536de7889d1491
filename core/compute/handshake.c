#include "core/compute/handshake.h"

#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"
#include "core/compute/pack/pack_queue.h"

static bool all_sections_taken(const struct ttg_dst *dst) { return ttg_dst_outstanding(dst) >= (int32_t)dst->sections; }

void ttg_dst_await_section(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    uint32_t needed = dst->commits < dst->sections ? 0 : dst->commits - dst->sections + 1;
    if (needed < dst->releases_at_restart)
        needed = dst->releases_at_restart;
    if (dst->releases_done < needed)
        ttg_pack_queue_await_releases(engine, needed);
    if (dst->acquire_pending)
        ttg_engine_log(engine, TTG_EVENT_DST_ACQUIRE, TTG_STREAM_MATH, dst->acquire_site);
    dst->acquire_pending = false;
}

static _Noreturn void fail_unreleased(struct ttg_engine *engine, const char *verb)
{
    const struct ttg_dst *dst = &engine->dst;
    const char *taken = dst->sections == 1 ? "its only section is" : "both its halves are";
    if (dst->waited)
        ttg_fault(engine->thread, ttg_handshake_blame(engine->thread->site, dst->wait_site),
                  "{0} %s DST while %s committed. The pack thread waited at {1} and never called tile_regs_release.",
                  verb, taken);
    ttg_fault(engine->thread, ttg_handshake_blame(engine->thread->site, dst->commit_site),
              "{0} %s DST while %s committed. No tile_regs_wait and tile_regs_release followed the commit at {1}.",
              verb, taken);
}

void ttg_dst_acquire(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (ttg_dst_outstanding(dst) < 0)
        ttg_dst_check_committed(engine, "acquires it again");
    if (all_sections_taken(dst))
        fail_unreleased(engine, "acquires");
    if (dst->acquired)
        ttg_engine_note_style(engine, TTG_DST_HANDSHAKE, "acquires DST again before committing it");
    dst->acquired = dst->acquire_pending = true;
    dst->acquire_site = engine->thread->site;
}

void ttg_dst_commit(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (all_sections_taken(dst))
        fail_unreleased(engine, "commits");
    if (!dst->acquired && dst->unacquired_write_site) {
        const bool reused = !ttg_habit_skips_the_first_acquire(dst);
        ttg_report(engine->thread, reused ? TTG_ERROR : TTG_WARNING,
                   ttg_handshake_blame(dst->unacquired_write_site, engine->thread->site),
                   "{0} writes DST, and {1} commits it, with no tile_regs_acquire before them. %s",
                   reused ? "The packer may still be reading that section."
                          : "That is safe only until the section is used again.");
    }
    ttg_dst_await_section(engine);
    ttg_engine_log(engine, TTG_EVENT_DST_COMMIT, TTG_STREAM_MATH, engine->thread->site);
    dst->commits++;
    dst->commit_site = engine->thread->site;
    dst->acquired = false;
    dst->unacquired_write_site = 0;
    dst->math_base = ttg_dst_next_section(dst, dst->math_base);
    ttg_pack_queue_run(engine);
}

void ttg_dst_wait(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (dst->waited && ttg_dst_outstanding(dst) > 1)
        ttg_report(engine->thread, TTG_ERROR, ttg_handshake_blame(engine->thread->site, dst->wait_site),
                   "{0} waits for DST, but the pack thread still holds the section that it got at {1}, and will pack "
                   "that one again. Call tile_regs_release after packing.");
    if (ttg_dst_outstanding(dst) <= 0)
        ttg_engine_note_style(engine, TTG_DST_HANDSHAKE, "waits for DST before it is committed");
    dst->waited = true;
    dst->wait_site = engine->thread->site;
    ttg_pack_queue_add(engine, &(struct ttg_pack_step){
                                   .kind = TTG_STEP_DST_WAIT, .site = dst->wait_site, .commits = dst->releases + 1});
}

void ttg_dst_release(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (!dst->waited && ttg_dst_outstanding(dst) <= 0) {
        dst->stray_release_site = engine->thread->site; /* harmless unless a pack follows */
        return;
    }
    const struct ttg_pack_step step = {
        .kind = TTG_STEP_DST_RELEASE, .site = engine->thread->site, .section_base = dst->pack_base};
    dst->releases++;
    dst->waited = false;
    dst->pack_base = ttg_dst_next_section(dst, dst->pack_base);
    ttg_pack_queue_add(engine, &step);
}

void ttg_dst_restart(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (ttg_dst_outstanding(dst) != 0) {
        if (dst->sections > 1 && ttg_dst_outstanding(dst) > 0)
            ttg_report(engine->thread, TTG_WARNING, ttg_handshake_blame(engine->thread->site, dst->commit_site),
                       "{0} is a full init, which restarts DST, but the section committed at {1} has not been "
                       "released. On the chip, math and pack may end up in different halves.");
        return;
    }
    if (dst->math_base != 0 && dst->acquired && !dst->acquire_pending &&
        ttg_dst_holds_values(dst, dst->math_base, dst->capacity))
        ttg_report(engine->thread, TTG_WARNING, ttg_engine_blame(engine, TTG_INIT_MISMATCH, dst->acquire_site),
                   "{0} is a full init, which moves math to the first half of DST. What was computed since {1} stays "
                   "behind in the second. Use a short init here.");
    dst->math_base = dst->pack_base = 0;
    dst->commits_at_restart = dst->commits;
    dst->releases_at_restart = dst->releases;
    dst->stray_release_site = 0;
}

void ttg_dst_end(struct ttg_engine *engine)
{
    const struct ttg_dst *dst = &engine->dst;
    if (ttg_dst_outstanding(dst) > 0)
        ttg_report(engine->thread, TTG_WARNING, ttg_handshake_blame(dst->waited ? dst->wait_site : dst->commit_site, 0),
                   "The kernel returns without releasing the DST section of {0}. The next program's init would wait "
                   "for it. Call tile_regs_release.");
    if (dst->stray_release_site)
        ttg_report(engine->thread, TTG_WARNING, ttg_handshake_blame(dst->stray_release_site, 0),
                   "{0} releases DST when no section is committed.");
}

void ttk_dst_acquire(void) { ttg_dst_acquire(TTG_ENGINE_ENTER()); }
void ttk_dst_commit(void) { ttg_dst_commit(TTG_ENGINE_ENTER()); }
void ttk_dst_wait(void) { ttg_dst_wait(TTG_ENGINE_ENTER()); }
void ttk_dst_release(void) { ttg_dst_release(TTG_ENGINE_ENTER()); }
uint32_t ttk_dst_capacity(void) { return TTG_ENGINE_ENTER()->dst.capacity; }
