/* The memory of a node that only the host uses: all of an Ethernet or dispatch core's, and of a worker's what lies
 * below the first free address. */
#pragma once
#include "client/metal/device/layout.h"

enum { TTG_LOGGED_WRITES = 64 };

struct ttg_host_node {
    const struct ttg_mailbox_layout *layout;
    uint32_t bytes;
    uint8_t *memory;
    uint32_t reset;            /* the register */
    bool has_kernel, has_gone; /* since the last launch: it has received a token, and its go word */

    /* The writes outside the mailbox since the last launch, the oldest first. Nothing else tells how long a list of
     * arguments is, or which semaphores there are. */
    struct ttg_low_range writes[TTG_LOGGED_WRITES];
    uint32_t write_count;
};

/* NULL if memory is short. layout must outlive the node. */
struct ttg_host_node *ttg_host_node_new(const struct ttg_mailbox_layout *layout, uint32_t bytes);
void ttg_host_node_free(struct ttg_host_node *node);

/* The range must lie within the node. */
void ttg_host_node_write(struct ttg_host_node *node, uint32_t address, const void *bytes, uint32_t size);
/* The length of the write that began at this address since the last launch, or 0. */
uint32_t ttg_host_node_written(const struct ttg_host_node *node, uint64_t address);
/* The value of a field of the mailbox, or 0 if the release lacks it. */
uint64_t ttg_host_node_field(const struct ttg_host_node *node, enum ttg_layout_item item);

/* Tells the host that the node is idle, and forgets what it was sent. */
void ttg_host_node_finish(struct ttg_host_node *node);
