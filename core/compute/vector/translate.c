/* From a list to a program of the vector unit. */
#include <errno.h>
#include <stdlib.h>

#include "core/compute/vector/sfpi.h"

/* Values are kept from the end of a list, where they are likeliest to outlive it. */
enum { LAST_OF_FUNCTION = 8, LAST_OF_PART = 128, UNUSED_RESULTS = TTG_MOST_RESULTS - LAST_OF_PART };

struct translator {
    struct ttg_vu_builder *builder;
    const struct ttg_sfpi_node *nodes;
    ttg_vu_value *values; /* of each entry */
};

static ttg_vu_value value_of(const struct translator *translator, struct ttg_sfpi_operand operand)
{
    return operand.refers ? translator->values[operand.word] : ttg_vu_word(translator->builder, operand.word);
}

static void open_triple(const struct translator *translator, struct ttg_sfpi_operand triple, ttg_vu_value three[3])
{
    for (size_t n = 0; n < 3; n++)
        three[n] = triple.refers ? value_of(translator, translator->nodes[triple.word].operands[n]) : TTG_VU_ZERO;
}

static ttg_vu_value by_triples(const struct translator *translator, const struct ttg_sfpi_node *node)
{
    const struct ttg_sfpi_operand *operands = node->operands;
    ttg_vu_value first[4], second[3];
    if (node->operation == TTK_SFPI_TRANSPOSE) {
        open_triple(translator, operands[0], first);
        first[3] = value_of(translator, operands[1]);
        return ttg_vu_transposed(translator->builder, first, node->mode % 4);
    }
    const ttg_vu_value value = value_of(translator, operands[0]);
    open_triple(translator, operands[1], first);
    open_triple(translator, operands[2], second);
    return node->operation == TTK_SFPI_LUT8 ? ttg_vu_lut8(translator->builder, value, first, node->mode)
                                            : ttg_vu_lut(translator->builder, value, first, second, node->mode);
}

/* Wormhole compares floats by the sign of their difference. */
static ttg_vu_value float_less(struct ttg_vu_builder *builder, ttg_vu_value a, ttg_vu_value b)
{
    if (builder->state.blackhole)
        return ttg_vu_binary(builder, TTG_VU_BELOW, a, b);
    if (b != TTG_VU_ZERO)
        a = ttg_vu_multiply_add(builder, ttg_vu_word(builder, TTG_SIGN | TTG_VU_ONE), b, a, 0);
    return ttg_vu_with(builder, TTG_VU_LESS, a, 0);
}

static ttg_vu_value condition(struct ttg_vu_builder *builder, uint32_t operation, ttg_vu_value a, ttg_vu_value b)
{
    switch (operation) {
    case TTK_SFPI_FLOAT_LESS:
        return float_less(builder, a, b);
    case TTK_SFPI_INTEGER_LESS:
        return ttg_vu_with(builder, TTG_VU_LESS, ttg_vu_binary(builder, TTG_VU_SUBTRACT, a, b), 0);
    case TTK_SFPI_EQUAL:
        return ttg_vu_binary(builder, TTG_VU_EQUAL, a, b);
    default:
        return ttg_vu_binary(builder, operation == TTK_SFPI_BOTH ? TTG_VU_AND : TTG_VU_OR, a, b);
    }
}

static struct ttg_vu_access access_of(const struct ttg_sfpi_node *node, size_t address)
{
    return (struct ttg_vu_access){node->operands[address].word, node->mode % 16U, node->mode / 16U};
}

