/* Parking and waking. A thread publishes what it waits for, and whoever makes that true wakes it. Nothing here
 * trusts the control block: a damaged condition is merely false. */
#pragma once
#include "proto/shared/control.h"

/* A core as one process sees it. */
struct ttg_core_view {
    struct ttg_core_block *block;
    struct ttg_hub *hub;
    uintptr_t l1; /* where its address 0 would be mapped */
    uint32_t l1_bytes;
};

static inline _Atomic uint32_t *ttg_l1_word(const struct ttg_core_view *core, uint32_t address)
{
    return (_Atomic uint32_t *)(core->l1 + address);
}

/* Whether address is that of an aligned word which workers have mapped. */
bool ttg_is_l1_word(const struct ttg_core_view *core, uint32_t address);

bool ttg_condition_holds(const struct ttg_core_view *core, enum ttg_processor processor,
                         const struct ttg_condition *condition);

/* A thread publishes one for each of its processors. */
static inline uint32_t ttg_waits_of(enum ttg_processor processor) { return processor == TTG_COMPUTE ? TTG_TRISCS : 1; }

bool ttg_holds_any(const struct ttg_core_view *core, enum ttg_processor processor,
                   const struct ttg_condition conditions[TTG_TRISCS]);

struct ttg_condition ttg_published_condition(const struct ttg_thread_block *thread, uint32_t which);

/* Sleeps once, unless a condition holds or the core is told to stop. The caller tests again afterwards. */
void ttg_park(const struct ttg_core_view *core, enum ttg_processor processor,
              const struct ttg_condition conditions[TTG_TRISCS]);

/* The same for processors that take turns on one thread. Those that have ended have no conditions. */
void ttg_park_together(const struct ttg_core_view *core, const struct ttg_condition *const awaited[TTG_PROCESSORS]);

static inline bool ttg_is_parked(uint32_t generation) { return generation % 2 == 1; }

/* Whether one of the conditions that the thread has published holds. */
bool ttg_can_run(const struct ttg_core_view *core, enum ttg_processor processor);

/* Wakes the core's parked threads that can run. Call it after every change that they could be waiting for. */
void ttg_wake_ready(const struct ttg_core_view *core);

/* Wakes a thread if it is still parked in that generation. */
void ttg_wake(const struct ttg_core_view *core, enum ttg_processor processor, uint32_t generation);

/* Tell a router that a ring has new requests, or that the state of the program has changed. */
void ttg_doorbell_ring(struct ttg_doorbell *doorbell, uint32_t ring);
void ttg_doorbell_alert(struct ttg_doorbell *doorbell);

/* The same as a ring, in two steps. The second serves all that have been left so far, by any core. */
void ttg_doorbell_leave(struct ttg_doorbell *doorbell, uint32_t ring);
void ttg_call_routers(struct ttg_hub *hub);
/* For a core on one thread that stops running. If it leaves the routers asleep, a core that is queued comes here later.
 */
void ttg_call_routers_if_work_runs_short(struct ttg_hub *hub);

/* The router's sleep, which either of those ends. */
void ttg_doorbell_wait(struct ttg_doorbell *doorbell, uint64_t timeout_ns);

/* Wakes a thread that has been left for another to start. */
void ttg_call_thread(struct ttg_hub *hub, uint32_t thread);

/* Wakes every thread that has a kernel to start and has been left for its predecessor to wake. */
void ttg_call_all_threads(struct ttg_hub *hub);
