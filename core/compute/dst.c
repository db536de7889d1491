#include "core/compute/dst.h"

#include <string.h>

#include "core/checks/register_marks.h"
#include "core/compute/pack/pack_queue.h"

static struct ttg_tile storage[TTG_DST_SLOTS];
static const struct ttg_tile zeros;

void ttg_dst_begin(struct ttg_engine *engine, bool full_sync)
{
    engine->dst.sections = full_sync ? 1 : 2;
    engine->dst.capacity = TTG_DST_SLOTS / engine->dst.sections / (ttg_dst_is_wide(engine->mode.dst_format) ? 2 : 1);
}

/* The halves may have traded places in storage. */
static struct ttg_tile *tile_of(const struct ttg_dst *dst, uint32_t absolute_slot)
{
    return &storage[absolute_slot ^ dst->swapped];
}

static uint32_t next_section(const struct ttg_dst *dst, uint32_t base)
{
    return dst->sections > 1 ? base ^ dst->capacity : base;
}

/* Sections that math has handed over and no call has released yet; negative if a release is ahead of its commit. */
static int32_t outstanding(const struct ttg_dst *dst) { return (int32_t)(dst->commits - dst->releases); }

static bool all_sections_taken(const struct ttg_dst *dst) { return outstanding(dst) >= (int32_t)dst->sections; }

static struct ttg_blame handshake(uint32_t site, uint32_t other)
{
    return (struct ttg_blame){TTG_DST_HANDSHAKE, site, other};
}

/* Blocks until the packer has finished with math's section. */
static void await_section(struct ttg_engine *engine)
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

static _Noreturn void fail_uncommitted(struct ttg_engine *engine, const char *what_math_did)
{
    const struct ttg_dst *dst = &engine->dst;
    if (dst->acquired)
        ttg_fault(engine->thread, handshake(dst->wait_site, dst->acquire_site),
                  "The pack thread waits for DST at {0}. The math thread acquired it at {1} and %s without "
                  "tile_regs_commit.",
                  what_math_did);
    ttg_fault(engine->thread, handshake(dst->wait_site, 0),
              "The pack thread waits for DST at {0}, but the math thread has no section to commit. Each tile_regs_wait "
              "needs its own tile_regs_acquire and tile_regs_commit.");
}

static _Noreturn void fail_unreleased(struct ttg_engine *engine, const char *verb)
{
    const struct ttg_dst *dst = &engine->dst;
    const char *taken = dst->sections == 1 ? "its only section is" : "both its halves are";
    if (dst->waited)
        ttg_fault(engine->thread, handshake(engine->thread->site, dst->wait_site),
                  "{0} %s DST while %s committed. The pack thread waited at {1} and never called tile_regs_release.",
                  verb, taken);
    ttg_fault(engine->thread, handshake(engine->thread->site, dst->commit_site),
              "{0} %s DST while %s committed. No tile_regs_wait and tile_regs_release followed the commit at {1}.",
              verb, taken);
}

void ttg_dst_acquire(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (outstanding(dst) < 0)
        fail_uncommitted(engine, "acquires it again");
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
        /* A section's first use cannot collide with the packer. */
        const bool reused = dst->commits - dst->commits_at_restart >= dst->sections;
        ttg_report(engine->thread, reused ? TTG_ERROR : TTG_WARNING,
                   handshake(dst->unacquired_write_site, engine->thread->site),
                   "{0} writes DST, and {1} commits it, with no tile_regs_acquire before them. %s",
                   reused ? "The packer may still be reading that section."
                          : "That is safe only until the section is used again.");
    }
    await_section(engine);
    ttg_engine_log(engine, TTG_EVENT_DST_COMMIT, TTG_STREAM_MATH, engine->thread->site);
    dst->commits++;
    dst->commit_site = engine->thread->site;
    dst->acquired = false;
    dst->unacquired_write_site = 0;
    dst->math_base = next_section(dst, dst->math_base);
    ttg_pack_queue_run(engine);
}

