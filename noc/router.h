/* The router of one run. It takes requests from the cores' rings, checks them and moves the bytes.
 *
 * The cores are dealt out among `shares` threads. Each calls ttg_router_serve with its own share; the other calls may
 * come from any thread. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"

struct ttg_traffic {
    uint64_t reads, writes, multicasts, semaphore_ops;
    uint64_t dram_read_bytes, dram_write_bytes, l1_read_bytes, l1_write_bytes, multicast_bytes;
};

/* A single word that the router stored in a core. */
struct ttg_word_update {
    uint32_t serial; /* counts the core's updates from 1 */
    uint32_t address, before, after;
    struct ttg_site from;
    bool increment;
};

enum { TTG_WORD_HISTORY = 256 };

struct ttg_word_history {
    uint32_t count; /* of all updates; the last TTG_WORD_HISTORY are kept */
    struct ttg_word_update updates[TTG_WORD_HISTORY];
};

/* The update with that serial, or NULL if there is none or it is forgotten. */
static inline const struct ttg_word_update *ttg_word_update(const struct ttg_word_history *history, uint32_t serial)
{
    return serial != 0 && history->count - serial < TTG_WORD_HISTORY ? &history->updates[serial % TTG_WORD_HISTORY]
                                                                     : NULL;
}

struct ttg_router;

static inline uint32_t ttg_share_of_core(uint32_t core, uint32_t shares) { return core % shares; }

/* Returns NULL if memory is short. */
struct ttg_router *ttg_router_create(const struct ttg_plan *plan, uint32_t shares, struct ttg_findings *findings);
void ttg_router_destroy(struct ttg_router *router);

/* Serves the rings whose doorbell was rung, or with sweep all of the share's. Returns whether there was any request. */
bool ttg_router_serve(struct ttg_router *router, uint32_t share, bool sweep);

/* Lets some transfers land that a shuffle holds back. Returns false if none is held. A shuffle has one share, and this
 * call belongs to its thread. */
bool ttg_router_release(struct ttg_router *router);

/* Whether every request that has been issued is taken and, unless a shuffle holds it, has landed. */
bool ttg_router_is_idle(const struct ttg_router *router);

/* Whether it has met a request that it cannot carry out. It takes no more from that thread, which counts as idle. */
bool ttg_router_has_faulted(const struct ttg_router *router);

/* The router stops for good at a damaged ring, or when it is told to. */
bool ttg_router_has_stopped(const struct ttg_router *router);
void ttg_router_stop(struct ttg_router *router);

/* For a program that has finished or hung: lands what is held, and reports links that kernels left open. */
void ttg_router_finish(struct ttg_router *router);

/* While it is on, which costs a look at every byte, the router counts the transfers that change something. A loop that
 * polls changes nothing. One thread calls this. */
void ttg_router_watch(struct ttg_router *router, bool on);
uint32_t ttg_router_progress(const struct ttg_router *router);

/* Bytes moved so far. */
uint64_t ttg_router_bytes(const struct ttg_router *router);

/* These two need the router to be idle or its threads ended. The histories are indexed by core. */
struct ttg_traffic ttg_router_traffic(const struct ttg_router *router);
const struct ttg_word_history *ttg_router_histories(const struct ttg_router *router);
