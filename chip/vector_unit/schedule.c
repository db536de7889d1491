/* From a graph to a program. Each node runs as soon as its operands allow, which brings the like operations of a
 * function's many vectors together. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "chip/vector_unit/graph.h"

/* No node moves up past the start of its window, so that the values in use fit the host's first cache. A window ends at
 * a store if it can. */
enum { WINDOW_NODES = 400, LONGEST_WINDOW = 2048 };

enum need { UNNEEDED, FOR_GOAL, FOR_STORE };

struct plan {
    uint32_t depth;
    uint32_t uses; /* that have yet to run */
    uint16_t cell;
    uint8_t need;
};

struct schedule {
    const struct ttg_vu_graph *graph;
    struct plan *plans;
    uint32_t *order, *spare, *counts;
    uint32_t count, deepest;
};

static void require(struct schedule *schedule, ttg_vu_value value, uint8_t need)
{
    struct plan *plan = &schedule->plans[value];
    plan->uses++;
    plan->need = need > plan->need ? need : plan->need;
}

static void find_needs(struct schedule *schedule, struct ttg_vu_goals goals, struct ttg_vu_place *places)
{
    for (uint32_t i = 0; i < goals.update_count; i++)
        require(schedule, goals.updates[i].value, FOR_GOAL);
    for (uint32_t i = 0; i < goals.result_count; i++)
        require(schedule, goals.results[i], FOR_GOAL);
    for (uint32_t i = schedule->graph->count; i-- > 0;) {
        const struct ttg_vu_node *node = &schedule->graph->nodes[i];
        struct plan *plan = &schedule->plans[i];
        if (node->operation == TTG_VU_STORE) {
            plan->need = FOR_STORE;
            places[node->immediate].written = true;
        } else if (node->operation == TTG_VU_LOAD) {
            places[node->immediate].read |= plan->need == FOR_STORE;
        }
        for (size_t n = 0; plan->need != UNNEEDED && node->operation >= TTG_VU_STORE && n < 3; n++)
            require(schedule, node->operands[n], plan->need);
    }
}

static uint32_t later(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* Where accesses of two widths meet depends on the offset, so they all keep their order. */
static bool places_may_overlap(const struct ttg_vu_graph *graph)
{
    for (uint32_t i = 0; i < graph->place_count; i++)
        if (graph->places[i].view != TTG_VU_AS_STORED)
            return true;
    return false;
}

static void find_depths(struct schedule *schedule)
{
    const struct ttg_vu_graph *graph = schedule->graph;
    const bool overlap = places_may_overlap(graph);
    uint32_t stored[TTG_VU_ROWS / 2] = {0}, accessed[TTG_VU_ROWS / 2] = {0};
    uint32_t window_depth = 0, window_start = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        const struct ttg_vu_node *node = &graph->nodes[i];
        if (schedule->plans[i].need == UNNEEDED || node->operation == TTG_VU_INPUT)
            continue;
        uint32_t depth = window_depth;
        for (size_t n = 0; node->operation >= TTG_VU_STORE && n < 3; n++)
            depth = later(depth, schedule->plans[node->operands[n]].depth + 1);
        const bool stores = node->operation == TTG_VU_STORE;
        if (stores || node->operation == TTG_VU_LOAD) {
            const uint32_t place = overlap ? 0 : node->immediate;
            depth = later(depth, (stores ? accessed[place] : stored[place]) + 1);
            accessed[place] = later(accessed[place], depth);
            stored[place] = stores ? depth : stored[place];
        }
        schedule->plans[i].depth = depth;
        schedule->deepest = later(schedule->deepest, depth);
        schedule->order[schedule->count++] = i;
        if (schedule->count - window_start >= (stores ? WINDOW_NODES : LONGEST_WINDOW)) {
            window_start = schedule->count;
            window_depth = schedule->deepest + 1;
        }
    }
}

static uint32_t key_of(const struct schedule *schedule, uint32_t node, bool by_depth)
{
    return by_depth ? schedule->plans[node].depth : schedule->graph->nodes[node].operation;
}

/* A stable counting sort. */
static void sort(struct schedule *schedule, bool by_depth)
{
    const uint32_t keys = by_depth ? schedule->deepest + 1 : TTG_VU_OPERATIONS;
    uint32_t *starts = schedule->counts, *from = schedule->order;
    memset(starts, 0, (keys + 1) * sizeof *starts);
    for (uint32_t i = 0; i < schedule->count; i++)
        starts[key_of(schedule, from[i], by_depth) + 1]++;
    for (uint32_t key = 1; key < keys; key++)
        starts[key] += starts[key - 1];
    for (uint32_t i = 0; i < schedule->count; i++)
        schedule->spare[starts[key_of(schedule, from[i], by_depth)]++] = from[i];
    schedule->order = schedule->spare;
    schedule->spare = from;
}