void ttg_dst_wait(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (dst->waited && outstanding(dst) > 1)
        ttg_report(engine->thread, TTG_ERROR, handshake(engine->thread->site, dst->wait_site),
                   "{0} waits for DST, but the pack thread still holds the section that it got at {1}, and will pack "
                   "that one again. Call tile_regs_release after packing.");
    if (outstanding(dst) <= 0)
        ttg_engine_note_style(engine, TTG_DST_HANDSHAKE, "waits for DST before it is committed");
    dst->waited = true;
    dst->wait_site = engine->thread->site;
    ttg_pack_queue_add(engine, &(struct ttg_pack_step){
                                   .kind = TTG_STEP_DST_WAIT, .site = dst->wait_site, .commits = dst->releases + 1});
}

void ttg_dst_release(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (!dst->waited && outstanding(dst) <= 0) {
        dst->stray_release_site = engine->thread->site; /* harmless unless a pack follows */
        return;
    }
    const struct ttg_pack_step step = {
        .kind = TTG_STEP_DST_RELEASE, .site = engine->thread->site, .section_base = dst->pack_base};
    dst->releases++;
    dst->waited = false;
    dst->pack_base = next_section(dst, dst->pack_base);
    ttg_pack_queue_add(engine, &step);
}

static bool holds_values(const struct ttg_dst *dst, uint32_t base, uint32_t count)
{
    for (uint32_t slot = 0; slot < count; slot++)
        if (dst->states[base + slot] != TTG_SLOT_CLEARED)
            return true;
    return false;
}

void ttg_dst_restart(struct ttg_engine *engine)
{
    struct ttg_dst *dst = &engine->dst;
    if (outstanding(dst) != 0) {
        if (dst->sections > 1 && outstanding(dst) > 0)
            ttg_report(engine->thread, TTG_WARNING, handshake(engine->thread->site, dst->commit_site),
                       "{0} is a full init, which restarts DST, but the section committed at {1} has not been "
                       "released. On the chip, math and pack may end up in different halves.");
        return;
    }
    if (dst->math_base != 0 && dst->acquired && !dst->acquire_pending &&
        holds_values(dst, dst->math_base, dst->capacity))
        ttg_report(engine->thread, TTG_WARNING, ttg_engine_blame(engine, TTG_INIT_MISMATCH, dst->acquire_site),
                   "{0} is a full init, which moves math to the first half of DST. What was computed since {1} stays "
                   "behind in the second. Use a short init here.");
    dst->math_base = dst->pack_base = 0;
    dst->commits_at_restart = dst->commits;
    dst->releases_at_restart = dst->releases;
    dst->stray_release_site = 0;
}

void ttg_dst_check_committed(struct ttg_engine *engine, const char *what_math_did)
{
    if (outstanding(&engine->dst) < (engine->dst.waited ? 1 : 0))
        fail_uncommitted(engine, what_math_did);
}

void ttg_dst_end(struct ttg_engine *engine)
{
    const struct ttg_dst *dst = &engine->dst;
    if (outstanding(dst) > 0)
        ttg_report(engine->thread, TTG_WARNING, handshake(dst->waited ? dst->wait_site : dst->commit_site, 0),
                   "The kernel returns without releasing the DST section of {0}. The next program's init would wait "
                   "for it. Call tile_regs_release.");
    if (dst->stray_release_site)
        ttg_report(engine->thread, TTG_WARNING, handshake(dst->stray_release_site, 0),
                   "{0} releases DST when no section is committed.");
}

static void check_range(struct ttg_engine *engine, const char *verb, uint64_t slot)
{
    const struct ttg_dst *dst = &engine->dst;
    if (slot >= dst->capacity)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_DST_OUT_OF_RANGE),
                  "{0} %s DST slot %llu. With fp32_dest_acc_en %s and dst_full_sync_en %s, the slots are 0 to %u.",
                  verb, (unsigned long long)slot, ttg_dst_is_wide(engine->mode.dst_format) ? "on" : "off",
                  dst->sections == 1 ? "on" : "off", dst->capacity - 1);
}

const struct ttg_tile *ttg_dst_contents(const struct ttg_engine *engine, uint32_t absolute_slot)
{
    return engine->dst.states[absolute_slot] == TTG_SLOT_CLEARED ? &zeros : tile_of(&engine->dst, absolute_slot);
}

const struct ttg_tile *ttg_dst_read(struct ttg_engine *engine, uint32_t slot)
{
    check_range(engine, "reads", slot);
    await_section(engine);
    return ttg_dst_contents(engine, engine->dst.math_base + slot);
}

