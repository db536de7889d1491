#include "client/metal/device/bank_tables.h"

#include <string.h>
#include <sys/param.h>

#include "chip/noc_address.h"

enum table { DRAM_NODES, L1_NODES, DRAM_OFFSETS, L1_OFFSETS, TABLES };

static bool is_blackhole(const struct ttg_arch *arch) { return arch->raw_coordinates_below == 0; }

bool ttg_dram_at(const struct ttg_arch *arch, struct ttg_xy at, uint32_t *first_bank)
{
    /* The host also uses a third node of each of Blackhole's channels, which kernels do not. */
    if (is_blackhole(arch)) {
        *first_bank = 4 * (at.x - 17) + (at.y - 12) / 3;
        return (at.x == 17 || at.x == 18) && at.y >= 12 && at.y <= 23;
    }
    const struct ttg_node node = ttg_node_at(&(struct ttg_chip){.arch = arch}, at, 0);
    *first_bank = node.index;
    return node.kind == TTG_NODE_DRAM;
}

static struct ttg_xy node_of_bank(const struct ttg_arch *arch, const uint8_t *table, size_t bank)
{
    uint16_t entry;
    memcpy(&entry, table + bank * sizeof entry, sizeof entry);
    const uint32_t node = is_blackhole(arch) ? entry : (uint32_t)entry >> 4;
    return (struct ttg_xy){node & 63, node >> 6};
}

static uint32_t offset_of_bank(const uint8_t *table, size_t bank)
{
    uint32_t offset;
    memcpy(&offset, table + bank * sizeof offset, sizeof offset);
    return offset;
}

static enum ttgrid_status check_dram(const struct ttg_arch *arch, const uint8_t *const tables[TABLES], uint32_t banks)
{
    if (banks != arch->dram_banks)
        return ttg_invalid("the host has %u DRAM banks, and ttgrid's %s has %u", banks, arch->title, arch->dram_banks);
    for (uint32_t bank = 0, first; bank < banks; bank++)
        if (!ttg_dram_at(arch, node_of_bank(arch, tables[DRAM_NODES], bank), &first) || first > bank ||
            offset_of_bank(tables[DRAM_OFFSETS], bank) != (uint64_t)(bank - first) * arch->dram_bank_bytes)
            return ttg_invalid("the host's DRAM bank %u is not where ttgrid's %s has it", bank, arch->title);
    return TTGRID_OK;
}

static enum ttgrid_status read_l1_banks(const struct ttg_arch *arch, const uint8_t *const tables[TABLES],
                                        uint32_t banks, struct ttg_chip *chip)
{
    struct ttg_xy cores[TTG_MAX_CORES], grid = {0, 0};
    ttg_chip_init(chip, arch, arch->max_grid);
    if (banks > chip->cores)
        return ttg_invalid("the host has %u L1 banks, and ttgrid's %s has at most %u", banks, arch->title, chip->cores);
    for (uint32_t bank = 0; bank < banks; bank++) {
        const struct ttg_node node = ttg_node_at(chip, node_of_bank(arch, tables[L1_NODES], bank), 0);
        if (node.kind != TTG_NODE_CORE || offset_of_bank(tables[L1_OFFSETS], bank) != 0)
            return ttg_invalid("the host's L1 bank %u is not a core that ttgrid's %s has", bank, arch->title);
        cores[bank] = ttg_core_logical(chip, node.index);
        grid = (struct ttg_xy){MAX(grid.x, cores[bank].x + 1), MAX(grid.y, cores[bank].y + 1)};
    }
    bool whole = ttg_chip_init(chip, arch, grid) && chip->cores == banks, listed[TTG_MAX_CORES] = {false};
    for (uint32_t bank = 0; whole && bank < banks; bank++) {
        const uint32_t core = ttg_core_index(chip, cores[bank]);
        whole = !listed[core];
        listed[core] = true;
        chip->core_of_l1_bank[bank] = (uint8_t)core;
        chip->l1_bank_of_core[core] = (uint8_t)bank;
    }
    return whole ? TTGRID_OK : ttg_invalid("the host's L1 banks are not one on each core of a grid");
}

enum ttgrid_status ttg_bank_tables_read(const struct ttg_host_node *node, const struct ttg_arch *arch,
                                        struct ttg_host_grid *grid)
{
    /* Each table is one write. A bank takes four bytes in all of them: two nodes, one for each NoC, or an offset. */
    const uint8_t *tables[TABLES];
    uint32_t banks[TABLES], address = node->layout->items[TTG_AT_BANK_TABLES].address;
    for (enum table table = 0; table < TABLES; table++) {
        const uint32_t bytes = ttg_host_node_written(node, address);
        tables[table] = node->memory + address;
        banks[table] = bytes / 4;
        address += bytes;
    }
    if (banks[L1_NODES] == 0 || banks[DRAM_OFFSETS] != banks[DRAM_NODES] || banks[L1_OFFSETS] != banks[L1_NODES])
        return ttg_invalid("the host's bank tables are not of a kind that ttgrid knows");
    struct ttg_host_grid read = {.first_free = (uint32_t)ttg_host_node_field(node, TTG_AT_FIRST_FREE)};
    if (read.first_free < arch->l1_first_free || read.first_free > arch->l1_bytes)
        return ttg_invalid("the host's free L1 starts at %#x, and ttgrid needs all below %#x: lower worker_l1_size",
                           read.first_free, arch->l1_first_free);
    if (check_dram(arch, tables, banks[DRAM_NODES]) != TTGRID_OK ||
        read_l1_banks(arch, tables, banks[L1_NODES], &read.chip) != TTGRID_OK)
        return TTGRID_INVALID;
    *grid = read;
    return TTGRID_OK;
}
