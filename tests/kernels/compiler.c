/* Which compiler is used, and how often. One that fails, or a cache that does, ends one job cleanly. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

/* What Tenstorrent's compiler takes and g++ 12 does not. */
static const char demanding[] = "struct In { int cb; };\n"
                                "template <int cb> constexpr In input{cb};\n"
                                "template <int... n> struct Sum { static constexpr int value = (n + ...); };\n"
                                "template <int times, In in> using Scaled = Sum<times * in.cb, 1>;\n"
                                "template <int x> void print() {\n"
                                "    if constexpr (x < 0) static_assert(false);\n"
                                "#pragma GCC unroll x\n"
                                "    for (int i = 0; i < x; i++) DPRINT << Scaled<10, input<x>>::value << ' ';\n"
                                "}\n"
                                "const uint32_t word = (uint32_t)(uint32_t *)get_common_arg_addr(0);\n"
                                "void kernel_main() { print<2>(); DPRINT << (word != 0) << ENDL(); }\n";

static const char *counted(void) { return test_format("echo >> '%s'", test_write_file("count", "")); }
static size_t runs(void) { return strlen(test_read_file(test_path("count"), NULL)); }

Test(compiler, compiles_once_for_a_kernel_whatever_comes_of_it)
{
    test_write_file("every_run", test_format("#!/bin/sh\n%s\nexec " CLANGXX " \"$@\"\n", counted()));
    cr_assert_eq(chmod(test_path("every_run"), 0700), 0);
    use_cxx_compiler(test_path("every_run"), "");
    prints_of(test_device(NULL, "1x1"), lone_text("first.cpp", "void kernel_main() {}").program);
    cr_assert_eq(runs(), 4, "it compiles and links, and an empty cache also needs the probe and the headers");

    struct ttgrid_device *device = test_device(NULL, "1x1");
    cr_assert_str_eq(prints_of(device, lone_text("k.cpp", demanding).program), "21 21 1\n");
    cr_assert_eq(runs(), 6);
    struct lone_kernel wordy = lone_text("k.cpp", "#error internal compiler error, #pragma GCC unroll, before C++20\n");
    ASSERT_FAILS(ttgrid_program_run(device, wordy.program, OPTIONS(NULL), NULL), TTGRID_FAULT, "does not compile");
    cr_assert_eq(runs(), 7);
}

/* Under this name, a compiler that passes every test but the probe. */
static void offer_incomplete_compiler(const char *name)
{
    const char *script = "#!/bin/sh\ncase \"$*\" in *-fsyntax-only*) echo ttgrid_found_gcc; exit 1; esac\n";
    const char *path = test_write_file(test_format("bin/%s", name), test_format("%s%s\nPATH='%s' exec g++ \"$@\"\n",
                                                                                script, counted(), getenv("PATH")));
    cr_assert_eq(chmod(path, 0700), 0);
}

Test(compiler, is_the_first_complete_one_or_else_says_what_it_lacks)
{
    cr_assert_eq(RUN("sh", "-c", "mkdir bin && ln -s $(command -v ld) bin")->status, 0);
    offer_incomplete_compiler("clang++-19");
    cr_assert_eq(RUN("sh", "-c", "ln -s $(command -v " CLANGXX ") bin/clang++-22")->status, 0);
    unsetenv("TTGRID_CXX");
    setenv("TTGRID_CACHE", test_path("cache"), 1);
    setenv("PATH", test_path("bin"), 1);
    struct ttgrid_device *device = test_device(NULL, "1x1");
    cr_assert_str_eq(prints_of(device, lone_text("k.cpp", demanding).program), "21 21 1\n");
    cr_assert_eq(runs(), 0);

    cr_assert_eq(unlink(test_path("bin/clang++-22")), 0);
    cr_assert_str_eq(prints_of(device, lone_text("k.cpp", "void kernel_main() { DPRINT << 7; }").program), "7\n");
    ASSERT_FAILS(ttgrid_program_run(device, lone_text("k.cpp", "wrong").program, OPTIONS(NULL), NULL), TTGRID_FAULT,
                 "apt install clang-19");
    cr_assert_eq(runs(), 3);

    cr_assert_eq(unlink(test_path("bin/clang++-19")), 0);
    ASSERT_FAILS(ttgrid_program_run(device, lone_text("k.cpp", demanding).program, OPTIONS(NULL), NULL),
                 TTGRID_UNAVAILABLE, "no compiler was found for k.cpp: install clang 19");
}

Test(compiler, may_be_the_default_clang_of_debian_12_but_its_gxx_comes_first)
{
    if (RUN("sh", "-c", "command -v clang++-14")->status != 0)
        cr_skip_test("clang++-14 is not installed");
    cr_assert_eq(
        RUN("sh", "-c", "mkdir bin && ln -s $(command -v ld) bin && ln -s $(command -v clang++-14) bin/clang++")
            ->status,
        0);
    offer_incomplete_compiler("later");
    unsetenv("TTGRID_CXX");
    setenv("TTGRID_CACHE", test_path("cache"), 1);
    setenv("PATH", test_path("bin"), 1);
    struct lone_kernel kernel = lone_text("k.cpp", "void kernel_main() { DPRINT << __VERSION__; }");
    cr_assert_not_null(strstr(prints_of(test_device(NULL, "1x1"), kernel.program), "Clang 14"));

    cr_assert_eq(rename(test_path("bin/later"), test_path("bin/g++")), 0);
    cr_assert_null(strstr(prints_of(test_device(NULL, "1x1"), kernel.program), "Clang"));
}

