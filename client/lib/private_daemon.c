#include "client/lib/private_daemon.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "client/lib/status.h"

enum { CLIENT_FD = 3, EXIT_PATIENCE_MS = 5000 };

static char library_path[PATH_MAX];

/* At load time, because the loader's path may be relative to a working directory that changes later. */
__attribute__((constructor)) static void find_library(void)
{
    Dl_info info;
    struct link_map *object;
    /* ttgrid-submit has the library linked in, and a program's own object has no name. */
    if (!dladdr1(library_path, &info, (void **)&object, RTLD_DL_LINKMAP) ||
        !realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", library_path))
        library_path[0] = '\0';
}

static enum ttgrid_status find_daemon(char path[PATH_MAX])
{
    /* A build directory, PREFIX/lib and PREFIX/lib/TRIPLET; then the device library's folder, built and installed. */
    static const char *const places[] = {"ttgrid", "../bin/ttgrid", "../../bin/ttgrid", "../../../ttgrid",
                                         "../../../../../bin/ttgrid"};
    char copy[PATH_MAX];
    const char *folder = dirname(memcpy(copy, library_path, sizeof copy));
    for (size_t i = 0; library_path[0] && i < sizeof places / sizeof *places; i++)
        if (snprintf(path, PATH_MAX, "%s/%s", folder, places[i]) < PATH_MAX && access(path, X_OK) == 0)
            return TTGRID_OK;
    return ttg_fail(TTGRID_UNAVAILABLE, "no daemon is running, and the program ttgrid is not installed beside %s",
                    library_path);
}

/* Returns an errno. socket and log are above CLIENT_FD, so that placing one cannot close the other. */
static int spawn(char *const *argv, int socket, int log, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, CLIENT_FD);
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(&files, CLIENT_FD + 1);
#endif

    /* A process group of its own keeps the terminal's Ctrl-C from it: the client cancels the run instead. */
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    int error = posix_spawn(pid, argv[0], &files, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static int move_above_client_fd(int fd)
{
    if (fd < 0 || fd > CLIENT_FD)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, CLIENT_FD + 1);
    close(fd);
    return moved;
}

enum ttgrid_status ttg_private_daemon_start(const char *arch, struct ttgrid_core grid,
                                            struct ttg_private_daemon *daemon, int *socket)
{
    char path[PATH_MAX], grid_text[24];
    if (find_daemon(path) != TTGRID_OK)
        return TTGRID_UNAVAILABLE;
    snprintf(grid_text, sizeof grid_text, "%ux%u", grid.x, grid.y);
    char *argv[] = {path, "--client-fd", "3", "--arch", (char *)arch, "--grid", grid_text, NULL};

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return ttg_fail(TTGRID_UNAVAILABLE, "cannot start a daemon: %s", strerror(errno));
    int theirs = move_above_client_fd(ends[1]);
    int log = move_above_client_fd(memfd_create("ttgrid-log", MFD_CLOEXEC));
    pid_t pid = 0;
    int error = theirs < 0 || log < 0 ? errno : spawn(argv, theirs, log, &pid);
    if (theirs >= 0)
        close(theirs);
    if (error != 0) {
        if (log >= 0)
            close(log);
        close(ends[0]);
        return ttg_fail(TTGRID_UNAVAILABLE, "cannot start %s: %s", path, strerror(error));
    }
    *daemon = (struct ttg_private_daemon){.pid = pid, .log = log};
    *socket = ends[0];
    return TTGRID_OK;
}

void ttg_private_daemon_last_words(const struct ttg_private_daemon *daemon, char *text, size_t size)
{
    off_t end = daemon->pid ? lseek(daemon->log, 0, SEEK_END) : 0;
    off_t start = end >= (off_t)size ? end - (off_t)size + 1 : 0;
    ssize_t length = end > 0 ? pread(daemon->log, text, size - 1, start) : 0;
    while (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    const char *newline = strrchr(text, '\n');
    if (newline)
        memmove(text, newline + 1, strlen(newline));
}

void ttg_private_daemon_reap(struct ttg_private_daemon *daemon)
{
    if (daemon->pid == 0)
        return;
    /* waitpid fails, which ends the wait too, where the caller reaps all children itself. */
    for (int waited_ms = 0; waitpid(daemon->pid, NULL, WNOHANG) == 0; waited_ms++) {
        if (waited_ms == EXIT_PATIENCE_MS)
            kill(daemon->pid, SIGKILL);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    ttg_private_daemon_disown(daemon);
}

void ttg_private_daemon_disown(struct ttg_private_daemon *daemon)
{
    if (daemon->pid != 0)
        close(daemon->log);
    daemon->pid = 0;
}
