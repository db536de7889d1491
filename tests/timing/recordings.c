/* The tools that compare the model with whole operations, as far as they work without ttnn. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/timing/bench.h"

static double number_after(const char *text, const char *words)
{
    cr_assert_not_null(strstr(text, words), "no \"%s\" in %s", words, text);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

/* Returns the daemon's own estimate. */
static double record_a_job(void)
{
    const char *socket = test_path("socket");
    test_spawn(
        (const char *const[]){test_build_path("bench/operations/recorder"), "--grid", "2x2", "--socket", socket, NULL});
    for (const double deadline = test_now() + 60; access(socket, F_OK) != 0 && test_now() < deadline;)
        usleep(10000);
    const char *job = test_source_path("examples/tutorial/2_cores/job.json");
    return number_after(SUBMIT("run", job, "--time", "--socket", socket)->out, "estimate: ");
}

#define REPLAY(...) RUN(test_build_path("bench/operations/replay"), __VA_ARGS__)

Test(recordings, a_replay_gives_the_daemons_estimate_and_follows_its_constants)
{
    const double cycles = record_a_job();
    cr_assert_eq(number_after(REPLAY("0000.calls")->out, "\"ns\":"), cycles);
    const char *later = test_format("kernel_start=%u", ttg_wormhole_timing.kernel_start + 1000);
    cr_assert_eq(number_after(REPLAY(later, "0000.calls")->out, "\"ns\":"), cycles + 1000);
    cr_assert_eq(REPLAY("warp=9", "0000.calls")->status, 2);

    size_t bytes;
    test_read_file(test_path("0000.calls"), &bytes);
    for (; bytes > 0; bytes /= 3) {
        cr_assert_eq(truncate(test_path("0000.calls"), (off_t)bytes - 1), 0);
        cr_assert_eq(REPLAY("0000.calls")->status, 2, "%zu bytes", bytes - 1);
    }
}

Test(recordings, a_bad_table_of_operations_is_refused_with_its_line)
{
    const char *table = test_write_file("rows.tsv", "arch\top\tinputs\toutput\tcores\tkernel_ns\tkernels\tattributes\n"
                                                    "wormhole\tMatmul\t32x32\n");
    struct test_process *run = RUN("python3", "-B", test_source_path("bench/operations/validate.py"), table);
    cr_assert_eq(run->status, 2);
    cr_assert_not_null(strstr(run->err, "rows.tsv, line 2: "), "%s", run->err);
}
