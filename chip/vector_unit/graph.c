#include "chip/vector_unit/graph.h"

#include "chip/array.h"

static ttg_vu_value add(struct ttg_vu_graph *graph, struct ttg_vu_node node)
{
    graph->incomplete |= !TTG_GROW(graph->nodes, graph->count, 1);
    if (graph->incomplete)
        return TTG_VU_ZERO;
    graph->nodes[graph->count] = node;
    return graph->count++;
}

bool ttg_vu_graph_init(struct ttg_vu_graph *graph)
{
    graph->nodes = NULL;
    graph->count = graph->place_count = 0;
    graph->incomplete = false;
    graph->multiplied = 0;
    memset(graph->constants, 0, sizeof graph->constants);
    memset(graph->place_numbers, 0, sizeof graph->place_numbers);
    add(graph, (struct ttg_vu_node){.operation = TTG_VU_CONSTANT});
    add(graph, (struct ttg_vu_node){.operation = TTG_VU_CONSTANT, .immediate = UINT32_MAX});
    return !graph->incomplete;
}

void ttg_vu_graph_free(struct ttg_vu_graph *graph)
{
    free(graph->nodes);
    graph->nodes = NULL;
}

ttg_vu_value ttg_vu_constant(struct ttg_vu_graph *graph, uint32_t word)
{
    if (word == 0 || word == UINT32_MAX)
        return word ? TTG_VU_ALL_ONES : TTG_VU_ZERO;
    /* A constant that finds its two entries taken is only made twice. */
    ttg_vu_value *known = &graph->constants[(word * 2654435761U >> 24) % (TTG_VU_REMEMBERED_CONSTANTS - 1)];
    if (known[0] && graph->nodes[known[0]].immediate != word)
        known++;
    if (graph->nodes[*known].immediate != word)
        *known = add(graph, (struct ttg_vu_node){.operation = TTG_VU_CONSTANT, .immediate = word});
    return *known;
}

ttg_vu_value ttg_vu_pattern(struct ttg_vu_graph *graph, uint32_t lanes)
{
    if (lanes == 0 || lanes == UINT32_MAX)
        return ttg_vu_constant(graph, lanes);
    return add(graph, (struct ttg_vu_node){.operation = TTG_VU_PATTERN, .immediate = lanes});
}

ttg_vu_value ttg_vu_input(struct ttg_vu_graph *graph, uint32_t cell)
{
    const uint16_t source = (uint16_t)(cell < TTG_VU_REGISTERS ? 1U << cell : 0);
    return add(graph, (struct ttg_vu_node){
                          .operation = TTG_VU_INPUT, .immediate = cell, .sources = {source, source, source, source}});
}

/* Two instructions load the halves of a constant, and what the register held before drops out. */
static bool completes_constant(const struct ttg_vu_graph *graph, ttg_vu_value mask, ttg_vu_value bits, ttg_vu_value old)
{
    const struct ttg_vu_node *nodes = graph->nodes;
    return nodes[old].operation == TTG_VU_MERGE && ttg_vu_is_constant(graph, mask) && ttg_vu_is_constant(graph, bits) &&
           ttg_vu_is_constant(graph, nodes[old].operands[0]) &&
           (nodes[mask].immediate | nodes[nodes[old].operands[0]].immediate) == UINT32_MAX;
}

static enum ttg_vu_operation simplest_mad(const struct ttg_vu_graph *graph, ttg_vu_value a, ttg_vu_value c)
{
    if (ttg_vu_is_constant(graph, a) && (graph->nodes[a].immediate & ~TTG_SIGN) == TTG_VU_ONE)
        return TTG_VU_SUM;
    return c == TTG_VU_ZERO ? TTG_VU_PRODUCT : TTG_VU_MAD;
}

static uint16_t sources_of(const struct ttg_vu_node *nodes, const struct ttg_vu_node *node, size_t group)
{
    const struct ttg_vu_node *a = &nodes[node->operands[0]], *b = &nodes[node->operands[1]],
                             *c = &nodes[node->operands[2]];
    if (node->operation == TTG_VU_GATHER) {
        const uint32_t source = c->immediate >> 4 * group;
        return (source & 4 ? b : a)->sources[source % 4];
    }
    /* Writes to some lanes often add up to all of them. */
    const bool overwrites = node->operation == TTG_VU_MERGE && c->operation == TTG_VU_INPUT;
    return a->sources[group] | b->sources[group] | (overwrites ? 0 : c->sources[group]);
}

ttg_vu_value ttg_vu_apply(struct ttg_vu_graph *graph, enum ttg_vu_operation operation, ttg_vu_value a, ttg_vu_value b,
                          ttg_vu_value c)
{
    const bool chooses = operation == TTG_VU_SELECT || operation == TTG_VU_MERGE;
    if (chooses && a <= TTG_VU_ALL_ONES)
        return a == TTG_VU_ALL_ONES ? b : c;
    if (operation == TTG_VU_AND && (a == TTG_VU_ALL_ONES || b == TTG_VU_ALL_ONES))
        return a == TTG_VU_ALL_ONES ? b : a;
    if (operation == TTG_VU_XOR && b == TTG_VU_ZERO)
        return a;
    if (operation == TTG_VU_MERGE && completes_constant(graph, a, b, c))
        c = graph->nodes[c].operands[1];
    if (operation == TTG_VU_MAD) {
        /* The factors are alike in every way. */
        if (simplest_mad(graph, b, c) == TTG_VU_SUM) {
            const ttg_vu_value unit = b;
            b = a;
            a = unit;
        }
        operation = simplest_mad(graph, a, c);
    }

    const struct ttg_vu_node *nodes = graph->nodes;
    if (operation > TTG_VU_GATHER && ttg_vu_is_constant(graph, a) && ttg_vu_is_constant(graph, b) &&
        ttg_vu_is_constant(graph, c))
        return ttg_vu_constant(graph,
                               ttg_vu_lane(operation, nodes[a].immediate, nodes[b].immediate, nodes[c].immediate));
    struct ttg_vu_node node = {{a, b, c}, .operation = (uint16_t)operation};
    for (size_t group = 0; group < 4; group++)
        node.sources[group] = sources_of(nodes, &node, group);
    if (operation >= TTG_VU_MAD && operation <= TTG_VU_PRODUCT)
        graph->multiplied |= ttg_vu_sources(&node);
    return add(graph, node);
}

static uint32_t place_number(struct ttg_vu_graph *graph, uint32_t address, enum ttg_vu_view view)
{
    address %= TTG_VU_ROWS;
    uint16_t *number = &graph->place_numbers[address / 2 * TTG_VU_VIEWS + view];
    if (*number == 0) {
        graph->places[graph->place_count++] =
            (struct ttg_vu_place){.address = (uint16_t)address, .view = (uint8_t)view};
        *number = (uint16_t)graph->place_count;
    }
    return *number - 1U;
}

ttg_vu_value ttg_vu_load_words(struct ttg_vu_graph *graph, uint32_t address, enum ttg_vu_view view)
{
    return add(graph, (struct ttg_vu_node){.operation = TTG_VU_LOAD, .immediate = place_number(graph, address, view)});
}

void ttg_vu_store_words(struct ttg_vu_graph *graph, uint32_t address, enum ttg_vu_view view, ttg_vu_value value,
                        ttg_vu_value mask)
{
    add(graph, (struct ttg_vu_node){{value, mask}, place_number(graph, address, view), TTG_VU_STORE, {0}});
}
