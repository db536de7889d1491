/* What the chip's compiler does to SFPI that can change a bit. docs/sfpi.md has the rules. */
#include "core/compute/vector/sfpi.h"

enum { NEGATES_PRODUCT = 1, NEGATES_ADDEND = 2 };

struct position {
    uint32_t block, region, regions;
    uint32_t depth, outer[TTG_VU_STACK_DEPTH];
    int32_t pressure;
};

static struct ttg_sfpi_operand word(uint32_t bits) { return (struct ttg_sfpi_operand){bits, false}; }
static bool is_word(struct ttg_sfpi_operand operand, uint32_t bits) { return !operand.refers && operand.word == bits; }

static bool is(const struct ttg_sfpi_node *nodes, struct ttg_sfpi_operand operand, uint32_t operation)
{
    return operand.refers && nodes[operand.word].operation == operation;
}

/* ---- Copies ---- */

static void make_copy(struct ttg_sfpi_node *node, struct ttg_sfpi_operand original)
{
    node->operation = TTG_SFPI_COPY;
    node->operands[0] = original;
    node->operands[1] = node->operands[2] = word(0);
}

static bool is_assigned_in(const struct ttg_sfpi_node *nodes, struct ttg_sfpi_operand operand, uint32_t region)
{
    return is(nodes, operand, TTG_LISTED_ASSIGNMENT) && nodes[operand.word].region == region;
}

/* While the same lanes are enabled, a variable is what was last assigned to it. */
static void find_operands(struct ttg_sfpi_node *nodes, struct ttg_sfpi_node *node, const struct ttg_listed *entry)
{
    const bool crosses_lanes = node->operation == TTK_SFPI_TRIPLE || node->operation == TTK_SFPI_TRANSPOSE ||
                               node->operation == TTK_SFPI_SHIFT_LANES;
    for (uint32_t n = 0; n < 3; n++) {
        struct ttg_sfpi_operand operand = {entry->operands[n], entry->code & (uint32_t)TTG_LISTED_REFERENCE << n};
        if (is(nodes, operand, TTG_SFPI_COPY))
            operand = nodes[operand.word].operands[0];
        const bool replaced = node->operation == TTG_LISTED_ASSIGNMENT && n == 0;
        if (!crosses_lanes && is_assigned_in(nodes, operand, node->region)) {
            node->overwritten = replaced ? operand : node->overwritten;
            operand = nodes[operand.word].operands[replaced ? 0 : 1];
        }
        node->operands[n] = operand;
    }
}

static void simplify(struct ttg_sfpi_node *nodes, struct ttg_sfpi_node *node)
{
    struct ttg_sfpi_operand *operands = node->operands;
    for (uint32_t n = 0; n < 2 && node->operation == TTK_SFPI_MULTIPLY; n++) {
        if (is_word(operands[n], TTG_VU_ONE) || is_word(operands[n], TTG_SIGN | TTG_VU_ONE)) {
            const bool negates = operands[n].word & TTG_SIGN;
            make_copy(node, operands[1 - n]);
            node->operation = negates ? TTK_SFPI_NEGATE : TTG_SFPI_COPY;
        }
    }
    if (node->operation == TTK_SFPI_NEGATE && !operands[0].refers)
        make_copy(node, word(operands[0].word ^ TTG_SIGN));
    else if (node->operation == TTK_SFPI_NEGATE && is(nodes, operands[0], TTK_SFPI_NEGATE))
        make_copy(node, nodes[operands[0].word].operands[0]);
    /* The other lanes of a value that was computed for these never held anything. */
    else if (node->operation == TTG_LISTED_ASSIGNMENT && operands[0].refers &&
             !is(nodes, operands[0], TTG_LISTED_ARGUMENT) && nodes[operands[0].word].region == node->region)
        make_copy(node, operands[1]);
}

static void move_past(struct position *at, const struct ttg_sfpi_node *node)
{
    const uint32_t operation = node->operation;
    at->block += operation >= TTK_SFPI_FLOAT_LESS && operation <= TTK_SFPI_POP;
    if (operation == TTK_SFPI_PRESSURE)
        at->pressure += node->mode ? 1 : -1;
    else if (operation == TTK_SFPI_PUSH)
        at->outer[at->depth++ % TTG_VU_STACK_DEPTH] = at->region;
    else if (operation == TTK_SFPI_NARROW || operation == TTK_SFPI_ELSE)
        at->region = ++at->regions;
    for (uint32_t level = 0; operation == TTK_SFPI_POP && level < node->operands[0].word; level++)
        at->region = at->depth ? at->outer[--at->depth % TTG_VU_STACK_DEPTH] : ++at->regions;
}

