/* The daemon as a whole: its workers, its determinism and what it leaves behind. */
#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/support.h"

static uint32_t count_lines(const char *text)
{
    uint32_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static bool has_named_segment(pid_t pid)
{
    const char *prefix = test_format("ttgrid-%d-", pid);
    DIR *folder = opendir("/dev/shm");
    bool found = false;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        found |= strncmp(entry->d_name, prefix, strlen(prefix)) == 0;
    if (folder)
        closedir(folder);
    return found;
}

static float *multiply_and_normalise(struct ttgrid_device *device, const struct ttgrid_tensor *a)
{
    struct ttgrid_tensor *product, *normal;
    ASSERT_OK(ttgrid_matmul(device, a, a, NULL, &product));
    ASSERT_OK(ttgrid_layernorm(device, product, NULL, NULL, 1e-5, &normal));
    float *values = test_read(normal);
    ttgrid_tensor_free(product);
    ttgrid_tensor_free(normal);
    return values;
}

Test(daemon, runs_64_workers_gives_the_same_bits_twenty_times_and_leaves_nothing)
{
    enum { SIDE = 256, VALUES = SIDE * SIDE };
    struct test_daemon *daemon = test_daemon_start(NULL, NULL);
    pid_t pid = daemon->process->pid;
    char *workers = RUN("pgrep", "-x", "ttgrid-core", "-P", test_format("%d", pid))->out;
    cr_assert_eq(count_lines(workers), 64);

    struct ttgrid_device *device = test_connect(daemon);
    struct ttgrid_tensor *a = test_tensor(device, test_spec(DIMS(SIDE, SIDE), TTGRID_BFLOAT16),
                                          test_values(&(struct test_rng){6}, VALUES, -1, 1));
    float *first = multiply_and_normalise(device, a);
    for (int run = 1; run < 20; run++)
        cr_assert_arr_eq(multiply_and_normalise(device, a), first, VALUES * sizeof(float), "run %d", run);

    kill(pid, SIGTERM);
    cr_assert_eq(test_wait(daemon->process, 20)->status, 0);
    cr_assert_neq(access(daemon->socket, F_OK), 0);
    cr_assert_not(has_named_segment(pid));
    for (const char *line = strtok(workers, "\n"); line; line = strtok(NULL, "\n"))
        cr_assert_neq(access(test_format("/proc/%s", line), F_OK), 0, "worker %s remains", line);
}

Test(daemon, resets_a_kernels_globals_at_every_launch)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = test_program();
    test_kernel(program, "count.c", TTGRID_READER, CORES(0, 0, 0, 0),
                "#include \"ttgrid/dataflow.h\"\n"
                "static volatile int zeroed, given = 40;\n"
                "void kernel_main(void) { DPRINTF(\"%d %d\\n\", ++zeroed, ++given); }\n");
    for (int run = 0; run < 3; run++) {
        const char *printed = ttgrid_result_render(test_run(device, program, NULL), TTGRID_AS_PRINTS);
        cr_assert(strstr(printed, "1 41"), "%s", printed);
    }
}

Test(daemon, refuses_a_bad_grid_or_architecture_with_status_2)
{
    const char *const cases[][3] = {{"--grid", "9x8", "8x9"},
                                    {"--grid", "8", "8x9"},
                                    {"--grid", "0x1", "1x1"},
                                    {"--arch", "grayskull", "wormhole"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        struct test_process *process =
            RUN(test_build_path("ttgrid"), "--socket", test_path("socket"), cases[i][0], cases[i][1]);
        cr_assert_eq(process->status, 2);
        cr_assert(strstr(process->err, cases[i][2]) && count_lines(process->err) == 1, "%s", process->err);
    }
}
