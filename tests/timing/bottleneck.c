/* The sentence on the bottleneck, for programs that run on a real daemon. */
#include <stdlib.h>
#include <string.h>

#include "tests/timing/bench.h"

/* The body starts on line 7, and is done 50 times in a section of DST. */
static const char *estimate_of(const char *body)
{
    struct ttgrid_program *program = test_program();
    test_kernel(program, "compute.cpp", TTGRID_COMPUTE, CORES(0, 0, 0, 0),
                test_format("#include \"api/compute/eltwise_binary.h\"\n"
                            "#include \"api/compute/eltwise_unary/exp.h\"\n"
                            "void kernel_main() {\n"
                            "    binary_op_init_common(0, 0, 1); sub_tiles_init(0, 0); exp_tile_init<true>();\n"
                            "    cb_reserve_back(0, 1); cb_push_back(0, 1); cb_wait_front(0, 1);\n"
                            "    for (int i = 0; i < 50; i++) { tile_regs_acquire();\n"
                            "        %s\n"
                            "        tile_regs_commit(); tile_regs_wait(); tile_regs_release(); }\n"
                            "    cb_pop_front(0, 1);\n"
                            "}\n",
                            body));
    for (uint32_t cb = 0; cb < 2; cb++) {
        ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 2048, NULL);
        ttgrid_program_add_cb_format(program, cb, TTGRID_BFLOAT16, 2048);
    }
    struct ttgrid_result *result =
        test_run(test_device("wormhole", "1x1"), program, OPTIONS("time", "true", "check", "false"));
    test_assert_clean(result);
    return ttgrid_result_render(result, TTGRID_AS_TIMING);
}

static long percent_after(const char *text, const char *words)
{
    cr_assert_not_null(strstr(text, words), "no \"%s\" in %s", words, text);
    return strtol(strstr(text, words) + strlen(words), NULL, 10);
}

/* As in attention. A pair of tiles takes 79 cycles to unpack, but the unpackers do that during the 128 of exp. */
Test(bottleneck, unpacking_that_hides_behind_the_sfpu_is_not_blamed)
{
    const char *text = estimate_of("for (int t = 0; t < 4; t++) { sub_tiles(0, 0, 0, 0, t);\n"
                                   "exp_tile<true>(t); }");
    cr_assert_gt(percent_after(text, "The SFPU is the limit: that is "), 75, "%s", text);
    cr_assert_not_null(strstr(text, "above all at compute.cpp:8.\n"), "%s", text);
}

Test(bottleneck, the_costliest_line_is_named_even_if_another_unit_has_more_in_all)
{
    const char *text = estimate_of("for (int t = 0; t < 4; t++) sub_tiles(0, 0, 0, 0, t);\n"
                                   "sub_tiles_init(0, 0); for (int t = 0; t < 4; t++) sub_tiles(0, 0, 0, 0, t);\n"
                                   "sub_tiles_init(0, 0); for (int t = 0; t < 4; t++) sub_tiles(0, 0, 0, 0, t);\n"
                                   "for (int t = 0; t < 4; t++) exp_tile<true>(t);");
    const long in_all = percent_after(text, "The unpackers are the limit: that is ");
    const long one_line = percent_after(text, "but the largest single part is SFPU at compute.cpp:10, with ");
    cr_assert(in_all > one_line && one_line > 25, "%s", text);
}
