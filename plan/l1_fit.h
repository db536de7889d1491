/* Whether a core's circular buffers fit below its tensors. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"

/* cbs_end is the first address above those CBs that hold no data. If they do not fit, l1-overflow says what takes the
 * room. */
bool ttg_l1_fits(const struct ttg_plan *plan, uint32_t core, uint64_t cbs_end, struct ttg_findings *findings);
