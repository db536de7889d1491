/* Placing: giving each circular buffer of a program its address on one chip. */
#pragma once
#include "client/lib/program.h"

/* The messages for building and running a program. They point into it, and lack their options and modules. */
struct ttg_placed_program {
    Ttg__Run run;
    Ttg__Source **sources; /* one for each kernel */
    struct ttg_placed_kernel *kernels;
    Ttg__CircularBuffer *cbs;
    uint32_t l1_banks[TTG_MAX_CORES];
};

/* For a zeroed `placed`, which the caller frees whatever the result. Whether the program is sound and fits is left to
 * the daemon. */
enum ttgrid_status ttg_place_program(const struct ttg_chip *chip, uint32_t first_free,
                                     const struct ttgrid_program *program, struct ttg_placed_program *placed);
void ttg_placed_program_free(struct ttg_placed_program *placed);
