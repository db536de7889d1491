/* Coordinates and page-to-bank maps. */
#include "chip/pages.h"
#include "noc/target.h"
#include "tests/support/support.h"

static struct ttg_chip whole_chip(const char *name)
{
    struct ttg_chip chip;
    const struct ttg_arch *arch = ttg_arch_find(name);
    cr_assert(ttg_chip_init(&chip, arch, arch->default_grid));
    return chip;
}

static struct ttg_chip random_chip(struct test_rng *rng)
{
    struct ttg_chip chip;
    const struct ttg_arch *arch = ttg_archs[test_between(rng, 0, 1)];
    cr_assert(ttg_chip_init(
        &chip, arch, (struct ttg_xy){test_between(rng, 1, arch->max_grid.x), test_between(rng, 1, arch->max_grid.y)}));
    return chip;
}

static void assert_xy(struct ttg_xy got, uint32_t x, uint32_t y)
{
    cr_assert(got.x == x && got.y == y, "(%u,%u), not (%u,%u)", got.x, got.y, x, y);
}

Test(chip, has_the_coordinates_of_silicon)
{
    struct ttg_chip wormhole = whole_chip("wormhole"), blackhole = whole_chip("BLACKHOLE");
    uint32_t core = ttg_core_index(&wormhole, (struct ttg_xy){4, 5});
    assert_xy(ttg_core_virtual(&wormhole, core), 22, 23);
    assert_xy(ttg_core_physical(&wormhole, core), 6, 7);
    assert_xy(ttg_core_virtual(&blackhole, ttg_core_index(&blackhole, (struct ttg_xy){6, 0})), 7, 2);
    assert_xy(ttg_core_virtual(&blackhole, ttg_core_index(&blackhole, (struct ttg_xy){7, 9})), 10, 11);

    /* Wormhole's bank 1 is the upper half of the channel at (0,1), which NoC 1 sees mirrored. */
    cr_assert_eq(ttg_dram_bank_address(wormhole.arch, 1, 0), ttg_noc_address((struct ttg_xy){0, 1}, 0x40000000));
    cr_assert_eq(ttg_dram_bank_address(wormhole.arch, 1, 1), ttg_noc_address((struct ttg_xy){9, 10}, 0x40000000));
}

Test(chip, refuses_a_grid_beyond_its_own)
{
    struct ttg_chip chip;
    cr_assert(ttg_chip_init(&chip, ttg_arch_find("wormhole"), (struct ttg_xy){8, 9}));
    cr_assert_not(ttg_chip_init(&chip, ttg_arch_find("wormhole"), (struct ttg_xy){9, 8}));
    cr_assert_not(ttg_chip_init(&chip, ttg_arch_find("blackhole"), (struct ttg_xy){0, 1}));
}

Test(chip, every_bank_and_core_answers_at_its_address_on_both_nocs)
{
    struct test_rng rng = {1};
    for (int round = 0; round < 40; round++) {
        struct ttg_chip chip = random_chip(&rng);
        struct ttg_request request = {.kind = TTG_READ, .bytes = 32, .noc = (uint8_t)(round % 2)};
        struct ttg_target target;
        for (uint32_t bank = 0; bank < chip.arch->dram_banks; bank++) {
            request.remote = ttg_dram_bank_address(chip.arch, bank, request.noc) + 4096;
            cr_assert_eq(ttg_target_resolve(&chip, 0, &request, &target), TTG_TARGET_OK);
            cr_assert(target.dram && target.bank == bank && target.address == 4096);
        }
        for (uint32_t core = 0; core < chip.cores; core++) {
            /* The bits of a multicast's start corner mean nothing to a unicast. */
            request.remote = ttg_noc_address(ttg_core_virtual(&chip, core), 4096) | 0x123ULL << 48;
            cr_assert_eq(ttg_target_resolve(&chip, 0, &request, &target), TTG_TARGET_OK);
            cr_assert(!target.dram && target.cores == 1 && ttg_target_core(&chip, &target, 0) == core);
            cr_assert_eq(chip.core_of_l1_bank[chip.l1_bank_of_core[core]], core);
        }
    }
}

