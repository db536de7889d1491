/* Loads and stores of locals and globals that are not aligned. The chip's compiler puts every array and struct at a
 * multiple of 4, while the host's may put a small one anywhere. */
#pragma once
#include "analysis/source.h"
#include "plan/findings.h"

/* For a checked program that has ended: reports those that the host's layout cannot have caused. */
void ttg_review_alignment(const struct ttg_plan *plan, struct ttg_sources *sources, struct ttg_findings *findings);
