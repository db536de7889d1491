/* Checking the program in a request, and laying it out as a plan. */
#pragma once
#include "daemon/memory/memory.h"
#include "plan/findings.h"

/* Fills in all of the plan but its modules and control segment. A program that is well formed but does not fit L1
 * gets an error among the findings, and true is returned. The plan points into run and memory. */
bool ttg_program_plan(const Ttg__Run *run, const struct ttg_client_memory *memory, struct ttg_plan *plan,
                      struct ttg_findings *findings, struct ttg_failure *failure);

static inline bool ttg_ranges_contain(Ttg__CoreRange *const *ranges, size_t count, struct ttg_xy core)
{
    for (size_t i = 0; i < count; i++)
        if (core.x >= ranges[i]->x0 && core.x <= ranges[i]->x1 && core.y >= ranges[i]->y0 && core.y <= ranges[i]->y1)
            return true;
    return false;
}

/* For any message with the field core_ranges. */
#define TTG_IS_ON(message, chip, core)                                                                                 \
    ttg_ranges_contain((message)->core_ranges, (message)->n_core_ranges, ttg_core_logical(chip, core))

/* A kernel's own arguments on one core, or NULL. */
const Ttg__Kernel__RuntimeArgs *ttg_runtime_args(const struct ttg_chip *chip, const Ttg__Kernel *kernel, uint32_t core);
