/* The 64-bit NoC address: 36 bits of local address, the target or end corner, then a multicast's start corner. */
#pragma once
#include "chip/arch.h"

static inline uint64_t ttg_noc_local(uint64_t address) { return address & ((1ULL << 36) - 1); }

static inline struct ttg_xy ttg_noc_target(uint64_t address)
{
    return (struct ttg_xy){(uint32_t)(address >> 36) & 63, (uint32_t)(address >> 42) & 63};
}

static inline struct ttg_xy ttg_noc_start(uint64_t address) { return ttg_noc_target(address >> 12); }

static inline uint64_t ttg_noc_address(struct ttg_xy node, uint64_t local)
{
    return (uint64_t)node.y << 42 | (uint64_t)node.x << 36 | local;
}

/* The address of a DRAM bank's first byte on this NoC. */
uint64_t ttg_dram_bank_address(const struct ttg_arch *arch, uint32_t bank, uint32_t noc);

struct ttg_node {
    enum { TTG_NODE_NONE, TTG_NODE_CORE, TTG_NODE_DRAM } kind;
    uint32_t index; /* the core, or the first bank that answers there */
    struct ttg_xy physical;
    bool raw; /* it was named by untranslated coordinates */
};

/* What answers at coordinates taken from an address on this NoC. */
struct ttg_node ttg_node_at(const struct ttg_chip *chip, struct ttg_xy at, uint32_t noc);

struct ttg_dram_place {
    uint32_t bank;
    uint64_t address; /* may be beyond the bank's end */
};

/* Several banks may answer at one node, each above the other. */
struct ttg_dram_place ttg_dram_place(const struct ttg_arch *arch, struct ttg_node node, uint64_t address);
