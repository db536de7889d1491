/* Hosts give the cores that have no work arguments of zero, and kernels divide by those before they find that out. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"

/* After a completed run: makes a note of each division by zero on such a core. */
void ttg_excuse_idle_divisions(const struct ttg_plan *plan, struct ttg_findings *findings);
