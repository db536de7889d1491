#include <stdlib.h>
#include <string.h>

#include "chip/noc_address.h"
#include "noc/transfer_marks.h"

struct ttg_router *ttg_router_create(const struct ttg_plan *plan, uint32_t shares, struct ttg_findings *findings)
{
    struct ttg_router *router = aligned_alloc(_Alignof(struct ttg_router), sizeof *router);
    if (!router)
        return NULL;
    /* The histories are large and mostly unused, so only their counts are cleared. */
    memset(router, 0, offsetof(struct ttg_router, histories));
    router->plan = plan;
    router->findings = findings;
    router->shares = shares;
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        router->histories[core].count = 0;
        pthread_mutex_init(&router->issuers[core].history_lock, NULL);
    }
    if (plan->options.shuffle && !(router->shuffle = ttg_shuffle_create())) {
        free(router);
        return NULL;
    }
    return router;
}

void ttg_router_destroy(struct ttg_router *router)
{
    if (!router)
        return;
    ttg_shuffle_destroy(router->shuffle);
    free(router->seen);
    free(router);
}

static void count_traffic(struct ttg_traffic *traffic, const struct ttg_transfer *transfer)
{
    const struct ttg_request *request = &transfer->request;
    if (request->flags & TTG_SEMAPHORE || request->kind == TTG_INCREMENT) {
        traffic->semaphore_ops++;
    } else if (request->flags & TTG_MULTICAST) {
        traffic->multicasts++;
        traffic->multicast_bytes += request->bytes;
    } else if (request->kind == TTG_READ) {
        traffic->reads++;
        *(transfer->target.dram ? &traffic->dram_read_bytes : &traffic->l1_read_bytes) += request->bytes;
    } else {
        traffic->writes++;
        *(transfer->target.dram ? &traffic->dram_write_bytes : &traffic->l1_write_bytes) += request->bytes;
    }
}

/* A request that cannot be carried out holds up its own thread for good. The others may meet the same fault. */
static bool route(struct ttg_router *router, struct ttg_transfer *transfer)
{
    if (!ttg_transfer_check(router, transfer)) {
        atomic_store(&router->faulted, true);
        atomic_store(&router->issuers[transfer->core].halted[transfer->processor], true);
        return false;
    }
    ttg_sharing_note(router, transfer);
    count_traffic(&router->issuers[transfer->core].traffic, transfer);
    if (atomic_load(&router->watching))
        ttg_transfer_watch(router, transfer);
    if (transfer->target.dram && transfer->request.kind == TTG_WRITE && !router->plan->options.marks)
        ttg_note_unchecked_write(router, transfer);
    if (router->shuffle) {
        ttg_shuffle_hold(router, transfer);
    } else if (!(transfer->request.flags & TTG_CARRIED_OUT)) {
        ttg_transfer_land(router, transfer, ttg_transfer_source(router, transfer));
        ttg_transfer_count(router, transfer, UINT32_MAX);
    }
    return true;
}

/* A chip's cores start within cycles of each other, and ttnn's kernels rely on it, edited ones too: a receiver may
 * clear its semaphore first thing, with no word to the sender. Here cores start milliseconds apart, so what another
 * core can see waits for the last of them. That one alerts the routers if it finds starts_awaited set. */
static bool comes_before_a_start(const struct ttg_plan *plan, const struct ttg_transfer *transfer)
{
    struct ttg_hub *hub = ttg_plan_hub(plan);
    const struct ttg_request *request = &transfer->request;
    if (atomic_load(&hub->unstarted) == 0 || request->kind == TTG_READ ||
        !(plan->raw_memory || plan->kernels[plan->cores[transfer->core].kernels[transfer->processor]].stock) ||
        ttg_node_at(plan->chip, ttg_noc_target(request->remote), request->noc).kind == TTG_NODE_DRAM)
        return false;
    ttg_call_all_threads(hub);
    atomic_store(&hub->starts_awaited, 1);
    return atomic_load(&hub->unstarted) != 0;
}

static bool serve_ring(struct ttg_router *router, uint32_t core, uint32_t processor)
{
    struct ttg_core_view view = ttg_plan_core(router->plan, core);
    struct ttg_ring *ring = &view.block->rings[processor];
    _Atomic uint32_t *taken = &router->issuers[core].taken[processor];
    uint32_t first = atomic_load(taken), end = atomic_load_explicit(&ring->issued, memory_order_acquire);
    if (end - first > TTG_RING_SLOTS) {
        ttg_findings_report(
            router->findings, TTG_KERNEL_CRASH, TTG_ERROR, (struct ttg_parties){{ttg_site_of(core, processor, 0)}},
            "A kernel on %s overwrote its core's control block.", ttg_core_phrase(router->plan, core).text);
        ttg_router_stop(router);
    }
    uint64_t bytes = 0;
    uint32_t next = first;
    for (; next != end && !ttg_router_has_stopped(router); next++) {
        struct ttg_transfer transfer = {
            .request = ring->slots[next % TTG_RING_SLOTS], .core = core, .processor = processor, .serial = next};
        /* Keeps the compiler from reading the slot again after the checks. */
        atomic_signal_fence(memory_order_seq_cst);
        if (comes_before_a_start(router->plan, &transfer) || !route(router, &transfer))
            break;
        bytes += transfer.request.bytes;
    }
    if (ttg_router_has_stopped(router) || (next == first && !router->shuffle))
        return false;
    if (router->shuffle)
        ttg_shuffle_serve_barriers(router, core);
    atomic_fetch_add_explicit(&router->bytes, bytes, memory_order_relaxed);
    atomic_store(&ring->completed, next);
    /* Last, so that a router which looks idle has made every condition true that it ever will. */
    atomic_store(taken, next);
    ttg_wake_ready(&view);
    return next != first;
}

