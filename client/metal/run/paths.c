#include "client/metal/run/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "plan/file.h"

char *ttg_join(char *path, const char *folder, const char *name)
{
    if (!folder[0] || snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        path[0] = '\0';
    return path;
}

bool ttg_exists_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return access(ttg_join(path, folder, name), F_OK) == 0;
}

bool ttg_go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

char *ttg_absolute(char *path, const char *typed)
{
    char here[PATH_MAX];
    if (typed[0] != '/' && getcwd(here, sizeof here))
        return ttg_join(path, here, typed);
    if (snprintf(path, PATH_MAX, "%s", typed) >= PATH_MAX)
        path[0] = '\0';
    return path;
}

enum ttgrid_status ttg_writable_folder(const char *path, unsigned mode)
{
    if (ttg_folder_make(path, mode) < 0)
        return ttg_fail_errno(errno, "make the folder", path);
    return access(path, W_OK) == 0 ? TTGRID_OK : ttg_fail_errno(errno, "write to", path);
}
