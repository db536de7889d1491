#include <stdlib.h>
#include <string.h>

#include "chip/vector_unit/program.h"

uint32_t ttg_vu_row(struct ttg_vu_place place, uint32_t offset, bool wide)
{
    const uint32_t address = (offset + place.address) % TTG_VU_ROWS & ~3U;
    const bool in_words = wide ? place.view == TTG_VU_AS_STORED : place.view != TTG_VU_AS_STORED;
    const uint32_t cells = in_words ? (address & 0x1F8) << 1 | (address & 0x207) : address;
    return wide ? cells >> 4 << 3 | (cells & 7) : cells + (place.view == TTG_VU_LOW_CELL ? 8 : 0);
}

void ttg_vu_reset(struct ttg_vu_machine *machine, enum ttg_mad_kind kind)
{
    machine->kind = kind;
    memset(machine->cells, 0, TTG_VU_STACK * sizeof *machine->cells);
    for (uint32_t lane = 0; lane < TTG_VU_LANES; lane++) {
        machine->cells[TTG_VU_FIRST_PROGRAMMABLE].lanes[lane] = TTG_SIGN | TTG_VU_ONE;
        machine->cells[TTG_VU_LANE_NUMBERS].lanes[lane] = 2 * lane;
    }
}

/* The last lane is seeded first, and each is two steps ahead of the next. */
void ttg_vu_seed(struct ttg_vu_machine *machine, uint32_t seed)
{
    for (uint32_t step = 0; step < 32; step++)
        seed = ttg_vu_next_random(seed);
    for (uint32_t lane = TTG_VU_LANES; lane-- > 0;)
        machine->cells[TTG_VU_RANDOM].lanes[lane] = seed = ttg_vu_next_random(ttg_vu_next_random(seed));
}

static void update(struct ttg_vu_machine *machine, const struct ttg_vu_program *program)
{
    for (uint32_t i = 0; i < program->update_count; i++)
        machine->cells[program->updates[i].out] = machine->cells[program->updates[i].a];
}

void ttg_vu_run(struct ttg_vu_machine *machine, const struct ttg_vu_program *program, ttg_vu_steps_fn *steps)
{
    steps(machine, program);
    update(machine, program);
}

void ttg_vu_program_free(struct ttg_vu_program *program)
{
    free(program->steps);
    free(program->tasks);
    free(program->places);
    free(program->updates);
    free(program->results);
    *program = (struct ttg_vu_program){0};
}

/* ---- Marks ---- */

struct marked {
    uint32_t value, mark;
};

static uint32_t either(uint32_t first, uint32_t second) { return first ? first : second; }
static bool is_surely(struct marked operand, uint32_t value) { return !operand.mark && operand.value == value; }
static bool is_surely_zero(struct marked operand) { return !operand.mark && ttg_exponent(operand.value) == 0; }

/* Kernels hide junk by multiplying it by zero, or by adding minus infinity. */
static uint32_t mark_of_mad(struct marked a, struct marked b, struct marked c)
{
    const uint32_t minus_infinity = TTG_SIGN | TTG_EXPONENT;
    if (is_surely(c, minus_infinity) || (is_surely(a, TTG_VU_ONE) && is_surely(b, minus_infinity)))
        return 0;
    return either(is_surely_zero(a) || is_surely_zero(b) ? 0 : either(a.mark, b.mark), c.mark);
}

static uint32_t mark_of(enum ttg_vu_operation operation, struct marked a, struct marked b, struct marked c)
{
    switch (operation) {
    case TTG_VU_MAD:
    case TTG_VU_SUM:
    case TTG_VU_PRODUCT:
        return mark_of_mad(a, b, c);
    case TTG_VU_SELECT:
    case TTG_VU_MERGE:
        if (a.mark && is_surely(b, c.value) && !c.mark)
            return 0;
        return either(a.mark, either(a.value != 0 ? b.mark : 0, a.value != UINT32_MAX ? c.mark : 0));
    case TTG_VU_AND:
    case TTG_VU_MUL24_LOW:
    case TTG_VU_MUL24_HIGH:
        return is_surely(a, 0) || is_surely(b, 0) ? 0 : either(a.mark, b.mark);
    case TTG_VU_OR:
        return is_surely(a, UINT32_MAX) || is_surely(b, UINT32_MAX) ? 0 : either(a.mark, b.mark);
    /* Which lanes have drawn a random number is no fault of the numbers. */
    case TTG_VU_ROUND_FLOAT:
    case TTG_VU_ROUND_TO_INTEGER:
    case TTG_VU_CAST_RANDOMLY:
        return a.mark;
    default:
        return either(a.mark, either(b.mark, c.mark));
    }
}

static void store_marks(const struct ttg_vu_machine *machine, struct ttg_vu_machine *marks, struct ttg_vu_place place,
                        struct ttg_vu_task task)
{
    uint32_t *columns = marks->rows[task.out] + (place.address >> 1 & 1);
    for (size_t i = 0; i < TTG_VU_LANES; i++) {
        const uint32_t mask = machine->cells[task.b].lanes[i], doubt = marks->cells[task.b].lanes[i];
        columns[2 * i] = either(doubt, mask ? marks->cells[task.a].lanes[i] : columns[2 * i]);
    }
}

static void follow(struct ttg_vu_machine *machine, struct ttg_vu_machine *marks, const struct ttg_vu_program *one,
                   ttg_vu_steps_fn *steps)
{
    const struct ttg_vu_task task = *one->tasks;
    const enum ttg_vu_operation operation = one->steps->operation;
    const struct ttg_vu_vector *values = machine->cells;
    struct ttg_vu_vector *cells = marks->cells;
    if (operation == TTG_VU_CONSTANT || operation == TTG_VU_PATTERN || operation == TTG_VU_ADVANCE) {
        cells[task.out] = (struct ttg_vu_vector){0};
    } else if (operation == TTG_VU_STORE) {
        store_marks(machine, marks, one->places[task.out], task);
    } else if (operation == TTG_VU_LOAD || operation == TTG_VU_ROTATE) {
        steps(marks, one);
    } else if (operation == TTG_VU_GATHER) {
        cells[task.c] = values[task.c];
        steps(marks, one);
        cells[task.c] = (struct ttg_vu_vector){0};
    } else {
        for (size_t i = 0; i < TTG_VU_LANES; i++) {
            const struct marked a = {values[task.a].lanes[i], cells[task.a].lanes[i]},
                                b = {values[task.b].lanes[i], cells[task.b].lanes[i]},
                                c = {values[task.c].lanes[i], cells[task.c].lanes[i]};
            cells[task.out].lanes[i] = a.mark | b.mark | c.mark ? mark_of(operation, a, b, c) : 0;
        }
    }
}

void ttg_vu_run_marked(struct ttg_vu_machine *machine, struct ttg_vu_machine *marks,
                       const struct ttg_vu_program *program, ttg_vu_steps_fn *steps)
{
    struct ttg_vu_step step = {.count = 1};
    struct ttg_vu_program one = {.steps = &step, .step_count = 1, .tasks = program->tasks, .places = program->places};
    for (uint32_t s = 0; s < program->step_count; s++) {
        step.operation = program->steps[s].operation;
        for (uint32_t t = 0; t < program->steps[s].count; t++, one.tasks++) {
            steps(machine, &one);
            follow(machine, marks, &one, steps);
        }
    }
    update(machine, program);
    update(marks, program);
    marks->cells[TTG_VU_RANDOM] = (struct ttg_vu_vector){0};
}
