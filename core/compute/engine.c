#include "core/compute/engine.h"

struct ttg_engine ttg_engine;

void ttg_engine_reset(struct ttg_engine *engine, struct ttg_thread *thread)
{
    const struct ttg_compute_config *config = &thread->launch->compute;
    const enum ttg_dst_format dst_format = config->dst_format;
    memset(engine, 0, offsetof(struct ttg_engine, storage));
    engine->thread = thread;
    engine->mode = (struct ttg_math_mode){(uint8_t)config->phases, dst_format};
    engine->skip_math = thread->options.skip_math;
    engine->packer.settings = (struct ttg_pack_settings){.dst_format = dst_format, .precise = config->precise_bfp};
    engine->dst.sections = config->full_sync ? 1 : 2;
    engine->dst.capacity = TTG_DST_SLOTS / engine->dst.sections / (ttg_dst_is_wide(dst_format) ? 2 : 1);
    engine->watch.first_sum = TTG_PACK_RECORDS;
    ttg_tile_math_init(&engine->math, (struct ttg_math_choice){
                                          .isa = thread->options.isa,
                                          .fast = thread->options.fast_math,
                                          .defect = thread->chip->arch->accumulate_defect,
                                      });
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

void ttg_engine_fail_out_of_memory(struct ttg_engine *engine)
{
    ttg_fault(engine->thread, ttg_here(engine->thread, TTG_WORKER_LOST), "The host ran out of memory at {0}.");
}
