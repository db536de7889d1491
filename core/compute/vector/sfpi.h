/* What the chip's compiler knows of each entry of a list. */
#pragma once
#include "core/compute/vector/list.h"

/* A word in every lane, or else the number of an entry. */
struct ttg_sfpi_operand {
    uint32_t word;
    bool refers;
};

enum ttg_sfpi_need { TTG_SFPI_DEAD, TTG_SFPI_MAY_BE_WANTED, TTG_SFPI_NEEDED };

/* An entry that only repeats its first operand, or does nothing. */
enum { TTG_SFPI_COPY = TTG_LISTED_ARGUMENT + 1 };

/* A float sum, product or negation has become TTK_SFPI_MAD, unless it only flips a sign. Its mode negates the product
 * and the addend, as on Blackhole. */
struct ttg_sfpi_node {
    struct ttg_sfpi_operand operands[3];
    struct ttg_sfpi_operand overwritten; /* the last assignment to the same variable, if it was to the same lanes */
    uint8_t operation, need;
    uint16_t mode;
    uint32_t uses;
    uint32_t block;  /* no comparison or change of the enabled lanes lies within one */
    uint32_t region; /* the same lanes are enabled throughout one */
    bool scarce;     /* under lreg_pressure */
    bool absorbed;   /* by the instruction that uses it */
    bool merged;     /* computed in the register of the variable that it is assigned to */
};

static inline bool ttg_sfpi_has_value(uint32_t operation)
{
    return operation != TTK_SFPI_STORE && operation != TTK_SFPI_WRITE && operation != TTK_SFPI_CONFIGURE &&
           operation != TTK_SFPI_PRESSURE && (operation < TTK_SFPI_PUSH || operation > TTG_LISTED_WORD);
}

/* Fills in a node for each entry, and fuses products with sums. */
void ttg_sfpi_analyse(const struct ttg_vector_source *source, struct ttg_sfpi_node *nodes);

/* Adds the cycles of SFPI's instructions, and counts its registers. It spends the nodes' `uses`. */
void ttg_sfpi_measure(const struct ttg_vector_source *source, struct ttg_sfpi_node *nodes,
                      struct ttg_translation *translation);
