/* One core's part of a program, decoded from its launch message and from what the host wrote with it. */
#pragma once
#include "client/metal/device/node.h"
#include "proto/shared/finding.h"

/* It points into the node, and is valid until the host next writes there. */
struct ttg_host_args {
    const uint32_t *words;
    uint32_t count;
    uint32_t offset; /* in the launch message */
};

struct ttg_host_kernel {
    const uint8_t *token; /* NULL if the processor is idle */
    uint32_t token_bytes;
    uint32_t id; /* kernels with different ids are different ones, even if they share a token */
    struct ttg_host_args own, common;
};

/* As the host writes it. */
struct ttg_host_cb {
    uint32_t address, bytes, pages, page_bytes;
};

struct ttg_core_launch {
    struct ttg_host_kernel kernels[TTG_PROCESSORS];
    struct ttg_host_cb cbs[TTG_MAX_CBS]; /* one that the core lacks has no bytes */
    uint32_t semaphore_mask, semaphores[TTG_SEMAPHORES];
};

/* Refuses, by name, a launch that needs what ttgrid lacks. */
enum ttgrid_status ttg_core_launch_read(const struct ttg_host_node *node, const struct ttg_arch *arch,
                                        struct ttg_core_launch *launch);

/* A missing list of arguments has the offset of the first real one. This takes that list from the kernels that, judging
 * by the whole program, cannot have it. The others keep it, as they could read it on a chip. */
void ttg_settle_args(struct ttg_core_launch *launches, uint32_t cores);

bool ttg_same_args(struct ttg_host_args a, struct ttg_host_args b);