Test(compiler, precompiles_the_standard_headers_again_if_they_are_damaged)
{
    setenv("TTGRID_CXX", CLANGXX, 1);
    setenv("TTGRID_CACHE", test_path("cache"), 1);
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (int round = 0; round < 2; round++) {
        const char *text = test_format("void kernel_main() { DPRINT << %d; }", round);
        cr_assert_str_eq(prints_of(device, lone_text("k.cpp", text).program), test_format("%d\n", round));
        cr_assert_eq(RUN("sh", "-c", "truncate --no-create -s 40 cache/*.pch && ls cache/*.pch")->status, 0);
    }
}

Test(compiler, builds_once_what_several_daemons_ask_for_at_once)
{
    use_compiler(test_format("%s; sleep 0.3", counted()));
    test_write_file("k.c", "void kernel_main(void) {}");
    const char *const command[] = {
        test_build_path("ttgrid-submit"), "compile", "k.c", "--as", "reader", "--device-grid", "1x1", NULL};
    struct test_process *clients[] = {test_spawn(command), test_spawn(command), test_spawn(command)};
    for (size_t i = 0; i < 3; i++)
        cr_assert_eq(test_wait(clients[i], 60)->status, 0);
    cr_assert_eq(runs(), 1);
}

Test(compiler, keeps_precompiled_headers_within_a_budget)
{
    setenv("TTGRID_CXX", CLANGXX, 1);
    setenv("TTGRID_CACHE", test_path("cache"), 1);
    const char *name = "cache/$(printf %032d-%032d $hours 0).pch";
    cr_assert_eq(
        RUN("sh", "-ec",
            test_format(
                "mkdir cache; for hours in 1 2 3; do truncate -s 400M %s; touch -d \"$hours hours ago\" %s; done", name,
                name))
            ->status,
        0);
    prints_of(test_device(NULL, "1x1"), lone_text("k.cpp", "void kernel_main() {}").program);
    for (int hours = 1; hours <= 3; hours++)
        cr_expect_eq(access(test_path(test_format("cache/%032d-%032d.pch", hours, 0)), F_OK) == 0, hours < 3);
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

/* Runs a kernel where these folders are mounted noexec. The test's own folder, and the build, stay within reach. */
static struct test_process *run_with_noexec(const char *folders, const char *variables)
{
    if (RUN("unshare", "--map-root-user", "--mount", "true")->status != 0)
        cr_skip_test("this user cannot make a mount namespace, so noexec folders are not tested");
    test_write_file("k.c", "void kernel_main(void) {}");
    test_write_file("job.json", "{\"version\": 1, \"steps\": [{\"program\": {\"kernels\": [{\"kernel_source\": "
                                "\"k.c\", \"core_ranges\": [[0, 0]], \"config\": {\"type\": \"reader\"}}]}}]}");
    const char *script =
        test_format("set -e; mkdir -p home tmp; unset TTGRID_CACHE XDG_CACHE_HOME; build=$(dirname \"$0\");"
                    "mount --bind \"$build\" \"$build\";"
                    "for folder in %s; do mount --rbind $folder $folder; mount -o remount,bind,noexec $folder; done;"
                    "HOME=$PWD/home TMPDIR=$PWD/tmp XDG_RUNTIME_DIR=$PWD/tmp %s \"$0\" run job.json --device-grid 1x1",
                    folders, variables);
    return RUN("unshare", "--map-root-user", "--mount", "sh", "-c", script, test_build_path("ttgrid-submit"));
}

Test(compiler, needs_a_cache_that_code_can_run_from)
{
    struct test_process *run = run_with_noexec("home", "");
    cr_assert_eq(run->status, 0, "%s", run->err);
    cr_assert_eq(RUN("sh", "-c", "ls tmp/ttgrid-cache-0/*.so")->status, 0);

    run = run_with_noexec("home", "TTGRID_CACHE=$PWD/home/named");
    cr_assert_eq(run->status, 3, "%s", run->err);
    ASSERT_CONTAINS(run->err, "home/named: its file system is mounted noexec");

    run = run_with_noexec("$PWD/home $PWD/tmp /var/tmp /tmp", "");
    cr_assert_eq(run->status, 3, "%s", run->err);
    ASSERT_CONTAINS(run->err, "no folder can hold the kernel cache");
    ASSERT_CONTAINS(run->err, "/var/tmp: its file system is mounted noexec");
    ASSERT_CONTAINS(run->err, "TTGRID_CACHE");
}
