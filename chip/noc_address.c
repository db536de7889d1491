#include "chip/noc_address.h"

/* Converts between the coordinates of NoC 0 and those of noc, in either direction. */
static struct ttg_xy mirror_if_raw(const struct ttg_arch *arch, struct ttg_xy at, uint32_t noc)
{
    if (noc == 1 && at.x < arch->raw_coordinates_below)
        at.x = arch->torus.x - 1 - at.x;
    if (noc == 1 && at.y < arch->raw_coordinates_below)
        at.y = arch->torus.y - 1 - at.y;
    return at;
}

uint64_t ttg_dram_bank_address(const struct ttg_arch *arch, uint32_t bank, uint32_t noc)
{
    const struct ttg_dram_node *node = &arch->dram_nodes[arch->dram_bank_node[noc][bank]];
    return ttg_noc_address(mirror_if_raw(arch, node->address, noc),
                           (uint64_t)(bank - node->first_bank) * arch->dram_bank_bytes);
}

/* Returns count if no line has that coordinate. */
static uint32_t logical_line(const uint8_t *lines, uint32_t count, uint32_t coordinate)
{
    uint32_t line = 0;
    while (line < count && lines[line] != coordinate)
        line++;
    return line;
}

struct ttg_node ttg_node_at(const struct ttg_chip *chip, struct ttg_xy at, uint32_t noc)
{
    const struct ttg_arch *arch = chip->arch;
    bool raw = at.x < arch->raw_coordinates_below && at.y < arch->raw_coordinates_below;
    at = mirror_if_raw(arch, at, noc);
    struct ttg_xy logical = {
        logical_line(raw ? arch->physical_x : arch->virtual_x, chip->grid.x, at.x),
        logical_line(raw ? arch->physical_y : arch->virtual_y, chip->grid.y, at.y),
    };
    if (logical.x < chip->grid.x && logical.y < chip->grid.y) {
        struct ttg_xy physical = {arch->physical_x[logical.x], arch->physical_y[logical.y]};
        return (struct ttg_node){TTG_NODE_CORE, ttg_core_index(chip, logical), physical, raw};
    }
    for (uint32_t i = 0; i < arch->dram_node_count; i++) {
        const struct ttg_dram_node *node = &arch->dram_nodes[i];
        if (node->address.x == at.x && node->address.y == at.y)
            return (struct ttg_node){TTG_NODE_DRAM, node->first_bank, node->physical, raw};
    }
    return (struct ttg_node){.kind = TTG_NODE_NONE, .raw = raw};
}

struct ttg_dram_place ttg_dram_place(const struct ttg_arch *arch, struct ttg_node node, uint64_t address)
{
    struct ttg_dram_place place = {node.index, address};
    for (uint32_t i = 1; i < arch->dram_banks_per_node && place.address >= arch->dram_bank_bytes; i++)
        place = (struct ttg_dram_place){place.bank + 1, place.address - arch->dram_bank_bytes};
    return place;
}
