/* Telling transfers that get a program somewhere from those of a loop that polls. */
#include <stdlib.h>
#include <string.h>

#include "noc/transfer.h"
#include "plan/tensor_pages.h"

/* No bit is ever cleared, so a loop over any number of addresses soon stops counting. */
enum { SEEN_BITS = 1 << 24 };

void ttg_router_watch(struct ttg_router *router, bool on)
{
    if (on && !router->seen)
        router->seen = calloc(SEEN_BITS / 64, sizeof *router->seen);
    if (atomic_load(&router->watching) != (on && router->seen))
        atomic_store(&router->watching, on);
}

uint32_t ttg_router_progress(const struct ttg_router *router) { return atomic_load(&router->progress); }

static bool is_new(struct ttg_router *router, const struct ttg_transfer *transfer, const uint8_t *bytes)
{
    const uint64_t what[] = {transfer->request.remote, transfer->request.kind, transfer->core,
                             ttg_page_digest(bytes, transfer->request.bytes)};
    const uint64_t bit = (ttg_page_digest((const uint8_t *)what, sizeof what) >> 1) % SEEN_BITS;
    return !(atomic_fetch_or(&router->seen[bit / 64], 1ULL << bit % 64) >> bit % 64 & 1);
}

static bool changes_destination(const struct ttg_plan *plan, const struct ttg_transfer *transfer, const uint8_t *bytes)
{
    const struct ttg_target *target = &transfer->target;
    for (uint32_t n = 0; n < (target->dram ? 1 : target->cores); n++)
        if (memcmp(ttg_transfer_remote(plan, target, n), bytes, transfer->request.bytes) != 0)
            return true;
    return false;
}

/* A read is not judged by its destination, which a poll of several words in turn changes every time. */
void ttg_transfer_watch(struct ttg_router *router, const struct ttg_transfer *transfer)
{
    const struct ttg_request *request = &transfer->request;
    const uint8_t *source = ttg_transfer_source(router, transfer);
    const uint8_t *bytes = source ? source : (const uint8_t *)&request->value;
    const bool is_whole_write =
        request->kind == TTG_WRITE && (!(request->flags & TTG_INLINE) || request->byte_enables == 0xF);
    if (request->kind == TTG_INCREMENT
            ? request->value != 0
            : is_new(router, transfer, bytes) || (is_whole_write && changes_destination(router->plan, transfer, bytes)))
        atomic_fetch_add_explicit(&router->progress, 1, memory_order_relaxed);
}
