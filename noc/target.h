/* Where a request goes. Pure functions, shared by the router and the analysis. */
#pragma once
#include "chip/noc_address.h"
#include "proto/shared/request.h"

struct ttg_target {
    bool dram;
    bool raw;                /* a core named by physical coordinates */
    uint32_t bank;           /* if dram */
    uint64_t address;        /* in the bank, or in each core's L1 */
    struct ttg_xy physical;  /* of a unicast's node */
    struct ttg_xy low, high; /* the logical rectangle of cores */
    uint32_t skipped;        /* the sender of a multicast without loopback, or TTG_MAX_CORES */
    uint32_t cores;          /* how many store the data */
};

enum ttg_target_fault {
    TTG_TARGET_OK,
    TTG_TARGET_MALFORMED, /* no kernel call makes such a request */
    TTG_TARGET_NO_NODE,
    TTG_TARGET_BAD_CORNER,
    TTG_TARGET_REVERSED,
};

/* Accepts any bytes as a request. It does not check addresses against memory. */
enum ttg_target_fault ttg_target_resolve(const struct ttg_chip *chip, uint32_t issuer,
                                         const struct ttg_request *request, struct ttg_target *target);

/* The nth of target->cores, in row order. */
uint32_t ttg_target_core(const struct ttg_chip *chip, const struct ttg_target *target, uint32_t n);

/* Whether two requests of one core share a channel, on which writes keep their order. */
bool ttg_same_channel(const struct ttg_request *a, const struct ttg_target *a_target, const struct ttg_request *b,
                      const struct ttg_target *b_target);

/* Whether the request stores exactly one aligned word in L1, and so may be a signal. */
static inline bool ttg_is_word_update(const struct ttg_request *request, const struct ttg_target *target)
{
    return request->kind != TTG_READ && !target->dram && request->bytes == 4 && target->address % 4 == 0;
}
