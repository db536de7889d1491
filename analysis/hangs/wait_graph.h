/* Who waits for whom in a program that has hung, and which waits are the cause. */
#pragma once
#include "noc/router.h"

/* Compute may wait for two things, one for each of its sides. */
enum { TTG_MAX_WAITS = TTG_MAX_THREADS + TTG_MAX_CORES };

struct ttg_wait {
    uint32_t core, processor;
    struct ttg_condition condition;  /* checked, so its subject can index the plan */
    bool suppliers[TTG_MAX_THREADS]; /* the threads that could end it, by core * TTG_PROCESSORS + processor */
    bool guessed;                    /* none of them has ever touched its subject */
    bool is_cause;
};

struct ttg_wait_graph {
    uint32_t count;
    struct ttg_wait waits[TTG_MAX_WAITS];
};

/* For a program whose threads are all parked or finished. Returns NULL if memory is short; the caller frees it. */
struct ttg_wait_graph *ttg_wait_graph_build(const struct ttg_plan *plan, const struct ttg_word_history *histories);

/* The thread's first wait, or NULL if it has finished. */
const struct ttg_wait *ttg_wait_of(const struct ttg_wait_graph *graph, uint32_t core, uint32_t processor);

static inline bool ttg_is_word_wait(uint32_t kind)
{
    return kind == TTG_WAIT_WORD_EQUALS || kind == TTG_WAIT_WORD_AT_LEAST;
}
static inline bool ttg_is_cb_wait(uint32_t kind) { return kind == TTG_WAIT_CB_PAGES || kind == TTG_WAIT_CB_SPACE; }
