/* The detector's memory does not grow with the length of a run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/findings/rig.h"

static long peak_after(struct scenario *scenario, uint32_t rounds)
{
    scenario->rounds = rounds;
    test_assert_clean(rig_run(scenario, OPTIONS(NULL)));
    FILE *status = fopen(
        test_format("/proc/%d/status", (int)ttgrid_device_get(rig_for(scenario)->device, TTGRID_DAEMON_PID)), "re");
    cr_assert_not_null(status);
    char line[256] = "";
    while (strncmp(line, "VmHWM:", 6) != 0)
        cr_assert_not_null(fgets(line, sizeof line, status));
    fclose(status);
    return strtol(line + 6, NULL, 10);
}

Test(long_runs, need_no_more_memory_than_short_ones)
{
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizer holds freed memory back");
#endif
    struct scenario *scenario = scenarios_in("long_runs.c");
    peak_after(scenario, 10000); /* the allocator's arenas come into use */
    long before = peak_after(scenario, 10000), after = peak_after(scenario, 60000);
    /* One access kept from each round would be more. */
    cr_assert_lt(after - before, 3072, "%ld KiB grew to %ld", before, after);
}
