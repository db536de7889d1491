/* Who waits for whom in a program that has hung, and which waits are the cause. */
#pragma once
#include "noc/router.h"

enum { TTG_MAX_WAITS = TTG_MAX_CORES * TTG_STREAMS };

struct ttg_wait {
    uint32_t core, processor, stream;
    struct ttg_condition condition;  /* checked, so its subject can index the plan */
    bool suppliers[TTG_MAX_THREADS]; /* the threads that could end it, by core * TTG_PROCESSORS + processor */
    uint32_t triscs;                 /* a mask of streams: those of a compute thread that could */
    bool guessed;                    /* none of them has ever touched its subject */
    bool is_cause;
};

struct ttg_wait_graph {
    uint32_t count;
    struct ttg_wait waits[TTG_MAX_WAITS];
};

/* For a program whose threads are all parked or finished. Returns NULL if memory is short; the caller frees it. */
struct ttg_wait_graph *ttg_wait_graph_build(const struct ttg_plan *plan, const struct ttg_word_history *histories);

/* For a wait on DST: the call of the handshake that has gone wrong, or 0 if none has. */
uint32_t ttg_broken_handshake(const struct ttg_plan *plan, const struct ttg_wait *wait);

/* What holds the thread up, or NULL if it has finished. */
const struct ttg_wait *ttg_wait_of(const struct ttg_wait_graph *graph, uint32_t core, uint32_t processor);

/* The same for one of a core's five processors. */
const struct ttg_wait *ttg_wait_in_stream(const struct ttg_wait_graph *graph, uint32_t core, uint32_t stream);

static inline bool ttg_is_word_wait(uint32_t kind)
{
    return kind == TTG_WAIT_WORD_EQUALS || kind == TTG_WAIT_WORD_AT_LEAST;
}
static inline bool ttg_is_cb_wait(uint32_t kind) { return kind == TTG_WAIT_CB_PAGES || kind == TTG_WAIT_CB_SPACE; }
