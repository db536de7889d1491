/* The connection to a daemon whose grid is the host's, and the memory that is shared with it. */
#pragma once
#include "client/lib/device.h"

/* Bytes of a bank that are known to have their pages. */
struct ttg_backed_range {
    uint64_t start, end;
};

struct ttg_daemon_link {
    struct ttgrid_settings *options;
    struct ttgrid_device *device; /* NULL until the host has opened the device */
    struct ttg_backed_range dram[TTG_MAX_DRAM_BANKS], l1[TTG_MAX_CORES];
};

/* Keeps the connection if it is sound and has this grid. Otherwise memory starts anew. */
enum ttgrid_status ttg_link_open(struct ttg_daemon_link *link, struct ttg_xy grid);
void ttg_link_close(struct ttg_daemon_link *link);

/* Gives a range of a DRAM bank, or of a core's L1, with pages behind it. The range must lie within the bank. */
enum ttgrid_status ttg_link_reach(struct ttg_daemon_link *link, bool dram, uint32_t bank, uint32_t address,
                                  uint32_t size, uint8_t **bytes);

/* After every launch: has the daemon give back the pages of the buffers that have gone. */
void ttg_link_end_launch(struct ttg_daemon_link *link);
