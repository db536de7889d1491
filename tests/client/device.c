/* Finding, sharing and losing a daemon. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/support.h"

static size_t open_descriptors(void)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        abort(); /* a forked child cannot use Criterion's assertions */
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

Test(device, a_private_daemon_leaves_nothing_behind)
{
    size_t descriptors = open_descriptors();
    struct ttgrid_device *device;
    ASSERT_OK(ttgrid_device_open(OPTIONS("arch", "blackhole", "device_grid", "9x1"), &device));
    cr_assert(ttgrid_device_get(device, TTGRID_IS_PRIVATE));
    cr_assert_str_eq(ttgrid_device_arch(device), "blackhole");
    struct ttgrid_core noc = ttgrid_device_noc_core(device, (struct ttgrid_core){7, 0});
    cr_assert(noc.x == 10 && noc.y == 2);
    const char *status;
    ASSERT_OK(ttgrid_device_status(device, &status));
    cr_assert_not_null(strstr(status, "\"grid\": [9, 1]"), "%s", status);

    pid_t daemon = (pid_t)ttgrid_device_get(device, TTGRID_DAEMON_PID);
    ttgrid_device_close(device);
    cr_assert(kill(-daemon, 0) < 0 && errno == ESRCH, "the daemon's process group is not empty");
    cr_assert_eq(open_descriptors(), descriptors);
}

Test(device, a_named_socket_is_never_replaced_by_a_private_daemon)
{
    struct ttgrid_device *device;
    ASSERT_FAILS(ttgrid_device_open(OPTIONS("socket", test_path("none")), &device), TTGRID_UNAVAILABLE, "/none");
    setenv("TTGRID_SOCKET", test_path("neither"), 1);
    ASSERT_FAILS(ttgrid_device_open(NULL, &device), TTGRID_UNAVAILABLE, "/neither");
}

Test(device, must_be_the_chip_that_was_asked_for)
{
    struct ttgrid_device *device;
    ASSERT_FAILS(ttgrid_device_open(OPTIONS("device_grid", "99x1"), &device), TTGRID_INVALID, "does not fit");
    test_daemon_start(NULL, "1x1");
    ASSERT_FAILS(ttgrid_device_open(OPTIONS("arch", "blackhole"), &device), TTGRID_INVALID, "emulates wormhole");
    ASSERT_FAILS(ttgrid_device_open(OPTIONS("device_grid", "2x1"), &device), TTGRID_INVALID, "grid is 1x1");
}

Test(device, clients_have_their_own_memory)
{
    enum { CLIENTS = 3 };
    struct test_daemon *daemon = test_daemon_start(NULL, "2x1");
    struct ttgrid_spec *spec = test_spec(DIMS(64, 64), TTGRID_BFLOAT16);
    struct test_rng rng = {3};
    struct ttgrid_tensor *tensors[CLIENTS];
    float *values[CLIENTS];
    for (size_t i = 0; i < CLIENTS; i++) {
        values[i] = test_values(&rng, 4096, -1, 1);
        tensors[i] = test_tensor(test_connect(daemon), spec, values[i]);
    }
    for (size_t i = 0; i < CLIENTS; i++) {
        cr_assert_eq(ttgrid_tensor_address(tensors[i]), ttgrid_tensor_address(tensors[0]));
        cr_assert_arr_eq(test_read(tensors[i]), values[i], 4096 * sizeof(float));
    }
}

Test(device, a_lost_daemon_is_an_error_and_no_signal)
{
    struct test_daemon *daemon = test_daemon_start(NULL, "1x1");
    struct ttgrid_device *device = test_connect(daemon);
    struct ttgrid_spec *spec = test_spec(DIMS(1), TTGRID_BFLOAT16);
    struct ttgrid_tensor *tensor = test_tensor(device, spec, NULL), *other;
    signal(SIGPIPE, SIG_DFL);
    kill(daemon->process->pid, SIGKILL);
    test_wait(daemon->process, 30);
    ASSERT_FAILS(ttgrid_tensor_new(device, spec, &other), TTGRID_UNAVAILABLE, "lost");
    ASSERT_FAILS(ttgrid_tensor_write(tensor, (const float[]){1}, 1), TTGRID_UNAVAILABLE, "lost");
    ASSERT_FAILS(ttgrid_program_run(device, test_program(), NULL, NULL), TTGRID_UNAVAILABLE, "lost");
}

Test(device, a_tensor_may_outlive_it)
{
    test_daemon_start(NULL, "1x1");
    struct ttgrid_device *device;
    ASSERT_OK(ttgrid_device_open(NULL, &device));
    struct ttgrid_tensor *tensor = test_tensor(device, test_spec(DIMS(1), TTGRID_BFLOAT16), NULL);
    ttgrid_device_close(device);
    ASSERT_FAILS(ttgrid_tensor_read(tensor, (float[1]){0}, 1), TTGRID_INVALID, "closed");
}

Test(device, a_forked_child_cannot_disturb_it)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *tensor = test_tensor(device, test_spec(DIMS(1), TTGRID_BFLOAT16), (const float[]){3});
    const char *status;
    pid_t child = fork();
    if (child == 0) {
        enum ttgrid_status refusal = ttgrid_device_status(device, &status);
        ttgrid_device_cancel(device);
        ttgrid_tensor_free(tensor);
        ttgrid_device_close(device);
        _exit((int)refusal);
    }
    int end;
    cr_assert(waitpid(child, &end, 0) == child && WEXITSTATUS(end) == TTGRID_INVALID);
    ASSERT_OK(ttgrid_program_run(device, test_program(), NULL, NULL));
    cr_assert_eq(test_read(tensor)[0], 3);
}

static bool maps_device_memory(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    bool found = false;
    for (char line[PATH_MAX]; maps && fgets(line, sizeof line, maps);)
        found |= strstr(line, "/dev/shm/ttgrid") != NULL;
    if (maps)
        fclose(maps);
    return found;
}

Test(device, a_forked_child_holds_nothing_of_it)
{
    const size_t descriptors = open_descriptors();
    struct ttgrid_device *devices[2];
    for (size_t i = 0; i < 2; i++)
        ASSERT_OK(ttgrid_device_open(OPTIONS("device_grid", "1x1"), &devices[i]));
    cr_assert(maps_device_memory());
    pid_t child = fork();
    if (child == 0)
        _exit((open_descriptors() != descriptors) | maps_device_memory() << 1);
    int end;
    cr_assert_eq(waitpid(child, &end, 0), child);
    cr_assert_eq(end, 0, "the child ended with %#x", end);
    for (size_t i = 0; i < 2; i++)
        ttgrid_device_close(devices[i]);
}
