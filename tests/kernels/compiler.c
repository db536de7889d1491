/* A compiler or a cache that fails ends one job cleanly. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/kernels/helpers.h"

static enum ttgrid_status run_any_kernel(struct ttgrid_device *device)
{
    return ttgrid_program_run(device, lone_text("k.c", "void kernel_main(void) {}").program, OPTIONS(NULL), NULL);
}

/* The compiler's own child hangs, the first time. */
static void use_hanging_compiler(void)
{
    use_compiler(test_format("cd '%s'; [ -e pid ] || { sleep 100 & echo $! > new; mv new pid; wait; }", test_path("")));
}

static long await_hanging_process(void)
{
    for (double deadline = test_now() + 30; access(test_path("pid"), F_OK) < 0; usleep(5000))
        cr_assert_lt(test_now(), deadline, "the compiler never started");
    return strtol(test_read_file(test_path("pid"), NULL), NULL, 10);
}

static bool is_running(long pid)
{
    FILE *file = fopen(test_format("/proc/%ld/stat", pid), "r");
    char state = 'Z';
    if (file) {
        if (fscanf(file, "%*s %*s %c", &state) != 1)
            state = 'Z';
        fclose(file);
    }
    return state != 'Z';
}

static void assert_hanging_process_ends(void)
{
    long pid = await_hanging_process();
    for (double deadline = test_now() + 10; is_running(pid); usleep(5000))
        cr_assert_lt(test_now(), deadline, "the compiler's child is still running");
}

Test(compiler, that_hangs_is_ended_at_the_time_limit)
{
    use_hanging_compiler();
    setenv("TTGRID_COMPILE_TIMEOUT", "1.5", 1);
    ASSERT_FAILS(run_any_kernel(test_device(NULL, "1x1")), TTGRID_FAULT, "did not finish k.c within 1.5 s");
    assert_hanging_process_ends();
}

static void cancel_once_compiling(void *device, uint32_t done, uint32_t total)
{
    (void)done, (void)total;
    if (access(test_path("pid"), F_OK) == 0)
        ttgrid_device_cancel(device);
}

Test(compiler, is_ended_by_cancellation_and_the_daemon_goes_on)
{
    use_hanging_compiler();
    struct ttgrid_device *device = test_device(NULL, "1x1");
    ttgrid_device_on_progress(device, cancel_once_compiling, device);
    cr_assert_eq(run_any_kernel(device), TTGRID_CANCELLED, "%s", ttgrid_error());
    assert_hanging_process_ends();
    ASSERT_OK(run_any_kernel(test_connect(&(struct test_daemon){.socket = getenv("TTGRID_SOCKET")})));
}

Test(compiler, does_not_outlive_a_killed_daemon)
{
    use_hanging_compiler();
    struct test_daemon *daemon = test_daemon_start(NULL, "1x1");
    test_write_file("k.c", "void kernel_main(void) {}");
    struct test_process *client =
        test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "compile", "k.c", "--as", "reader", NULL});
    cr_assert(is_running(await_hanging_process()));
    kill(daemon->process->pid, SIGKILL);
    cr_assert_eq(test_wait(client, 30)->status, 3);
    assert_hanging_process_ends();
}

Test(compiler, that_is_missing_or_broken_is_named)
{
    use_compiler("kill -s SEGV $$");
    ASSERT_FAILS(run_any_kernel(test_device(NULL, "1x1")), TTGRID_UNAVAILABLE, "ended by signal 11");
    use_compiler("exit 0");
    ASSERT_FAILS(run_any_kernel(test_device(NULL, "1x1")), TTGRID_UNAVAILABLE, "made no module of k.c");
    setenv("TTGRID_CC", "no-such-compiler", 1);
    ASSERT_FAILS(run_any_kernel(test_device(NULL, "1x1")), TTGRID_UNAVAILABLE,
                 "no-such-compiler, which TTGRID_CC names");
    unsetenv("TTGRID_CC");
    setenv("PATH", test_path(""), 1);
    ASSERT_FAILS(run_any_kernel(test_device(NULL, "1x1")), TTGRID_UNAVAILABLE, "install gcc");
}

/* Nobody can write beneath a plain file, not even root. */
Test(compiler, needs_a_cache_and_finds_another_only_if_none_was_named)
{
    const char *unwritable = test_format("%s/cache", test_write_file("plain", ""));
    const char *refusal = test_format("cannot write to the kernel cache %s", unwritable);
    setenv("TTGRID_CACHE", unwritable, 1);
    ASSERT_FAILS(run_any_kernel(test_device(NULL, "1x1")), TTGRID_UNAVAILABLE, refusal);

    unsetenv("TTGRID_CACHE");
    setenv("XDG_CACHE_HOME", unwritable, 1);
    setenv("TMPDIR", test_path(""), 1);
    ASSERT_OK(run_any_kernel(test_device(NULL, "1x1")));
    cr_assert_eq(access(test_path(test_format("ttgrid-cache-%u", geteuid())), F_OK), 0);
}
