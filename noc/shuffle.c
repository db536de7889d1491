/* Holding transfers back. A transfer moves only when a barrier needs it, when a later one that the ordering rules put
 * behind it moves, or when nothing else can happen. Half of all signals go ahead at once, to overtake their data. */
#include <stdlib.h>
#include <string.h>

#include "noc/transfer.h"

enum { HELD_PER_CORE = 512, SENT_STAGES = 1 << TTG_WRITES_SENT | 1 << TTG_POSTED_SENT };

struct held {
    struct ttg_transfer transfer;
    uint32_t announcements; /* that its thread had made before it */
    bool fetched, landed;
    uint8_t *copy; /* of the source, if it was fetched before it could land */
};

/* In the order of issue. */
struct queue {
    uint32_t signals[TTG_DATA_MOVERS]; /* sent by each thread */
    uint32_t count;
    struct held items[HELD_PER_CORE];
};

struct ttg_shuffle {
    uint64_t draws;
    struct queue queues[TTG_MAX_CORES];
};

struct ttg_shuffle *ttg_shuffle_create(void) { return calloc(1, sizeof(struct ttg_shuffle)); }

void ttg_shuffle_destroy(struct ttg_shuffle *shuffle)
{
    for (uint32_t core = 0; shuffle && core < TTG_MAX_CORES; core++)
        for (uint32_t i = 0; i < shuffle->queues[core].count; i++)
            free(shuffle->queues[core].items[i].copy);
    free(shuffle);
}

/* SplitMix64's finaliser. */
static uint32_t mix(uint64_t seed, uint64_t value)
{
    uint64_t bits = seed * 0x9E3779B97F4A7C15ULL + value;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

static uint32_t draw(struct ttg_router *router) { return mix(router->plan->shuffle_seed, ++router->shuffle->draws); }

static bool lands_before(const struct ttg_transfer *earlier, const struct ttg_transfer *later)
{
    bool ordered_kinds = earlier->request.kind == TTG_WRITE ||
                         (earlier->request.kind == TTG_INCREMENT && later->request.kind == TTG_INCREMENT);
    return ordered_kinds && ttg_same_channel(&earlier->request, &earlier->target, &later->request, &later->target);
}

static bool leaves_before(const struct ttg_request *earlier, const struct ttg_request *later)
{
    return earlier->kind == TTG_WRITE && later->kind != TTG_READ && earlier->noc == later->noc &&
           earlier->vc == later->vc;
}

static void land(struct ttg_router *router, struct queue *queue, uint32_t index);

/* Takes a copy of a write's source, so that the source is free while the landing is still held. */
static void fetch(struct ttg_router *router, struct queue *queue, uint32_t index)
{
    struct held *held = &queue->items[index];
    if (held->fetched)
        return;
    const uint8_t *source = ttg_transfer_source(router, &held->transfer);
    if (source && !(held->copy = ttg_transfer_snapshot(router, &held->transfer, source))) {
        land(router, queue, index);
        return;
    }
    held->fetched = true;
    ttg_transfer_count(router, &held->transfer, SENT_STAGES);
}

static void land(struct ttg_router *router, struct queue *queue, uint32_t index)
{
    struct held *held = &queue->items[index];
    if (held->landed)
        return;
    for (uint32_t i = 0; i < index; i++) {
        struct held *earlier = &queue->items[i];
        if (!earlier->landed && lands_before(&earlier->transfer, &held->transfer))
            land(router, queue, i);
        else if (!earlier->fetched && leaves_before(&earlier->transfer.request, &held->transfer.request))
            fetch(router, queue, i);
    }
    ttg_transfer_land(router, &held->transfer, held->copy ? held->copy : ttg_transfer_source(router, &held->transfer));
    ttg_transfer_count(router, &held->transfer, held->fetched ? ~(uint32_t)SENT_STAGES : UINT32_MAX);
    free(held->copy);
    held->copy = NULL;
    held->fetched = held->landed = true;
}

static void drop_landed(struct queue *queue)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < queue->count; i++)
        if (!queue->items[i].landed)
            queue->items[kept++] = queue->items[i];
    queue->count = kept;
}

/* Counts the calls with which a thread may have let another at the memory of its transfers. */
static uint32_t announcements_of(const struct ttg_router *router, const struct ttg_transfer *transfer)
{
    return router->shuffle->queues[transfer->core].signals[transfer->processor] +
           atomic_load(&ttg_plan_core(router->plan, transfer->core).block->rings[transfer->processor].handovers);
}

