#include "core/compute/vector/unit.h"

#include <errno.h>

#include "core/checks/compute_watch.h"
#include "core/checks/register_marks.h"
#include "core/checks/slot_use.h"
#include "core/checks/vector_watch.h"
#include "core/compute/dst.h"
#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"
#include "core/compute/handshake.h"
#include "proto/shared/segments.h"

enum { KEPT_VECTORS = 256 };

static struct {
    struct ttg_vu_machine machine, marks;
    struct ttg_vu_control control;
    bool has_marks; /* in a lasting cell */

    uint32_t next_kept;
    ttk_vector kept_names[KEPT_VECTORS];
    struct ttg_kept_vector kept[KEPT_VECTORS];
} unit;

static void *lasting_random_state(struct ttg_engine *engine)
{
    _Static_assert(TTG_L1_RANDOM + sizeof(struct ttg_vu_vector) == TTG_L1_SEMAPHORES, "a launch clears all else");
    return ttg_l1(engine->thread, TTG_L1_RANDOM, sizeof(struct ttg_vu_vector));
}

void ttg_vector_reset(struct ttg_engine *engine)
{
    for (size_t stream = TTG_STREAM_UNPACK; stream <= TTG_STREAM_PACK; stream++) {
        struct ttg_vector_port *port = &ttg_vector_ports[stream];
        memset(&port->site, 0, offsetof(struct ttg_vector_port, arguments) - offsetof(struct ttg_vector_port, site));
        ttg_vector_empty(port);
    }
    ttg_repeats_forget();
    ttg_vu_reset(&unit.machine, engine->thread->chip->arch->mad);
    memcpy(&unit.machine.cells[TTG_VU_RANDOM], lasting_random_state(engine), sizeof(struct ttg_vu_vector));
    unit.control = (struct ttg_vu_control){0};
    if (unit.has_marks)
        memset(unit.marks.cells, 0, TTG_VU_LASTING * sizeof *unit.marks.cells);
    unit.has_marks = false;
}

void ttg_vector_end(struct ttg_engine *engine)
{
    memcpy(lasting_random_state(engine), &unit.machine.cells[TTG_VU_RANDOM], sizeof(struct ttg_vu_vector));
}

void ttg_vector_seed(uint32_t seed) { ttg_vu_seed(&unit.machine, seed); }

/* ---- Values that outlive their list ---- */

static struct ttg_kept_vector *keep(ttk_vector name)
{
    unit.next_kept = (unit.next_kept + 1) % KEPT_VECTORS;
    unit.kept_names[unit.next_kept] = name;
    return &unit.kept[unit.next_kept];
}

const struct ttg_kept_vector *ttg_vector_recall(ttk_vector name)
{
    for (uint32_t age = 0; age < KEPT_VECTORS; age++) {
        const uint32_t at = (unit.next_kept - age) % KEPT_VECTORS;
        if (unit.kept_names[at] == name) {
            /* It is in use, so it starts its time anew. */
            struct ttg_kept_vector *renewed = keep(name);
            return memmove(renewed, &unit.kept[at], sizeof *renewed);
        }
    }
    return NULL;
}

static void keep_results(const struct ttg_vector_port *port, const struct ttg_translation *translation, bool marked)
{
    for (uint32_t i = translation->result_count; i-- > 0;) {
        struct ttg_kept_vector *kept = keep((ttk_vector)port->generation << 32 | translation->results[i]);
        kept->value = unit.machine.cells[translation->program.results[i]];
        kept->marks = marked ? unit.marks.cells[translation->program.results[i]] : (struct ttg_vu_vector){0};
    }
}

/* ---- DST ---- */

static bool is_math(const struct ttg_engine *engine) { return engine->thread->stream != TTG_STREAM_PACK; }
static uint32_t sections_done(const struct ttg_engine *engine)
{
    return is_math(engine) ? engine->dst.commits : engine->dst.releases;
}

static uint32_t first_slot(const struct ttg_engine *engine)
{
    return is_math(engine) ? engine->dst.math_base : engine->dst.pack_base;
}

/* Either width of DST has its second section half way down. */
static uint32_t first_address(const struct ttg_engine *engine) { return first_slot(engine) ? TTG_VU_ROWS / 2 : 0; }

void ttg_vector_set_offset(struct ttg_engine *engine, uint32_t rows)
{
    struct ttg_vector_port *port = &ttg_vector_ports[engine->thread->stream];
    port->offset = rows;
    port->offset_section = sections_done(engine);
    port->has_offset = true;
}

/* A new section starts at its own first row. */
static uint32_t offset_of(const struct ttg_engine *engine, const struct ttg_vector_port *port)
{
    return port->has_offset && port->offset_section == sections_done(engine) ? port->offset : first_address(engine);
}

