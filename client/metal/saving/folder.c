#include "client/metal/saving/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "plan/file.h"

void ttg_job_folder_make(struct ttg_job_folder *folder, const char *parent, const char *name)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    for (unsigned number = 1; folder->status == TTGRID_OK; number++) {
        free(folder->path);
        if (asprintf(&folder->path, "%s/%.*s-%u", parent, (int)strspn(name, letters), name, number) < 0) {
            folder->path = NULL;
            folder->status = ttg_no_memory();
        } else if (mkdir(folder->path, 0777) == 0) {
            return;
        } else if (errno != EEXIST) {
            folder->status = ttg_fail_errno(errno, "make", folder->path);
        }
    }
}

void ttg_job_folder_write(struct ttg_job_folder *folder, const char *name, const void *bytes, size_t size)
{
    char *path;
    if (folder->status != TTGRID_OK)
        return;
    if (asprintf(&path, "%s/%s", folder->path, name) < 0) {
        folder->status = ttg_no_memory();
        return;
    }
    char *slash = strrchr(path, '/');
    *slash = '\0';
    const bool has_folder = ttg_folder_make(path, 0777) == 0;
    *slash = '/';
    FILE *file = has_folder ? fopen(path, "we") : NULL;
    const bool whole = file && fwrite(bytes, 1, size, file) == size;
    if (!file || fclose(file) != 0 || !whole)
        folder->status = ttg_fail_errno(errno, "write", path);
    free(path);
}

bool ttg_job_folder_copies(const struct ttg_job_folder *folder, const char *path)
{
    const size_t length = strlen(folder->tree);
    return strncmp(path, folder->tree, length) != 0 || (path[length] != '/' && path[length] != '\0');
}

void ttg_job_folder_copy(struct ttg_job_folder *folder, const char *path)
{
    char name[sizeof TTG_COPIES + PATH_MAX], *bytes;
    size_t size;
    if (folder->status != TTGRID_OK || !ttg_job_folder_copies(folder, path))
        return;
    const int err = ttg_file_read_regular(path, UINT64_MAX, &bytes, &size);
    if (err < 0) {
        folder->status = ttg_fail_errno(-err, "read", path);
        return;
    }
    snprintf(name, sizeof name, TTG_COPIES "%s", path);
    ttg_job_folder_write(folder, name, bytes, size);
    free(bytes);
}
