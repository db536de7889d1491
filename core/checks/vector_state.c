#include "core/checks/vector_state.h"

#include "core/checks/vector_names.h"
#include "core/compute/vector/rehearsal.h"

enum fault {
    NO_FAULT,
    NEVER_LOADED, /* its own init has not run */
    REPLACED,     /* it has, but something came after it */
    OTHER_VARIANT,
    LOST, /* what one call of a function left for the next */
    NOT_IN_TABLE,
};

static uint64_t bit(uint32_t part) { return (uint64_t)1 << part; }
static uint32_t first_of(uint64_t parts) { return (uint32_t)__builtin_ctzll(parts); }
static uint32_t trisc_of(const struct ttg_engine *engine) { return engine->thread->stream - TTG_STREAM_UNPACK; }

/* The processors share the registers, which are kept as the first one's. */
static uint32_t owner_of(const struct ttg_engine *engine, uint32_t part)
{
    return part < TTG_PART_MODES ? 0 : trisc_of(engine);
}

static struct ttg_vector_part *part_of(struct ttg_engine *engine, uint32_t part)
{
    return &engine->storage.watch.vector_parts[owner_of(engine, part)][part];
}

static uint64_t parts_set(const struct ttg_engine *engine)
{
    return engine->watch.vector.set[0] | engine->watch.vector.set[trisc_of(engine)];
}

/* ---- What each call has done ---- */

static struct ttg_vector_record *records_of(struct ttg_engine *engine) { return engine->storage.watch.vector_records; }

static struct ttg_vector_record *end_of_records(struct ttg_engine *engine)
{
    return records_of(engine) + engine->watch.vector.record_count;
}

static bool is_same_call(const struct ttg_vector_call *a, const struct ttg_vector_call *b)
{
    return a->name == b->name && a->is_init == b->is_init &&
           (a->site == b->site || ttg_vector_is_tile_name(a->name) || ttg_vector_is_init_name(a->name));
}

/* Once there are too many, the last one is used again. */
static struct ttg_vector_record *record_of(struct ttg_engine *engine, const struct ttg_vector_call *call,
                                           bool rehearsed)
{
    struct ttg_vector_record *record = records_of(engine);
    for (; record < end_of_records(engine); record++)
        if (record->rehearsed == rehearsed && record->trisc == trisc_of(engine) && is_same_call(&record->call, call))
            return record;
    engine->watch.vector.record_count += engine->watch.vector.record_count < TTG_VECTOR_RECORDS;
    record = end_of_records(engine) - 1;
    *record = (struct ttg_vector_record){.call = *call, .rehearsed = rehearsed, .trisc = trisc_of(engine)};
    return record;
}

static bool has_written(const struct ttg_engine *engine, const struct ttg_vector_record *record, uint32_t part)
{
    return !record->rehearsed && record->written & bit(part) &&
           (part < TTG_PART_MODES || record->trisc == trisc_of(engine));
}

void ttg_vector_note_writes(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts,
                            const uint32_t *values)
{
    if (!parts)
        return;
    struct ttg_vector_record *record = record_of(engine, call, false);
    record->written |= parts;
    record->unread |= parts;
    record->time = ++engine->watch.vector.time;
    for (uint64_t left = parts; left; left &= left - 1) {
        const uint32_t part = first_of(left);
        record->values[part] = values[part];
        *part_of(engine, part) = (struct ttg_vector_part){.writer = *call, .value = values[part]};
        engine->watch.vector.set[owner_of(engine, part)] |= bit(part);
    }
}

void ttg_vector_note_spoiled(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts)
{
    for (uint64_t left = parts & parts_set(engine); left; left &= left - 1) {
        struct ttg_vector_part *held = part_of(engine, first_of(left));
        if (!held->spoiled)
            *held = (struct ttg_vector_part){.writer = *call, .spoiled = true};
    }
}

/* ---- What a function's own init says ---- */

/* tt-metal has two first guesses for the reciprocal, and its functions refine either. So constants that differ by less
 * than a bfloat16's last place are taken for the same. */
static bool is_alike(uint32_t part, uint32_t a, uint32_t b)
{
    const bool is_number = TTG_CONSTANT_PARTS & bit(part) && a & TTG_EXPONENT && ~a & TTG_EXPONENT;
    return a == b || (is_number && a - b + 0xFFFF < 2 * 0xFFFF);
}

/* Of the lanes' settings that it did not ask for, only the inverted order disturbs every function that swaps. */
static bool holds(const struct ttg_vector_part *held, uint32_t part, uint32_t needed)
{
    if (part == TTG_PART_LANES)
        return ((held->value ^ needed) & (needed | TTG_VU_INVERTS_ORDER)) == 0;
    return !held->spoiled && is_alike(part, held->value, needed);
}

static bool was_loaded(struct ttg_engine *engine, uint32_t part, uint32_t value)
{
    for (const struct ttg_vector_record *record = records_of(engine); record < end_of_records(engine); record++)
        if (has_written(engine, record, part) && is_alike(part, record->values[part], value))
            return true;
    return false;
}