static bool is_served(const struct ttg_router *router, uint32_t core, uint32_t processor)
{
    return ttg_runs(router->plan, core, processor) && !atomic_load(&router->issuers[core].halted[processor]);
}

bool ttg_router_serve(struct ttg_router *router, uint32_t share, bool sweep)
{
    const struct ttg_plan *plan = router->plan;
    struct ttg_doorbell *doorbell = &ttg_plan_hub(plan)->doorbells[share];
    bool served = false;
    for (uint32_t word = 0; word < TTG_RING_MASK_WORDS; word++) {
        uint64_t rings = atomic_load(&doorbell->rings[word]) ? atomic_exchange(&doorbell->rings[word], 0) : 0;
        for (rings |= sweep ? UINT64_MAX : 0; rings != 0; rings &= rings - 1) {
            uint32_t ring = word * 64 + (uint32_t)__builtin_ctzll(rings);
            uint32_t core = ring / TTG_DATA_MOVERS, processor = ring % TTG_DATA_MOVERS;
            if (core < plan->chip->cores && ttg_share_of_core(core, router->shares) == share &&
                is_served(router, core, processor))
                served |= serve_ring(router, core, processor);
        }
    }
    return served;
}

bool ttg_router_release(struct ttg_router *router)
{
    return router->shuffle && !ttg_router_has_stopped(router) && ttg_shuffle_release(router);
}

bool ttg_router_is_idle(const struct ttg_router *router)
{
    const struct ttg_plan *plan = router->plan;
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        for (uint32_t processor = 0; processor < TTG_DATA_MOVERS; processor++)
            if (is_served(router, core, processor) &&
                atomic_load(&ttg_plan_core(plan, core).block->rings[processor].issued) !=
                    atomic_load(&router->issuers[core].taken[processor]))
                return false;
    return true;
}

bool ttg_router_has_faulted(const struct ttg_router *router) { return atomic_load(&router->faulted); }
bool ttg_router_has_stopped(const struct ttg_router *router) { return atomic_load(&router->stopped); }

void ttg_router_stop(struct ttg_router *router)
{
    atomic_store(&router->stopped, 1);
    ttg_doorbell_alert(&ttg_plan_hub(router->plan)->doorbells[0]);
}

void ttg_router_finish(struct ttg_router *router)
{
    while (ttg_router_release(router))
        continue;
    for (uint32_t core = 0; core < router->plan->chip->cores; core++) {
        for (uint32_t noc = 0; noc < TTG_NOCS; noc++) {
            ttg_sharing_judge(router, core, noc);
            const struct ttg_linked_multicast *link = &router->issuers[core].links[noc];
            struct ttg_thread_block *opener = &ttg_plan_core(router->plan, core).block->threads[link->opener.processor];
            if (link->open && !ttg_is_parked(atomic_load(&opener->park)))
                ttg_findings_report(router->findings, TTG_NOC_LINKED_OPEN, TTG_ERROR,
                                    (struct ttg_parties){{ttg_transfer_site(&link->opener)}},
                                    "The kernel returned while the linked multicast from {0} was still open on NoC %u.",
                                    noc);
        }
    }
}

uint64_t ttg_router_bytes(const struct ttg_router *router) { return atomic_load(&router->bytes); }

struct ttg_traffic ttg_router_traffic(const struct ttg_router *router)
{
    struct ttg_traffic sum = {0};
    for (uint32_t core = 0; core < router->plan->chip->cores; core++) {
        const struct ttg_traffic *part = &router->issuers[core].traffic;
        sum.reads += part->reads;
        sum.writes += part->writes;
        sum.multicasts += part->multicasts;
        sum.semaphore_ops += part->semaphore_ops;
        sum.dram_read_bytes += part->dram_read_bytes;
        sum.dram_write_bytes += part->dram_write_bytes;
        sum.l1_read_bytes += part->l1_read_bytes;
        sum.l1_write_bytes += part->l1_write_bytes;
        sum.multicast_bytes += part->multicast_bytes;
    }
    return sum;
}

const struct ttg_word_history *ttg_router_histories(const struct ttg_router *router) { return router->histories; }