static uint16_t cell_of(const struct schedule *schedule, ttg_vu_value value)
{
    const struct ttg_vu_node *node = &schedule->graph->nodes[value];
    return node->operation == TTG_VU_INPUT ? (uint16_t)node->immediate : schedule->plans[value].cell;
}

static struct ttg_vu_task task_of(const struct schedule *schedule, ttg_vu_value value)
{
    const struct ttg_vu_node *node = &schedule->graph->nodes[value];
    const uint16_t out = schedule->plans[value].cell, low = (uint16_t)node->immediate;
    if (node->operation == TTG_VU_LOAD)
        return (struct ttg_vu_task){.out = out, .a = low};
    if (node->operation < TTG_VU_LOAD)
        return (struct ttg_vu_task){.out = out, .b = low, .c = (uint16_t)(node->immediate >> 16)};
    return (struct ttg_vu_task){node->operation == TTG_VU_STORE ? low : out, cell_of(schedule, node->operands[0]),
                                cell_of(schedule, node->operands[1]), cell_of(schedule, node->operands[2])};
}

static int write_tasks(struct schedule *schedule, struct ttg_vu_program *program)
{
    uint32_t *free_cells = schedule->spare, free_count = 0, used = TTG_VU_LASTING;
    for (uint32_t i = 0; i < schedule->count; i++) {
        const ttg_vu_value value = schedule->order[i];
        const struct ttg_vu_node *node = &schedule->graph->nodes[value];
        if (node->operation != TTG_VU_STORE) {
            if (free_count == 0 && used == TTG_VU_CELLS)
                return -E2BIG;
            schedule->plans[value].cell = (uint16_t)(free_count ? free_cells[--free_count] : used++);
        }
        program->tasks[i] = task_of(schedule, value);
        for (size_t n = 0; node->operation >= TTG_VU_STORE && n < 3; n++) {
            struct plan *operand = &schedule->plans[node->operands[n]];
            if (--operand->uses == 0 && operand->cell != 0)
                free_cells[free_count++] = operand->cell;
        }

        struct ttg_vu_step *next = program->steps + program->step_count;
        if (i > 0 && next[-1].operation == node->operation && next[-1].count < UINT16_MAX)
            next[-1].count++;
        else
            program->steps[program->step_count++] = (struct ttg_vu_step){node->operation, 1};
    }
    program->task_count = schedule->count;
    return 0;
}

static int write_program(struct schedule *schedule, struct ttg_vu_goals goals, struct ttg_vu_program *program)
{
    const struct ttg_vu_graph *graph = schedule->graph;
    program->places = malloc((graph->place_count + 1) * sizeof *program->places);
    program->updates = malloc((goals.update_count + 1) * sizeof *program->updates);
    program->results = malloc((goals.result_count + 1) * sizeof *program->results);
    if (!program->places || !program->updates || !program->results)
        return -ENOMEM;
    memcpy(program->places, graph->places, graph->place_count * sizeof *program->places);
    program->place_count = graph->place_count;

    find_needs(schedule, goals, program->places);
    find_depths(schedule);
    sort(schedule, false);
    sort(schedule, true);
    program->steps = malloc((schedule->count + 1) * sizeof *program->steps);
    program->tasks = malloc((schedule->count + 1) * sizeof *program->tasks);
    const int err = program->steps && program->tasks ? write_tasks(schedule, program) : -ENOMEM;

    program->update_count = goals.update_count;
    for (uint32_t i = 0; i < goals.update_count; i++)
        program->updates[i] = (struct ttg_vu_task){.out = (uint16_t)goals.updates[i].cell,
                                                   .a = cell_of(schedule, goals.updates[i].value)};
    for (uint32_t i = 0; i < goals.result_count; i++)
        program->results[i] = cell_of(schedule, goals.results[i]);
    return err;
}

int ttg_vu_schedule(const struct ttg_vu_graph *graph, struct ttg_vu_goals goals, struct ttg_vu_program *program)
{
    *program = (struct ttg_vu_program){0};
    if (graph->incomplete)
        return -ENOMEM;
    /* A window adds at most one to the depth, beyond what its nodes do. */
    const size_t count = graph->count, keys = 2 * count + TTG_VU_OPERATIONS + 2;
    uint32_t *words = malloc((2 * count + keys) * sizeof *words);
    struct schedule schedule = {.graph = graph, .plans = calloc(count, sizeof(struct plan))};
    int err = -ENOMEM;
    if (words && schedule.plans) {
        schedule.order = words;
        schedule.spare = words + count;
        schedule.counts = words + 2 * count;
        err = write_program(&schedule, goals, program);
    }
    free(schedule.plans);
    free(words);
    if (err < 0)
        ttg_vu_program_free(program);
    return err;
}