static bool is_named_init(const struct ttg_vector_call *call)
{
    return call->is_init && (call->by_table || ttg_vector_is_init_name(call->name));
}

static bool is_own_init(const struct ttg_vector_call *init, const struct ttg_vector_call *call)
{
    return is_named_init(init) && ttg_vector_same_stem(init->name, call->name);
}

static enum fault compare(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t part, uint32_t needed)
{
    const struct ttg_vector_part *held = part_of(engine, part);
    if (holds(held, part, needed))
        return NO_FAULT;
    if (is_own_init(&held->writer, call) && !held->spoiled)
        return OTHER_VARIANT;
    return was_loaded(engine, part, needed) ? REPLACED : NEVER_LOADED;
}

static bool has_own_init(const struct ttg_vector_call *call) { return call->own_init && call->own_init(false); }

/* Some inits serve a family, as topk_tile_init does, and some functions have several, as quant_tile has. */
static bool is_of_the_family(const struct ttg_vector_call *init, const struct ttg_vector_call *call)
{
    return is_named_init(init) && !has_own_init(call) &&
           (ttg_vector_stem_extends(init->name, call->name) || ttg_vector_stem_extends(call->name, init->name));
}

/* The last init for this function, and for its variant, that has written the part. Or NULL. */
static const struct ttg_vector_record *own_init_run(struct ttg_engine *engine, const struct ttg_vector_call *call,
                                                    uint32_t part)
{
    const struct ttg_vector_record *last = NULL;
    for (const struct ttg_vector_record *record = records_of(engine); record < end_of_records(engine); record++) {
        const struct ttg_vector_call *init = &record->call;
        if (has_written(engine, record, part) && (!last || record->time > last->time) &&
            (is_own_init(init, call) ||
             (ttg_vector_stem_extends(init->name, call->name) && is_of_the_family(init, call))) &&
            ttg_vector_first_disagreement(init->name, call->name) < 0)
            last = record;
    }
    return last;
}

/* What that init would write if it ran. NULL if there is none to try, or it leaves the part alone. */
static const struct ttg_vector_record *own_init_rehearsed(struct ttg_engine *engine, const struct ttg_vector_call *call,
                                                          uint32_t part)
{
    if (!has_own_init(call))
        return NULL;
    struct ttg_vector_record *record = record_of(engine, call, true);
    if (record->time == 0) {
        const char *init = NULL;
        record->time = 1;
        record->written = ttg_vector_rehearse(engine, call->own_init, record->values, &init);
        if (init && ttg_vector_first_disagreement(init, call->name) >= 0)
            record->written = 0;
    }
    return record->written & bit(part) ? record : NULL;
}

static bool has_held_another_value(struct ttg_engine *engine, uint32_t part)
{
    for (const struct ttg_vector_record *record = records_of(engine); record < end_of_records(engine); record++)
        if (has_written(engine, record, part) && !holds(part_of(engine, part), part, record->values[part]))
            return true;
    return false;
}

/* ---- What the calls before it say ---- */

/* Calls of one file work together: those of Welford's method, or a user's own. Instructions outside any call may belong
 * to anything. */
static bool are_kin(const struct ttg_vector_call *a, const struct ttg_vector_call *b)
{
    return a->by_table || b->by_table ? a->name == b->name : !a->file || !b->file || strcmp(a->file, b->file) == 0;
}

/* Whether a stranger has overwritten what the call's kin had left, unread or for this very call. */
static bool is_displaced(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t part)
{
    const struct ttg_vector_part *held = part_of(engine, part);
    const bool is_register = part < TTG_VU_WRITABLE;
    if (!held->spoiled && are_kin(&held->writer, call))
        return false;
    for (const struct ttg_vector_record *record = records_of(engine); record < end_of_records(engine); record++) {
        const struct ttg_vector_call *earlier = &record->call;
        const bool is_users_init = !earlier->name || (earlier->is_init && !ttg_vector_is_api_name(earlier->name));
        const bool left = has_written(engine, record, part) && record->unread & bit(part) && are_kin(earlier, call) &&
                          (is_register || is_users_init);
        const bool relied_on = record->relied_on & bit(part) && is_same_call(earlier, call);
        if ((left || relied_on) && (is_register || !holds(held, part, record->values[part])))
            return true;
    }
    return false;
}

static void note_read(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t part)
{
    struct ttg_vector_part *held = part_of(engine, part);
    held->reader = call->name;
    record_of(engine, &held->writer, false)->unread &= ~bit(part);
    if (call->by_table || !are_kin(&held->writer, call))
        return;
    struct ttg_vector_record *reader = record_of(engine, call, false);
    reader->relied_on |= bit(part);
    reader->values[part] = held->value;
}

/* ---- Verdicts ---- */

static enum fault judge(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t part)
{
    const struct ttg_vector_part *held = part_of(engine, part);
    const struct ttg_vector_call *writer = &held->writer;
    const bool own = is_own_init(writer, call) && !held->spoiled;
    const int disagreement = own ? ttg_vector_first_disagreement(writer->name, call->name) : -1;
    if (!held->spoiled && !writer->by_table &&
        (own ? disagreement < 0 : is_same_call(writer, call) || is_of_the_family(writer, call)))
        return NO_FAULT;

