/* Learning a release's layout from its headers. */
#include <stdlib.h>

#include "tests/metal_device/host.h"
#include "tests/support/support.h"

static const char *copy_tree(void)
{
    cr_assert_eq(RUN("cp", "-r", test_source_path("tests/metal_device/tree"), "a tree")->status, 0);
    return test_path("a tree");
}

static void edit(const char *expression)
{
    cr_assert_eq(RUN("sed", "-i", expression, "a tree/tt_metal/hw/inc/hostdev/dev_msgs.h")->status, 0);
}

Test(layout, comes_from_the_headers_and_is_kept_until_they_change)
{
    const char *tree = copy_tree(), *cache = test_path("");
    struct ttg_mailbox_layout layout;
    ASSERT_OK(ttg_layout_learn(tree, ttg_archs[0], cache, &layout));
    cr_assert_arr_eq(&layout, &host_layout, sizeof layout);

    setenv("TTGRID_CXX", "no-such-compiler", 1);
    layout = (struct ttg_mailbox_layout){0};
    ASSERT_OK(ttg_layout_learn(tree, ttg_archs[0], cache, &layout));
    cr_assert_arr_eq(&layout, &host_layout, sizeof layout);
    edit("s/0x9000/0x9400/");
    ASSERT_FAILS(ttg_layout_learn(tree, ttg_archs[0], cache, &layout), TTGRID_UNAVAILABLE, "cannot run a C++ compiler");

    unsetenv("TTGRID_CXX");
    ASSERT_OK(ttg_layout_learn(tree, ttg_archs[0], cache, &layout));
    cr_assert_eq(layout.items[TTG_AT_BANK_TABLES].address, 0x9400);
}

Test(layout, is_the_same_from_clang)
{
    if (RUN("sh", "-c", "command -v clang++-19")->status != 0)
        cr_skip_test("clang++-19 is not installed");
    setenv("TTGRID_CXX", "clang++-19", 1);
    struct ttg_mailbox_layout layout;
    ASSERT_OK(ttg_layout_learn(test_source_path("tests/metal_device/tree"), ttg_archs[0], NULL, &layout));
    cr_assert_arr_eq(&layout, &host_layout, sizeof layout);
}

Test(layout, of_an_unknown_kind_is_refused_with_what_differs)
{
    const char *tree = copy_tree();
    struct ttg_mailbox_layout layout;
    edit("s/local_cb_mask/buffer_mask/");
    ASSERT_FAILS(ttg_layout_learn(tree, ttg_archs[1], NULL, &layout), TTGRID_INVALID, "local_cb_mask");
    edit("s/RUN_MSG_GO = 0x80/RUN_MSG_GO = 0x81/");
    ASSERT_FAILS(ttg_layout_learn(tree, ttg_archs[1], NULL, &layout), TTGRID_INVALID, "static assertion");
}