static uint32_t begin_write(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    struct ttg_dst *dst = &engine->dst;
    check_range(engine, "writes", (uint64_t)slot + count - 1);
    await_section(engine);
    if (!dst->acquired && !dst->unacquired_write_site) {
        dst->unacquired_write_site = engine->thread->site;
        ttg_engine_note_style(engine, TTG_DST_HANDSHAKE, "writes DST outside tile_regs_acquire and tile_regs_commit");
    }
    return dst->math_base + slot;
}

enum ttg_slot_state *ttg_dst_state(struct ttg_engine *engine, uint32_t slot)
{
    return &engine->dst.states[begin_write(engine, slot, 1)];
}

struct ttg_tile *ttg_dst_overwrite(struct ttg_engine *engine, uint32_t slot)
{
    slot = begin_write(engine, slot, 1);
    engine->dst.states[slot] = TTG_SLOT_WRITTEN;
    ttg_marks_clear(slot);
    return tile_of(&engine->dst, slot);
}

struct ttg_tile *ttg_dst_modify(struct ttg_engine *engine, uint32_t absolute_slot)
{
    if (engine->dst.states[absolute_slot] == TTG_SLOT_CLEARED) {
        engine->dst.states[absolute_slot] = TTG_SLOT_WRITTEN;
        if (!engine->skip_math)
            memset(tile_of(&engine->dst, absolute_slot), 0, sizeof storage[0]);
    }
    return tile_of(&engine->dst, absolute_slot);
}

struct ttg_tile *ttg_dst_update(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    const uint32_t first = begin_write(engine, slot, count);
    for (uint32_t i = 0; i < count; i++)
        ttg_dst_modify(engine, first + i);
    return tile_of(&engine->dst, first);
}

struct ttg_tile *ttg_dst_claim_cleared(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    const uint32_t first = begin_write(engine, slot, count);
    if (holds_values(&engine->dst, first, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        engine->dst.states[first + i] = TTG_SLOT_WRITTEN;
    return tile_of(&engine->dst, first);
}

void ttg_dst_prepare_write(struct ttg_engine *engine, uint32_t slot, uint32_t count)
{
    begin_write(engine, slot, count);
}

uint32_t ttg_dst_pack_slot(struct ttg_engine *engine, uint32_t slot)
{
    const struct ttg_dst *dst = &engine->dst;
    check_range(engine, "packs", slot);
    if (!dst->waited)
        ttg_report(engine->thread, TTG_ERROR, handshake(engine->thread->site, 0),
                   "{0} packs DST slot %u outside tile_regs_wait and tile_regs_release, so the packer may take a stale "
                   "or half-finished tile.",
                   slot);
    else if (dst->stray_release_site && dst->sections > 1)
        ttg_report(engine->thread, TTG_ERROR, handshake(dst->stray_release_site, engine->thread->site),
                   "{0} releases DST when no section is committed. That moves the packer to the other half, so {1} "
                   "packs the wrong one. Remove the surplus tile_regs_release.");
    return dst->pack_base + slot;
}

void ttg_dst_clear_section(struct ttg_engine *engine, uint32_t base)
{
    for (uint32_t slot = 0; slot < engine->dst.capacity; slot++) {
        engine->dst.states[base + slot] = TTG_SLOT_CLEARED;
        ttg_marks_clear(base + slot);
    }
    engine->dst.releases_done++;
    /* If math has yet to start on the other half, it gets the storage that is in the host's cache. */
    struct ttg_dst *dst = &engine->dst;
    if (dst->sections > 1 && !holds_values(dst, next_section(dst, base), dst->capacity))
        dst->swapped ^= dst->capacity;
}

void ttk_dst_acquire(void) { ttg_dst_acquire(TTG_ENGINE_ENTER()); }
void ttk_dst_commit(void) { ttg_dst_commit(TTG_ENGINE_ENTER()); }
void ttk_dst_wait(void) { ttg_dst_wait(TTG_ENGINE_ENTER()); }
void ttk_dst_release(void) { ttg_dst_release(TTG_ENGINE_ENTER()); }
uint32_t ttk_dst_capacity(void) { return TTG_ENGINE_ENTER()->dst.capacity; }
