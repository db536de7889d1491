/* The vector unit's exports. A function makes thousands of calls for a tile, so most only add an entry to a list. */
#include <stdlib.h>

#include "chip/vector_unit/opcodes.h"
#include "core/checks/vector_watch.h"
#include "core/compute/semaphores.h"
#include "core/compute/vector/unit.h"

enum { FIRST_CAPACITY = 1 << 10, LONGEST_LIST = 1 << 18, ENTRIES_OF_A_CALL = TTG_REPLAY_WORDS };
enum { OFFSET_OPTION = 1, FACES_OF_TILE = 4 };
static const uint32_t resets_lane_settings = (uint32_t)TTG_OP_SFPCONFIG << 24 | 0xF1;

static struct ttg_vector_port *own_port(void) { return &ttg_vector_ports[ttg_self->stream]; }

/* As TTG_ENGINE_ENTER does, but the list stays. Within a function, its call is the place to name. */
static struct ttg_engine *enter(const void *return_address)
{
    struct ttg_thread *thread = ttg_enter(return_address, __builtin_dwarf_cfa(), 0);
    if (thread->processor != TTG_COMPUTE)
        ttg_engine_enter(thread);
    if (own_port()->calls > 0)
        thread->site = own_port()->call.site;
    return &ttg_engine;
}

static void run_unfinished(struct ttg_engine *engine) { ttg_vector_run(engine, false); }

static void make_room(struct ttg_engine *engine, struct ttg_vector_port *port)
{
    if (port->count + ENTRIES_OF_A_CALL > LONGEST_LIST)
        run_unfinished(engine);
    if (port->count + ENTRIES_OF_A_CALL > port->capacity) {
        const uint32_t capacity = port->capacity ? 2 * port->capacity : FIRST_CAPACITY;
        struct ttg_listed *entries = realloc(port->entries, capacity * sizeof *entries);
        if (!entries)
            ttg_engine_fail_out_of_memory(engine);
        port->entries = entries;
        port->capacity = capacity;
    }
    if (port->count == 0) {
        port->site = engine->thread->site;
        if (port->calls == 0)
            port->call = (struct ttg_vector_call){.site = port->site};
        engine->listed_work[engine->thread->stream] = run_unfinished;
    }
    port->room = port->left_to_record ? 0 : port->capacity;
}

/* ---- Instructions ---- */

static bool is_for_the_unit(uint32_t word)
{
    const enum ttg_opcode opcode = ttg_opcode_of(word);
    return (opcode >= TTG_OP_SFPLOAD && opcode <= TTG_OP_SFPARECIP) || opcode == TTG_OP_INCRWC ||
           opcode == TTG_OP_SETRWC;
}

static void list_word(struct ttg_vector_port *port, uint32_t word)
{
    port->entries[port->count++] = (struct ttg_listed){TTG_LISTED_WORD, {word}};
}

static void use_semaphores(struct ttg_engine *engine, uint32_t word)
{
    const enum ttg_opcode opcode = ttg_opcode_of(word);
    run_unfinished(engine);
    for (uint32_t index = 0; index < TTK_TRISC_SEMAPHORES; index++) {
        if (!(word >> (2 + index) & 1))
            continue;
        if (opcode == TTG_OP_SEMINIT)
            ttg_trisc_semaphore_init(engine, index, word >> 16 & 15, word >> 20 & 15);
        if (opcode == TTG_OP_SEMPOST || opcode == TTG_OP_SEMGET)
            ttg_trisc_semaphore(engine, opcode == TTG_OP_SEMPOST ? TTK_SEM_POST : TTK_SEM_GET, index);
        if (opcode == TTG_OP_SEMWAIT && word & 1)
            ttg_trisc_semaphore(engine, TTK_SEM_WAIT_WHILE_ZERO, index);
        if (opcode == TTG_OP_SEMWAIT && word & 2)
            ttg_trisc_semaphore(engine, TTK_SEM_WAIT_WHILE_MAX, index);
    }
}

