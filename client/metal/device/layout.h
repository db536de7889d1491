/* Where a release of tt-metal keeps things in a core's low memory. The tree's own headers say so. */
#pragma once
#include "chip/arch.h"
#include "client/lib/status.h"

/* Each item's name, whether every release must have it, and how the probe finds it. LAUNCH is a field of the first
 * launch message, MAILBOX is any other field of the mailbox, and REGION is an address and a size. */
#define TTG_LAYOUT_ITEMS(X)                                                                                            \
    X(MAILBOX, true, "REGION(MEM_MAILBOX_BASE, sizeof(mailboxes_t))")                                                  \
    X(BANK_TABLES, true, "REGION(MEM_BANK_TO_NOC_SCRATCH, MEM_BANK_TO_NOC_SIZE)")                                      \
    X(GO, true, "MAILBOX(go_messages[0])")                                                                             \
    X(FIRST_FREE, true, "MAILBOX(core_info.l1_unreserved_start)")                                                      \
    X(WATCHER, true, "MAILBOX(watcher.enable)")                                                                        \
    X(CONFIG_BASE, true, "LAUNCH(kernel_config_base[0])")                                                              \
    X(SEMAPHORES, true, "LAUNCH(sem_offset[0])")                                                                       \
    X(CBS, true, "LAUNCH(local_cb_offset)")                                                                            \
    X(CB_MASK, true, "LAUNCH(local_cb_mask)")                                                                          \
    X(ENABLES, true, "LAUNCH(enables)")                                                                                \
    X(TEXT_0, true, "LAUNCH(kernel_text_offset[0])")                                                                   \
    X(TEXT_1, true, "LAUNCH(kernel_text_offset[1])")                                                                   \
    X(TEXT_2, true, "LAUNCH(kernel_text_offset[2])")                                                                   \
    X(OWN_ARGS_0, true, "LAUNCH(rta_offset[0].rta_offset)")                                                            \
    X(OWN_ARGS_1, true, "LAUNCH(rta_offset[1].rta_offset)")                                                            \
    X(OWN_ARGS_2, true, "LAUNCH(rta_offset[2].rta_offset)")                                                            \
    X(COMMON_ARGS_0, true, "LAUNCH(rta_offset[0].crta_offset)")                                                        \
    X(COMMON_ARGS_1, true, "LAUNCH(rta_offset[1].crta_offset)")                                                        \
    X(COMMON_ARGS_2, true, "LAUNCH(rta_offset[2].crta_offset)")                                                        \
    X(KERNEL_ID_0, true, "LAUNCH(watcher_kernel_ids[0])")                                                              \
    X(KERNEL_ID_1, true, "LAUNCH(watcher_kernel_ids[1])")                                                              \
    X(KERNEL_ID_2, true, "LAUNCH(watcher_kernel_ids[2])")                                                              \
    X(FIRST_REMOTE_CB, true, "LAUNCH(min_remote_cb_start_index)")                                                      \
    X(SUB_DEVICE_X, false, "LAUNCH(sub_device_origin_x)")                                                              \
    X(SUB_DEVICE_Y, false, "LAUNCH(sub_device_origin_y)")                                                              \
    X(CROSS_NODE_BUFFERS, false, "LAUNCH(cross_node_dfb_offset)")                                                      \
    X(PREFETCHER_PIPES, false, "LAUNCH(prefetcher_pipe_offset)")                                                       \
    X(RELOAD_TABLE, false, "LAUNCH(reload_table_addr)")

enum ttg_layout_item {
#define TTG_ITEM(name, required, probe) TTG_AT_##name,
    TTG_LAYOUT_ITEMS(TTG_ITEM)
#undef TTG_ITEM
        TTG_LAYOUT_ITEM_COUNT
};

struct ttg_low_range {
    uint32_t address, bytes;
};

/* An item that the release lacks has no bytes. All others lie within L1. */
struct ttg_mailbox_layout {
    struct ttg_low_range items[TTG_LAYOUT_ITEM_COUNT];
};

/* Compiles a probe against the tree, unless the folder `cache`, which may be NULL, has its answer. */
enum ttgrid_status ttg_layout_learn(const char *tree, const struct ttg_arch *arch, const char *cache,
                                    struct ttg_mailbox_layout *layout);