static void act(struct ttg_vu_builder *builder, const struct ttg_sfpi_node *node, ttg_vu_value a)
{
    switch (node->operation) {
    case TTK_SFPI_STORE:
        ttg_vu_store(builder, access_of(node, 1), a);
        break;
    case TTK_SFPI_WRITE:
        ttg_vu_write(builder, node->mode, a);
        break;
    case TTK_SFPI_CONFIGURE:
        ttg_vu_configure(builder, node->mode, a, 0xFF);
        break;
    case TTK_SFPI_PUSH:
        ttg_vu_push_flags(builder, TTG_VU_STACK_DEPTH);
        break;
    case TTK_SFPI_NARROW:
        ttg_vu_set_flags(builder, a);
        break;
    case TTK_SFPI_ELSE:
        ttg_vu_complement_flags(builder);
        break;
    case TTK_SFPI_POP:
        for (uint32_t level = 0; level < node->operands[0].word && !builder->refusal[0]; level++)
            ttg_vu_pop_flags(builder);
        break;
    default:
        break;
    }
}

static ttg_vu_value compute(const struct translator *translator, const struct ttg_sfpi_node *node)
{
    struct ttg_vu_builder *builder = translator->builder;
    const uint32_t mode = node->mode;
    const ttg_vu_value a = value_of(translator, node->operands[0]), b = value_of(translator, node->operands[1]);
    switch (node->operation) {
    case TTG_SFPI_COPY:
        return a;
    case TTG_LISTED_ASSIGNMENT:
        return ttg_vu_apply(&builder->graph, TTG_VU_SELECT, ttg_vu_enabled(builder), b, a);
    case TTG_LISTED_ARGUMENT:
        return ttg_vu_input(&builder->graph, node->operands[0].word);
    case TTK_SFPI_LOAD:
        return ttg_vu_load(builder, access_of(node, 0), TTG_VU_ZERO);
    case TTK_SFPI_READ:
        return builder->cells[mode % TTG_VU_REGISTERS];
    case TTK_SFPI_RANDOM:
        return ttg_vu_draw(builder);

    case TTK_SFPI_MULTIPLY:
    case TTK_SFPI_MAD:
        return ttg_vu_multiply_add(builder, a, b, value_of(translator, node->operands[2]), mode);
    case TTK_SFPI_NEGATE:
        return ttg_vu_with(builder, TTG_VU_XOR, a, TTG_SIGN);

    case TTK_SFPI_INTEGER_ADD:
        return ttg_vu_binary(builder, TTG_VU_ADD, a, b);
    case TTK_SFPI_INTEGER_SUBTRACT:
        return ttg_vu_binary(builder, TTG_VU_SUBTRACT, a, b);
    case TTK_SFPI_AND:
        return ttg_vu_binary(builder, TTG_VU_AND, a, b);
    case TTK_SFPI_OR:
        return ttg_vu_binary(builder, TTG_VU_OR, a, b);
    case TTK_SFPI_XOR:
        return ttg_vu_binary(builder, TTG_VU_XOR, a, b);
    case TTK_SFPI_SHIFT:
        return ttg_vu_shift(builder, a, b, mode & 2);
    case TTK_SFPI_LEADING_ZEROS:
        return ttg_vu_with(builder, TTG_VU_LEADING_ZEROS,
                           ttg_vu_with(builder, TTG_VU_AND, a, mode & 4 ? ~TTG_SIGN : ~0U), 0);
    case TTK_SFPI_MUL24:
        return ttg_vu_binary(builder, mode ? TTG_VU_MUL24_HIGH : TTG_VU_MUL24_LOW, a, b);

    case TTK_SFPI_EXPONENT:
        return ttg_vu_with(builder, TTG_VU_EXPONENT, a, mode ? 0 : 127);
    case TTK_SFPI_MANTISSA:
        return ttg_vu_with(builder, TTG_VU_FRACTION, a, mode ? 0 : 0x800000);
    case TTK_SFPI_SET_EXPONENT:
        return mode ? ttg_vu_copy_field(builder, a, b, TTG_EXPONENT)
                    : ttg_vu_binary(builder, TTG_VU_SET_EXPONENT, a, b);
    case TTK_SFPI_ADD_EXPONENT:
        return ttg_vu_binary(builder, TTG_VU_ADD_EXPONENT, a, b);
    case TTK_SFPI_SET_MANTISSA:
        return ttg_vu_copy_field(builder, a, b, TTG_VU_MANTISSA);
    case TTK_SFPI_COPY_SIGN:
        return ttg_vu_copy_field(builder, a, b, TTG_SIGN);
    case TTK_SFPI_ABS:
        return ttg_vu_with(builder, mode ? TTG_VU_ABS_FLOAT : TTG_VU_ABS_INTEGER, a, 0);
    case TTK_SFPI_CAST:
        return ttg_vu_cast(builder, a, mode);
    case TTK_SFPI_ROUND:
        return ttg_vu_round(builder, a, b, mode % 16, mode / 16);
    case TTK_SFPI_APPROXIMATE:
        return ttg_vu_approximate(builder, a, a, mode);
    case TTK_SFPI_EXTREME:
        return ttg_vu_extreme(builder, b, a, mode);
    case TTK_SFPI_ORDER_MASK:
        return ttg_vu_binary(builder, TTG_VU_BELOW, a, b);

    case TTK_SFPI_TRIPLE:
        return TTG_VU_ZERO;
    case TTK_SFPI_LUT8:
    case TTK_SFPI_LUT:
    case TTK_SFPI_TRANSPOSE:
        return by_triples(translator, node);
    case TTK_SFPI_SHIFT_LANES:
        return ttg_vu_shift_lanes(builder, a, mode == 3);
    default:
        return ttg_vu_inverted_if(builder, mode, condition(builder, node->operation, a, b));
    }
}

