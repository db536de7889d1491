#include "core/compute/vector/rehearsal.h"

#include <stdlib.h>

#include "core/compute/vector/unit.h"

uint64_t ttg_vector_settings_written(const struct ttg_translation *translation, uint32_t *values)
{
    values[TTG_PART_LANES] = translation->state.control.lane_settings[0];
    for (uint32_t mode = 0; mode < TTG_VU_ADDRESS_MODES; mode++)
        values[TTG_PART_MODES + mode] = translation->state.addressing.modes[mode];
    return (uint64_t)translation->summary.sets_lanes << TTG_PART_LANES | (uint64_t)translation->summary.modes_set
                                                                             << TTG_PART_MODES;
}

uint64_t ttg_vector_words_recorded(uint32_t slots, const struct ttg_listed *buffer, uint32_t *values)
{
    for (uint32_t slot = 0; slot < TTG_REPLAY_WORDS; slot++)
        values[TTG_PART_REPLAY + slot] = buffer[slot].operands[0];
    return (uint64_t)slots << TTG_PART_REPLAY;
}

static uint64_t parts_written(const struct ttg_engine *engine, const struct ttg_vector_port *port, uint32_t *values)
{
    const uint64_t recorded = ttg_vector_words_recorded(port->recorded, port->replay, values);
    const struct ttg_vector_source source = {
        .state = {.blackhole = engine->thread->chip->arch->mad == TTG_MAD_BLACKHOLE},
        .whole = true,
        .count = port->count,
        .entries = port->entries,
    };
    const struct ttg_translation *translation;
    const char *refusal;
    if (port->count == 0 || ttg_vector_find(&source, &translation, &refusal) < 0)
        return recorded;
    memcpy(values, translation->summary.constants, sizeof translation->summary.constants);
    return recorded | translation->summary.made_constant | ttg_vector_settings_written(translation, values);
}

static bool runs_to_its_end(struct ttg_thread *thread, ttk_own_init *init)
{
    jmp_buf give_up;
    if (setjmp(give_up) != 0)
        return false;
    thread->rehearsals[thread->stream] = &give_up;
    return init(true);
}

uint64_t ttg_vector_rehearse(struct ttg_engine *engine, ttk_own_init *init, uint32_t *values, const char **name)
{
    struct ttg_thread *thread = engine->thread;
    struct ttg_vector_port *port = &ttg_vector_ports[thread->stream];
    const struct ttg_vector_port interrupted = *port;
    void (*const listed_work)(struct ttg_engine *) = engine->listed_work[thread->stream];
    const uint32_t site = thread->site;
    const uintptr_t stack_limit = thread->stack_limit;
    *port = (struct ttg_vector_port){.generation = interrupted.generation};
    thread->stack_limit = 0;

    const uint64_t parts = runs_to_its_end(thread, init) ? parts_written(engine, port, values) : 0;
    *name = port->call.name;

    free(port->entries);
    *port = interrupted;
    engine->listed_work[thread->stream] = listed_work;
    thread->rehearsals[thread->stream] = NULL;
    thread->site = site;
    thread->stack_limit = stack_limit;
    return parts;
}
