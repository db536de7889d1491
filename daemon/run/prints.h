/* What kernels print, on its way from the threads' rings to the client. */
#pragma once
#include "analysis/report/transcript.h"
#include "plan/plan.h"
#include <pthread.h>

/* Whole lines of one processor. */
struct ttg_printout {
    struct ttg_printout *next;
    uint32_t core, stream; /* TTG_STREAMS for a word from the daemon */
    char text[];
};

struct ttg_prints {
    pthread_mutex_t lock; /* of the list */
    struct ttg_printout *first, *last;
    size_t bytes;
    struct ttg_transcript transcript; /* a copy, for a report */
    uint32_t taken[TTG_MAX_THREADS];
    uint8_t last_trisc[TTG_MAX_CORES]; /* counted from unpack */
};

/* Takes whole lines from the rings; unfinished ones too if they fill a ring, or at_end. */
void ttg_prints_collect(struct ttg_prints *prints, const struct ttg_plan *plan, bool at_end);

void ttg_prints_add_notice(struct ttg_prints *prints, const char *text);

/* Returns the list so far. The caller frees each entry. */
struct ttg_printout *ttg_prints_take(struct ttg_prints *prints);
