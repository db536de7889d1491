#include "core/checks/vector_watch.h"

#include "chip/vector_unit/opcodes.h"
#include "core/checks/vector_state.h"
#include "core/compute/habits.h"
#include "core/compute/vector/rehearsal.h"

enum {
    REGISTERS = (1 << TTG_VU_WRITABLE) - 1,
    STEPPING_MODE = TTG_PART_MODES + 6, /* the one address mode that only some inits set */
    STATE_REGISTER = 4,                 /* the first in which statistics and scans keep their state */
};

static bool is_exempt(const struct ttg_engine *engine)
{
    const struct ttg_thread *thread = engine->thread;
    return (thread->launch->stock || thread->launch->builtin) && !thread->options.check;
}

/* ---- Instructions ---- */

static void check_code(struct ttg_engine *engine, const struct ttg_vector_call *call,
                       const struct ttg_translation *translation)
{
    const struct ttg_vu_summary *summary = &translation->summary;
    const struct ttg_blame here = {TTG_VECTOR_MISUSE, call->site, 0};
    if (translation->most_alive > TTG_VU_WRITABLE)
        ttg_report(engine->thread, TTG_ERROR, here,
                   "{0} runs SFPI that needs at least %u vectors at once. The chip has %u registers, and its compiler "
                   "refuses such code. Keep some of them in DST.",
                   translation->most_alive, TTG_VU_WRITABLE);
    if (summary->early_reader && !ttg_habit_rounds_at_once_for_the_simulator(summary->early_reader))
        ttg_report(
            engine->thread, TTG_WARNING, here,
            "In the SFPU function at {0}, %s (0x%08X) reads what %s wrote in the cycle before. Wormhole may give it "
            "the old value. Put TTI_SFPNOP between them.",
            ttg_instruction_name(summary->early_reader), summary->early_reader,
            ttg_instruction_name(summary->late_writer));
}

/* The chip's compiler takes the lowest registers that the code does not name. */
static uint32_t temporaries_of(const struct ttg_translation *translation)
{
    uint32_t taken = translation->named_registers;
    while ((uint32_t)__builtin_popcount(taken) < translation->most_registers && taken != REGISTERS)
        taken |= taken + 1;
    return taken & ~(translation->named_registers | translation->summary.written);
}

static void check_reads(struct ttg_engine *engine, const struct ttg_vector_call *call,
                        const struct ttg_vu_summary *summary)
{
    const uint64_t needed = (summary->stored_from & (REGISTERS | TTG_CONSTANT_PARTS)) |
                            ((uint64_t)summary->modes_used << TTG_PART_MODES & 1U << STEPPING_MODE);
    if (!ttg_vector_check_set(engine, call, needed))
        return;
    /* Raw code may multiply lanes that it then drops. */
    uint32_t sums = 0;
    for (uint32_t reg = 0; reg < TTG_VU_WRITABLE; reg++)
        sums |= summary->multiplied & summary->sources[reg] & 1U << reg;
    ttg_vector_check_sums(engine, call, sums & ~needed);
    ttg_vector_check_reads(
        engine, call, needed | (summary->multiplied & TTG_CONSTANT_PARTS) | (uint32_t)summary->swaps << TTG_PART_LANES,
        NULL);
}

void ttg_watch_vector_list(struct ttg_engine *engine, const struct ttg_vector_call *call,
                           const struct ttg_translation *translation, const struct ttg_vu_vector *registers)
{
    if (is_exempt(engine))
        return;
    const struct ttg_vu_summary summary = translation->summary;
    const uint32_t temporaries = temporaries_of(translation);
    uint32_t values[TTG_VECTOR_PARTS], from_nothing = 0;
    uint64_t written = summary.written | ttg_vector_settings_written(translation, values);
    uint64_t *set = &engine->watch.vector.set[0];
    for (uint32_t reg = 0; reg < TTG_PART_LANES; reg++) {
        const uint32_t bit = 1U << reg;
        values[reg] = registers[reg].lanes[0];
        from_nothing |= summary.sources[reg] & ~*set & (REGISTERS | TTG_CONSTANT_PARTS) ? bit : 0;
        /* It was only moved, and is back. */
        if (summary.sources[reg] == bit && !(summary.multiplied & bit))
            written &= ~(uint64_t)bit;
    }
    check_code(engine, call, translation);
    check_reads(engine, call, &summary);
    ttg_vector_note_spoiled(engine, call, temporaries);
    ttg_vector_note_writes(engine, call, written, values);
    *set &= ~(uint64_t)from_nothing;
}

void ttg_watch_recording(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots,
                         const struct ttg_listed *buffer)
{
    uint32_t values[TTG_VECTOR_PARTS];
    if (is_exempt(engine))
        engine->watch.vector.set[engine->thread->stream - TTG_STREAM_UNPACK] |= (uint64_t)slots << TTG_PART_REPLAY;
    else
        ttg_vector_note_writes(engine, call, ttg_vector_words_recorded(slots, buffer, values), values);
}

bool ttg_watch_replay(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots)
{
    if (!ttg_vector_check_set(engine, call, (uint64_t)slots << TTG_PART_REPLAY))
        return false;
    if (!is_exempt(engine))
        ttg_vector_check_reads(engine, call, (uint64_t)slots << TTG_PART_REPLAY, NULL);
    return true;
}

/* ---- The table ---- */

/* Sets of parts. The first word of the replay buffer stands for all. */
struct footprint {
    uint32_t loads, init_spoils; /* by the init */
    uint32_t reads, spoils;      /* by the function */
    uint32_t values[TTG_PART_REPLAY + 1];
};

#include "core/checks/vector_footprints.h"

void ttg_watch_table_call(struct ttg_engine *engine, uint32_t footprint, bool is_init)
{
    if (is_exempt(engine))
        return;
    const struct ttg_thread *thread = engine->thread;
    const uint32_t setting = 4U * (thread->chip->arch->mad == TTG_MAD_BLACKHOLE) +
                             2U * ttg_engine_has_wide_dst(engine) + (thread->launch->compute.approximate != 0);
    const struct footprint *does = &footprints[footprint_numbers[footprint][setting]];
    const char *name = footprint < TTK_SFPU_FUNCTION_COUNT ? ttg_sfpu_functions[footprint].name : NULL;
    const struct ttg_vector_call call = {.site = thread->site, .name = name, .is_init = is_init, .by_table = true};
    const uint32_t as_found = does->values[TTG_PART_LANES] == 0 ? 1U << TTG_PART_LANES : 0;
    if (!is_init && ttg_vector_check_set(engine, &call, does->reads & ~as_found))
        ttg_vector_check_reads(engine, &call, does->reads, does->values);
    ttg_vector_note_spoiled(engine, &call, is_init ? does->init_spoils : does->spoils);
    ttg_vector_note_writes(engine, &call, is_init ? does->loads : 0, does->values);
}

void ttg_watch_table_state(struct ttg_engine *engine, enum ttg_kept_state kind, bool afresh)
{
    static const char *const names[] = {[TTG_KEEPS_STATISTICS] = "statistics", [TTG_KEEPS_CARRY] = "carry"};
    static const uint32_t values[TTG_VECTOR_PARTS];
    if (is_exempt(engine))
        return;
    const struct ttg_vector_call call = {.site = engine->thread->site, .name = names[kind], .by_table = true};
    ttg_vector_check_sums(engine, &call, afresh ? 0 : 1U << STATE_REGISTER);
    ttg_vector_note_spoiled(engine, &call, afresh ? 0 : (1U << STATE_REGISTER) - 1);
    ttg_vector_note_writes(engine, &call, 1U << STATE_REGISTER, values);
}
