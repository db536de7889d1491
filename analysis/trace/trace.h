/* A detailed timeline in other tools' formats. */
#pragma once
#include "analysis/source.h"
#include "analysis/timing/timeline.h"

/* Chrome's trace format, for Perfetto. */
void ttg_write_chrome_trace(FILE *out, const struct ttg_plan *plan, struct ttg_sources *sources,
                            const struct ttg_timeline *timeline);

/* tt-metal's NoC trace format, which tt-npe reads. Returns false if memory is short. */
bool ttg_write_metal_trace(FILE *out, const struct ttg_plan *plan, const struct ttg_timeline *timeline);
