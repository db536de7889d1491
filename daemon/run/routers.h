/* The router's threads. The thread that supervises a run serves the first share of the cores itself. */
#pragma once
#include "noc/router.h"

/* A kernel may spin on a raw pointer and ring no doorbell, so every share is also swept this often. */
enum { TTG_SWEEP_NS = 1000000 };

struct ttg_routers {
    const struct ttg_plan *plan;
    struct ttg_router *router;
    _Atomic bool done;
    uint32_t started;
    struct ttg_router_thread {
        struct ttg_routers *routers;
        uint32_t share;
        pthread_t handle;
    } threads[TTG_MAX_ROUTERS];
};

/* One for every four of the host's processors, or $TTGRID_ROUTERS; no more than the program can use. */
uint32_t ttg_router_shares(const struct ttg_plan *plan);

/* Starts threads for the other shares. Returns 0 or an errno; call ttg_routers_join either way. */
int ttg_routers_start(struct ttg_routers *routers, const struct ttg_plan *plan, struct ttg_router *router);
void ttg_routers_join(struct ttg_routers *routers);
