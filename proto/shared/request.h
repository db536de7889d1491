/* A NoC request, as a data-movement thread hands it to the router. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum ttg_request_kind { TTG_READ, TTG_WRITE, TTG_INCREMENT, TTG_REQUEST_KINDS };

enum ttg_request_flag {
    TTG_MULTICAST = 1 << 0,
    TTG_LOOPBACK = 1 << 1,
    TTG_LINKED = 1 << 2,
    TTG_POSTED = 1 << 3,
    TTG_SEMAPHORE = 1 << 4,   /* issued by a semaphore call */
    TTG_CAPTURED = 1 << 5,    /* value holds the bytes that were at local when it was issued */
    TTG_INLINE = 1 << 6,      /* value is the payload, and there is no local address */
    TTG_CARRIED_OUT = 1 << 7, /* its thread has moved the bytes, and waits for no counter */
};

enum { TTG_TRANSACTION_IDS = 16, TTG_UNICAST_VC = 1, TTG_MULTICAST_VC = 4 };

struct ttg_request {
    uint64_t remote; /* a NoC address */
    uint32_t local;
    uint32_t bytes;
    uint32_t value;
    uint32_t site;
    uint32_t origin;        /* the base address of the accessor that gave remote, or 0 */
    uint32_t origin_stride; /* its page size */
    uint16_t destinations;  /* what the kernel passed as num_dests */
    uint8_t kind, flags, noc, vc, transaction;
    uint8_t byte_enables; /* of an inline write */
};
_Static_assert(sizeof(struct ttg_request) == 40, "shared layout changed");

/* What a barrier waits for. The router counts each thread's requests as they reach these stages. */
enum ttg_stage {
    TTG_READS_LANDED,
    TTG_WRITES_SENT,
    TTG_WRITES_LANDED,
    TTG_POSTED_SENT,
    TTG_ATOMICS_LANDED,
    TTG_STAGES,
};

/* A thread has a counter for each NoC, stage and transaction id, and one over all ids. */
enum {
    TTG_ANY_TRANSACTION = TTG_TRANSACTION_IDS,
    TTG_COUNTERS = 2 * TTG_STAGES * (TTG_TRANSACTION_IDS + 1),
};

static inline uint32_t ttg_counter(uint32_t noc, uint32_t stage, uint32_t transaction)
{
    return (transaction * 2 + noc) * TTG_STAGES + stage;
}

/* The stages that a request passes, as a mask of bits. */
static inline uint32_t ttg_request_stages(const struct ttg_request *request)
{
    bool posted = request->flags & TTG_POSTED;
    if (request->kind == TTG_READ)
        return 1U << TTG_READS_LANDED;
    if (request->kind == TTG_INCREMENT)
        return posted ? 0 : 1U << TTG_ATOMICS_LANDED;
    return posted ? 1U << TTG_POSTED_SENT : 1U << TTG_WRITES_SENT | 1U << TTG_WRITES_LANDED;
}
