#include "compiler/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proto/shared/futex.h"

enum { DEFAULT_TIME_LIMIT_S = 120, POLL_MS = 20, MAX_OUTPUT_BYTES = 8 << 20 };
static const rlim_t max_compiler_memory = (rlim_t)8 << 30;

/* A compiler has children of its own, so it runs in a process group led by a guard. The guard kills the group when its
 * lifeline closes, which happens even if the daemon dies of SIGKILL. */
struct command {
    pid_t guard, compiler;
    int lifeline, output;
};

static double time_limit(void)
{
    const char *text = getenv("TTGRID_COMPILE_TIMEOUT");
    double seconds = text ? strtod(text, NULL) : 0;
    return seconds > 0 ? seconds : (double)DEFAULT_TIME_LIMIT_S;
}

/* A group of 0 starts a new one. Returns an errno value. */
static int spawn(pid_t *pid, char *const *argv, char *const *environment, pid_t group, int input, int output)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    bool prepared = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) == 0 &&
                    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
                    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) == 0 &&
                    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0 &&
                    posix_spawn_file_actions_addchdir_np(&actions, "/") == 0;
    int err = prepared ? posix_spawn(pid, argv[0], &actions, &attributes, argv, environment) : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return err;
}

static int start_guard(struct command *command)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return errno;
    command->lifeline = ends[1];
    char *const argv[] = {"/bin/sh", "-c", "read line; kill -s KILL 0", NULL};
    char *const environment[] = {NULL};
    int err = spawn(&command->guard, argv, environment, 0, ends[0], ends[0]);
    close(ends[0]);
    return err;
}

/* The C locale keeps messages in one language and in ASCII. A heap of huge pages spares clang a third of its faults. */
static void make_environment(struct ttg_strings *environment, const char *scratch)
{
    ttg_strings_add(environment, "LC_ALL=C");
    if (!getenv("GLIBC_TUNABLES"))
        ttg_strings_add(environment, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1000:"
                                     "glibc.malloc.top_pad=0x2000000:glibc.malloc.mmap_threshold=0x2000000");
    ttg_strings_add(environment, "TMPDIR=%s", scratch);
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "LC_ALL=", 7) != 0 && strncmp(*entry, "TMPDIR=", 7) != 0 && strncmp(*entry, "PWD=", 4) != 0)
            ttg_strings_add(environment, "%s", *entry);
}

static int start_compiler(struct command *command, char *const *argv, int input, const char *scratch)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return errno;
    command->output = ends[0];
    struct ttg_strings environment = {0};
    make_environment(&environment, scratch);
    int err = environment.incomplete
                  ? ENOMEM
                  : spawn(&command->compiler, argv, environment.items, command->guard, input, ends[1]);
    ttg_strings_free(&environment);
    close(ends[1]);
    if (err == 0)
        prlimit(command->compiler, RLIMIT_AS, &(struct rlimit){max_compiler_memory, max_compiler_memory}, NULL);
    return err;
}

static int start(struct command *command, char *const *argv, const char *input_path, const char *scratch)
{
    int input = open(input_path, O_RDONLY | O_CLOEXEC);
    if (input < 0)
        return errno;
    int err = start_guard(command);
    if (err == 0)
        err = start_compiler(command, argv, input, scratch);
    close(input);
    return err;
}

static void reap(pid_t pid)
{
    while (pid > 0 && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static void stop(struct command *command)
{
    if (command->guard > 0)
        kill(-command->guard, SIGKILL);
    reap(command->compiler);
    reap(command->guard);
    if (command->lifeline >= 0)
        close(command->lifeline);
    if (command->output >= 0)
        close(command->output);
}

/* Returns whether there was any output within the time. */
static bool copy_output(struct command *command, FILE *log, int milliseconds)
{
    if (poll(&(struct pollfd){command->output, POLLIN, 0}, 1, command->output < 0 ? 1 : milliseconds) <= 0)
        return false;
    char chunk[16384];
    ssize_t got = read(command->output, chunk, sizeof chunk);
    if (got == 0) {
        close(command->output);
        command->output = -1;
    }
    if (got <= 0 || ftell(log) >= MAX_OUTPUT_BYTES)
        return false;
    fwrite(chunk, 1, (size_t)got, log);
    if (ftell(log) >= MAX_OUTPUT_BYTES)
        fprintf(log, "\n[the compiler's output is cut here, after %d MiB]\n", MAX_OUTPUT_BYTES >> 20);
    return true;
}

static int await_exit(struct ttg_task *task, struct command *command, FILE *log)
{
    const _Atomic bool *cancelled = task->build->cancelled;
    double limit = time_limit(), deadline = ttg_now_seconds() + limit;
    int status = 0;
    while (waitpid(command->compiler, &status, WNOHANG) == 0) {
        if (cancelled && atomic_load(cancelled))
            ttg_refuse(&task->failure, TTG_CANCELLED, "cancelled while compiling %s", task->name);
        if (ttg_now_seconds() > deadline)
            ttg_refuse(&task->failure, TTG_COMPILE_ERROR,
                       "the compiler did not finish %s within %g s; TTGRID_COMPILE_TIMEOUT sets that limit", task->name,
                       limit);
        if (task->failure.failed)
            return -1;
        copy_output(command, log, POLL_MS);
    }
    command->compiler = 0;
    while (command->output >= 0 && copy_output(command, log, 0))
        continue;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    ttg_refuse(&task->failure, TTG_HOST_SHORTAGE, "the compiler was ended by signal %d while building %s",
               WTERMSIG(status), task->name);
    return -1;
}

int ttg_command_run(struct ttg_task *task, const struct ttg_strings *argv, const char *input, const char *scratch)
{
    ttg_task_forget_output(task);
    size_t size;
    FILE *log = argv->incomplete ? NULL : open_memstream(&task->output, &size);
    if (!log) {
        ttg_out_of_memory(&task->failure);
        return -1;
    }
    struct command command = {.lifeline = -1, .output = -1};
    int err = start(&command, argv->items, input, scratch);
    if (err != 0)
        ttg_refuse(&task->failure, TTG_HOST_SHORTAGE, "cannot run the compiler %s: %s", argv->items[0], strerror(err));
    int status = err == 0 ? await_exit(task, &command, log) : -1;
    stop(&command);
    fclose(log);
    return status;
}