    const struct ttg_vector_record *init = own_init_run(engine, call, part);
    if (init) {
        /* The functions of a family hand on what their init began. */
        const bool handed_on = !writer->is_init && !held->spoiled &&
                               ttg_vector_stem_extends(init->call.name, call->name) &&
                               ttg_vector_stem_extends(init->call.name, writer->name);
        return handed_on ? NO_FAULT : compare(engine, call, part, init->values[part]);
    }
    /* A user's init may write by bare instructions, which bear no name. It is then known by its values alone. */
    const bool may_be_own = !is_named_init(writer) && are_kin(writer, call);
    init = !may_be_own || has_held_another_value(engine, part) ? own_init_rehearsed(engine, call, part) : NULL;
    if (init && (!may_be_own || was_loaded(engine, part, init->values[part])))
        return compare(engine, call, part, init->values[part]);

    if (held->spoiled || is_displaced(engine, call, part))
        return part < TTG_VU_WRITABLE ? LOST : REPLACED;
    /* Nothing in the API replays what was recorded for other work, or for another kind of its own. */
    if (part >= TTG_PART_REPLAY && ttg_vector_is_api_name(call->name) && (disagreement == 0 || !are_kin(writer, call)))
        return own ? OTHER_VARIANT : NEVER_LOADED;
    return NO_FAULT;
}

static const char *description_of(uint32_t part)
{
    return part < TTG_VU_WRITABLE   ? "values in the unit's registers"
           : part < TTG_PART_LANES  ? "programmable constants"
           : part == TTG_PART_LANES ? "settings of the lanes"
           : part < TTG_PART_REPLAY ? "an address mode"
                                    : "instructions in the replay buffer";
}

static void report(struct ttg_engine *engine, uint32_t site, uint32_t part, enum fault fault)
{
    static const char *const endings[] = {
        [NEVER_LOADED] = "that {1} has left for another SFPU function. Its own init has not run.",
        [REPLACED] = "that {1} has overwritten for another SFPU function. Call this function's init after that.",
        [OTHER_VARIANT] = "that its init at {1} has set for another variant. Give both the same template arguments.",
        [LOST] = "that an earlier call left, but {1} has overwritten them. Save them to DST before that call and "
                 "restore them after it, or move the call.",
        [NOT_IN_TABLE] = "that the init at {1} sets. Those are in a tt-metal tree, and not in the standalone headers. "
                         "Set TT_METAL_HOME.",
    };
    const struct ttg_blame blame = {fault == NOT_IN_TABLE ? TTG_UNSUPPORTED : TTG_INIT_MISMATCH, site,
                                    part_of(engine, part)->writer.site};
    ttg_report(engine->thread, fault == NEVER_LOADED || fault == NOT_IN_TABLE ? TTG_ERROR : TTG_WARNING, blame,
               "{0} runs an SFPU function with %s %s", description_of(part), endings[fault]);
}

bool ttg_vector_check_set(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts)
{
    const uint64_t unset = parts & ~parts_set(engine);
    if (unset)
        ttg_report(engine->thread, TTG_ERROR, (struct ttg_blame){TTG_INIT_MISMATCH, call->site, 0},
                   "{0} runs an SFPU function that needs %s, which nothing in this kernel has set. Call the function's "
                   "init first.",
                   description_of(first_of(unset & TTG_CONSTANT_PARTS ? unset & TTG_CONSTANT_PARTS : unset)));
    return !unset;
}

void ttg_vector_check_reads(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts,
                            const uint32_t *needed)
{
    for (uint64_t left = parts & parts_set(engine); left; left &= left - 1) {
        const uint32_t part = first_of(left);
        struct ttg_vector_part *held = part_of(engine, part);
        enum fault fault = needed ? compare(engine, call, part, needed[part]) : judge(engine, call, part);
        if (!fault && !needed && held->writer.by_table && part != TTG_PART_LANES)
            fault = NOT_IN_TABLE;
        /* Bare instructions may only change a parameter of a user's function, unless another function reads them. */
        const bool is_shared = held->reader && held->reader != call->name;
        if (is_shared && held->doubted_site)
            report(engine, held->doubted_site, part, REPLACED);
        if (fault == REPLACED && !is_shared && !held->spoiled && !held->writer.name && !held->writer.by_table &&
            !needed && !ttg_vector_is_api_name(call->name)) {
            held->doubted_site = call->site;
        } else if (fault) {
            report(engine, call->site, part, fault);
            return;
        }
        note_read(engine, call, part);
    }
}

void ttg_vector_check_sums(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts)
{
    for (uint64_t left = parts & parts_set(engine); left; left &= left - 1) {
        if (is_displaced(engine, call, first_of(left))) {
            report(engine, call->site, first_of(left), LOST);
            return;
        }
        note_read(engine, call, first_of(left));
    }
}
