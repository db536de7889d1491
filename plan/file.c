#include "plan/file.h"

#include <errno.h>
#include <fcntl.h>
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