/* ---- Uses ---- */

/* Nothing says which values a variable still holds. One that nothing needs may be wanted by a later list, but its uses
 * must not change how the rest are fused. */
static void count_uses(struct ttg_sfpi_node *nodes, uint32_t count)
{
    for (struct ttg_sfpi_node *node = nodes + count; node-- > nodes;) {
        if (node->operation == TTG_SFPI_COPY)
            continue;
        if (!ttg_sfpi_has_value(node->operation))
            node->need = TTG_SFPI_NEEDED;
        else if (node->need == TTG_SFPI_DEAD)
            node->need = TTG_SFPI_MAY_BE_WANTED;
        for (uint32_t n = 0; n < 3; n++) {
            if (!node->operands[n].refers)
                continue;
            struct ttg_sfpi_node *used = &nodes[node->operands[n].word];
            if (used->need <= node->need) {
                used->uses = used->need == node->need ? used->uses + 1 : 1;
                used->need = node->need;
            }
        }
    }
}

static struct ttg_sfpi_operand without_negation(const struct ttg_sfpi_node *nodes, struct ttg_sfpi_operand operand)
{
    return is(nodes, operand, TTK_SFPI_NEGATE) ? nodes[operand.word].operands[0] : operand;
}

static bool is_same(struct ttg_sfpi_operand a, struct ttg_sfpi_operand b)
{
    return a.word == b.word && a.refers == b.refers;
}

static bool has_term(const struct ttg_sfpi_node *nodes, struct ttg_sfpi_operand sum, struct ttg_sfpi_operand term)
{
    return is(nodes, sum, TTK_SFPI_ADD) && (is_same(without_negation(nodes, nodes[sum.word].operands[0]), term) ||
                                            is_same(without_negation(nodes, nodes[sum.word].operands[1]), term));
}

/* A variable from outside a v_if keeps its other lanes, so overwriting a product in it is a use of that product. The
 * compiler sees through that only if the new value is the product's own sum. */
static void count_overwriting(struct ttg_sfpi_node *nodes, const struct ttg_sfpi_node *assignment)
{
    const struct ttg_sfpi_operand *first = nodes[assignment->overwritten.word].operands;
    const struct ttg_sfpi_operand value = without_negation(nodes, assignment->operands[1]);
    if (!is(nodes, first[1], TTK_SFPI_MULTIPLY) || is_same(value, first[1]) || has_term(nodes, value, first[1]))
        return;
    struct ttg_sfpi_node *product = &nodes[first[1].word];
    /* Nothing shows where a constant was made. If it is a factor, its variable was most likely declared inside. */
    if (!first[0].refers && (is_same(first[0], product->operands[0]) || is_same(first[0], product->operands[1])))
        return;
    product->uses += assignment->need == TTG_SFPI_NEEDED || (value.refers && nodes[value.word].need == TTG_SFPI_NEEDED);
}

/* ---- Fusing ---- */

/* The operand's node, if this one is its only user and may take it in. */
static struct ttg_sfpi_node *own(struct ttg_sfpi_node *nodes, const struct ttg_sfpi_node *user, uint32_t n,
                                 uint32_t operation)
{
    if (!is(nodes, user->operands[n], operation))
        return NULL;
    struct ttg_sfpi_node *used = &nodes[user->operands[n].word];
    return used->uses == 1 && used->need == user->need && used->block == user->block ? used : NULL;
}

static bool has_own_register(uint32_t bits) { return bits == 0 || (bits & ~TTG_SIGN) == TTG_VU_ONE; }

/* SFPMULI and SFPADDI take one without a register. */
static bool is_short_constant(struct ttg_sfpi_operand operand)
{
    return !operand.refers && (operand.word & 0xFFFF) == 0 && !has_own_register(operand.word);
}

