/* The race detector. It follows what is known to happen before what, by the chip's ordering rules, and reports
 * conflicting accesses that nothing orders, however the run itself turned out. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"

struct ttg_races;

/* Returns NULL if memory is short. */
struct ttg_races *ttg_races_create(const struct ttg_plan *plan, struct ttg_findings *findings);

/* Takes events in the log's order. Their kind, core and stream have been checked, and nothing else. */
void ttg_races_see(struct ttg_races *races, const struct ttg_event *events, uint32_t count);

/* Reports what was left open, and frees the detector. Returns false if it ran out of memory on the way. */
bool ttg_races_finish(struct ttg_races *races);
