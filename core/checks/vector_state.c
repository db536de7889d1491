#include "core/checks/vector_state.h"

#include "chip/vector_unit/opcodes.h"
#include "core/checks/vector_functions.h"
#include "core/compute/habits.h"

enum {
    CONSTANTS = 0x7000,
    FIRST_CONSTANT = 12,
    TABLE_REGISTER = 1,
    STATE_REGISTER = 4,
    STEPPING_MODE = 6, /* the one address mode that only some inits set */
};

static struct ttg_vector_watch *watch_of(struct ttg_engine *engine) { return &engine->watch.vector; }
static uint32_t trisc_of(const struct ttg_engine *engine) { return engine->thread->stream - TTG_STREAM_UNPACK; }

static bool is_exempt(const struct ttg_engine *engine)
{
    const struct ttg_thread *thread = engine->thread;
    return (thread->launch->stock || thread->launch->builtin) && !thread->options.check;
}

static struct ttg_vector_identity identify(struct ttg_engine *engine, const char *name)
{
    if (!name)
        return (struct ttg_vector_identity){.stem = ""};
    struct ttg_vector_identity *known = &watch_of(engine)->identities[(uintptr_t)name % TTG_KNOWN_NAMES];
    if (known->name != name)
        *known = ttg_vector_identify(name);
    return *known;
}

bool ttg_vector_is_elementwise(struct ttg_engine *engine, const struct ttg_vector_call *call)
{
    return identify(engine, call->name).known;
}

static bool is_same(struct ttg_vector_identity a, struct ttg_vector_identity b)
{
    return a.length == b.length && memcmp(a.stem, b.stem, (size_t)a.length) == 0;
}

static bool is_wide(const struct ttg_engine *engine)
{
    return engine->dst.capacity * engine->dst.sections < TTG_DST_SLOTS;
}

static bool applies(const struct ttg_engine *engine, uint32_t set)
{
    return set >> (2 * (engine->thread->chip->arch->mad == TTG_MAD_BLACKHOLE) + is_wide(engine)) & 1;
}

static enum ttg_constants family_of(const struct ttg_engine *engine, struct ttg_vector_identity identity)
{
    return identity.known ? identity.known->constants[is_wide(engine)] : TTG_UNKNOWN_CONSTANTS;
}

/* ---- Findings ---- */

static void report(struct ttg_engine *engine, enum ttg_level level, const struct ttg_vector_call *reader,
                   const struct ttg_vector_call *writer, const char *text)
{
    ttg_report(engine->thread, level, (struct ttg_blame){TTG_INIT_MISMATCH, reader->site, writer ? writer->site : 0},
               "%s", text);
}

static void report_missing(struct ttg_engine *engine, const struct ttg_vector_call *reader, const char *what)
{
    ttg_report(
        engine->thread, TTG_ERROR, (struct ttg_blame){TTG_INIT_MISMATCH, reader->site, 0},
        "{0} runs an SFPU function that needs %s, which nothing in this kernel has set. Call the function's init "
        "first.",
        what);
}

static void report_lost_state(struct ttg_engine *engine, const struct ttg_vector_call *reader,
                              const struct ttg_vector_call *writer, enum ttg_vector_state_kind kind)
{
    report(
        engine, TTG_WARNING, reader, writer,
        kind == TTG_KEEPS_STATISTICS
            ? "{0} builds on the running statistics, but the SFPU function at {1} has overwritten the registers that "
              "held them. Save the state to DST before that call, and restore it after the init has run again."
        : kind == TTG_KEEPS_CARRY
            ? "{0} carries a scan on, but the SFPU function at {1} has overwritten the registers that held its last "
              "row. Finish the scan first."
            : "{0} reads a register of the vector unit that the SFPU function at {1} has used for its own work. Load "
              "it again after that call, or repeat the init.");
}

/* ---- Readers ---- */

/* What the reader's own init last left in the register, or NULL. */
static const uint32_t *value_meant(struct ttg_engine *engine, struct ttg_vector_identity reader, uint32_t reg)
{
    const struct ttg_vector_watch *watch = watch_of(engine);
    for (uint32_t age = 0; age < TTG_KNOWN_INITS && age < watch->init_count; age++) {
        const struct ttg_vector_init *init = &watch->inits[(watch->init_count - 1 - age) % TTG_KNOWN_INITS];
        if (init->written >> reg & 1 && is_same(identify(engine, init->name), reader))
            return &init->values[reg];
    }
    return NULL;
}

static bool differ(enum ttg_constants a, enum ttg_constants b)
{
    return a != b && a > TTG_UNKNOWN_CONSTANTS && b > TTG_UNKNOWN_CONSTANTS;
}

