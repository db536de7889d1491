#include "client/job/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct ttg_staged_file {
    char *path;
    char *temporary; /* NULL once renamed */
};

/* Returns 0 or an errno, EFBIG if there are more than limit bytes. */
static int read_all(int fd, size_t expected, uint64_t limit, char **bytes, size_t *size)
{
    char *buffer = NULL;
    size_t used = 0, capacity = 0;
    int error = 0;
    while (error == 0) {
        if (used == capacity) {
            capacity = capacity ? 2 * capacity : expected + 4096;
            char *larger = realloc(buffer, capacity + 1);
            if (!larger) {
                error = ENOMEM;
                break;
            }
            buffer = larger;
        }
        ssize_t got = read(fd, buffer + used, capacity - used);
        if (got == 0) {
            buffer[used] = '\0';
            *bytes = buffer;
            *size = used;
            return 0;
        }
        if (got < 0)
            error = errno;
        else if ((used += (size_t)got) > limit)
            error = EFBIG;
    }
    free(buffer);
    return error;
}

bool ttg_read_file(const char *path, uint64_t limit, char **bytes, size_t *size, struct ttg_problem *problem)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return ttg_fail_errno(problem, errno, "read", path);
    struct stat info = {0};
    size_t expected = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
    /* A device such as /dev/zero has no end, and would fill the memory before it reached a large limit. */
    if (S_ISCHR(info.st_mode) && limit > 64 << 20)
        limit = 64 << 20;
    int error = expected > limit ? EFBIG : read_all(fd, expected, limit, bytes, size);
    close(fd);
    if (error == EFBIG)
        return ttg_refuse(problem, "%s: the file is larger than the limit of %" PRIu64 " MiB", path, limit >> 20);
    return error == 0 || ttg_fail_errno(problem, error, "read", path);
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Follows symbolic links, dangling ones too, so that a link is written through and not replaced. */
static int resolve_output(const char *path, char resolved[PATH_MAX])
{
    char current[2 * PATH_MAX], target[PATH_MAX], folder[PATH_MAX];
    if (strlen(path) >= PATH_MAX)
        return ENAMETOOLONG;
    snprintf(current, sizeof current, "%s", path);
    for (int depth = 0;; depth++) {
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            break;
        if (depth == 40)
            return ELOOP;
        target[length] = '\0';
        memcpy(current + (target[0] == '/' ? 0 : folder_length(current)), target, (size_t)length + 1);
    }
    int split = folder_length(current);
    if (current[split] == '\0')
        return split ? EISDIR : ENOENT;
    if (strlen(current + split) > NAME_MAX || snprintf(target, sizeof target, "%.*s.", split, current) >= PATH_MAX)
        return ENAMETOOLONG;
    if (!realpath(target, folder))
        return errno;
    return snprintf(resolved, PATH_MAX, "%s/%s", folder, current + split) < PATH_MAX ? 0 : ENAMETOOLONG;
}

static bool is_stream(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode);
}

bool ttg_check_writable(const char *path, struct ttg_problem *problem)
{
    struct stat info;
    if (stat(path, &info) == 0) {
        if (S_ISDIR(info.st_mode))
            return ttg_fail_errno(problem, EISDIR, "write", path);
        if (access(path, W_OK) != 0)
            return ttg_fail_errno(problem, errno, "write", path);
        if (is_stream(path))
            return true;
    }
    char resolved[PATH_MAX];
    int error = resolve_output(path, resolved);
    if (error == 0) {
        resolved[folder_length(resolved)] = '\0';
        error = access(resolved, W_OK | X_OK) == 0 ? 0 : errno;
    }
    if (error == ENOENT)
        return ttg_refuse(problem, "cannot write %s: its folder does not exist", path);
    return error == 0 || ttg_fail_errno(problem, error, "write", path);
}

bool ttg_same_output(const char *first, const char *second)
{
    char a[PATH_MAX], b[PATH_MAX];
    return !is_stream(first) && resolve_output(first, a) == 0 && resolve_output(second, b) == 0 && strcmp(a, b) == 0;
}

/* Closes fd. Returns 0 or an errno. */
static int write_parts(int fd, const struct iovec *parts, size_t part_count)
{
    int error = 0;
    for (size_t i = 0; i < part_count; i++) {
        for (size_t done = 0; error == 0 && done < parts[i].iov_len;) {
            ssize_t wrote = write(fd, (const char *)parts[i].iov_base + done, parts[i].iov_len - done);
            if (wrote < 0)
                error = errno;
            else
                done += (size_t)wrote;
        }
    }
    return close(fd) != 0 && error == 0 ? errno : error;
}

/* Creates the temporary beside its target, with the target's permissions. Returns its descriptor, or -1. */
static int create_temporary(struct ttg_staged_file *file)
{
    for (unsigned attempt = 0;; attempt++) {
        char *name;
        if (asprintf(&name, "%.*s.ttgrid-%d-%u.tmp", folder_length(file->path), file->path, getpid(), attempt) < 0)
            return -1;
        int fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0) {
            struct stat old;
            if (stat(file->path, &old) == 0)
                fchmod(fd, old.st_mode & 0777);
            file->temporary = name;
            return fd;
        }
        int error = errno;
        free(name);
        errno = error;
        if (error != EEXIST)
            return -1;
    }
}

static int stage(struct ttg_outputs *outputs, const char *path, const struct iovec *parts, size_t part_count)
{
    char resolved[PATH_MAX];
    int error = resolve_output(path, resolved);
    if (error != 0)
        return error;
    struct ttg_staged_file *files = realloc(outputs->files, (outputs->count + 1) * sizeof *files);
    if (!files)
        return ENOMEM;
    outputs->files = files;
    struct ttg_staged_file *file = &files[outputs->count++];
    *file = (struct ttg_staged_file){.path = strdup(resolved)};
    int fd = file->path ? create_temporary(file) : -1;
    return fd < 0 ? errno : write_parts(fd, parts, part_count);
}

bool ttg_outputs_add(struct ttg_outputs *outputs, const char *path, const struct iovec *parts, size_t part_count,
                     struct ttg_problem *problem)
{
    int error;
    if (is_stream(path)) {
        int fd = open(path, O_WRONLY | O_CLOEXEC);
        error = fd < 0 ? errno : write_parts(fd, parts, part_count);
    } else {
        error = stage(outputs, path, parts, part_count);
    }
    return error == 0 || ttg_fail_with(problem, TTGRID_UNAVAILABLE, "cannot write %s: %s", path, strerror(error));
}

bool ttg_outputs_commit(struct ttg_outputs *outputs, struct ttg_problem *problem)
{
    for (size_t i = 0; i < outputs->count; i++) {
        struct ttg_staged_file *file = &outputs->files[i];
        if (rename(file->temporary, file->path) != 0)
            return ttg_fail_with(problem, TTGRID_UNAVAILABLE, "cannot write %s: %s", file->path, strerror(errno));
        free(file->temporary);
        file->temporary = NULL;
    }
    return true;
}

void ttg_outputs_free(struct ttg_outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->files[i].temporary)
            unlink(outputs->files[i].temporary);
        free(outputs->files[i].temporary);
        free(outputs->files[i].path);
    }
    free(outputs->files);
    *outputs = (struct ttg_outputs){0};
}
