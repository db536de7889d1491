/* What tt-metal's host does to a board, for the made-up release in tree/. */
#pragma once
#include <string.h>

#include "client/metal/device/board.h"

enum { HOST_GO = 0x100, HOST_BANK_TABLES = 0x9000, HOST_CONFIG = 0x8000, HOST_FIRST_FREE = 0x1C000 };

static const struct ttg_mailbox_layout host_layout = {{
    [TTG_AT_MAILBOX] = {0x100, 96},
    [TTG_AT_BANK_TABLES] = {HOST_BANK_TABLES, 0x800},
    [TTG_AT_GO] = {HOST_GO, 4},
    [TTG_AT_CB_MASK] = {0x108, 8},
    [TTG_AT_CONFIG_BASE] = {0x110, 4},
    [TTG_AT_ENABLES] = {0x114, 4},
    [TTG_AT_TEXT_0] = {0x118, 4},
    [TTG_AT_TEXT_1] = {0x11C, 4},
    [TTG_AT_TEXT_2] = {0x120, 4},
    [TTG_AT_OWN_ARGS_0] = {0x12C, 2},
    [TTG_AT_COMMON_ARGS_0] = {0x12E, 2},
    [TTG_AT_OWN_ARGS_1] = {0x130, 2},
    [TTG_AT_COMMON_ARGS_1] = {0x132, 2},
    [TTG_AT_OWN_ARGS_2] = {0x134, 2},
    [TTG_AT_COMMON_ARGS_2] = {0x136, 2},
    [TTG_AT_SEMAPHORES] = {0x140, 2},
    [TTG_AT_CBS] = {0x142, 2},
    [TTG_AT_KERNEL_ID_0] = {0x144, 2},
    [TTG_AT_KERNEL_ID_1] = {0x146, 2},
    [TTG_AT_KERNEL_ID_2] = {0x148, 2},
    [TTG_AT_CROSS_NODE_BUFFERS] = {0x14E, 2},
    [TTG_AT_FIRST_REMOTE_CB] = {0x150, 1},
    [TTG_AT_SUB_DEVICE_X] = {0x151, 1},
    [TTG_AT_FIRST_FREE] = {0x158, 4},
    [TTG_AT_WATCHER] = {0x15C, 4},
    [TTG_AT_PREFETCHER_PIPES] = {0x152, 2},
    [TTG_AT_RELOAD_TABLE] = {0x154, 4},
}};

/* The tables that a host with this grid writes. Its L1 banks go backward through the cores. */
struct host_tables {
    uint16_t dram_nodes[2 * TTG_MAX_DRAM_BANKS], l1_nodes[2 * TTG_MAX_CORES];
    uint32_t dram_offsets[TTG_MAX_DRAM_BANKS], l1_offsets[TTG_MAX_CORES];
    uint32_t dram_banks, l1_banks, first_free;
};

static inline struct host_tables host_tables(const struct ttg_arch *arch, struct ttg_xy grid)
{
    const uint32_t shift = strcmp(arch->name, "wormhole") == 0 ? 4 : 0;
    struct host_tables tables = {
        .dram_banks = arch->dram_banks, .l1_banks = grid.x * grid.y, .first_free = HOST_FIRST_FREE};
    for (uint32_t bank = 0; bank < tables.dram_banks; bank++) {
        const struct ttg_xy at = arch->dram_nodes[bank].address;
        tables.dram_nodes[bank] = (uint16_t)((at.y << 6 | at.x) << shift);
        tables.dram_offsets[bank] = bank % arch->dram_banks_per_node << 30;
    }
    for (uint32_t bank = 0, core = tables.l1_banks; core-- > 0; bank++)
        tables.l1_nodes[bank] =
            (uint16_t)((arch->virtual_y[core / grid.x] << 6 | arch->virtual_x[core % grid.x]) << shift);
    return tables;
}

static inline enum ttgrid_status host_set(struct ttg_host_board *board, struct ttg_xy node, enum ttg_layout_item item,
                                          uint64_t value)
{
    const struct ttg_low_range field = host_layout.items[item];
    return ttg_board_write(board, (struct ttg_node_address){node, field.address}, &value, field.bytes);
}

/* Sets up the first core, and waits for it. */
static inline enum ttgrid_status host_open(struct ttg_host_board *board, const struct host_tables *tables)
{
    const void *parts[] = {tables->dram_nodes, tables->l1_nodes, tables->dram_offsets, tables->l1_offsets};
    struct ttg_node_address at = {{board->arch->virtual_x[0], board->arch->virtual_y[0]}, HOST_BANK_TABLES};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t size = 4 * (i % 2 ? tables->l1_banks : tables->dram_banks);
        ttg_board_write(board, at, parts[i], size);
        at.address += size;
    }
    host_set(board, at.node, TTG_AT_FIRST_FREE, tables->first_free);
    host_set(board, at.node, TTG_AT_GO, 0x40000000);
    return ttg_board_read(board, (struct ttg_node_address){at.node, HOST_GO}, &(uint32_t){0}, 4);
}

/* A kernel for each data mover, whose token is at 0x400, with room for arguments below 0x100 and for four semaphores
 * above. */
static inline void host_describe_program(struct ttg_host_board *board, struct ttg_xy node)
{
    static const uint32_t fields[][2] = {
        {TTG_AT_CONFIG_BASE, HOST_CONFIG},
        {TTG_AT_ENABLES, 3},
        {TTG_AT_TEXT_0, 0x400},
        {TTG_AT_TEXT_1, 0x400},
        {TTG_AT_KERNEL_ID_0, 1},
        {TTG_AT_KERNEL_ID_1, 2},
        {TTG_AT_SEMAPHORES, 0x100},
        {TTG_AT_CBS, 0x140},
        {TTG_AT_CROSS_NODE_BUFFERS, 0xFF},
        {TTG_AT_PREFETCHER_PIPES, 0xFF},
        {TTG_AT_RELOAD_TABLE, 0},
        {TTG_AT_FIRST_REMOTE_CB, 64},
        {TTG_AT_WATCHER, 2},
        {TTG_AT_SUB_DEVICE_X, 0},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        host_set(board, node, fields[i][0], fields[i][1]);
}
