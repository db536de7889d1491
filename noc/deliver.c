/* Moving the bytes of a transfer that has passed its checks. */
#include <stdlib.h>
#include <string.h>

#include "noc/transfer_marks.h"

static uint8_t *l1_at(const struct ttg_plan *plan, uint32_t core, uint64_t address)
{
    return plan->memory->l1 + ttg_l1_offset(plan->chip, core) + address;
}

uint8_t *ttg_transfer_remote(const struct ttg_plan *plan, const struct ttg_target *target, uint32_t n)
{
    if (target->dram)
        return plan->memory->dram + ttg_dram_offset(plan->chip, target->bank) + target->address;
    return l1_at(plan, ttg_target_core(plan->chip, target, n), target->address);
}

const uint8_t *ttg_transfer_source(const struct ttg_router *router, const struct ttg_transfer *transfer)
{
    const struct ttg_request *request = &transfer->request;
    if (request->kind == TTG_READ)
        return ttg_transfer_remote(router->plan, &transfer->target, 0);
    if (request->kind == TTG_INCREMENT || request->flags & (TTG_CAPTURED | TTG_INLINE))
        return NULL;
    return l1_at(router->plan, transfer->core, request->local);
}

uint8_t *ttg_transfer_snapshot(const struct ttg_router *router, const struct ttg_transfer *transfer,
                               const uint8_t *source)
{
    const size_t bytes = transfer->request.bytes;
    const bool with_marks = router->plan->options.marks;
    uint8_t *copy = malloc(with_marks ? 2 * bytes : bytes);
    if (copy && with_marks)
        memcpy(copy + bytes, source + ttg_l1_plane_bytes(router->plan->chip), bytes);
    return copy ? memcpy(copy, source, bytes) : NULL;
}

/* A snapshot has its marks behind its bytes. */
static const uint8_t *marks_of(const struct ttg_router *router, const struct ttg_transfer *transfer,
                               const uint8_t *source)
{
    if (!router->plan->options.marks)
        return NULL;
    if (source == ttg_transfer_source(router, transfer))
        return ttg_source_marks(router, transfer);
    const uint8_t *marks = source + transfer->request.bytes;
    return ttg_all_defined(marks, transfer->request.bytes) ? NULL : marks;
}

static uint32_t updated_word(const struct ttg_request *request, uint32_t before)
{
    if (request->kind == TTG_INCREMENT)
        return before + request->value;
    if (!(request->flags & TTG_INLINE))
        return request->value;
    uint32_t mask = 0;
    for (uint32_t byte = 0; byte < 4; byte++)
        mask |= request->byte_enables >> byte & 1 ? 0xFFU << 8 * byte : 0;
    return (before & ~mask) | (request->value & mask);
}

/* The lock makes the history, the log and the word itself agree on the order of updates. The core's own threads
 * store to the word without it. */
static void land_word(struct ttg_router *router, const struct ttg_transfer *transfer, uint32_t core)
{
    struct ttg_core_view view = ttg_plan_core(router->plan, core);
    uint32_t address = (uint32_t)transfer->target.address;
    _Atomic uint32_t *word = ttg_l1_word(&view, address);
    struct ttg_word_history *history = &router->histories[core];

    pthread_mutex_lock(&router->issuers[core].history_lock);
    uint32_t before = atomic_load(word);
    if (router->plan->options.events) {
        struct ttg_event event = {
            .kind = TTG_EVENT_WORD_LAND,
            .stream = (uint8_t)transfer->processor,
            .core = (uint16_t)transfer->core,
            .site = transfer->request.site,
            .landing = {transfer->serial, core, address, before, updated_word(&transfer->request, before)}};
        ttg_log_append(&ttg_plan_hub(router->plan)->log, &event, 1, &router->stopped);
    }
    uint32_t serial = ++history->count;
    atomic_store(&view.block->word_updates, serial);
    while (!atomic_compare_exchange_weak(word, &before, updated_word(&transfer->request, before)))
        continue;
    history->updates[serial % TTG_WORD_HISTORY] = (struct ttg_word_update){serial,
                                                                           address,
                                                                           before,
                                                                           updated_word(&transfer->request, before),
                                                                           ttg_transfer_site(transfer),
                                                                           transfer->request.kind == TTG_INCREMENT};
    pthread_mutex_unlock(&router->issuers[core].history_lock);
    ttg_wake_ready(&view);
}

