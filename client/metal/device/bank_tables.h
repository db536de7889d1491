/* What the host tells each core when it opens the device: the grid, the order of the L1 banks, and where free L1
 * starts. */
#pragma once
#include "client/metal/device/node.h"

struct ttg_host_grid {
    struct ttg_chip chip; /* with the host's order of L1 banks */
    uint32_t first_free;
};

/* Reads them from a core that has just been set up. DRAM banks must lie where ttgrid has them. */
enum ttgrid_status ttg_bank_tables_read(const struct ttg_host_node *node, const struct ttg_arch *arch,
                                        struct ttg_host_grid *grid);

/* Whether DRAM answers at these coordinates, and the first bank there. */
bool ttg_dram_at(const struct ttg_arch *arch, struct ttg_xy at, uint32_t *first_bank);