static void issue(struct ttg_engine *engine, struct ttg_vector_port *port, uint32_t word)
{
    const enum ttg_opcode opcode = ttg_opcode_of(word);
    /* A list runs as a whole, which is all that the mutexes could ensure. */
    const bool only_orders = opcode == TTG_OP_NOP || opcode == TTG_OP_DMANOP || opcode == TTG_OP_STALLWAIT ||
                             opcode == TTG_OP_ATGETM || opcode == TTG_OP_ATRELM;
    const bool sets_offset = opcode == TTG_OP_SETC16 && (word >> 16 & 0xFF) == OFFSET_OPTION;
    const bool is_listed = only_orders || is_for_the_unit(word) || (opcode == TTG_OP_SETC16 && !sets_offset);
    if (!is_listed) {
        port->running_generation = 0;
        ttg_give_up_rehearsal(engine->thread);
    }
    if (opcode >= TTG_OP_SEMINIT && opcode <= TTG_OP_SEMWAIT) {
        use_semaphores(engine, word);
    } else if (sets_offset) {
        run_unfinished(engine);
        ttg_vector_set_offset(engine, word & 0xFFFF);
    } else if (!is_listed) {
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} issues %s (0x%08X), which ttgrid does not model. Only the vector unit runs single instructions.",
                  ttg_instruction_name(word), word);
    } else if (engine->thread->stream == TTG_STREAM_UNPACK) {
        /* ttnn's sampling resets the lanes' settings on all three processors. Math's is the one that matters. */
        if (opcode >= TTG_OP_SFPLOAD && opcode <= TTG_OP_SFPARECIP && word != resets_lane_settings)
            ttg_engine_fail_processor(engine->thread, TTG_STREAM_MATH);
    } else if (!only_orders || port->count > 0) {
        make_room(engine, port);
        list_word(port, only_orders ? (uint32_t)TTG_OP_NOP << 24 : word);
    }
}

static void record(struct ttg_vector_port *port, uint32_t word)
{
    const uint32_t slot = port->next_recorded++ % TTG_REPLAY_WORDS;
    port->replay[slot] = (struct ttg_listed){TTG_LISTED_WORD, {word}};
    port->listable = (port->listable & ~(1U << slot)) | (uint32_t)is_for_the_unit(word) << slot;
    port->body_slots &= ~(1U << slot);
    port->left_to_record--;
}

static _Noreturn void refuse_recorded_sfpi(struct ttg_engine *engine)
{
    ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
              "{0} has SFPI in the replay buffer, and ttgrid cannot know which instructions the compiler would make of "
              "it. It takes only an init that records one computation up to its store, and replays of all of that.");
}

static uint32_t first_slot_of(uint32_t word) { return word >> 14 & 31; }
static uint32_t length_of(uint32_t word) { return (word >> 4 & 63) ? word >> 4 & 63 : 64; }

static uint32_t slots_of(uint32_t word)
{
    const uint32_t length = length_of(word);
    const uint64_t span = length < TTG_REPLAY_WORDS ? (((uint64_t)1 << length) - 1) << first_slot_of(word) : UINT32_MAX;
    return (uint32_t)(span | span >> TTG_REPLAY_WORDS);
}

static void end_recording(struct ttg_engine *engine, struct ttg_vector_port *port)
{
    port->recorded |= slots_of(port->last_recording);
    if (!engine->thread->rehearsals[engine->thread->stream])
        ttg_watch_recording(engine, &port->recorder, slots_of(port->last_recording), port->replay);
}

static void begin_body(struct ttg_engine *engine, struct ttg_vector_port *port)
{
    ttg_give_up_rehearsal(engine->thread);
    if (port->runs_recorded || port->left_to_record != length_of(port->last_recording) || port->calls == 0 ||
        !port->call.is_init || port->body_generation || port->body_slots & ~slots_of(port->last_recording))
        refuse_recorded_sfpi(engine);
    run_unfinished(engine);
    port->left_to_record = 0;
    port->body_generation = port->generation;
}

static void end_body(struct ttg_engine *engine, struct ttg_vector_port *port)
{
    uint32_t first_store = 0;
    while (first_store < port->count && (uint8_t)port->entries[first_store].code != TTK_SFPI_STORE)
        first_store++;
    if (port->body_generation != port->generation || port->argument_count > 0 || first_store + 1 != port->count ||
        port->count > TTG_REPLAY_WORDS)
        refuse_recorded_sfpi(engine);
    memcpy(port->body, port->entries, port->count * sizeof *port->body);
    port->body_count = port->count;
    port->body_slots = slots_of(port->last_recording);
    port->body_replay = port->last_recording & ~1U;
    port->body_generation = 0;
    end_recording(engine, port);
    ttg_vector_drop(engine);
}

static void play_body(struct ttg_engine *engine, struct ttg_vector_port *port, uint32_t word)
{
    if (word != port->body_replay || slots_of(word) != port->body_slots)
        refuse_recorded_sfpi(engine);
    make_room(engine, port);
    const uint32_t start = port->count;
    for (uint32_t i = 0; i < port->body_count; i++) {
        struct ttg_listed entry = port->body[i];
        for (uint32_t n = 0; n < 3; n++)
            entry.operands[n] += entry.code & (uint32_t)TTG_LISTED_REFERENCE << n ? start : 0;
        port->entries[port->count++] = entry;
    }
}

