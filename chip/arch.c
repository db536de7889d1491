#include "chip/arch.h"

#include <stddef.h>
#include <strings.h>

/* Two banks share a channel, which answers at three nodes. The first twelve are in bank order. */
static const struct ttg_dram_node wormhole_dram[] = {
    {{0, 11}, {0, 11}, 0}, {{0, 1}, {0, 1}, 0},  {{0, 5}, {0, 5}, 2},  {{0, 7}, {0, 7}, 2}, {{5, 1}, {5, 1}, 4},
    {{5, 11}, {5, 11}, 4}, {{5, 2}, {5, 2}, 6},  {{5, 9}, {5, 9}, 6},  {{5, 8}, {5, 8}, 8}, {{5, 3}, {5, 3}, 8},
    {{5, 5}, {5, 5}, 10},  {{5, 7}, {5, 7}, 10}, {{0, 0}, {0, 0}, 0},  {{0, 6}, {0, 6}, 2}, {{5, 0}, {5, 0}, 4},
    {{5, 10}, {5, 10}, 6}, {{5, 4}, {5, 4}, 8},  {{5, 6}, {5, 6}, 10},
};

static const struct ttg_arch wormhole = {
    .name = "wormhole",
    .title = "Wormhole",
    .torus = {10, 12},
    .default_grid = {8, 8},
    .max_grid = {8, 9},
    .physical_x = {1, 2, 3, 4, 6, 7, 8, 9},
    .physical_y = {1, 2, 3, 4, 5, 7, 8, 9, 10},
    .virtual_x = {18, 19, 20, 21, 22, 23, 24, 25},
    .virtual_y = {18, 19, 20, 21, 22, 23, 24, 25, 26},
    .raw_coordinates_below = 16,
    .l1_bytes = 1499136,
    .l1_first_free = 103712,
    .cbs = 32,
    .data_movement_local_bytes = 4096,
    .compute_local_bytes = 2048,
    .firmware_local_bytes = {0x6A0, 0x690, 0x420, 0x20, 0x420},
    .dram_banks = 12,
    .dram_bank_bytes = 1U << 30,
    .dram_banks_per_node = 2,
    .dram_first_free = 32,
    .dram_alignment = 32,
    .dram_node_count = sizeof wormhole_dram / sizeof wormhole_dram[0],
    .dram_nodes = wormhole_dram,
    .dram_bank_node = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}},
    .flit_bytes = 32,
    .max_packet_bytes = 8192,
    .matmul_pairs_lines = true,
    .accumulate_defect = true,
    .mad = TTG_MAD_WORMHOLE,
    .timing = &ttg_wormhole_timing,
};

/* The nodes that tt-metal uses on NoC 0, in bank order, then those for NoC 1. */
static const struct ttg_dram_node blackhole_dram[] = {
    {{17, 14}, {0, 11}, 0}, {{17, 15}, {0, 2}, 1},  {{17, 18}, {0, 9}, 2}, {{17, 21}, {0, 5}, 3},
    {{18, 14}, {9, 11}, 4}, {{18, 17}, {9, 3}, 5},  {{18, 20}, {9, 8}, 6}, {{18, 23}, {9, 6}, 7},
    {{17, 13}, {0, 1}, 0},  {{17, 16}, {0, 10}, 1}, {{17, 19}, {0, 4}, 2}, {{17, 22}, {0, 7}, 3},
    {{18, 13}, {9, 1}, 4},  {{18, 16}, {9, 10}, 5}, {{18, 19}, {9, 4}, 6}, {{18, 22}, {9, 7}, 7},
};

static const struct ttg_arch blackhole = {
    .name = "blackhole",
    .title = "Blackhole",
    .torus = {17, 12},
    .default_grid = {13, 10},
    .max_grid = {13, 10},
    .physical_x = {1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15},
    .physical_y = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
    .virtual_x = {1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15},
    .virtual_y = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
    .raw_coordinates_below = 0,
    .l1_bytes = 1572864,
    .l1_first_free = 111104,
    .cbs = 64,
    .data_movement_local_bytes = 8192,
    .compute_local_bytes = 4096,
    .firmware_local_bytes = {0xC20, 0xC10, 0x820, 0x20, 0x820},
    .dram_banks = 8,
    .dram_bank_bytes = 4278190080U,
    .dram_banks_per_node = 1,
    .dram_first_free = 64,
    .dram_alignment = 64,
    .dram_node_count = sizeof blackhole_dram / sizeof blackhole_dram[0],
    .dram_nodes = blackhole_dram,
    .dram_bank_node = {{0, 1, 2, 3, 4, 5, 6, 7}, {8, 9, 10, 11, 12, 13, 14, 15}},
    .flit_bytes = 64,
    .max_packet_bytes = 16384,
    .one_packer = true,
    .has_fp8 = true,
    .implied_formats = true,
    .narrow_fast_tilize = true,
    .mad = TTG_MAD_BLACKHOLE,
    .timing = &ttg_blackhole_timing,
};

const struct ttg_arch *const ttg_archs[] = {&wormhole, &blackhole, NULL};

const struct ttg_arch *ttg_arch_find(const char *name)
{
    for (const struct ttg_arch *const *arch = ttg_archs; *arch; arch++)
        if (strcasecmp((*arch)->name, name) == 0)
            return *arch;
    return NULL;
}

/* tt-metal shuffles its L1 banks too, so a kernel that assumes an order fails here as it would there. */
static void shuffle_l1_banks(struct ttg_chip *chip)
{
    uint64_t state = 1;
    for (uint32_t core = 0; core < chip->cores; core++) {
        state = state * 16807 % 2147483647;
        uint32_t bank = (uint32_t)(state % (core + 1));
        chip->core_of_l1_bank[core] = chip->core_of_l1_bank[bank];
        chip->core_of_l1_bank[bank] = (uint8_t)core;
    }
    for (uint32_t bank = 0; bank < chip->cores; bank++)
        chip->l1_bank_of_core[chip->core_of_l1_bank[bank]] = (uint8_t)bank;
}

bool ttg_chip_init(struct ttg_chip *chip, const struct ttg_arch *arch, struct ttg_xy grid)
{
    if (grid.x == 0 || grid.y == 0 || grid.x > arch->max_grid.x || grid.y > arch->max_grid.y)
        return false;
    *chip = (struct ttg_chip){.arch = arch, .grid = grid, .cores = grid.x * grid.y};
    shuffle_l1_banks(chip);
    return true;
}

struct ttg_xy ttg_core_virtual(const struct ttg_chip *chip, uint32_t core)
{
    struct ttg_xy logical = ttg_core_logical(chip, core);
    return (struct ttg_xy){chip->arch->virtual_x[logical.x], chip->arch->virtual_y[logical.y]};
}

struct ttg_xy ttg_core_physical(const struct ttg_chip *chip, uint32_t core)
{
    struct ttg_xy logical = ttg_core_logical(chip, core);
    return (struct ttg_xy){chip->arch->physical_x[logical.x], chip->arch->physical_y[logical.y]};
}
