/* Checking the placed program in a request, and reading it into a plan. */
#pragma once
#include "daemon/memory/memory.h"
#include "plan/findings.h"
#include "proto/wire/core_ranges.h"

/* Fills in all of a zeroed plan but its control segment. A program that is well formed but does not fit L1 gets an
 * error among the findings, and true is returned. The plan points into run and memory, and to chip, which is filled in
 * too. */
bool ttg_program_plan(const Ttg__Run *run, const struct ttg_client_memory *memory, struct ttg_chip *chip,
                      struct ttg_plan *plan, struct ttg_findings *findings, struct ttg_failure *failure);

/* A kernel's own arguments on one core, or NULL. */
const Ttg__Kernel__RuntimeArgs *ttg_runtime_args(const struct ttg_chip *chip, const Ttg__Kernel *kernel, uint32_t core);