static void play(struct ttg_engine *engine, struct ttg_vector_port *port, uint32_t first, uint32_t length,
                 uint32_t slots)
{
    if (first + length <= TTG_REPLAY_WORDS && !(slots & ~port->listable) && port->count + length <= port->room) {
        memcpy(&port->entries[port->count], &port->replay[first], length * sizeof *port->entries);
        port->count += length;
        return;
    }
    for (uint32_t i = 0; i < length; i++)
        issue(engine, port, port->replay[(first + i) % TTG_REPLAY_WORDS].operands[0]);
}

static void replay(struct ttg_engine *engine, struct ttg_vector_port *port, uint32_t word)
{
    const uint32_t first = first_slot_of(word), length = length_of(word), slots = slots_of(word);
    const struct ttg_vector_call call =
        port->calls ? port->call : (struct ttg_vector_call){.site = engine->thread->site};
    port->running_generation = 0;
    if (word & 1) {
        port->recorder = call;
        port->last_recording = word;
        port->next_recorded = first;
        port->left_to_record = length;
        port->runs_recorded = word & 2;
        port->room = 0;
        return;
    }
    ttg_give_up_rehearsal(engine->thread);
    if (slots & port->body_slots)
        play_body(engine, port, word);
    else if (ttg_watch_replay(engine, &call, slots))
        play(engine, port, first, length, slots);
}

__attribute__((noinline)) static void take_word(uint32_t word, const void *return_address)
{
    struct ttg_engine *engine = enter(return_address);
    struct ttg_vector_port *port = own_port();
    if (port->left_to_record > 0) {
        record(port, word);
        if (port->left_to_record == 0)
            end_recording(engine, port);
        if (port->runs_recorded)
            issue(engine, port, word);
    } else if (ttg_opcode_of(word) == TTG_OP_REPLAY) {
        replay(engine, port, word);
    } else {
        issue(engine, port, word);
    }
}

void ttk_vector_instruction(uint32_t word)
{
    struct ttg_vector_port *port = own_port();
    if (port->count < port->room && is_for_the_unit(word)) {
        list_word(port, word);
    } else if (port->left_to_record > 1 && port->runs_recorded && port->count > 0 && port->count < port->capacity &&
               is_for_the_unit(word)) {
        record(port, word);
        list_word(port, word);
    } else {
        take_word(word, __builtin_return_address(0));
    }
}

void ttk_vector_seed(uint32_t seed)
{
    TTG_ENGINE_ENTER();
    ttg_vector_seed(seed);
}

void ttk_vector_begin(enum ttk_vector_role role, const char *caller, const char *file, ttk_own_init *own_init)
{
    struct ttg_engine *engine = ttg_engine_enter(role == TTK_VECTOR_INIT ? TTG_ENTER_POLL() : TTG_ENTER());
    struct ttg_vector_port *port = own_port();
    engine->sfpu.ready |= role == TTK_VECTOR_INIT;
    if (port->calls++ > 0)
        return;
    port->call = (struct ttg_vector_call){caller, file, own_init, engine->thread->site, role == TTK_VECTOR_INIT, false};
}

void ttk_vector_end(void)
{
    struct ttg_engine *engine = enter(__builtin_return_address(0));
    struct ttg_vector_port *port = own_port();
    if (port->calls == 0 || --port->calls > 0)
        return;
    if (port->body_generation)
        end_body(engine, port);
    ttg_vector_run(engine, true);
}

bool ttk_vector_repeat(uintptr_t function, const uint32_t arguments[TTK_VECTOR_REPEAT_ARGUMENTS])
{
    struct ttg_engine *engine = enter(__builtin_return_address(0));
    struct ttg_vector_port *port = own_port();
    port->running_generation = 0;
    /* Many a core has one tile, and would only lose by keeping it. */
    if (!engine->thread->launch->stock || ++port->faces <= FACES_OF_TILE || port->left_to_record > 0 ||
        !ttg_repeats_allow(port->call.name))
        return false;
    make_room(engine, port);
    port->running = (struct ttg_repeat_key){.function = function, .start = port->count};
    memcpy(port->running.arguments, arguments, sizeof port->running.arguments);
    const uint32_t copied = ttg_repeats_copy(&port->running, port->entries, port->capacity);
    port->count += copied;
    port->running_generation = port->generation;
    return copied > 0;
}

void ttk_vector_has_run(void)
{
    const struct ttg_vector_port *port = own_port();
    if (port->running_generation == port->generation && port->argument_count == 0)
        ttg_repeats_keep(&port->running, port->entries, port->count);
}