uint32_t ttg_vector_row_in_section(const struct ttg_engine *engine)
{
    const struct ttg_vector_port *port = &ttg_vector_ports[engine->thread->stream];
    return offset_of(engine, port) + port->addressing.counter - first_address(engine);
}

/* Sets of the slots of all of DST. */
struct slots {
    uint32_t touched, written, read;
};

static struct slots find_slots(struct ttg_engine *engine, const struct ttg_vu_program *program, uint32_t offset)
{
    const uint32_t capacity = engine->dst.capacity, beyond = offset - first_address(engine);
    struct slots slots = {0};
    for (const struct ttg_vu_place *place = program->places; place < program->places + program->place_count; place++) {
        const uint32_t slot = ttg_vu_row(*place, offset, ttg_engine_has_wide_dst(engine)) / TTG_VU_SLOT_ROWS;
        const uint32_t named = (beyond + place->address) / TTG_VU_SLOT_ROWS;
        const bool starts_outside = offset >= first_address(engine) && beyond / TTG_VU_SLOT_ROWS >= capacity;
        const bool inside = slot - first_slot(engine) < capacity && (named < capacity || named >= TTG_DST_SLOTS - 1);
        /* A loop may load a vector ahead, and drop the last. */
        if (starts_outside || (!inside && (place->written || place->read)))
            ttg_dst_fail_range(engine, place->written ? "writes" : "reads",
                               named < capacity ? (slot - first_slot(engine)) % TTG_DST_SLOTS : named);
        slots.touched |= (uint32_t)inside << slot;
        slots.written |= (uint32_t)place->written << slot;
        slots.read |= (uint32_t)(inside && (place->read || !place->written)) << slot;
    }
    return slots;
}

static void claim(struct ttg_engine *engine, struct slots slots)
{
    enum ttg_slot_state state = TTG_SLOT_WRITTEN;
    for (uint32_t slot = 0; slots.read >> slot; slot++)
        if (slots.read >> slot & 1)
            ttg_slots_see_use(engine, slot);
    for (uint32_t slot = 0; slots.touched >> slot; slot++)
        if (slots.touched >> slot & 1 && ttg_habit_finishes_a_reduction_on_the_sfpu(engine->dst.states[slot]))
            state = TTG_SLOT_REDUCED;
    for (uint32_t slot = 0; slots.written >> slot; slot++) {
        if (!(slots.written >> slot & 1))
            continue;
        ttg_slots_see_vector_result(engine, slot);
        if (is_math(engine))
            ttg_dst_update(engine, slot - first_slot(engine), 1);
        else
            ttg_dst_modify(engine, ttg_dst_pack_slot(engine, slot - first_slot(engine)));
        engine->dst.states[slot] = state;
        if (!engine->fpu.reduces)
            engine->dst.words[slot].kind = TTG_WORDS_OF_VECTORS_ALONE;
    }
}

typedef struct ttg_tile *tile_finder(struct ttg_engine *engine, uint32_t slot, bool written);

static struct ttg_tile *values_of(struct ttg_engine *engine, uint32_t slot, bool written)
{
    return written || engine->dst.states[slot] != TTG_SLOT_CLEARED ? ttg_dst_tile(engine, slot) : NULL;
}

static struct ttg_tile *marks_of(struct ttg_engine *engine, uint32_t slot, bool written)
{
    return written ? ttg_marks_to_write(engine, slot) : ttg_marks(engine, slot);
}

static void connect(struct ttg_engine *engine, struct ttg_vu_machine *machine, const struct ttg_vu_program *program,
                    uint32_t offset, struct slots slots, tile_finder *find)
{
    static struct ttg_tile zeros;
    for (uint32_t i = 0; i < program->place_count; i++) {
        const uint32_t row = ttg_vu_row(program->places[i], offset, ttg_engine_has_wide_dst(engine)),
                       slot = row / TTG_VU_SLOT_ROWS;
        struct ttg_tile *tile = slots.touched >> slot & 1 ? find(engine, slot, slots.written >> slot & 1) : NULL;
        machine->rows[i] = (tile ? tile : &zeros)->bits + (size_t)(row % TTG_VU_SLOT_ROWS) * TTG_FACE_SIDE;
    }
}

/* ---- Running ---- */

static bool any_marks(const struct ttg_vu_vector *cells, size_t count)
{
    uint32_t any = 0;
    for (size_t i = 0; i < count * TTG_VU_LANES; i++)
        any |= cells[i / TTG_VU_LANES].lanes[i % TTG_VU_LANES];
    return any;
}

