#include "client/job/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "chip/array.h"

struct ttg_staged_file {
    char *path;
    char *temporary; /* NULL once renamed */
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Follows symbolic links, dangling ones too, so that a link is written through and not replaced. */
int ttg_resolve_output(const char *path, char resolved[PATH_MAX])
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

enum ttgrid_status ttg_check_writable(const char *path)
{
    struct stat info;
    if (stat(path, &info) == 0) {
        if (S_ISDIR(info.st_mode))
            return ttg_fail_errno(EISDIR, "write", path);
        if (access(path, W_OK) != 0)
            return ttg_fail_errno(errno, "write", path);
        if (is_stream(path))
            return TTGRID_OK;
    }
    char resolved[PATH_MAX];
    int error = ttg_resolve_output(path, resolved);
    if (error == 0) {
        resolved[folder_length(resolved)] = '\0';
        error = access(resolved, W_OK | X_OK) == 0 ? 0 : errno;
    }
    if (error == ENOENT)
        return ttg_invalid("cannot write %s: its folder does not exist", path);
    return error == 0 ? TTGRID_OK : ttg_fail_errno(error, "write", path);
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

/* Returns a descriptor, or -1 with errno set. */
static int stage(struct ttg_outputs *outputs, const char *path)
{
    char resolved[PATH_MAX];
    if ((errno = ttg_resolve_output(path, resolved)) != 0 || !TTG_GROW(outputs->files, outputs->count, 1))
        return -1;
    struct ttg_staged_file *file = &outputs->files[outputs->count++];
    *file = (struct ttg_staged_file){.path = strdup(resolved)};
    return file->path ? create_temporary(file) : -1;
}

static enum ttgrid_status cannot_write(const char *path, int error)
{
    return ttg_fail(TTGRID_UNAVAILABLE, "cannot write %s: %s", path, strerror(error));
}

enum ttgrid_status ttg_outputs_add(struct ttg_outputs *outputs, const char *path, ttg_content_fn *write_content,
                                   const void *context)
{
    int fd = is_stream(path) ? open(path, O_WRONLY | O_CLOEXEC) : stage(outputs, path);
    if (fd < 0)
        return cannot_write(path, errno);
    FILE *out = fdopen(fd, "w");
    if (!out) {
        close(fd);
        return ttg_no_memory();
    }
    bool whole = write_content(out, context), failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return cannot_write(path, errno);
    return whole ? TTGRID_OK : ttg_no_memory();
}

enum ttgrid_status ttg_outputs_commit(struct ttg_outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        struct ttg_staged_file *file = &outputs->files[i];
        if (rename(file->temporary, file->path) != 0)
            return cannot_write(file->path, errno);
        free(file->temporary);
        file->temporary = NULL;
    }
    return TTGRID_OK;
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
