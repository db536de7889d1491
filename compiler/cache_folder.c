#include "compiler/cache_folder.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "compiler/task.h"
#include "plan/file.h"

static const char remedy[] = "name another folder in the daemon's TTGRID_CACHE";
static const char mounted_noexec[] = "its file system is mounted noexec";

static bool is_noexec(const char *path)
{
    struct statvfs mount;
    return statvfs(path, &mount) == 0 && (mount.f_flag & ST_NOEXEC);
}

static bool is_ours_alone(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & 022) == 0;
}

/* Why the folder cannot serve, or NULL. */
static const char *objection(char *path, bool in_public_place)
{
    if (ttg_folder_make(path, 0700) < 0 || access(path, W_OK | X_OK) < 0)
        return strerror(errno);
    if (in_public_place && !is_ours_alone(path))
        return "others can write to it";
    return is_noexec(path) ? mounted_noexec : NULL;
}

static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

static bool find_unnamed(char *path, struct ttg_failure *failure)
{
    const char *caches = absolute_variable("XDG_CACHE_HOME");
    const char *places[] = {caches ? caches : absolute_variable("HOME"), absolute_variable("TMPDIR"), "/tmp",
                            "/var/tmp", absolute_variable("XDG_RUNTIME_DIR")};
    char tried[sizeof failure->message - sizeof remedy - 64] = "";
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        if (!places[i])
            continue;
        if (i == 0)
            ttg_path(path, caches ? "%s/ttgrid" : "%s/.cache/ttgrid", places[i]);
        else
            ttg_path(path, "%s/ttgrid-cache-%u", places[i], geteuid());
        const char *why = objection(path, i > 0);
        if (!why)
            return true;
        size_t used = strlen(tried);
        snprintf(tried + used, sizeof tried - used, "%s%s: %s", used ? "; " : "", places[i], why);
    }
    return ttg_refuse(failure, TTG_HOST_SHORTAGE, "no folder can hold the kernel cache (%s), so %s", tried, remedy);
}

/* It need not be writable while it has every module that is asked for. */
static bool use_named(char *path, struct ttg_failure *failure)
{
    if (ttg_folder_make(path, 0700) < 0)
        return ttg_cache_folder_unwritable(path, failure);
    return !is_noexec(path) || ttg_refuse(failure, TTG_HOST_SHORTAGE, "cannot run kernels from the cache %s: %s; %s",
                                          path, mounted_noexec, remedy);
}

bool ttg_cache_folder_find(char *folder, struct ttg_failure *failure)
{
    char path[PATH_MAX];
    const char *named = getenv("TTGRID_CACHE");
    ttg_path(path, "%s", named ? named : "");
    if (!(named && *named ? use_named(path, failure) : find_unnamed(path, failure)))
        return false;
    return realpath(path, folder) || ttg_cache_folder_unwritable(path, failure);
}

bool ttg_cache_folder_unwritable(const char *folder, struct ttg_failure *failure)
{
    return ttg_refuse(failure, TTG_HOST_SHORTAGE, "cannot write to the kernel cache %s: %s; %s", folder,
                      strerror(errno), remedy);
}
