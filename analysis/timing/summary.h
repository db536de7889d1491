/* A timeline in words and in JSON. */
#pragma once
#include "analysis/source.h"
#include "analysis/timing/timeline.h"

/* The time that the critical path spends in one activity at one line. */
struct ttg_critical_share {
    struct ttg_place place;
    uint32_t stream, activity;
    uint64_t cycles;
};

enum { TTG_CRITICAL_SHARES = 256 };

struct ttg_summary {
    const struct ttg_plan *plan;
    const struct ttg_timeline *timeline;
    uint64_t critical_cycles[TTG_ACTIVITIES];
    struct ttg_critical_share shares[TTG_CRITICAL_SHARES]; /* largest first */
    uint32_t share_count;
    uint32_t busiest_link, busiest_bank;
};

/* Also writes the timeline's sentence on the bottleneck. */
void ttg_summarise(struct ttg_summary *summary, const struct ttg_plan *plan, struct ttg_sources *sources,
                   struct ttg_timeline *timeline);

void ttg_summary_write_text(FILE *out, const struct ttg_summary *summary);
void ttg_summary_write_json(FILE *out, const struct ttg_summary *summary);

/* As a part of the program's time. */
static inline double ttg_part_of_run(const struct ttg_timeline *timeline, uint64_t cycles)
{
    return timeline->device_cycles ? (double)cycles / (double)timeline->device_cycles : 0;
}

/* On the critical path, a wait stands for the transfer that ends it. */
const char *ttg_critical_label(enum ttg_activity activity);
