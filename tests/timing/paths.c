#include <stdio.h>

#include "noc/path.h"
#include "tests/support/support.h"

/* Each link between routers, as the node that it leads to. */
static const char *nodes_of(const struct ttg_arch *arch, const struct ttg_path *path)
{
    const char *text = "";
    for (uint32_t i = 0; i < path->count; i++) {
        struct ttg_link link = ttg_link_at(path->steps[i].link);
        struct ttg_xy end = ttg_link_end(arch, link);
        if (link.port == TTG_PORT_X || link.port == TTG_PORT_Y)
            text = test_format("%s%s%u,%u", text, *text ? " " : "", end.x, end.y);
    }
    return text;
}

static const char *route(uint32_t noc, struct ttg_xy from, struct ttg_xy to)
{
    struct ttg_path path;
    ttg_unicast_path(ttg_arch_find("wormhole"), noc, from, to, &path);
    cr_assert_eq(path.hops, ttg_unicast_hops(ttg_arch_find("wormhole"), noc, from, to));
    return nodes_of(ttg_arch_find("wormhole"), &path);
}

static const char *tree(uint32_t noc, struct ttg_xy from, struct ttg_xy low, struct ttg_xy high)
{
    struct ttg_path path;
    ttg_multicast_path(ttg_arch_find("wormhole"), noc, from, low, high, &path);
    return nodes_of(ttg_arch_find("wormhole"), &path);
}

#define AT(x, y) ((struct ttg_xy){x, y})

Test(paths, noc_0_goes_along_x_and_then_y_and_wraps)
{
    cr_assert_str_eq(route(0, AT(1, 1), AT(3, 2)), "2,1 3,1 3,2");
    cr_assert_str_eq(route(0, AT(8, 10), AT(0, 1)), "9,10 0,10 0,11 0,0 0,1");
    cr_assert_str_eq(route(0, AT(4, 4), AT(4, 4)), "");
}

Test(paths, noc_1_goes_back_along_y_and_then_x)
{
    cr_assert_str_eq(route(1, AT(3, 2), AT(1, 1)), "3,1 2,1 1,1");
    cr_assert_str_eq(route(1, AT(1, 1), AT(9, 11)), "1,0 1,11 0,11 9,11");
}

Test(paths, a_tree_has_a_trunk_along_y_and_a_branch_in_each_row)
{
    cr_assert_str_eq(tree(0, AT(1, 1), AT(3, 2), AT(4, 3)), "2,1 3,1 3,2 4,2 3,3 4,3");
    cr_assert_str_eq(tree(1, AT(4, 3), AT(3, 2), AT(4, 3)), "3,3 4,2 3,2");
    cr_assert_str_eq(tree(0, AT(2, 1), AT(1, 1), AT(3, 1)), "3,1 4,1 5,1 6,1 7,1 8,1 9,1 0,1 1,1");
}

static bool reaches_each_node_once(const struct ttg_arch *arch, struct ttg_xy from, struct ttg_xy low,
                                   struct ttg_xy high, uint32_t noc)
{
    struct ttg_path path;
    ttg_multicast_path(arch, noc, from, low, high, &path);
    uint32_t reached[TTG_MAX_TORUS_Y][TTG_MAX_TORUS_X] = {0};
    bool sound = true;
    for (uint32_t i = 0; i < path.count; i++) {
        struct ttg_link link = ttg_link_at(path.steps[i].link);
        struct ttg_xy end = ttg_link_end(arch, link);
        sound &= i == 0 || reached[link.from.y][link.from.x];
        sound &= reached[end.y][end.x]++ == 0;
    }
    for (uint32_t y = low.y; y <= high.y; y++)
        for (uint32_t x = low.x; x <= high.x; x++)
            sound &= reached[y][x] == 1;
    return sound;
}

Test(paths, every_tree_is_connected_and_covers_its_rectangle)
{
    struct test_rng rng = {7};
    for (uint32_t trial = 0; trial < 2000; trial++) {
        const struct ttg_arch *arch = ttg_archs[trial % 2];
        struct ttg_xy last = {arch->torus.x - 1, arch->torus.y - 1};
        struct ttg_xy from = {test_between(&rng, 0, last.x), test_between(&rng, 0, last.y)};
        struct ttg_xy low = {test_between(&rng, 0, last.x), test_between(&rng, 0, last.y)};
        struct ttg_xy high = {test_between(&rng, low.x, last.x), test_between(&rng, low.y, last.y)};
        cr_assert(reaches_each_node_once(arch, from, low, high, trial / 2 % 2), "trial %u", trial);
    }
}