/* `value` is NULL for a function of the table. Returns whether there was a finding. */
static bool check_register(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t reg,
                           const uint32_t *value)
{
    const struct ttg_vector_register *held = &watch_of(engine)->registers[reg];
    if (!held->scratch && !held->writer.name)
        return false;
    if (value && held->by_table && !held->scratch) {
        ttg_report(
            engine->thread, TTG_ERROR, (struct ttg_blame){TTG_UNSUPPORTED, call->site, held->writer.site},
            "{0} reads what the init at {1} loads into the vector unit. Those values are in a tt-metal tree, and "
            "not in the standalone headers. Set TT_METAL_HOME.");
        return true;
    }
    const struct ttg_vector_identity reader = identify(engine, call->name),
                                     writer = identify(engine, held->writer.name);
    const enum ttg_constants needed = family_of(engine, reader), loaded = family_of(engine, writer);
    if (held->scratch || (reader.keeps && reader.keeps != writer.keeps && reg < TTG_VU_WRITABLE)) {
        report_lost_state(engine, call, &held->writer, reader.keeps);
        return true;
    }
    if (is_same(reader, writer)) {
        if (!held->writer.is_init || !reader.variant || !writer.variant || !differ(needed, loaded))
            return false;
        report(
            engine, TTG_WARNING, call, &held->writer,
            "{0} and its init at {1} ask for different variants of the function, so it computes with the other one's "
            "constants. Give both the same approximation and clamping.");
        return true;
    }
    const uint32_t *meant = value && call->name ? value_meant(engine, reader, reg) : NULL;
    const bool shared = needed == loaded && needed > TTG_UNKNOWN_CONSTANTS;
    if (meant ? shared || *meant == *value : !held->writer.is_init || !differ(needed, loaded))
        return false;
    if (value || watch_of(engine)->families_loaded >> needed & 1)
        report(
            engine, TTG_WARNING, call, &held->writer,
            "{0} computes with the constants that {1} has loaded for another SFPU function. Call this function's init "
            "after that.");
    else
        report(
            engine, TTG_ERROR, call, &held->writer,
            "{0} computes with the constants that {1} has loaded for another SFPU function. Its own init has not run.");
    return true;
}

static void check_reads(struct ttg_engine *engine, const struct ttg_vector_call *call,
                        const struct ttg_vu_summary *summary)
{
    const struct ttg_vector_watch *watch = watch_of(engine);
    const uint32_t settable = CONSTANTS | ((1U << TTG_VU_WRITABLE) - 1),
                   unset = summary->stored_from & settable & ~watch->set;
    if (unset) {
        report_missing(engine, call, unset & CONSTANTS ? "programmable constants" : "values in the unit's registers");
        return;
    }
    /* Raw code may multiply lanes that it then drops. */
    const uint32_t multiplied = summary->multiplied & (identify(engine, call->name).keeps ? settable : CONSTANTS);
    for (uint32_t left = (summary->stored_from | multiplied) & settable & watch->set; left; left &= left - 1) {
        const uint32_t reg = (uint32_t)__builtin_ctz(left);
        if (check_register(engine, call, reg, &watch->registers[reg].value))
            return;
    }
}

