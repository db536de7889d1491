#include "daemon/server/listen.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "proto/wire/wire.h"

enum { LOCK_TRIES = 200, LOCK_PAUSE_US = 5000 };

bool ttg_socket_is_available(const char *path, struct ttg_failure *failure)
{
    struct stat status;
    if (strlen(path) >= TTG_SOCKET_PATH_BYTES || !path[0])
        return ttg_refuse(failure, TTG_BAD_INPUT, "a socket's path must have 1 to %d bytes", TTG_SOCKET_PATH_BYTES - 1);
    if (lstat(path, &status) < 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return ttg_refuse(failure, TTG_BAD_INPUT, "%s exists and is not a socket", path);
    int fd = ttg_connect(path);
    if (fd >= 0)
        close(fd);
    return fd == -ECONNREFUSED || fd == -ENOENT ||
           ttg_refuse(failure, TTG_BAD_INPUT, "another daemon is listening on %s", path);
}

/* Binds under another name, and renames that over any stale socket. The folder is named by its descriptor, so that
 * the longer name still fits an address. */
static int listen_in(int folder, const char *path, struct ttg_socket_file *file)
{
    char name[32];
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(name, sizeof name, ".ttgrid-%d", getpid());
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder, name);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    unlinkat(folder, name, 0);
    struct stat status;
    if (bind(fd, (struct sockaddr *)&address, sizeof address) < 0 || fchmodat(folder, name, 0600, 0) < 0 ||
        listen(fd, SOMAXCONN) < 0 || fstatat(folder, name, &status, 0) < 0 ||
        renameat(folder, name, AT_FDCWD, path) < 0) {
        int err = -errno;
        unlinkat(folder, name, 0);
        close(fd);
        return err;
    }
    *file = (struct ttg_socket_file){path, fd, status.st_dev, status.st_ino};
    return 0;
}

bool ttg_socket_publish(struct ttg_socket_file *file, const char *path, struct ttg_failure *failure)
{
    char copy[TTG_SOCKET_PATH_BYTES];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int err = folder < 0 ? -errno : 0;
    /* Two daemons that start together must not both find the socket stale. Other programs may hold this lock for long.
     */
    for (int i = 0; i < LOCK_TRIES && err == 0 && flock(folder, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK; i++)
        usleep(LOCK_PAUSE_US);
    if (err == 0 && ttg_socket_is_available(path, failure))
        err = listen_in(folder, path, file);
    if (folder >= 0)
        close(folder);
    if (err < 0)
        ttg_refuse(failure, err == -EMFILE || err == -ENOSPC ? TTG_HOST_SHORTAGE : TTG_BAD_INPUT,
                   "cannot listen on %s: %s", path, strerror(-err));
    return !failure->failed;
}

void ttg_socket_withdraw(const struct ttg_socket_file *file)
{
    struct stat status;
    if (file->path && lstat(file->path, &status) == 0 && status.st_dev == file->device && status.st_ino == file->inode)
        unlink(file->path);
}