Test(chip, a_multicast_reaches_its_rectangle_and_the_sender_only_by_loopback)
{
    struct test_rng rng = {2};
    for (int round = 0; round < 300; round++) {
        struct ttg_chip chip = random_chip(&rng);
        struct ttg_xy low = {test_between(&rng, 0, chip.grid.x - 1), test_between(&rng, 0, chip.grid.y - 1)};
        struct ttg_xy high = {test_between(&rng, low.x, chip.grid.x - 1), test_between(&rng, low.y, chip.grid.y - 1)};
        uint32_t sender = test_between(&rng, 0, chip.cores - 1);
        bool loopback = round % 3 == 0;
        uint8_t noc = (uint8_t)(round % 2);
        uint64_t start = ttg_noc_address(ttg_core_virtual(&chip, ttg_core_index(&chip, noc ? high : low)), 0);
        uint64_t end = ttg_noc_address(ttg_core_virtual(&chip, ttg_core_index(&chip, noc ? low : high)), 0);
        struct ttg_request request = {.remote = start << 12 | end,
                                      .kind = TTG_WRITE,
                                      .noc = noc,
                                      .flags = loopback ? TTG_MULTICAST | TTG_LOOPBACK : TTG_MULTICAST};
        struct ttg_target target;
        cr_assert_eq(ttg_target_resolve(&chip, sender, &request, &target), TTG_TARGET_OK);
        uint32_t reached = 0;
        for (uint32_t core = 0; core < chip.cores; core++) {
            struct ttg_xy at = ttg_core_logical(&chip, core);
            if (at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y && (loopback || core != sender))
                cr_assert_eq(ttg_target_core(&chip, &target, reached++), core);
        }
        cr_assert_eq(target.cores, reached);
        request.noc ^= 1;
        cr_assert_eq(ttg_target_resolve(&chip, sender, &request, &target),
                     start == end ? TTG_TARGET_OK : TTG_TARGET_REVERSED);
    }
}

Test(pages, interleave_round_the_banks_at_an_aligned_stride)
{
    struct ttg_chip chip = whole_chip("wormhole");
    struct ttg_page_map map = {.memory = TTG_DRAM_INTERLEAVED, .page_bytes = 100, .pages_high = 5, .pages_wide = 6};
    struct ttg_page_place place = ttg_page_place(&chip, &map, 29);
    cr_assert(place.bank == 5 && place.offset == 256);
    cr_assert_eq(ttg_bank_bytes(&chip, &map), 384);
}

Test(pages, edge_shards_keep_the_full_size)
{
    struct ttg_chip chip = whole_chip("wormhole");
    struct ttg_page_map map = {TTG_L1_SHARDED, 2048, 3, 5, 2, 3, 4, {0, 8, 1, 9}, NULL, NULL};
    struct ttg_page_place place = ttg_page_place(&chip, &map, 9); /* row 1, column 4: shard 1, its page 4 */
    cr_assert(place.bank == 8 && place.offset == 4 * 2048ULL);
    cr_assert_eq(ttg_page_at(&chip, &map, (struct ttg_page_place){8, 5 * 2048ULL}), TTG_SHARD_FILLER);
}

Test(pages, each_has_a_place_of_its_own_that_leads_back_to_it)
{
    struct test_rng rng = {3};
    for (int round = 0; round < 300; round++) {
        struct ttg_chip chip = random_chip(&rng);
        struct ttg_page_map map = {(enum ttg_memory)(round % 3),
                                   test_between(&rng, 1, 4096),
                                   test_between(&rng, 1, 20),
                                   test_between(&rng, 1, 20),
                                   test_between(&rng, 1, 8),
                                   test_between(&rng, 1, 8),
                                   test_between(&rng, 1, chip.cores),
                                   {0},
                                   NULL,
                                   NULL};
        for (uint32_t i = 0; i < map.core_count; i++)
            map.cores[i] = chip.core_of_l1_bank[i];
        bool all_hold = true;
        for (uint32_t page = 0; page < ttg_page_count(&map); page++) {
            struct ttg_page_place place = ttg_page_place(&chip, &map, page);
            all_hold &= ttg_has_bank(&map, place.bank) && place.offset % TTG_L1_ALIGNMENT == 0 &&
                        ttg_page_at(&chip, &map, place) == page;
            place.offset += map.page_bytes - 1;
            all_hold &= place.offset < ttg_bank_bytes(&chip, &map) && ttg_page_at(&chip, &map, place) == page;
        }
        cr_assert(all_hold, "round %d", round);
    }
}