static void check_code(struct ttg_engine *engine, const struct ttg_vector_call *call,
                       const struct ttg_translation *translation)
{
    const struct ttg_vu_summary *summary = &translation->summary;
    const struct ttg_blame here = {TTG_VECTOR_MISUSE, call->site, 0};
    uint8_t *modes_set = &watch_of(engine)->modes_set[trisc_of(engine)];
    if (summary->modes_used & ~*modes_set & 1 << STEPPING_MODE)
        report_missing(engine, call, "an address mode");
    *modes_set |= summary->modes_set;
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

/* ---- Writers ---- */

/* The chip's compiler takes the lowest registers that the code does not name. */
static void note_scratch(struct ttg_vector_watch *watch, const struct ttg_vector_call *call,
                         const struct ttg_translation *translation)
{
    const uint32_t taken = translation->named_registers | translation->summary.written;
    uint32_t used = (uint32_t)__builtin_popcount(translation->named_registers);
    for (uint32_t reg = 0; reg < TTG_VU_WRITABLE && used < translation->most_registers; reg++) {
        used += !(translation->named_registers >> reg & 1);
        if (!(taken >> reg & 1) && !watch->registers[reg].scratch)
            watch->registers[reg] = (struct ttg_vector_register){.writer = *call, .scratch = true};
    }
}

static void note_init(struct ttg_vector_watch *watch, const char *name, uint32_t written)
{
    uint32_t at = 0;
    while (at < TTG_KNOWN_INITS && watch->inits[at].name != name)
        at++;
    if (at < TTG_KNOWN_INITS)
        watch->inits[at].written = 0;
    struct ttg_vector_init *init = &watch->inits[watch->init_count++ % TTG_KNOWN_INITS];
    *init = (struct ttg_vector_init){.name = name, .written = written};
    for (uint32_t reg = 0; reg < TTG_VU_REGISTERS; reg++)
        init->values[reg] = watch->registers[reg].value;
}

static void note_writes(struct ttg_vector_watch *watch, const struct ttg_vector_call *call,
                        const struct ttg_vu_summary *summary, const struct ttg_vu_vector *registers)
{
    const uint32_t unset = ~watch->set & (CONSTANTS | ((1U << TTG_VU_WRITABLE) - 1));
    for (uint32_t left = summary->written; left; left &= left - 1) {
        const uint32_t reg = (uint32_t)__builtin_ctz(left), bit = 1U << reg;
        const bool only_moved = summary->sources[reg] == bit && !(summary->multiplied & bit);
        if (!only_moved)
            watch->registers[reg] = (struct ttg_vector_register){.writer = *call};
        watch->registers[reg].value = registers[reg].lanes[0];
        watch->set = summary->sources[reg] & unset ? watch->set & ~bit : watch->set | bit;
    }
    if (call->is_init && call->name && summary->written)
        note_init(watch, call->name, summary->written);
}

void ttg_check_vector_state(struct ttg_engine *engine, const struct ttg_vector_call *call,
                            const struct ttg_translation *translation, const struct ttg_vu_vector *registers)
{
    if (is_exempt(engine))
        return;
    check_reads(engine, call, &translation->summary);
    check_code(engine, call, translation);
    note_scratch(watch_of(engine), call, translation);
    note_writes(watch_of(engine), call, &translation->summary, registers);
}

/* ---- The replay buffer ---- */

void ttg_note_replay_recorded(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots)
{
    struct ttg_vector_watch *watch = watch_of(engine);
    watch->recorded[trisc_of(engine)] |= slots;
    watch->last_recorder[trisc_of(engine)] = *call;
    watch->last_recorded[trisc_of(engine)] = slots;
}

bool ttg_check_replay(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots)
{
    const struct ttg_vector_watch *watch = watch_of(engine);
    const struct ttg_vector_call *recorder = &watch->last_recorder[trisc_of(engine)];
    if (slots & ~watch->recorded[trisc_of(engine)]) {
        report_missing(engine, call, "instructions in the replay buffer");
        return false;
    }
    if (!is_exempt(engine) && recorder->name && recorder->name != call->name &&
        slots & watch->last_recorded[trisc_of(engine)]) {
        const enum ttg_vector_state_kind kind = identify(engine, call->name).keeps;
        if (kind && kind != identify(engine, recorder->name).keeps)
            report(engine, TTG_WARNING, call, recorder,
                   "{0} replays the instructions that {1} has recorded for another SFPU function. Call this function's "
                   "init after that.");
    }
    return true;
}

/* ---- The table ---- */

static struct ttg_vector_call table_call(const struct ttg_engine *engine, enum ttk_sfpu_function function, bool is_init)
{
    return (struct ttg_vector_call){engine->thread->site, ttg_sfpu_functions[function].name, is_init};
}

static uint32_t register_of(enum ttg_constants family)
{
    return family >= TTG_FOR_QUICK_SIGMOID ? TABLE_REGISTER : FIRST_CONSTANT;
}

void ttg_note_table_init(struct ttg_engine *engine, enum ttk_sfpu_function function)
{
    if (is_exempt(engine))
        return;
    struct ttg_vector_watch *watch = watch_of(engine);
    const struct ttg_vector_call call = table_call(engine, function, true);
    const struct ttg_vector_identity init = identify(engine, call.name);
    watch->may_step |= !init.known || init.known->steps || family_of(engine, init) <= TTG_UNKNOWN_CONSTANTS;
    if (!init.known || !applies(engine, init.known->loads))
        return;
    const enum ttg_constants family = family_of(engine, init);
    watch->families_loaded |= 1U << family;
    watch->set |= 1U << register_of(family);
    watch->registers[register_of(family)] = (struct ttg_vector_register){.writer = call, .by_table = true};
}

void ttg_check_table_function(struct ttg_engine *engine, enum ttk_sfpu_function function)
{
    if (is_exempt(engine))
        return;
    struct ttg_vector_watch *watch = watch_of(engine);
    const struct ttg_vector_call call = table_call(engine, function, false);
    const struct ttg_vector_identity identity = identify(engine, call.name);
    if (!identity.known)
        return;
    const uint32_t reg = register_of(family_of(engine, identity));
    if (identity.known->steps && !watch->may_step && applies(engine, TTG_ON_WORMHOLE))
        report_missing(engine, &call, "an address mode");
    else if (applies(engine, identity.known->needs) && !(watch->set >> reg & 1))
        report_missing(engine, &call, "programmable constants");
    else if (applies(engine, identity.known->needs))
        check_register(engine, &call, reg, NULL);
    if (applies(engine, identity.known->overwrites) && !watch->registers[STATE_REGISTER].scratch)
        watch->registers[STATE_REGISTER] = (struct ttg_vector_register){.writer = call, .scratch = true};
}

void ttg_check_table_state(struct ttg_engine *engine, enum ttg_vector_state_kind kind, bool afresh)
{
    struct ttg_vector_register *state = &watch_of(engine)->registers[STATE_REGISTER];
    const struct ttg_vector_call call = {.site = engine->thread->site};
    if (state->scratch && !afresh)
        report_lost_state(engine, &call, &state->writer, kind);
    *state = (struct ttg_vector_register){.writer = call};
}
