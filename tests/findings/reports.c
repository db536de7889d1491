/* How findings are printed, suppressed and documented. */
#include <string.h>

#include "tests/findings/rig.h"

static void expect_text(const char *text, const char *part)
{
    cr_expect_not_null(strstr(text, part), "no \"%s\" in:\n%s", part, text);
}

Test(reports, read_like_a_compilers)
{
    const struct scenario *scenario = scenario_named("transfers.c", "push_without_barrier");
    const char *text = ttgrid_result_render(rig_run(scenario, OPTIONS(NULL)), TTGRID_AS_TEXT);
    expect_text(text, test_format("kernels/transfers.c:%u: error: ", scenario->blamed));
    expect_text(text, test_format("[noc-read-early]\n%5u |             cb_push_back(CB_A, 1);", scenario->blamed));
    expect_text(text, "on RISCV_1 of core (0,0)\n");
    expect_text(text, test_format("kernels/transfers.c:%u: note: ", scenario->parties[0]));
    expect_text(text, "Add noc_async_read_barrier");
}

static bool has_usual_fix(const char *file, const char *name)
{
    return strstr(ttgrid_result_render(rig_run(scenario_named(file, name), OPTIONS(NULL)), TTGRID_AS_TEXT),
                  "usual fix");
}

Test(reports, leave_out_advice_that_does_not_fit)
{
    cr_expect(has_usual_fix("addresses.c", "page_past_the_tensor"));
    cr_expect_not(has_usual_fix("addresses.c", "index_past_a_buffer"), "no count of pages is at fault");
    cr_expect_not(has_usual_fix("transfers.c", "push_without_barrier"), "the message has its own");
}

Test(reports, are_suppressed_by_code_and_file)
{
    static const struct {
        const char *suppression;
        enum ttgrid_status status;
    } cases[] = {
        {"noc-source-reused", TTGRID_OK},
        {"NOC_Source_Reused:transfers.c", TTGRID_OK},
        {"l1-race,noc-source-reused:kernels/transfers.c", TTGRID_OK},
        {"noc-source-reused:fers.c", TTGRID_FAULT},
        {"noc-source-reused:movers.h", TTGRID_FAULT},
        {"l1-race", TTGRID_FAULT},
        {"no-such-code", TTGRID_INVALID},
    };
    const struct scenario *scenario = scenario_named("transfers.c", "pop_without_flush");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        struct ttgrid_settings *options = OPTIONS(NULL);
        ttgrid_set(options, "suppress", cases[i].suppression);
        struct ttgrid_result *result = cases[i].status == TTGRID_INVALID
                                           ? test_run(rig_for(scenario)->device, test_program(), options)
                                           : rig_run(scenario, options);
        cr_expect_eq(ttgrid_result_status(result), cases[i].status, "%s", cases[i].suppression);
    }
    const struct scenario *hang = scenario_named("buffers.c", "push_forgotten");
    expect_verdict(hang, rig_run(hang, OPTIONS("suppress", "cb-starved")));
}

static struct ttgrid_result *run_with_buffers(struct ttgrid_device *device, const uint32_t *kibibytes, size_t count)
{
    struct ttgrid_program *program = test_program();
    for (uint32_t i = 0; i < count; i++) {
        ttgrid_program_add_cb(program, CORES(0, 0, 1, 0), kibibytes[i] * 1024, NULL);
        ttgrid_program_add_cb_format(program, i, TTGRID_BFLOAT16, 1024);
        ASSERT_OK(ttgrid_program_add_cb_format(program, 16 + i, TTGRID_FLOAT32, 1024));
    }
    return test_run(device, program, NULL);
}

Test(reports, name_the_largest_users_of_a_full_l1)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    uint32_t room = (uint32_t)ttgrid_device_get(device, TTGRID_L1_FREE) / 1024;
    test_assert_clean(run_with_buffers(device, DIMS(room - 1000, 1000)));
    struct ttgrid_result *result = run_with_buffers(device, DIMS(2, 500, 400, 600));
    const struct ttgrid_finding *finding = test_finding(result, "l1-overflow");
    expect_text(ttgrid_finding_message(finding), test_format("needs %u KiB more", 1502 - room));
    expect_text(ttgrid_finding_message(finding), "CB 3 (600 KiB), CB 1 (500 KiB) and CB 2 (400 KiB).");
    cr_expect(ttgrid_finding_core_at(finding, 1, NULL) && !ttgrid_result_finding_at(result, 1),
              "both cores share one entry");
    expect_text(ttgrid_result_render(result, TTGRID_AS_TEXT), "CB 0, 2 pages of 1024 bytes");
}

Test(reports, have_a_page_that_is_current)
{
    cr_assert(strcmp(RUN(test_build_path("tests/findings/manual"))->out,
                     test_read_file(test_source_path("docs/findings.md"), NULL)) == 0,
              "run: build/tests/findings/manual > docs/findings.md");
}

Test(reports, count_globals_against_local_memory)
{
    static const char kernel[] = "#include \"ttgrid/compute.h\"\n"
                                 "static volatile uint32_t counts[200];\n"
                                 "void kernel_main(void) {\n"
                                 "    static const uint16_t table[128] = {1, 2, 3};\n"
                                 "    counts[0] = table[get_absolute_logical_x()];\n"
                                 "}\n";
    for (int large = 0; large < 2; large++) {
        struct ttgrid_program *program = test_program();
        test_kernel(program, "k.c", TTGRID_COMPUTE, CORES(0, 0, 0, 0), kernel);
        struct ttgrid_result *result = test_run(test_device(large ? "blackhole" : "wormhole", "1x1"), program, NULL);
        if (large)
            test_assert_clean(result);
        else
            expect_text(ttgrid_finding_message(test_finding(result, "stack-overflow")), "1056 of globals, and counts");
    }
}
