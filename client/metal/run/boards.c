#include "client/metal/run/boards.h"

#include <inttypes.h>
#include <string.h>

#define WORMHOLE .arch = "wormhole", .metal_arch = "wormhole_b0", .soc_descriptor = "wormhole_b0_80_arch.yaml"
#define BLACKHOLE                                                                                                      \
    .arch = "blackhole", .metal_arch = "blackhole", .soc_descriptor = "blackhole_140_arch.yaml", .type = "p150",       \
    .id = 4402341478400, .ethernet_harvesting = 288, .pcie_harvesting = 2

static const struct ttg_board boards[] = {
    {"n150", WORMHOLE, .grid = {8, 8}, .type = "n150", .id = 72059269368820857, .tensix_harvesting = 512},
    {"n150-whole", WORMHOLE, .grid = {8, 9}, .type = "n150", .id = 72059269368820857},
    {"p150", BLACKHOLE, .grid = {13, 10}},
    {"p150-harvested", BLACKHOLE, .grid = {11, 10}, .tensix_harvesting = 192},
};

const struct ttg_board *ttg_board_for(const struct ttg_arch *arch, struct ttg_xy grid)
{
    const struct ttg_board *chosen = NULL;
    for (const struct ttg_board *board = boards; board < boards + sizeof boards / sizeof *boards; board++) {
        if (strcmp(board->arch, arch->name) != 0 || grid.x > board->grid.x || grid.y > board->grid.y)
            continue;
        if (!chosen || (grid.x == board->grid.x && grid.y == board->grid.y))
            chosen = board;
    }
    return chosen;
}

bool ttg_write_cluster_descriptor(FILE *out, const void *board)
{
    const struct ttg_board *described = board;
    const bool is_wormhole = strcmp(described->arch, "wormhole") == 0;
    fprintf(out,
            "arch: {0: %s}\n"
            "chips: {%s}\n"
            "ethernet_connections: []\n"
            "chips_with_mmio: [{0: 0}]\n"
            "harvesting: {0: {noc_translation: true, harvest_mask: %u, dram_harvesting_mask: 0,\n"
            "                 eth_harvesting_mask: %u, pcie_harvesting_mask: %u%s}}\n"
            "boards: [[{board_id: %" PRIu64 "}, {board_type: %s}, {chips: [0]}]]\n",
            described->metal_arch, is_wormhole ? "0: [0, 0, 0, 0]" : "", described->tensix_harvesting,
            described->ethernet_harvesting, described->pcie_harvesting, is_wormhole ? "" : ", l2cpu_harvesting_mask: 0",
            described->id, described->type);
    return true;
}
