/* A processor's stack and globals against its local memory.
 *
 * The host's frames are no measure of the chip's, so this counts only what no compiler can keep in registers: the large
 * variables of the kernel's own files, at the sizes that they have on the chip. */
#pragma once
#include "analysis/source.h"
#include "plan/findings.h"

/* For a checked program that has ended. */
void ttg_review_local_memory(const struct ttg_plan *plan, struct ttg_sources *sources, struct ttg_findings *findings);
