#include "chip/vector_unit/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const uint32_t fixed_registers[] = {0x3F56594B, 0, TTG_VU_ONE};

bool ttg_vu_begin(struct ttg_vu_builder *builder, const struct ttg_vu_state *state)
{
    memset(&builder->state, 0, sizeof *builder - offsetof(struct ttg_vu_builder, state));
    builder->state = *state;
    struct ttg_vu_graph *graph = &builder->graph;
    if (!ttg_vu_graph_init(graph))
        return false;
    for (uint32_t cell = 0; cell < TTG_VU_STACK + (uint32_t)state->control.depth; cell++) {
        const bool fixed = cell >= TTG_VU_WRITABLE && cell < TTG_VU_FIRST_PROGRAMMABLE;
        builder->first[cell] =
            fixed ? ttg_vu_constant(graph, fixed_registers[cell - TTG_VU_WRITABLE]) : ttg_vu_input(graph, cell);
    }
    if (!state->control.flags_in_cell)
        builder->first[TTG_VU_FLAGS] = TTG_VU_ALL_ONES;
    memcpy(builder->cells, builder->first, sizeof builder->cells);
    return true;
}

void ttg_vu_refuse(struct ttg_vu_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!builder->refusal[0])
        vsnprintf(builder->refusal, sizeof builder->refusal, format, arguments);
    va_end(arguments);
}

/* ---- Registers ---- */

ttg_vu_value ttg_vu_enabled(const struct ttg_vu_builder *builder)
{
    return builder->state.control.ignores_flags ? TTG_VU_ALL_ONES : builder->cells[TTG_VU_FLAGS];
}

/* Looking through a write to the same lanes keeps one vector's work from depending on the last one's. */
static ttg_vu_value part_of(const struct ttg_vu_builder *builder, uint32_t reg, bool enabled)
{
    const struct ttg_vu_node *node = &builder->graph.nodes[builder->cells[reg]];
    if (node->operation == TTG_VU_MERGE && node->operands[0] == ttg_vu_enabled(builder))
        return node->operands[enabled ? 1 : 2];
    return builder->cells[reg];
}

ttg_vu_value ttg_vu_read(struct ttg_vu_builder *builder, uint32_t reg) { return part_of(builder, reg, true); }

void ttg_vu_write(struct ttg_vu_builder *builder, uint32_t reg, ttg_vu_value value)
{
    if (reg < TTG_VU_WRITABLE)
        builder->cells[reg] =
            ttg_vu_apply(&builder->graph, TTG_VU_MERGE, ttg_vu_enabled(builder), value, part_of(builder, reg, false));
}

static ttg_vu_value first_group_throughout(struct ttg_vu_builder *builder, ttg_vu_value value)
{
    if (ttg_vu_is_constant(&builder->graph, value))
        return value;
    return ttg_vu_apply(&builder->graph, TTG_VU_GATHER, value, value, TTG_VU_ZERO);
}

void ttg_vu_configure(struct ttg_vu_builder *builder, uint32_t reg, ttg_vu_value value, uint32_t columns)
{
    const ttg_vu_value lanes = ttg_vu_binary(builder, TTG_VU_AND, ttg_vu_pattern(&builder->graph, columns * 0x01010101),
                                             first_group_throughout(builder, ttg_vu_enabled(builder)));
    if (reg >= TTG_VU_FIRST_PROGRAMMABLE && reg < TTG_VU_LANE_NUMBERS)
        builder->cells[reg] = ttg_vu_apply(&builder->graph, TTG_VU_MERGE, lanes, first_group_throughout(builder, value),
                                           builder->cells[reg]);
}

/* ---- Flags ---- */

void ttg_vu_set_flags(struct ttg_vu_builder *builder, ttg_vu_value condition)
{
    builder->cells[TTG_VU_FLAGS] = ttg_vu_binary(builder, TTG_VU_AND, ttg_vu_enabled(builder), condition);
}

void ttg_vu_push_flags(struct ttg_vu_builder *builder, uint32_t limit)
{
    struct ttg_vu_control *control = &builder->state.control;
    if (control->depth >= limit) {
        ttg_vu_refuse(builder, "conditions that nest more than %u deep", limit);
        return;
    }
    control->stacked_ignoring = control->stacked_ignoring << 1 | control->ignores_flags;
    builder->cells[TTG_VU_STACK + control->depth++] = builder->cells[TTG_VU_FLAGS];
}