static bool meets_marks(struct ttg_engine *engine, const struct ttg_vector_port *port, struct slots slots)
{
    bool any = unit.has_marks;
    for (uint32_t slot = 0; slots.touched >> slot; slot++)
        any |= slots.touched >> slot & 1 && ttg_marks(engine, slot);
    for (uint32_t i = 0; i < port->argument_count; i++)
        any |= any_marks(&port->arguments[i].marks, 1);
    return any;
}

static void run_marked(struct ttg_engine *engine, const struct ttg_vector_port *port,
                       const struct ttg_vu_program *program, uint32_t offset, struct slots slots)
{
    for (uint32_t i = 0; i < port->argument_count; i++)
        unit.marks.cells[TTG_VU_ARGUMENTS + i] = port->arguments[i].marks;
    connect(engine, &unit.marks, program, offset, slots, marks_of);
    ttg_vu_run_marked(&unit.machine, &unit.marks, program, engine->math.vector_steps);
    for (uint32_t slot = 0; slots.written >> slot; slot++)
        if (slots.written >> slot & 1)
            ttg_marks_computed(engine, slot, engine->thread->site);
    if (!unit.control.flags_in_cell)
        unit.marks.cells[TTG_VU_FLAGS] = (struct ttg_vu_vector){0};
    memset(&unit.marks.cells[TTG_VU_STACK + unit.control.depth], 0,
           (size_t)(TTG_VU_STACK_DEPTH - unit.control.depth) * sizeof *unit.marks.cells);
    unit.has_marks = any_marks(unit.marks.cells, TTG_VU_ARGUMENTS);
}

static const struct ttg_translation *translation_of(struct ttg_engine *engine, const struct ttg_vector_port *port,
                                                    bool whole)
{
    const bool unrounded = engine->thread->options.unrounded & (TTG_ROUNDING_DST | TTG_ROUNDING_REGISTERS);
    const enum ttg_dst_format narrow = unrounded ? TTG_DST_BFLOAT16 : engine->mode.dst_format;
    struct ttg_vector_source source = {
        .state = {.control = unit.control,
                  .addressing = port->addressing,
                  .blackhole = unit.machine.kind == TTG_MAD_BLACKHOLE,
                  .dst_format = (uint8_t)(ttg_engine_has_wide_dst(engine) ? TTG_DST_FLOAT32 : narrow),
                  .unrounded = unrounded},
        .whole = whole,
        .count = port->count,
        .entries = port->entries,
    };
    source.state.addressing.offset_rest = offset_of(engine, port) % 16;
    const struct ttg_translation *translation;
    const char *refusal = NULL;
    const int err = ttg_vector_find(&source, &translation, &refusal);
    if (err == -ENOMEM)
        ttg_engine_fail_out_of_memory(engine);
    if (err < 0)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} uses %s, which ttgrid does not model.",
                  err == -ENOTSUP ? refusal : "thousands of vectors at once");
    return translation;
}

static void run(struct ttg_engine *engine, struct ttg_vector_port *port, bool whole)
{
    const struct ttg_translation *translation = translation_of(engine, port, whole);
    if (translation->program.place_count > 0 && is_math(engine) && !engine->dst.acquired) {
        /* The packer may use the unit meanwhile. */
        ttg_dst_await_section(engine);
        translation = translation_of(engine, port, whole);
    }
    const struct ttg_vu_program *program = &translation->program;
    const uint32_t offset = offset_of(engine, port) & ~15U;
    const struct slots slots = find_slots(engine, program, offset);
    claim(engine, slots);
    unit.control = translation->state.control;
    port->addressing = translation->state.addressing;

    const bool marked = engine->thread->shadow && !engine->skip_math && meets_marks(engine, port, slots);
    for (uint32_t i = 0; i < port->argument_count; i++)
        unit.machine.cells[TTG_VU_ARGUMENTS + i] = port->arguments[i].value;
    connect(engine, &unit.machine, program, offset, slots, values_of);
    if (marked)
        run_marked(engine, port, program, offset, slots);
    else if (!engine->skip_math || program->place_count == 0)
        ttg_vu_run(&unit.machine, program, engine->math.vector_steps);
    keep_results(port, translation, marked);

    if (program->place_count > 0)
        ttg_watch_vector_work(engine, translation->summary.cycles);
    ttg_watch_vector_list(engine, &port->call, translation, unit.machine.cells);
}

void ttg_vector_run(struct ttg_engine *engine, bool function_has_ended)
{
    struct ttg_thread *thread = engine->thread;
    struct ttg_vector_port *port = &ttg_vector_ports[thread->stream];
    engine->listed_work[thread->stream] = NULL;
    if (port->count == 0 || thread->rehearsals[thread->stream])
        return;
    const uint32_t site = thread->site;
    thread->site = port->site;
    run(engine, port, function_has_ended);
    thread->site = site;
    ttg_vector_empty(port);
}
