/* One chip, as tt-metal's host reads and writes it. It serves one thread at a time. */
#pragma once
#include "client/metal/device/captures.h"
#include "client/metal/device/pci.h"

enum { TTG_NODE_COORDINATES = 64 };

struct ttg_host_board {
    const struct ttg_arch *arch;
    struct ttg_mailbox_layout layout;
    struct ttg_pci pci;
    struct ttg_host_node *nodes[TTG_NODE_COORDINATES][TTG_NODE_COORDINATES]; /* by y and x, once touched */
    struct ttg_host_grid grid;         /* it has no cores until the host has opened the device */
    struct ttg_host_node *just_set_up; /* a core whose bank tables are still to be read */
    uint32_t cores_sent, cores_gone;   /* of the launch that is arriving */
    struct ttg_host_launcher launcher;
    struct ttg_captures captures;
};

/* Takes options and builds over, whatever the result. NULL if memory is short. */
struct ttg_host_board *ttg_board_new(const struct ttg_arch *arch, const struct ttg_mailbox_layout *layout,
                                     struct ttgrid_settings *options, struct ttg_metal_builds *builds);
void ttg_board_free(struct ttg_host_board *board);

/* The write that completes a launch runs it. After any failure the board is idle, and can be used again. */
enum ttgrid_status ttg_board_write(struct ttg_host_board *board, struct ttg_node_address at, const void *bytes,
                                   uint32_t size);
enum ttgrid_status ttg_board_read(struct ttg_host_board *board, struct ttg_node_address at, void *bytes, uint32_t size);

/* The same at an address of the bus. */
enum ttgrid_status ttg_board_write_bus(struct ttg_host_board *board, uint64_t address, const void *bytes,
                                       uint32_t size);
enum ttgrid_status ttg_board_read_bus(struct ttg_host_board *board, uint64_t address, void *bytes, uint32_t size);

/* Whether that node is a core of the open device's grid. */
bool ttg_board_has_worker(const struct ttg_host_board *board, struct ttg_xy node);

enum ttgrid_status ttg_board_capture(struct ttg_host_board *board, enum ttg_capture_call call, uint32_t trace);

/* The whole text of the failure that the last call returned. */
const char *ttg_board_failure(const struct ttg_host_board *board);