void ttg_vu_pop_flags(struct ttg_vu_builder *builder)
{
    struct ttg_vu_control *control = &builder->state.control;
    if (control->depth == 0) {
        ttg_vu_refuse(builder, "SFPPOPC on an empty stack of flags");
        return;
    }
    control->ignores_flags = control->stacked_ignoring & 1;
    control->stacked_ignoring >>= 1;
    builder->cells[TTG_VU_FLAGS] = builder->cells[TTG_VU_STACK + --control->depth];
}

void ttg_vu_complement_flags(struct ttg_vu_builder *builder)
{
    const struct ttg_vu_control *control = &builder->state.control;
    const ttg_vu_value outer = control->depth ? builder->cells[TTG_VU_STACK + control->depth - 1] : TTG_VU_ALL_ONES;
    const ttg_vu_value others = ttg_vu_inverted_if(builder, true, builder->cells[TTG_VU_FLAGS]);
    const bool ignored = control->ignores_flags || control->stacked_ignoring & 1;
    builder->cells[TTG_VU_FLAGS] = ignored ? TTG_VU_ZERO : ttg_vu_binary(builder, TTG_VU_AND, outer, others);
}

/* ---- Random numbers. Every rounding steps them, so steps of all lanes are only counted until one is needed. ---- */

static ttg_vu_value random_state(struct ttg_vu_builder *builder)
{
    ttg_vu_value *state = &builder->cells[TTG_VU_RANDOM];
    if (builder->owed_random_steps)
        *state = ttg_vu_with(builder, TTG_VU_ADVANCE, *state, builder->owed_random_steps);
    builder->owed_random_steps = 0;
    return *state;
}

void ttg_vu_skip_random(struct ttg_vu_builder *builder)
{
    const ttg_vu_value enabled = ttg_vu_enabled(builder);
    ttg_vu_value *state = &builder->cells[TTG_VU_RANDOM];
    if (enabled == TTG_VU_ALL_ONES)
        builder->owed_random_steps++;
    else
        *state = ttg_vu_apply(&builder->graph, TTG_VU_MERGE, enabled, ttg_vu_with(builder, TTG_VU_ADVANCE, *state, 1),
                              *state);
}

ttg_vu_value ttg_vu_draw(struct ttg_vu_builder *builder)
{
    const ttg_vu_value state = random_state(builder);
    ttg_vu_skip_random(builder);
    return state;
}

/* ---- The end ---- */

/* A lasting cell may be overwritten before another has been copied from it. */
static ttg_vu_value in_own_cell(struct ttg_vu_builder *builder, ttg_vu_value value)
{
    return builder->graph.nodes[value].operation == TTG_VU_INPUT ? ttg_vu_with(builder, TTG_VU_OR, value, 0) : value;
}

int ttg_vu_finish(struct ttg_vu_builder *builder, ttg_vu_value *results, uint32_t count, struct ttg_vu_program *program)
{
    struct ttg_vu_control *control = &builder->state.control;
    struct ttg_vu_update updates[TTG_VU_ARGUMENTS];
    struct ttg_vu_goals goals = {.updates = updates, .results = results, .result_count = count};
    random_state(builder);
    builder->summary.multiplied = builder->graph.multiplied;
    control->flags_in_cell = builder->cells[TTG_VU_FLAGS] != TTG_VU_ALL_ONES;
    for (uint32_t cell = 0; cell < TTG_VU_STACK + (uint32_t)control->depth; cell++) {
        const ttg_vu_value value = builder->cells[cell];
        if (value == builder->first[cell] && (value != TTG_VU_ZERO || cell < TTG_VU_STACK))
            continue;
        updates[goals.update_count++] = (struct ttg_vu_update){cell, in_own_cell(builder, value)};
        if (cell < TTG_VU_REGISTERS) {
            builder->summary.written |= (uint16_t)(1U << cell);
            builder->summary.sources[cell] = ttg_vu_sources(&builder->graph.nodes[value]);
            builder->summary.made_constant |= (uint16_t)(ttg_vu_is_constant(&builder->graph, value) << cell);
            builder->summary.constants[cell] = builder->graph.nodes[value].immediate;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        results[i] = in_own_cell(builder, results[i]);
    return ttg_vu_schedule(&builder->graph, goals, program);
}
