#include "core/compute/engine.h"

struct ttg_engine ttg_engine;

void ttg_engine_set_dst_format(struct ttg_engine *engine, enum ttg_dst_format format)
{
    struct ttg_dst *dst = &engine->dst;
    const bool math_is_second = dst->math_base != 0, pack_is_second = dst->pack_base != 0;
    dst->capacity = TTG_DST_SLOTS / dst->sections / (ttg_dst_is_wide(format) ? 2 : 1);
    dst->math_base = math_is_second ? dst->capacity : 0;
    dst->pack_base = pack_is_second ? dst->capacity : 0;
    dst->swapped = 0;
    /* A run that leaves out rounding keeps the number of slots that it has been given. */
    if (engine->thread->options.unrounded & (TTG_ROUNDING_DST | TTG_ROUNDING_REGISTERS))
        format = TTG_DST_FLOAT32;
    if (format == TTG_DST_BFLOAT16 && engine->five_bit_exponents)
        format = TTG_DST_FLOAT16;
    engine->mode.dst_format = engine->packer.settings.dst_format = format;
}

/* tt-metal gives all of a kernel's floats one width of exponent, and counts Int8 with Float16. */
static void survey_formats(struct ttg_engine *engine)
{
    bool five_bits = false, eight_bits = false;
    for (const struct ttg_cb_config *cb = engine->thread->cbs; cb < engine->thread->cbs + TTG_MAX_CBS; cb++) {
        if (cb->pages == 0)
            continue;
        five_bits |= cb->format == TTG_FLOAT16 || cb->format == TTG_INT8;
        eight_bits |= cb->format == TTG_BFLOAT16 || cb->format == TTG_BFLOAT8_B || cb->format == TTG_BFLOAT4_B;
        engine->has_uint16 |= cb->format == TTG_UINT16;
    }
    engine->five_bit_exponents = five_bits && !eight_bits;
}

static void choose_arithmetic(struct ttg_engine *engine)
{
    const struct ttg_thread *thread = engine->thread;
    struct ttg_math_choice choice = {
        .isa = thread->options.isa, .fast = thread->options.fast_math, .defect = thread->chip->arch->accumulate_defect};
    ttg_tile_math_init(&engine->math, choice);
    choice.operands = TTG_FLOAT16_OPERANDS;
    ttg_tile_math_init(&engine->float16_math, choice);
    choice.operands = TTG_INT8_OPERANDS;
    ttg_tile_math_init(&engine->int8_math, choice);
}

void ttg_engine_reset(struct ttg_engine *engine, struct ttg_thread *thread)
{
    const struct ttg_compute_config *config = &thread->launch->compute;
    memset(engine, 0, offsetof(struct ttg_engine, storage));
    engine->thread = thread;
    engine->mode.phases = (uint8_t)config->phases;
    engine->skip_math = thread->options.skip_math;
    engine->packer.settings.precise = config->precise_bfp;
    engine->packer.settings.one_packer = thread->chip->arch->one_packer;
    survey_formats(engine);
    engine->dst.sections = config->full_sync ? 1 : 2;
    ttg_engine_set_dst_format(engine, config->dst_format);
    engine->watch.first_sum = TTG_PACK_RECORDS;
    choose_arithmetic(engine);
}

void ttg_engine_fail_processor(struct ttg_thread *thread, enum ttg_stream owner)
{
    ttg_engine_enter(thread);
    ttg_fault(thread, ttg_here(thread, TTG_TRISC_MISMATCH),
              "{0} runs on the %s processor, but makes a call that belongs to %s. Put it inside %s(...).",
              ttg_stream_names[thread->stream], ttg_stream_names[owner],
              owner == TTG_STREAM_UNPACK ? "UNPACK"
              : owner == TTG_STREAM_MATH ? "MATH"
                                         : "PACK");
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

void ttg_engine_log(struct ttg_engine *engine, enum ttg_event_kind kind)
{
    struct ttg_thread *thread = engine->thread;
    if (thread->options.events)
        TTG_LOG_EVENT(
            thread, (struct ttg_event){.kind = (uint8_t)kind, .stream = (uint8_t)thread->stream, .site = thread->site});
}

void ttg_engine_fail_out_of_memory(struct ttg_engine *engine)
{
    ttg_fault(engine->thread, ttg_here(engine->thread, TTG_WORKER_LOST), "The host ran out of memory at {0}.");
}
