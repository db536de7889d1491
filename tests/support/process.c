/* Commands and daemons that a test starts. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/support.h"

enum { START_SECONDS = 60, STOP_SECONDS = 10 };

/* Tests must not meet a daemon of the user's, nor fill the user's kernel cache. */
__attribute__((constructor)) static void isolate(void)
{
    unsetenv("TTGRID_SOCKET");
    setenv("XDG_RUNTIME_DIR", TEST_BUILD_DIR, 1);
    setenv("XDG_CACHE_HOME", TEST_BUILD_DIR "/test-cache", 1);
}

double test_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool ends_within(struct test_process *process, double seconds)
{
    for (double deadline = test_now() + seconds; process->status < 0;) {
        int status = 0;
        if (waitpid(process->pid, &status, WNOHANG) != 0)
            process->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        else if (test_now() > deadline)
            return false;
        else
            usleep(2000);
    }
    return true;
}

static void stop(void *object)
{
    struct test_process *process = object;
    if (ends_within(process, 0))
        return;
    kill(process->pid, SIGTERM);
    kill(process->pid, SIGCONT);
    if (!ends_within(process, STOP_SECONDS)) {
        kill(process->pid, SIGKILL);
        ends_within(process, STOP_SECONDS);
    }
}

static bool redirect(int fd, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, fd) == fd;
}

struct test_process *test_spawn(const char *const *argv)
{
    static _Atomic unsigned count;
    unsigned number = count++;
    const char *folder = test_path("");
    struct test_process *process = test_alloc(sizeof *process);
    *process = (struct test_process){.status = -1,
                                     .out_path = test_write_file(test_format(".out-%u", number), ""),
                                     .err_path = test_write_file(test_format(".err-%u", number), "")};
    process->pid = fork();
    if (process->pid == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && chdir(folder) == 0 && redirect(0, "/dev/null", O_RDONLY) &&
            redirect(1, process->out_path, O_WRONLY) && redirect(2, process->err_path, O_WRONLY))
            execvp(argv[0], (char *const *)argv);
        _exit(127);
    }
    cr_assert_gt(process->pid, 0, "cannot start %s", argv[0]);
    return test_defer(stop, process);
}

struct test_process *test_wait(struct test_process *process, double seconds)
{
    bool ended = ends_within(process, seconds);
    process->out = test_read_file(process->out_path, NULL);
    process->err = test_read_file(process->err_path, NULL);
    cr_assert(ended, "a process is still running after %g s; it wrote:\n%s%s", seconds, process->out, process->err);
    return process;
}

struct test_daemon *test_daemon_start(const char *arch, const char *grid)
{
    static unsigned count;
    struct test_daemon *daemon = test_alloc(sizeof *daemon);
    daemon->socket = test_path(test_format(".daemon-%u.sock", count++));
    daemon->process = test_spawn((const char *const[]){test_build_path("ttgrid"), "--socket", daemon->socket, "--arch",
                                                       arch ? arch : "wormhole", grid ? "--grid" : NULL, grid, NULL});
    for (double deadline = test_now() + (double)START_SECONDS; access(daemon->socket, F_OK) != 0;)
        if (ends_within(daemon->process, 0.001) || test_now() > deadline)
            cr_assert_fail("the daemon did not start: %s", test_read_file(daemon->process->err_path, NULL));
    setenv("TTGRID_SOCKET", daemon->socket, 1);
    return daemon;
}