static void make_mad(struct ttg_sfpi_node *node, struct ttg_sfpi_operand a, struct ttg_sfpi_operand b,
                     struct ttg_sfpi_operand c, uint32_t mode)
{
    node->operation = TTK_SFPI_MAD;
    node->mode = (uint16_t)mode;
    node->operands[0] = a;
    node->operands[1] = b;
    node->operands[2] = c;
}

/* SFPMULI cannot negate, so on Blackhole such a product fuses even where the other term could. */
static bool is_negated_short_product(const struct ttg_sfpi_node *nodes, struct ttg_sfpi_operand term)
{
    return is(nodes, term, TTK_SFPI_MULTIPLY) && nodes[term.word].mode & NEGATES_PRODUCT &&
           (is_short_constant(nodes[term.word].operands[0]) || is_short_constant(nodes[term.word].operands[1]));
}

/* Without a product, it still matters which term is multiplied by one: that one gives Wormhole's NaN its sign. */
static void fuse_sum(struct ttg_sfpi_node *nodes, struct ttg_sfpi_node *sum)
{
    const struct ttg_sfpi_operand terms[] = {sum->operands[0], sum->operands[1]};
    const uint32_t preferred = is_negated_short_product(nodes, terms[1]);
    for (uint32_t tried = 0; tried < 2; tried++) {
        const uint32_t n = tried ^ preferred;
        struct ttg_sfpi_node *product = own(nodes, sum, n, TTK_SFPI_MULTIPLY);
        if (!product || (sum->scarce && (is_short_constant(product->operands[0]) ||
                                         is_short_constant(product->operands[1]) || is_short_constant(terms[1 - n]))))
            continue;
        product->absorbed = true;
        make_mad(sum, product->operands[0], product->operands[1], terms[1 - n], product->mode);
        return;
    }
    for (uint32_t n = 0; n < 2; n++) {
        struct ttg_sfpi_node *negation = own(nodes, sum, n, TTK_SFPI_NEGATE);
        if (!negation)
            continue;
        negation->absorbed = true;
        make_mad(sum, word(TTG_SIGN | TTG_VU_ONE), negation->operands[0], terms[1 - n], 0);
        return;
    }
    const uint32_t first = terms[1].refers ? 0 : 1;
    make_mad(sum, word(TTG_VU_ONE), terms[first], terms[1 - first], 0);
}

/* Blackhole negates the operands in place of the result, which leaves an exact zero positive. */
static void fuse_negation(struct ttg_sfpi_node *nodes, struct ttg_sfpi_node *negation)
{
    struct ttg_sfpi_node *product = own(nodes, negation, 0, TTK_SFPI_MULTIPLY);
    struct ttg_sfpi_node *used = product ? product : own(nodes, negation, 0, TTK_SFPI_MAD);
    if (!used)
        return;
    used->absorbed = true;
    make_mad(negation, used->operands[0], used->operands[1], used->operands[2],
             used->mode ^ (product ? NEGATES_PRODUCT : NEGATES_PRODUCT | NEGATES_ADDEND));
    negation->operation = used->operation;
}

void ttg_sfpi_analyse(const struct ttg_vector_source *source, struct ttg_sfpi_node *nodes)
{
    struct position at = {0};
    for (uint32_t i = 0; i < source->count; i++) {
        const struct ttg_listed *entry = &source->entries[i];
        nodes[i] = (struct ttg_sfpi_node){.operation = (uint8_t)entry->code,
                                          .mode = (uint16_t)(entry->code / TTK_SFPI_MODE),
                                          .block = at.block,
                                          .region = at.region,
                                          .scarce = at.pressure > 0};
        find_operands(nodes, &nodes[i], entry);
        simplify(nodes, &nodes[i]);
        move_past(&at, &nodes[i]);
    }
    count_uses(nodes, source->count);
    for (const struct ttg_sfpi_node *node = nodes; node < nodes + source->count; node++)
        if (node->operation == TTG_LISTED_ASSIGNMENT && node->overwritten.refers)
            count_overwriting(nodes, node);
    for (struct ttg_sfpi_node *node = nodes; node < nodes + source->count; node++) {
        if (node->operation == TTK_SFPI_ADD)
            fuse_sum(nodes, node);
        else if (node->operation == TTK_SFPI_NEGATE && source->state.blackhole)
            fuse_negation(nodes, node);
        else if (node->operation == TTG_LISTED_ASSIGNMENT && node->operands[1].refers)
            nodes[node->operands[1].word].merged = true;
    }
}