static void translate_entries(const struct translator *translator, uint32_t count)
{
    struct ttg_vu_builder *builder = translator->builder;
    for (uint32_t i = 0; i < count; i++) {
        const struct ttg_sfpi_node *node = &translator->nodes[i];
        translator->values[i] = TTG_VU_ZERO;
        if (node->operation == TTG_LISTED_WORD) {
            ttg_vu_decode(builder, node->operands[0].word);
            continue;
        }
        builder->pending = 0;
        if (ttg_sfpi_has_value(node->operation))
            translator->values[i] = compute(translator, node);
        else
            act(builder, node, value_of(translator, node->operands[0]));
    }
}

static void choose_results(const struct translator *translator, const struct ttg_vector_source *source,
                           struct ttg_translation *translation, ttg_vu_value *results)
{
    uint32_t last = source->whole ? LAST_OF_FUNCTION : LAST_OF_PART, unused = UNUSED_RESULTS;
    for (uint32_t i = source->count; i-- > 0 && last + unused > 0;) {
        const struct ttg_sfpi_node *node = &translator->nodes[i];
        const bool is_unused = node->uses == 0 && node->operation != TTG_SFPI_COPY;
        uint32_t *left = last ? &last : &unused;
        if (!ttg_sfpi_has_value(node->operation) || node->operation == TTG_LISTED_ARGUMENT || (!last && !is_unused))
            continue;
        --*left;
        results[translation->result_count] = translator->values[i];
        translation->results[translation->result_count++] = i;
    }
}

int ttg_vector_translate(const struct ttg_vector_source *source, struct ttg_translation *translation,
                         const char **refusal)
{
    static struct ttg_vu_builder builder;
    struct ttg_sfpi_node *nodes = malloc(source->count * sizeof *nodes);
    const struct translator translator = {&builder, nodes, malloc(source->count * sizeof(ttg_vu_value))};
    int err = -ENOMEM;
    *translation = (struct ttg_translation){0};
    if (ttg_vu_begin(&builder, &source->state) && nodes && translator.values) {
        ttg_vu_value results[TTG_MOST_RESULTS];
        ttg_sfpi_analyse(source, nodes);
        translate_entries(&translator, source->count);
        choose_results(&translator, source, translation, results);
        err = builder.refusal[0] ? -ENOTSUP
                                 : ttg_vu_finish(&builder, results, translation->result_count, &translation->program);
        translation->state = builder.state;
        translation->summary = builder.summary;
        ttg_sfpi_measure(source, nodes, translation);
    }
    *refusal = builder.refusal;
    ttg_vu_graph_free(&builder.graph);
    free(translator.values);
    free(nodes);
    return err;
}
