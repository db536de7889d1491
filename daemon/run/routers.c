#include "daemon/run/routers.h"

#include <stdlib.h>

#include "plan/host.h"
#include "proto/shared/futex.h"

enum { PROCESSORS_PER_ROUTER = 4 };

uint32_t ttg_router_shares(const struct ttg_plan *plan)
{
    const char *forced = getenv("TTGRID_ROUTERS");
    long shares = ttg_host_processors() / PROCESSORS_PER_ROUTER;
    if (forced)
        shares = strtol(forced, NULL, 10);
    long working = 0;
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        working += ttg_core_runs(plan, core);
    shares = shares < working ? shares : working;
    if (shares < 1 || plan->options.shuffle)
        return 1;
    return shares < TTG_MAX_ROUTERS ? (uint32_t)shares : TTG_MAX_ROUTERS;
}

static void *serve_share(void *argument)
{
    const struct ttg_router_thread *thread = argument;
    struct ttg_routers *routers = thread->routers;
    struct ttg_doorbell *doorbell = &ttg_plan_hub(routers->plan)->doorbells[thread->share];
    uint64_t next_sweep = ttg_now_ns() + TTG_SWEEP_NS;
    while (!atomic_load(&routers->done)) {
        bool sweep = atomic_exchange(&doorbell->attention, 0) || ttg_now_ns() >= next_sweep;
        if (sweep)
            next_sweep = ttg_now_ns() + TTG_SWEEP_NS;
        if (!ttg_router_serve(routers->router, thread->share, sweep))
            ttg_doorbell_wait(doorbell, TTG_SWEEP_NS);
    }
    return NULL;
}

int ttg_routers_start(struct ttg_routers *routers, const struct ttg_plan *plan, struct ttg_router *router)
{
    *routers = (struct ttg_routers){.plan = plan, .router = router};
    for (uint32_t share = 1, shares = ttg_router_shares(plan); share < shares; share++) {
        struct ttg_router_thread *thread = &routers->threads[routers->started];
        *thread = (struct ttg_router_thread){.routers = routers, .share = share};
        int err = pthread_create(&thread->handle, NULL, serve_share, thread);
        if (err != 0)
            return err;
        routers->started++;
    }
    return 0;
}

void ttg_routers_join(struct ttg_routers *routers)
{
    atomic_store(&routers->done, true);
    for (uint32_t i = 0; i < routers->started; i++) {
        ttg_doorbell_alert(&ttg_plan_hub(routers->plan)->doorbells[routers->threads[i].share]);
        pthread_join(routers->threads[i].handle, NULL);
    }
    routers->started = 0;
}