/* Every byte between cores passes here. */
static void move(const struct ttg_router *router, const struct ttg_transfer *transfer, struct ttg_landing landing,
                 const uint8_t *source, const uint8_t *marks)
{
    if (router->plan->options.marks)
        ttg_land_with_marks(router, transfer, landing, source, marks);
    else if (source)
        memmove(landing.data, source, transfer->request.bytes);
}

/* Copies a large multicast to all of its cores a piece at a time, which keeps more cache misses in flight than one core
 * after another. Returns false, having done nothing, for any other transfer. */
static bool spread_in_pieces(const struct ttg_plan *plan, const struct ttg_transfer *transfer, const uint8_t *source)
{
    enum { LINE = 64, PIECE = 4 * LINE, WORTHWHILE = 8192 };
    const struct ttg_target *target = &transfer->target;
    const size_t bytes = transfer->request.bytes, whole = bytes - bytes % PIECE;
    if (!source || target->dram || target->cores < 2 || bytes < WORTHWHILE || plan->options.marks)
        return false;
    uint8_t *copies[TTG_MAX_CORES];
    for (uint32_t n = 0; n < target->cores; n++) {
        copies[n] = ttg_transfer_remote(plan, target, n);
        if ((uintptr_t)copies[n] - (uintptr_t)source + bytes < 2 * bytes)
            return false; /* it overlaps the source */
    }
    for (size_t at = 0; at < whole; at += PIECE) {
        for (uint32_t n = 0; n < target->cores; n++) {
            for (size_t line = at; line < at + PIECE; line += LINE) {
                __builtin_prefetch(copies[n] + line + 2 * PIECE, 1);
                memcpy(copies[n] + line, source + line, LINE);
            }
        }
    }
    for (uint32_t n = 0; n < target->cores; n++)
        memcpy(copies[n] + whole, source + whole, bytes - whole);
    return true;
}

void ttg_transfer_land(struct ttg_router *router, const struct ttg_transfer *transfer, const uint8_t *source)
{
    const struct ttg_plan *plan = router->plan;
    const struct ttg_request *request = &transfer->request;
    const struct ttg_target *target = &transfer->target;
    const uint8_t *marks = marks_of(router, transfer, source);
    if (request->kind == TTG_READ) {
        uint8_t *data = l1_at(plan, transfer->core, request->local);
        move(router, transfer, (struct ttg_landing){false, transfer->core, request->local, data}, source, marks);
        return;
    }
    if (spread_in_pieces(plan, transfer, source))
        return;
    for (uint32_t n = 0; n < (target->dram ? 1 : target->cores); n++) {
        const uint32_t bank = target->dram ? target->bank : ttg_target_core(plan->chip, target, n);
        const struct ttg_landing landing = {target->dram, bank, target->address, ttg_transfer_remote(plan, target, n)};
        move(router, transfer, landing, source, marks);
        if (!source && ttg_is_word_update(request, target))
            land_word(router, transfer, bank);
        else if (!source)
            memcpy(landing.data, &request->value, sizeof request->value);
    }
}

/* Only the core's own share writes its counters. Their release pairs with the barrier's load, and publishes the data.
 */
void ttg_transfer_count(struct ttg_router *router, const struct ttg_transfer *transfer, uint32_t stages)
{
    const struct ttg_request *request = &transfer->request;
    _Atomic uint32_t *counters = ttg_plan_core(router->plan, transfer->core).block->rings[transfer->processor].counters;
    for (stages &= ttg_request_stages(request); stages != 0; stages &= stages - 1) {
        uint32_t stage = (uint32_t)__builtin_ctz(stages);
        const uint32_t transactions[] = {request->transaction, TTG_ANY_TRANSACTION};
        for (uint32_t i = 0; i < 2; i++) {
            _Atomic uint32_t *counter = &counters[ttg_counter(request->noc, stage, transactions[i])];
            atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1,
                                  memory_order_release);
        }
    }
}
