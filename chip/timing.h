/* How long the parts of a chip take. Times are cycles and rates are bytes a cycle. Figures are fitted to the matmuls
 * and transfers of docs/device-time.md, unless another origin is given. */
#pragma once
#include <stdint.h>

struct ttg_timing {
    double clock_ghz; /* documented */

    /* The RISC-V processors. The start, the call and the block are fitted to whole operations. */
    uint32_t kernel_start; /* from the launch to a kernel's first call */
    uint32_t call;         /* a CB, semaphore, barrier or mailbox call that need not wait */
    uint32_t issue_read, issue_write;
    uint32_t page_address;    /* more, if an accessor works out the address */
    double block;             /* a basic block of the kernel's own code */
    double l1_load, l1_store; /* a word, through a pointer; documented for Wormhole */

    /* The NoC */
    uint32_t hop;                       /* documented, as is the link's flit a cycle */
    uint32_t interface;                 /* through the interfaces at both ends of a trip */
    uint32_t buffer_flits;              /* of one virtual channel at a router's input */
    uint32_t queued_commands;           /* packets that a processor can leave with its interface */
    uint32_t queued_responses;          /* reads that a node accepts before it has answered them */
    uint32_t reserve_hop;               /* to reserve a multicast's path, for each hop to its farthest core */
    double l1_write_rate, l1_read_rate; /* of a core's L1, as the source of a write and of a read */

    /* One DRAM bank */
    double dram_rate;
    uint32_t dram_read_latency, dram_write_latency;
    uint32_t dram_read_slot; /* the least that a read occupies the bank for */
    uint32_t dram_burst_bytes;
    uint32_t dram_partial_write;   /* what a write of less than a burst occupies it for; from operations */
    uint32_t dram_partial_rewrite; /* the same, straight after another to that burst */

    /* The Tensix engine. Costs are for one tile unless they are for a call. */
    uint32_t init, dst_handshake; /* the first is fitted to whole operations */
    double unpack_rate;           /* of both unpackers together */
    double math_call;
    double matmul_phase;                /* a tile product takes one for each level of fidelity; documented */
    double matmul_stretch;              /* how much longer than that it takes in a long run */
    double eltwise_phase, reduce_phase; /* derived from the unit's width */
    double move;                        /* assumed */
    double tilize;                      /* from tt-metal's cost table for convolutions */
    double pack_tile, pack_rate, pack_accumulate_rate; /* the rates are documented for Wormhole */
};

extern const struct ttg_timing ttg_wormhole_timing, ttg_blackhole_timing;
