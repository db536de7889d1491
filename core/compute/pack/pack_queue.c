#include "core/compute/pack/pack_queue.h"

#include "chip/array.h"
#include "core/checks/compute_watch.h"
#include "core/compute/dst_storage.h"
#include "core/compute/vector/lanes.h"

/* A kernel that only reserves and pushes never meets the back-pressure of DST. Past this many steps it waits. */
enum { BACKLOG = 1 << 14 };

static struct ttg_condition obstacle(struct ttg_engine *engine, const struct ttg_pack_step *step)
{
    if (step->kind == TTG_STEP_CB && step->cb.call == TTG_CB_RESERVE) {
        const struct ttg_condition space = {TTG_WAIT_CB_SPACE, step->cb.cb, step->cb.pages, step->site};
        if (!ttg_holds(engine->thread, &space))
            return space;
    }
    if (step->kind == TTG_STEP_DST_WAIT && engine->dst.commits < step->commits)
        return (struct ttg_condition){TTG_WAIT_DST, TTG_STREAM_PACK, engine->dst.acquire_site, step->site};
    return (struct ttg_condition){TTG_WAIT_NONE, 0, 0, 0};
}

static void run_step(struct ttg_engine *engine, const struct ttg_pack_step *step)
{
    switch (step->kind) {
    case TTG_STEP_CB:
        ttg_cb_complete(engine->thread, step->cb);
        break;
    case TTG_STEP_DST_WAIT:
        ttg_engine_log(engine, TTG_EVENT_DST_WAIT, TTG_STREAM_PACK, step->site);
        break;
    case TTG_STEP_SFPU:
        ttg_sfpu_run(engine, &step->sfpu);
        break;
    case TTG_STEP_PACK:
        ttg_pack_run(engine, &step->pack, step->site);
        break;
    case TTG_STEP_DST_RELEASE:
        ttg_watch_release(engine, step->section_base, step->site);
        ttg_dst_clear_section(engine, step->section_base);
        break;
    }
}

struct ttg_condition ttg_pack_queue_run(struct ttg_engine *engine)
{
    while (engine->packer.head < engine->packer.tail) {
        const struct ttg_condition blocked_on = obstacle(engine, &engine->storage.pack_steps[engine->packer.head]);
        if (blocked_on.kind != TTG_WAIT_NONE)
            return blocked_on;
        run_step(engine, &engine->storage.pack_steps[engine->packer.head++]);
    }
    engine->packer.head = engine->packer.tail = 0;
    return (struct ttg_condition){TTG_WAIT_NONE, 0, 0, 0};
}

static void make_room(struct ttg_engine *engine)
{
    struct ttg_packer *packer = &engine->packer;
    struct ttg_engine_storage *storage = &engine->storage;
    if (packer->tail - packer->head >= BACKLOG) {
        ttg_pack_queue_flush(engine);
    } else if (packer->head > storage->pack_step_room / 2) {
        packer->tail -= packer->head;
        memmove(storage->pack_steps, storage->pack_steps + packer->head, packer->tail * sizeof *storage->pack_steps);
        packer->head = 0;
    } else if (TTG_GROW(storage->pack_steps, storage->pack_step_room, 1)) {
        storage->pack_step_room++;
    } else {
        ttg_engine_fail_out_of_memory(engine);
    }
}

void ttg_pack_queue_add(struct ttg_engine *engine, const struct ttg_pack_step *step)
{
    if (engine->packer.head == engine->packer.tail && obstacle(engine, step).kind == TTG_WAIT_NONE) {
        run_step(engine, step);
        return;
    }
    if (engine->packer.tail == engine->storage.pack_step_room)
        make_room(engine);
    engine->storage.pack_steps[engine->packer.tail++] = *step;
    ttg_pack_queue_run(engine);
}

void ttg_pack_queue_await_releases(struct ttg_engine *engine, uint32_t releases)
{
    for (;;) {
        const struct ttg_condition blocked_on = ttg_pack_queue_run(engine);
        if (blocked_on.kind == TTG_WAIT_NONE || engine->dst.releases_done >= releases)
            return;
        if (blocked_on.kind == TTG_WAIT_DST)
            ttg_dst_check_committed(engine, "went on");
        ttg_wait(engine->thread, &blocked_on, NULL);
    }
}

void ttg_pack_queue_flush(struct ttg_engine *engine) { ttg_pack_queue_await_releases(engine, UINT32_MAX); }
