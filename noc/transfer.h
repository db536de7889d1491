/* Inside the router: a request that has been copied out of its ring, and the steps that it goes through. */
#pragma once
#include "noc/router.h"
#include "noc/target.h"

struct ttg_transfer {
    struct ttg_request request;
    struct ttg_target target;
    uint32_t core, processor, serial;
};

struct ttg_linked_multicast {
    bool open;
    struct ttg_transfer opener;
};

/* Where a processor first issued a request of each kind on one NoC, or 0. */
struct ttg_noc_use {
    uint32_t sites[TTG_REQUEST_KINDS];
};

struct ttg_router {
    struct ttg_issuer {
        _Alignas(64) _Atomic uint32_t taken[TTG_DATA_MOVERS];
        _Atomic bool halted[TTG_DATA_MOVERS];
        struct ttg_linked_multicast links[TTG_NOCS];
        struct ttg_noc_use uses[TTG_NOCS][TTG_DATA_MOVERS];
        struct ttg_traffic traffic;
        pthread_mutex_t history_lock; /* other shares deliver to this core too */
    } issuers[TTG_MAX_CORES];

    const struct ttg_plan *plan;
    struct ttg_findings *findings;
    uint32_t shares;
    _Atomic uint32_t stopped;
    _Atomic bool faulted;
    _Atomic uint64_t bytes;
    _Atomic bool watching;
    _Atomic uint32_t progress;
    _Atomic uint64_t *seen;      /* a bitmap of the transfers that were watched, by their hash */
    struct ttg_shuffle *shuffle; /* or NULL */

    struct ttg_word_history histories[TTG_MAX_CORES];
};

static inline struct ttg_site ttg_transfer_site(const struct ttg_transfer *transfer)
{
    return ttg_site_of(transfer->core, transfer->processor, transfer->request.site);
}

/* Resolves the target and reports what is wrong. Returns false if the transfer must not be carried out. */
bool ttg_transfer_check(struct ttg_router *router, struct ttg_transfer *transfer);

/* Notes that the transfer's processor uses its NoC, and reports a core whose two processors may not share one. */
void ttg_sharing_note(struct ttg_router *router, const struct ttg_transfer *transfer);
void ttg_sharing_judge(struct ttg_router *router, uint32_t core, uint32_t noc);

/* Where the bytes of a read or write come from, or NULL if the request carries them. */
const uint8_t *ttg_transfer_source(const struct ttg_router *router, const struct ttg_transfer *transfer);

/* The other end: for a multicast, that on its nth core. */
uint8_t *ttg_transfer_remote(const struct ttg_plan *plan, const struct ttg_target *target, uint32_t n);

/* For a watched transfer that has not landed yet. */
void ttg_transfer_watch(struct ttg_router *router, const struct ttg_transfer *transfer);

/* A copy of the source for the caller to free, or NULL if memory is short. */
uint8_t *ttg_transfer_snapshot(const struct ttg_router *router, const struct ttg_transfer *transfer,
                               const uint8_t *source);

/* Stores the bytes at every destination, and wakes threads there. source is from above, or a copy taken earlier. */
void ttg_transfer_land(struct ttg_router *router, const struct ttg_transfer *transfer, const uint8_t *source);

/* Counts the transfer as having reached those of its stages that are in the mask. The caller wakes the issuer. */
void ttg_transfer_count(struct ttg_router *router, const struct ttg_transfer *transfer, uint32_t stages);

/* A shuffle holds transfers back for as long as the ordering rules allow. */
struct ttg_shuffle *ttg_shuffle_create(void);
void ttg_shuffle_destroy(struct ttg_shuffle *shuffle);
void ttg_shuffle_hold(struct ttg_router *router, const struct ttg_transfer *transfer);
/* Carries out what the core's barriers are waiting for. */
void ttg_shuffle_serve_barriers(struct ttg_router *router, uint32_t core);
bool ttg_shuffle_release(struct ttg_router *router);
