/* The boards that tt-metal can be told it has. */
#pragma once
#include <stdio.h>

#include "chip/arch.h"

struct ttg_board {
    const char *name; /* of its folder */
    const char *arch;
    struct ttg_xy grid; /* what tt-metal leaves for kernels */
    const char *metal_arch, *soc_descriptor, *type;
    uint64_t id;
    uint32_t tensix_harvesting, ethernet_harvesting, pcie_harvesting;
};

/* The board with this grid, else the first whose grid tt-metal can narrow to it. NULL if it fits none. */
const struct ttg_board *ttg_board_for(const struct ttg_arch *arch, struct ttg_xy grid);
/* Writes cluster_descriptor.yaml, without which tt-metal would ask firmware that ttgrid does not model. */
bool ttg_write_cluster_descriptor(FILE *out, const void *board);
