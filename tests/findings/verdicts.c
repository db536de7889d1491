/* Every scenario gets its verdict, whatever the timing. */
#include "tests/findings/rig.h"

enum { REPEATS = 20 };

static bool is_built_by_clang(const char *file)
{
    return ttgrid_result_status(rig_run(&(struct scenario){.file = file, .verdict = ""}, OPTIONS(NULL))) != TTGRID_OK;
}

static void run_scenario(const struct scenario *scenario)
{
    if (has_option(scenario, "clang") && !is_built_by_clang(scenario->file))
        return;
    bool needs_check = has_option(scenario, "race") || has_option(scenario, "checked");
    uint32_t runs = has_option(scenario, "race") ? REPEATS : has_option(scenario, "ordering") ? REPEATS / 5 : 1;
    bool right = true;
    for (uint32_t run = 0; run < runs && right; run++) {
        /* The order of events on a quiet host varies little, so some runs are shuffled. */
        struct ttgrid_result *result =
            rig_run(scenario, run % 4 == 3 ? OPTIONS("check", "true", "shuffle", test_format("%u", run))
                                           : OPTIONS("check", "true"));
        right = expect_verdict(scenario, result);
    }
    for (uint32_t run = 0; run < (runs + 1) / 2 && right && !needs_check; run++)
        right = expect_verdict(scenario, rig_run(scenario, OPTIONS("check", "false")));
}

static void run_file(const char *file)
{
    for (const struct scenario *scenario = scenarios_in(file); scenario; scenario = scenario->next)
        run_scenario(scenario);
}

Test(verdicts, transfers) { run_file("transfers.c"); }
Test(verdicts, semaphores_and_shared_memory) { run_file("semaphores.c"); }
Test(verdicts, circular_buffers) { run_file("buffers.c"); }
Test(verdicts, addresses_arguments_and_crashes) { run_file("addresses.c"); }
Test(verdicts, gathers) { run_file("gathers.cpp"); }
Test(verdicts, processors) { run_file("processors.c"); }
Test(verdicts, compute_between_movers) { run_file("compute.c"); }
Test(verdicts, tt_metal_spellings) { run_file("metal.cpp"); }
