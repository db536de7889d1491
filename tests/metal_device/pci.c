/* The card on the bus, and the library that a host loads. */
#include <dlfcn.h>
#include <stdlib.h>

#include "client/metal/run/environment.h"
#include "tests/metal_device/host.h"
#include "tests/support/support.h"

#define BAR0 0x100000000ULL
#define TLB_REGISTERS (BAR0 + 0x1FC00000)

Test(pci, each_kind_of_window_leads_where_its_register_says)
{
    static const struct {
        uint32_t arch, number;
        uint64_t low;
        uint64_t start, leads_to;
    } cases[] = {
        {0, 155, 3 | 20 << 16 | 21 << 22, BAR0 + (155 << 20), 3 << 20},
        {0, 157, 3 | 20 << 15 | 21 << 21, BAR0 + (158 << 20), 3 << 21},
        {0, 166, 0xFF | 20 << 12 | 21 << 18, BAR0 + (176 << 20), 0xFF000000},
        {1, 201, 3 | 20ULL << 43 | 21ULL << 49, BAR0 + (201 << 21), 3 << 21},
        {1, 203, 1 | 20ULL << 32 | 21ULL << 38, 0x900000000, 1ULL << 32},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ttg_pci pci;
        ttg_pci_init(&pci, ttg_archs[cases[i].arch]);
        ttg_pci_write_registers(&pci, TLB_REGISTERS + cases[i].number * (cases[i].arch ? 12ULL : 8), &cases[i].low, 8);
        struct ttg_node_address at;
        ASSERT_OK(ttg_pci_follow(&pci, cases[i].start + 0x40, 4, &at));
        cr_assert(at.node.x == 20 && at.node.y == 21 && at.address == cases[i].leads_to + 0x40, "case %zu", i);
        ASSERT_FAILS(ttg_pci_follow(&pci, cases[i].start - 2, 4, &at), TTGRID_INVALID, "not within a TLB window");
    }
}

Test(pci, a_multicast_window_is_refused)
{
    struct ttg_pci pci;
    ttg_pci_init(&pci, ttg_archs[0]);
    ttg_pci_write_registers(&pci, TLB_REGISTERS, &(uint64_t){1ULL << 41}, 8);
    ASSERT_FAILS(ttg_pci_follow(&pci, BAR0, 4, &(struct ttg_node_address){0}), TTGRID_INVALID, "multicast");
}

static void find(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    cr_assert_not_null(symbol, "%s", name);
    memcpy(function, &symbol, sizeof symbol);
}

Test(pci, the_library_is_a_card_with_the_entry_points_of_libttsim_and_no_others)
{
    const char *path = test_build_path("client/metal/device/libttsim.so");
    cr_assert_str_eq(RUN("nm", "-Dj", "--defined-only", path)->out,
                     "libttsim_clock\nlibttsim_exit\nlibttsim_init\nlibttsim_pci_config_rd32\n"
                     "libttsim_pci_mem_rd_bytes\nlibttsim_pci_mem_wr_bytes\nlibttsim_set_pci_dma_mem_callbacks\n"
                     "libttsim_tile_rd_bytes\nlibttsim_tile_wr_bytes\n");
    setenv(TTG_RUN_TREE, test_source_path("tests/metal_device/tree"), 1);
    setenv(TTG_RUN_OPTION "arch", "blackhole", 1);
    void *library = dlopen(path, RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    void (*init)(void), (*end)(void), (*write_bus)(uint64_t, const void *, uint32_t);
    void (*read_tile)(uint32_t, uint32_t, uint64_t, void *, uint32_t);
    uint32_t (*config)(uint32_t, uint32_t), word;
    find(library, "libttsim_init", &init);
    find(library, "libttsim_exit", &end);
    find(library, "libttsim_pci_config_rd32", &config);
    find(library, "libttsim_pci_mem_wr_bytes", &write_bus);
    find(library, "libttsim_tile_rd_bytes", &read_tile);
    init();
    cr_assert(config(0, 0) == 0xB1401E52 && config(1, 0) == UINT32_MAX);
    cr_assert(config(0, 0x18) == 0x20000004 && config(0, 0x24) == 8);
    write_bus(TLB_REGISTERS + 4, &(uint32_t){3 << 11 | 4 << 17}, 4);
    write_bus(BAR0 + 0x2000, &(uint32_t){42}, 4);
    read_tile(3, 4, 0x2000, &word, 4);
    cr_assert_eq(word, 42);
    end();
}