/* ---- SFPI ---- */

static bool is_foreign(const struct ttg_vector_port *port, ttk_vector value)
{
    return (value >> 32 != 0) & (value >> 32 != port->generation);
}

static inline ttk_vector list_operation(struct ttg_vector_port *port, uint32_t code, ttk_vector a, ttk_vector b,
                                        ttk_vector c)
{
    const uint32_t references = (uint32_t)(a >> 32 != 0) + 2 * (uint32_t)(b >> 32 != 0) + 4 * (uint32_t)(c >> 32 != 0);
    const uint32_t at = port->count++;
    port->entries[at] =
        (struct ttg_listed){code + references * TTG_LISTED_REFERENCE, {(uint32_t)a, (uint32_t)b, (uint32_t)c}};
    return (ttk_vector)port->generation << 32 | at;
}

/* A variable that was never set holds zeros. */
static ttk_vector bring_in(struct ttg_engine *engine, struct ttg_vector_port *port, ttk_vector value)
{
    if (value == TTK_NO_VECTOR || !is_foreign(port, value))
        return value == TTK_NO_VECTOR ? 0 : value;
    uint32_t at = 0;
    while (at < port->argument_count && port->argument_names[at] != value)
        at++;
    if (at == port->argument_count) {
        const struct ttg_kept_vector *kept = at < TTG_VU_ARGUMENT_COUNT ? ttg_vector_recall(value) : NULL;
        if (!kept)
            ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                      "{0} uses a vector from long before, in an earlier SFPU function, which ttgrid has not kept. "
                      "Keep it in l_reg or in DST.");
        port->arguments[port->argument_count++] = *kept;
        port->argument_names[at] = value;
        port->argument_entries[at] = (uint32_t)list_operation(port, TTG_LISTED_ARGUMENT, TTG_VU_ARGUMENTS + at, 0, 0);
    }
    return (ttk_vector)port->generation << 32 | port->argument_entries[at];
}

__attribute__((noinline)) static ttk_vector take_operation(uint32_t code, ttk_vector a, ttk_vector b, ttk_vector c,
                                                           const void *return_address)
{
    struct ttg_engine *engine = enter(return_address);
    struct ttg_vector_port *port = own_port();
    if (engine->thread->stream == TTG_STREAM_UNPACK)
        ttg_engine_fail_processor(engine->thread, TTG_STREAM_MATH);
    if (port->left_to_record > 0)
        begin_body(engine, port);
    make_room(engine, port);
    a = bring_in(engine, port, a);
    b = bring_in(engine, port, b);
    return list_operation(port, code, a, b, bring_in(engine, port, c));
}

static inline ttk_vector operate(uint32_t code, ttk_vector a, ttk_vector b, ttk_vector c, const void *return_address)
{
    struct ttg_vector_port *port = own_port();
    if (port->count >= port->room || is_foreign(port, a) || is_foreign(port, b) || is_foreign(port, c))
        return take_operation(code, a, b, c, return_address);
    return list_operation(port, code, a, b, c);
}

ttk_vector ttk_sfpi(uint32_t code, ttk_vector a, ttk_vector b, ttk_vector c)
{
    return operate(code % TTG_LISTED_REFERENCE, a, b, c, __builtin_return_address(0));
}

void ttk_sfpi_predicate(enum ttk_sfpi_operation operation, ttk_vector a)
{
    own_port()->branches += operation == TTK_SFPI_PUSH ? 1 : operation == TTK_SFPI_POP ? -(uint32_t)a : 0;
    operate(operation, a, 0, 0, __builtin_return_address(0));
}

/* Outside any call, a second value for a constant is another init's. The checks must see the first too. */
void ttk_sfpi_configure(uint32_t constant, ttk_vector a)
{
    struct ttg_vector_port *port = own_port();
    constant %= TTG_VU_REGISTERS;
    if (port->calls == 0 && port->branches == 0 && port->configured >> constant & 1)
        run_unfinished(enter(__builtin_return_address(0)));
    operate(TTK_SFPI_CONFIGURE + constant * TTK_SFPI_MODE, a, 0, 0, __builtin_return_address(0));
    port->configured |= 1U << constant;
}

ttk_vector ttk_sfpi_assign(ttk_vector old_value, ttk_vector new_value)
{
    if (own_port()->branches == 0 || old_value == TTK_NO_VECTOR)
        return new_value;
    return operate(TTG_LISTED_ASSIGNMENT, old_value, new_value, 0, __builtin_return_address(0));
}
