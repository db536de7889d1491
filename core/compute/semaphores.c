#include "core/compute/semaphores.h"

#include "core/checks/cb_window.h"
#include "core/compute/dst_storage.h"
#include "core/compute/handshake.h"
#include "core/compute/unpack/feeds.h"
#include "core/triscs.h"

enum { LARGEST_VALUE = 15 };

_Static_assert((int)TTK_TRISC_SEMAPHORES == TTG_TRISC_SEMAPHORES, "kernels and the daemon agree on the semaphores");

static void log_semaphore(struct ttg_engine *engine, enum ttg_event_kind kind, uint32_t index, int32_t amount)
{
    struct ttg_thread *thread = engine->thread;
    if (thread->options.events)
        TTG_LOG_EVENT(thread, (struct ttg_event){.kind = (uint8_t)kind,
                                                 .stream = (uint8_t)thread->stream,
                                                 .site = thread->site,
                                                 .count = {index, amount}});
}

static void set_value(struct ttg_engine *engine, uint32_t index, uint32_t value)
{
    log_semaphore(engine, TTG_EVENT_COUNT_CHANGE, index, (int32_t)(value - engine->semaphores[index].value));
    engine->semaphores[index].value = value;
    ttg_note_progress(engine->thread);
}

static _Noreturn void refuse_handshake(struct ttg_engine *engine)
{
    ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
              "{0} uses the semaphore of the DST handshake directly. ttgrid models only math's wait for a free section "
              "and the packer's for a committed one. Use the tile_regs calls.");
}

void ttg_trisc_semaphore_init(struct ttg_engine *engine, uint32_t index, uint32_t value, uint32_t maximum)
{
    ttg_engine_check_argument(engine, "semaphore", index, TTK_TRISC_SEMAPHORES);
    if (index == TTK_MATH_PACK)
        refuse_handshake(engine);
    engine->semaphores[index].maximum = maximum & LARGEST_VALUE;
    set_value(engine, index, value & LARGEST_VALUE);
}

static bool is_open(enum ttg_stream stream)
{
    const struct ttg_condition *awaited = &ttg_engine.semaphore_waits[stream - TTG_STREAM_UNPACK];
    const struct ttg_trisc_semaphore *semaphore = &ttg_engine.semaphores[awaited->subject];
    return awaited->value ? semaphore->value < semaphore->maximum : semaphore->value > 0;
}

static bool is_open_to_unpack(void) { return is_open(TTG_STREAM_UNPACK); }
static bool is_open_to_math(void) { return is_open(TTG_STREAM_MATH); }
static bool is_open_to_pack(void) { return is_open(TTG_STREAM_PACK); }

static void await(struct ttg_engine *engine, uint32_t index, bool while_full)
{
    static bool (*const tests[TTG_TRISCS])(void) = {is_open_to_unpack, is_open_to_math, is_open_to_pack};
    const uint32_t trisc = engine->thread->stream - TTG_STREAM_UNPACK;
    struct ttg_condition *awaited = &engine->semaphore_waits[trisc];
    *awaited = (struct ttg_condition){TTG_WAIT_TRISC_SEMAPHORE, index, while_full, engine->thread->site};
    ttg_trisc_wait(engine->thread, awaited, tests[trisc]);
    ttg_window_note_signal();
    log_semaphore(engine, TTG_EVENT_COUNT_WAIT, index, !while_full);
}

static void await_handshake(struct ttg_engine *engine, enum ttk_semaphore_op op)
{
    if (op == TTK_SEM_WAIT_WHILE_ZERO && engine->thread->stream == TTG_STREAM_PACK)
        ttg_dst_wait(engine);
    else if (op == TTK_SEM_WAIT_WHILE_MAX && engine->thread->stream == TTG_STREAM_MATH)
        ttg_dst_acquire(engine);
    else
        refuse_handshake(engine);
}

void ttg_trisc_semaphore(struct ttg_engine *engine, enum ttk_semaphore_op op, uint32_t index)
{
    ttg_engine_check_argument(engine, "semaphore", index, TTK_TRISC_SEMAPHORES);
    if (index == TTK_MATH_PACK) {
        await_handshake(engine, op);
    } else if (op == TTK_SEM_POST || op == TTK_SEM_GET) {
        if (engine->thread->stream == TTG_STREAM_UNPACK)
            ttg_finish_unpacking(engine->thread);
        const uint32_t value = engine->semaphores[index].value;
        set_value(engine, index, op == TTK_SEM_POST ? value + (value < LARGEST_VALUE) : value - (value > 0));
    } else {
        await(engine, index, op == TTK_SEM_WAIT_WHILE_MAX);
    }
}

void ttk_trisc_semaphore_init(uint32_t index, uint32_t value, uint32_t maximum)
{
    ttg_trisc_semaphore_init(TTG_ENGINE_ENTER(), index, value, maximum);
}

void ttk_trisc_semaphore(enum ttk_semaphore_op op, uint32_t index)
{
    ttg_trisc_semaphore(TTG_ENGINE_ENTER(), op, index);
}

uint32_t ttk_trisc_semaphore_read(uint32_t index)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "semaphore", index, TTK_TRISC_SEMAPHORES);
    ttg_give_way(engine->thread);
    if (index == TTK_MATH_PACK)
        return ttg_dst_outstanding(&engine->dst) > 0 ? (uint32_t)ttg_dst_outstanding(&engine->dst) : 0;
    ttg_window_note_signal();
    log_semaphore(engine, TTG_EVENT_COUNT_WAIT, index, 0);
    return engine->semaphores[index].value;
}
