/* A graph of the vector unit's operations, in an order in which they could run. */
#pragma once
#include "chip/vector_unit/program.h"

/* A node, by its number. */
typedef uint32_t ttg_vu_value;

/* These two constants always exist. An operand that an operation does not have is the first. */
enum { TTG_VU_ZERO, TTG_VU_ALL_ONES };

struct ttg_vu_node {
    ttg_vu_value operands[3];
    uint32_t immediate;
    uint16_t operation;
    uint16_t sources[4]; /* for each group of lanes, a bit for each of L0 to L15 that it was computed from */
};

static inline uint16_t ttg_vu_sources(const struct ttg_vu_node *node)
{
    return node->sources[0] | node->sources[1] | node->sources[2] | node->sources[3];
}

enum { TTG_VU_REMEMBERED_CONSTANTS = 256 };

/* Short of memory, it sets `incomplete` and gives TTG_VU_ZERO for every new value. */
struct ttg_vu_graph {
    struct ttg_vu_node *nodes;
    uint32_t count;
    bool incomplete;
    uint16_t multiplied; /* the sources of all multiply-adds */
    ttg_vu_value constants[TTG_VU_REMEMBERED_CONSTANTS];
    struct ttg_vu_place places[TTG_VU_PLACES];
    uint16_t place_numbers[TTG_VU_PLACES]; /* plus one */
    uint32_t place_count;
};

/* Returns false if memory is short. */
bool ttg_vu_graph_init(struct ttg_vu_graph *graph);
void ttg_vu_graph_free(struct ttg_vu_graph *graph);

ttg_vu_value ttg_vu_constant(struct ttg_vu_graph *graph, uint32_t word);
ttg_vu_value ttg_vu_pattern(struct ttg_vu_graph *graph, uint32_t lanes);
ttg_vu_value ttg_vu_input(struct ttg_vu_graph *graph, uint32_t cell);
ttg_vu_value ttg_vu_apply(struct ttg_vu_graph *graph, enum ttg_vu_operation operation, ttg_vu_value a, ttg_vu_value b,
                          ttg_vu_value c);

/* Whole words of struct ttg_tile. */
ttg_vu_value ttg_vu_load_words(struct ttg_vu_graph *graph, uint32_t address, enum ttg_vu_view view);
void ttg_vu_store_words(struct ttg_vu_graph *graph, uint32_t address, enum ttg_vu_view view, ttg_vu_value value,
                        ttg_vu_value mask);

static inline bool ttg_vu_is_constant(const struct ttg_vu_graph *graph, ttg_vu_value value)
{
    return graph->nodes[value].operation == TTG_VU_CONSTANT;
}

struct ttg_vu_update {
    uint32_t cell;
    ttg_vu_value value; /* not an input */
};

/* What must be computed besides the stores. */
struct ttg_vu_goals {
    const struct ttg_vu_update *updates;
    const ttg_vu_value *results; /* nor are these inputs */
    uint32_t update_count, result_count;
};

/* Returns 0, -ENOMEM, or -E2BIG if a machine has too few cells. */
int ttg_vu_schedule(const struct ttg_vu_graph *graph, struct ttg_vu_goals goals, struct ttg_vu_program *program);
