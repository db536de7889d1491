#include "core/compute/engine.h"

#include "core/checks/l1_acc.h"
#include "core/checks/register_marks.h"
#include "core/compute/buffers.h"
#include "core/compute/dst.h"
#include "core/compute/matrix/pooling.h"
#include "core/compute/matrix/product_chain.h"
#include "core/compute/pack/pack_queue.h"
#include "core/compute/rounding.h"
#include "core/compute/vector/routines.h"

struct ttg_engine ttg_engine;

void ttg_compute_begin(struct ttg_thread *thread)
{
    const struct ttg_compute_config *config = &thread->launch->compute;
    const enum ttg_dst_format dst_format = config->fp32_dst ? TTG_DST_FLOAT32 : TTG_DST_BFLOAT16;
    struct ttg_engine *engine = &ttg_engine;
    *engine = (struct ttg_engine){
        .thread = thread,
        .mode = {.phases = (uint8_t)config->phases, .dst_format = dst_format},
        .skip_math = thread->options.skip_math,
        .setup.pack = {.dst_format = dst_format, .precise = config->precise_bfp},
    };
    ttg_tile_math_init(&engine->math, (struct ttg_math_choice){
                                          .isa = thread->options.isa,
                                          .fast = thread->options.fast_math,
                                          .defect = thread->chip->arch->accumulate_defect,
                                      });
    ttg_dst_begin(engine, config->full_sync);
    ttg_rounding_begin(engine);
    if (engine->mode.phases == 3)
        engine->math.from_l1 = (struct ttg_shortcuts){0}; /* HiFi3 is not one product of cut operands */
    ttg_pack_queue_reset();
    ttg_l1_acc_reset();
    ttg_pooling_reset();
    ttg_product_chain_reset();
    ttg_routines_reset();
    ttg_shadow_reset();
}

void ttg_compute_end(struct ttg_thread *thread)
{
    struct ttg_engine *engine = &ttg_engine;
    ttg_compute_finish_products(thread);
    ttg_dst_check_committed(engine, "returned");
    ttg_finish_deferred_waits(engine);
    ttg_pack_queue_flush(engine);
    ttg_dst_end(engine);
    ttg_rounding_end(engine);
    if (engine->setup.pack.accumulate)
        ttg_report(thread, TTG_WARNING, (struct ttg_blame){TTG_L1_ACC_MISUSE, engine->setup.accumulate_site, 0},
                   "{0} turns L1 accumulation on, and the kernel returns with it still on. On Blackhole it can outlive "
                   "the program. Turn it off after the last block.");
}

void ttg_compute_drain(struct ttg_thread *thread, struct ttg_condition *blocked_on)
{
    (void)thread;
    *blocked_on = ttg_pack_queue_run(&ttg_engine);
}

void ttg_engine_check_argument(struct ttg_engine *engine, const char *name, uint32_t value, uint32_t limit)
{
    if (value >= limit)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} passes %u as the %s, which can only be 0 to %u.", value, name, limit - 1);
}

void ttg_engine_note_style(struct ttg_engine *engine, enum ttg_code code, const char *departure)
{
    if (engine->thread->options.strict)
        ttg_report(engine->thread, TTG_NOTE, ttg_here(engine->thread, code), "{0} %s.", departure);
}

void ttg_engine_log(struct ttg_engine *engine, enum ttg_event_kind kind, enum ttg_stream stream, uint32_t site)
{
    if (engine->thread->options.events)
        TTG_LOG_EVENT(engine->thread,
                      (struct ttg_event){.kind = (uint8_t)kind, .stream = (uint8_t)stream, .site = site});
}

void ttg_engine_log_math(struct ttg_engine *engine, enum ttg_math_kind kind, uint32_t tiles, uint32_t sfpu_cycles)
{
    const bool multiplies = kind == TTG_MATH_MULTIPLY || kind == TTG_MATH_MATMUL || kind == TTG_MATH_REDUCE;
    if (multiplies || kind == TTG_MATH_ADD || kind == TTG_MATH_SFPU)
        ttg_rounding_note_math(engine, multiplies, tiles);
    if (!engine->thread->options.events)
        return;
    TTG_LOG_EVENT(engine->thread, (struct ttg_event){
                                      .kind = TTG_EVENT_MATH,
                                      .stream = TTG_STREAM_MATH,
                                      .site = engine->thread->site,
                                      .math = {kind, tiles, multiplies ? engine->mode.phases : 1, sfpu_cycles},
                                  });
}
