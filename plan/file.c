#include "plan/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "chip/array.h"

enum { LEAST_READ = 4096 };

static int read_to_end(int fd, size_t expected, uint64_t limit, char **bytes, size_t *size)
{
    char *buffer = NULL;
    size_t used = 0;
    ssize_t got = 1;
    while (got > 0 && used <= limit) {
        const size_t wanted = (used < expected ? expected - used : 0) + LEAST_READ;
        got = TTG_GROW(buffer, used, wanted) ? read(fd, buffer + used, wanted) : -1;
        used += got > 0 ? (size_t)got : 0;
    }
    if (got != 0 || !buffer) {
        const int err = got < 0 ? -errno : -EFBIG;
        free(buffer);
        return err;
    }
    buffer[used] = '\0';
    *bytes = buffer;
    *size = used;
    return 0;
}

static int read_path(const char *path, bool only_regular, uint64_t limit, char **bytes, size_t *size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | (only_regular ? O_NONBLOCK : 0));
    if (fd < 0)
        return -errno;
    struct stat info;
    const int err = fstat(fd, &info) < 0                     ? -errno
                    : only_regular && !S_ISREG(info.st_mode) ? -EINVAL
                    : (uint64_t)info.st_size > limit         ? -EFBIG
                                                     : read_to_end(fd, (size_t)info.st_size, limit, bytes, size);
    close(fd);
    return err;
}

int ttg_file_read(const char *path, uint64_t limit, char **bytes, size_t *size)
{
    return read_path(path, false, limit, bytes, size);
}

int ttg_file_read_regular(const char *path, uint64_t limit, char **bytes, size_t *size)
{
    return read_path(path, true, limit, bytes, size);
}

int ttg_folder_make(const char *path, unsigned mode)
{
    char above[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(above, sizeof above, "%.*s", (int)(slash - path), path);
        mkdir(above, mode);
    }
    struct stat info;
    if (mkdir(path, mode) == 0 || (errno == EEXIST && stat(path, &info) == 0 && S_ISDIR(info.st_mode)))
        return 0;
    return -errno;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

void ttg_folder_remove(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }
