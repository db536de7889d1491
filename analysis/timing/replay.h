/* Runs a spool in simulated time. The outcome depends only on each stream's own calls. */
#pragma once
#include "analysis/timing/spool.h"
#include "analysis/timing/timeline.h"

struct ttg_replay_options {
    bool detailed;
    bool ended_early;              /* so waits that nothing ends last to the end of the timeline */
    const _Atomic bool *cancelled; /* or NULL */
    uint64_t grain;                /* see ttg_timeline */
};

/* On success the caller owns *timeline, which is whole but for its sentence on the bottleneck. */
enum ttg_timing_fault ttg_replay(const struct ttg_spool *spool, struct ttg_replay_options options,
                                 struct ttg_timeline **timeline);