/* ---- Time and registers ---- */

static bool is_instruction(const struct ttg_sfpi_node *node)
{
    const uint32_t operation = node->operation;
    return node->need == TTG_SFPI_NEEDED && !node->absorbed && operation < TTG_LISTED_WORD &&
           operation != TTK_SFPI_READ && operation != TTK_SFPI_WRITE && operation != TTK_SFPI_PRESSURE &&
           operation != TTK_SFPI_TRIPLE && operation != TTK_SFPI_NARROW && operation != TTK_SFPI_BOTH;
}

/* Where in doubt it does not count, so that too many are surely too many. */
static bool fills_register(const struct ttg_sfpi_node *node)
{
    const uint32_t operation = node->operation;
    if (operation == TTK_SFPI_READ)
        return node->mode < TTG_VU_WRITABLE;
    return !node->merged && operation != TTK_SFPI_NEGATE && operation != TTK_SFPI_TRIPLE &&
           operation != TTK_SFPI_TRANSPOSE && operation != TTK_SFPI_EXTREME &&
           (operation < TTK_SFPI_FLOAT_LESS || operation > TTK_SFPI_EITHER);
}

static bool takes_float_constants(uint32_t operation)
{
    return operation == TTK_SFPI_MAD || operation == TTK_SFPI_MULTIPLY || operation == TTK_SFPI_FLOAT_LESS ||
           operation == TTK_SFPI_EXTREME;
}

/* Loading a word takes an instruction for each half. Small integers fit into the instruction that uses them. */
static uint32_t loads_for(const struct ttg_sfpi_node *node, struct ttg_sfpi_operand operand)
{
    if (operand.refers || has_own_register(operand.word) ||
        (!takes_float_constants(node->operation) && operand.word + 2048 < 4096))
        return 0;
    return operand.word & 0xFFFF && operand.word >> 16 ? 2 : 1;
}

/* Of SFPMULI or SFPADDI. */
static bool is_immediate(const struct ttg_sfpi_node *node, struct ttg_sfpi_operand operand)
{
    const bool only_adds = node->operation == TTK_SFPI_MAD && is_word(node->operands[0], TTG_VU_ONE);
    return is_short_constant(operand) && (only_adds || node->operation == TTK_SFPI_MULTIPLY);
}

void ttg_sfpi_measure(const struct ttg_vector_source *source, struct ttg_sfpi_node *nodes,
                      struct ttg_translation *translation)
{
    /* Backwards, a value comes alive at its last use, where `uses` is cleared. */
    uint32_t alive = 0;
    for (uint32_t i = source->count; i-- > 0;) {
        const struct ttg_sfpi_node *node = &nodes[i];
        if (node->need != TTG_SFPI_NEEDED || node->absorbed || node->operation == TTG_LISTED_WORD)
            continue;
        if ((node->operation == TTK_SFPI_READ || node->operation == TTK_SFPI_WRITE) && node->mode < TTG_VU_WRITABLE)
            translation->named_registers |= 1U << node->mode;
        alive -= ttg_sfpi_has_value(node->operation) && node->uses == 0 && fills_register(node);
        uint32_t constants = 0, cycles = node->operation == TTK_SFPI_EXTREME ? 2 : 1;
        for (uint32_t n = 0; n < 3; n++) {
            const struct ttg_sfpi_operand operand = node->operands[n];
            constants += loads_for(node, operand) != 0 && !is_immediate(node, operand);
            cycles += loads_for(node, operand);
            if (!operand.refers)
                continue;
            struct ttg_sfpi_node *used = &nodes[operand.word];
            /* A multiply-add's result comes a cycle late. */
            cycles +=
                operand.word + 1 == i && (used->operation == TTK_SFPI_MAD || used->operation == TTK_SFPI_MULTIPLY);
            alive += used->uses != 0 && fills_register(used);
            used->uses = 0;
        }
        translation->summary.cycles += is_instruction(node) ? cycles : 0;
        translation->most_alive = alive > translation->most_alive ? alive : translation->most_alive;
        if (alive + constants > translation->most_registers)
            translation->most_registers = alive + constants;
    }
}
