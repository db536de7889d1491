/* A launch as a row of --ops-csv: an object from the names of tt-metal's columns to text. Each call may fail for lack
 * of memory, and then gives or leaves a row with fewer columns, or NULL. */
#pragma once
#include <jansson.h>

#include "client/lib/program.h"
#include "client/metal/observer/observer.h"

/* What is known before the program runs. operands may be NULL. */
json_t *ttg_ops_row_new(const struct ttg_chip *chip, const struct ttgrid_program *program,
                        const struct ttg_operation_note *operation, const struct ttg_seen_operands *operands);

/* The same tensors in brief: "32x768 bfloat16, 768x64 bfloat8_b L1". */
struct ttg_operands_text {
    char text[192];
};

struct ttg_operands_text ttg_operands_text(const struct ttg_operand_list *list);

/* Which trace is running, and for the how-manyth time. */
struct ttg_replay {
    uint32_t trace, count;
};

/* replay may be NULL. */
void ttg_ops_row_add_run(json_t *row, const struct ttg_chip *chip, const Ttg__Result *run,
                         const struct ttg_replay *replay);
