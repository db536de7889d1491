#include "compiler/trim.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "chip/array.h"
#include "compiler/fingerprint.h"
#include "compiler/task.h"
#include "plan/file.h"

enum { MINUTE_S = 60, DAY_S = 24 * 3600, KEEP_UNUSED_S = 14 * DAY_S, PRECOMPILED_BYTES = 1 << 30 };

static bool older_than(const char *path, time_t seconds)
{
    struct stat status;
    return lstat(path, &status) < 0 || time(NULL) - status.st_mtime > seconds;
}

/* A new date also makes its fingerprint be taken again. */
void ttg_mark_used(const char *path)
{
    if (older_than(path, MINUTE_S))
        utimensat(AT_FDCWD, path, NULL, 0);
}

/* What follows the key in one of our names, or NULL. */
static const char *kind_of(const char *name)
{
    if (strspn(name, "0123456789abcdef") != TTG_HASH_CHARS)
        return NULL;
    const char *rest = name + TTG_HASH_CHARS;
    return rest[0] == '-' && strlen(rest) > TTG_HASH_CHARS ? rest + TTG_HASH_CHARS + 1 : rest;
}

static time_t lifetime(const char *kind)
{
    static const char *const kept[] = {".manifest", ".text", ".note", ".so", ".pch"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        if (strcmp(kind, kept[i]) == 0)
            return KEEP_UNUSED_S;
    return strncmp(kind, ".scratch-", 9) == 0 || strcmp(kind, ".claim") == 0 ? DAY_S : 0;
}

void ttg_trim_unused(const char *folder)
{
    char path[PATH_MAX];
    ttg_path(path, "%s/trimmed", folder);
    const int stamp = older_than(path, DAY_S) ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (stamp < 0)
        return;
    futimens(stamp, NULL);
    close(stamp);
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries)) != NULL;) {
        const char *kind = kind_of(entry->d_name);
        ttg_path(path, "%s/%s", folder, entry->d_name);
        if (kind && lifetime(kind) > 0 && older_than(path, lifetime(kind)))
            ttg_folder_remove(path);
    }
    if (entries)
        closedir(entries);
}

struct dated {
    char name[NAME_MAX + 1];
    time_t used;
    off_t bytes;
};

static int newest_first(const void *left, const void *right)
{
    const struct dated *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

/* One that was used in the last minutes may be about to be read. */
void ttg_trim_precompiled(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    struct dated *files = NULL;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        const char *kind = kind_of(entry->d_name);
        struct stat status;
        if (kind && strcmp(kind, ".pch") == 0 && fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 &&
            TTG_GROW(files, count, 1)) {
            files[count] = (struct dated){.used = status.st_mtime, .bytes = status.st_size};
            memcpy(files[count++].name, entry->d_name, strlen(entry->d_name));
        }
    }
    if (files)
        qsort(files, count, sizeof *files, newest_first);
    off_t total = 0;
    for (size_t i = 0; i < count; i++)
        if ((total += files[i].bytes) > PRECOMPILED_BYTES && time(NULL) - files[i].used > 5 * MINUTE_S)
            unlinkat(dirfd(entries), files[i].name, 0);
    free(files);
    closedir(entries);
}
