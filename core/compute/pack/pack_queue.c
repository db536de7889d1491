#include "core/compute/pack/pack_queue.h"

#include <stdlib.h>

#include "core/compute/dst.h"
#include "core/compute/pack/pack.h"
#include "core/compute/vector/sfpu.h"

/* A kernel that only reserves and pushes never meets the back-pressure of DST. Past this many steps it waits. */
enum { BACKLOG = 1 << 14 };

static struct {
    struct ttg_pack_step *steps;
    uint32_t capacity, head, tail;
} queue;

void ttg_pack_queue_reset(void) { queue.head = queue.tail = 0; }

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
        ttg_sfpu_run_on_packer(engine, &step->sfpu, step->site);
        break;
    case TTG_STEP_PACK:
        ttg_pack_run(engine, &step->pack, step->site);
        break;
    case TTG_STEP_DST_RELEASE:
        ttg_engine_log(engine, TTG_EVENT_DST_RELEASE, TTG_STREAM_PACK, step->site);
        ttg_dst_clear_section(engine, step->section_base);
        break;
    }
}

struct ttg_condition ttg_pack_queue_run(struct ttg_engine *engine)
{
    while (queue.head < queue.tail) {
        const struct ttg_condition blocked_on = obstacle(engine, &queue.steps[queue.head]);
        if (blocked_on.kind != TTG_WAIT_NONE)
            return blocked_on;
        run_step(engine, &queue.steps[queue.head++]);
    }
    ttg_pack_queue_reset();
    return (struct ttg_condition){TTG_WAIT_NONE, 0, 0, 0};
}

static void make_room(struct ttg_engine *engine)
{
    if (queue.tail - queue.head >= BACKLOG) {
        ttg_pack_queue_flush(engine);
    } else if (queue.head > queue.capacity / 2) {
        queue.tail -= queue.head;
        for (uint32_t i = 0; i < queue.tail; i++)
            queue.steps[i] = queue.steps[queue.head + i];
        queue.head = 0;
    } else {
        const uint32_t capacity = queue.capacity ? 2 * queue.capacity : 32;
        struct ttg_pack_step *steps = realloc(queue.steps, capacity * sizeof *steps);
        if (!steps)
            ttg_fault(engine->thread, ttg_here(engine->thread, TTG_WORKER_LOST), "The host ran out of memory at {0}.");
        queue.steps = steps;
        queue.capacity = capacity;
    }
}

void ttg_pack_queue_add(struct ttg_engine *engine, const struct ttg_pack_step *step)
{
    if (queue.head == queue.tail && obstacle(engine, step).kind == TTG_WAIT_NONE) {
        run_step(engine, step);
        return;
    }
    if (queue.tail == queue.capacity)
        make_room(engine);
    queue.steps[queue.tail++] = *step;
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
