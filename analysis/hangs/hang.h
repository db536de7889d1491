/* Proving that a program has hung, and saying why. */
#pragma once
#include "analysis/hangs/wait_graph.h"
#include "analysis/source.h"

/* Whether no thread can ever run again unless the router acts: every thread of the launch has finished or is parked
 * on conditions that are false, at least one is parked, and no request is waiting. */
bool ttg_is_stuck(const struct ttg_plan *plan, uint32_t launch_serial, const struct ttg_router *router);

/* Ends the equality waits of a stuck program whose value came and went while they slept: a spinning processor might
 * have seen it. Returns whether there were any. */
bool ttg_release_missed_values(const struct ttg_plan *plan, const struct ttg_word_history *histories,
                               struct ttg_findings *findings);

/* Writes what a thread waits for: "2 pages of CB 0". */
void ttg_wait_print_subject(FILE *out, const struct ttg_plan *plan, const struct ttg_wait *wait);

/* Adds a finding for each cause. The first lists every blocked thread. */
void ttg_hang_explain(const struct ttg_plan *plan, const struct ttg_wait_graph *graph,
                      const struct ttg_word_history *histories, struct ttg_sources *sources,
                      struct ttg_findings *findings);