void ttg_shuffle_hold(struct ttg_router *router, const struct ttg_transfer *transfer)
{
    struct queue *queue = &router->shuffle->queues[transfer->core];
    if (queue->count == HELD_PER_CORE) {
        for (uint32_t i = 0; i < HELD_PER_CORE / 2; i++)
            land(router, queue, i);
        drop_landed(queue);
    }
    queue->signals[transfer->processor] += ttg_is_word_update(&transfer->request, &transfer->target);
    queue->items[queue->count++] =
        (struct held){.transfer = *transfer, .announcements = announcements_of(router, transfer)};
    /* Drawn from the request's identity, so that a seed makes the same choice however the threads are scheduled. */
    uint64_t identity = (uint64_t)(transfer->core * TTG_DATA_MOVERS + transfer->processor) << 32 | transfer->serial;
    if (ttg_is_word_update(&transfer->request, &transfer->target) &&
        mix(router->plan->shuffle_seed, identity) % 2 == 0) {
        land(router, queue, queue->count - 1);
        drop_landed(queue);
    }
}

/* The stage of the transfer that this counter counts, or TTG_STAGES. */
static uint32_t counted_stage(const struct ttg_request *request, uint32_t counter)
{
    uint32_t stage = 0;
    while (stage < TTG_STAGES && !(ttg_request_stages(request) >> stage & 1 &&
                                   (counter == ttg_counter(request->noc, stage, request->transaction) ||
                                    counter == ttg_counter(request->noc, stage, TTG_ANY_TRANSACTION))))
        stage++;
    return stage;
}

static void serve_barrier(struct ttg_router *router, uint32_t core, uint32_t processor)
{
    struct queue *queue = &router->shuffle->queues[core];
    struct ttg_core_view view = ttg_plan_core(router->plan, core);
    struct ttg_condition condition = ttg_published_condition(&view.block->threads[processor], 0);
    if (queue->count == 0 || !ttg_is_parked(atomic_load(&view.block->threads[processor].park)) ||
        condition.kind != TTG_WAIT_COUNTER || ttg_condition_holds(&view, processor, &condition))
        return;
    uint32_t start = draw(router);
    for (uint32_t n = queue->count; n-- > 0;) {
        uint32_t i = (start % queue->count + n) % queue->count;
        const struct ttg_transfer *transfer = &queue->items[i].transfer;
        uint32_t stage = counted_stage(&transfer->request, condition.subject);
        /* Data that has been announced already waits until the other threads have had their chance to use it. */
        bool announced = queue->items[i].announcements != announcements_of(router, transfer) &&
                         !ttg_is_word_update(&transfer->request, &transfer->target);
        if (transfer->processor == processor && stage < TTG_STAGES && !announced)
            (SENT_STAGES >> stage & 1 ? fetch : land)(router, queue, i);
    }
    drop_landed(queue);
}

void ttg_shuffle_serve_barriers(struct ttg_router *router, uint32_t core)
{
    for (uint32_t processor = 0; processor < TTG_DATA_MOVERS; processor++)
        serve_barrier(router, core, processor);
}

/* Signals first: data that lands only when no signal is left has been overtaken by every signal that could. */
static bool release_some(struct ttg_router *router, bool signals)
{
    bool any = false;
    uint32_t cores = router->plan->chip->cores, start = draw(router) % cores;
    for (uint32_t n = 0; n < cores; n++) {
        uint32_t core = (start + n) % cores;
        struct queue *queue = &router->shuffle->queues[core];
        bool moved = false;
        for (uint32_t i = queue->count; i-- > 0;) {
            const struct ttg_transfer *transfer = &queue->items[i].transfer;
            if (ttg_is_word_update(&transfer->request, &transfer->target) == signals &&
                (!any || draw(router) % 4 != 0)) {
                land(router, queue, i);
                any = moved = true;
            }
        }
        if (moved) {
            drop_landed(queue);
            struct ttg_core_view view = ttg_plan_core(router->plan, core);
            ttg_wake_ready(&view);
        }
    }
    return any;
}

bool ttg_shuffle_release(struct ttg_router *router)
{
    return release_some(router, true) || release_some(router, false);
}
