#include "client/metal/run/overlay.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "client/job/outputs.h"
#include "plan/file.h"

enum { KEEP_BUILDS_S = 24 * 3600, KEEP_UNUSED_S = 30 * KEEP_BUILDS_S };

static const char device_library[] = "device/libttsim.so", stand_in[] = "builds/ttgrid-stand-in",
                  observer[] = "observer/libttgrid-observer.so";

static enum ttgrid_status find_parts(char parts[PATH_MAX])
{
    /* In a build directory, and under a prefix. */
    static const char *const places[] = {"client/metal", "../libexec/ttgrid/client/metal"};
    char program[PATH_MAX], place[PATH_MAX];
    if (!realpath("/proc/self/exe", program) || !ttg_go_up(program))
        return ttg_fail_errno(errno, "read", "/proc/self/exe");
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (realpath(ttg_join(place, program, places[i]), parts) && ttg_exists_in(parts, stand_in) &&
            ttg_exists_in(parts, device_library))
            return TTGRID_OK;
    return ttg_fail(TTGRID_UNAVAILABLE, "%s and %s are not installed beside %s", basename(device_library),
                    basename(stand_in), program);
}

static enum ttgrid_status find_overlays(char overlays[PATH_MAX])
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && caches[0] == '/')
        ttg_join(overlays, caches, "ttgrid/metal");
    else if (home && home[0] == '/')
        ttg_join(overlays, home, ".cache/ttgrid/metal");
    else
        return ttg_invalid("there is no folder for the caches; name one in XDG_CACHE_HOME");
    const char *odd = strpbrk(overlays, " \t\n:;&|<>()$`\\\"'*?[{");
    if (odd)
        return ttg_invalid("tt-metal gives its paths to a shell unquoted, so the '%c' in %s would break its builds; "
                           "name another folder in XDG_CACHE_HOME",
                           *odd, overlays);
    if (ttg_writable_folder(overlays, 0700) != TTGRID_OK)
        return ttg_fail(TTGRID_UNAVAILABLE, "%s; name another folder in XDG_CACHE_HOME", ttgrid_error());
    return TTGRID_OK;
}

/* Returns a descriptor that holds the lock, or -1. Over NFS an exclusive lock needs a file that is open for writing. */
static int lock(const char *folder, int how)
{
    char path[PATH_MAX];
    int file = open(ttg_join(path, folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || flock(file, how) == 0)
        return file;
    close(file);
    return -1;
}

/* Each command holds a shared lock on its overlay. */
static bool is_in_use(const char *folder)
{
    int file = lock(folder, LOCK_EX | LOCK_NB);
    if (file >= 0)
        close(file);
    return file < 0;
}

static void remove_unused(const char *overlays)
{
    DIR *list = opendir(overlays);
    if (!list)
        return;
    for (const struct dirent *entry; (entry = readdir(list));) {
        char path[PATH_MAX];
        struct stat status;
        if (entry->d_name[0] == '.' || lstat(ttg_join(path, overlays, entry->d_name), &status) < 0 ||
            !S_ISDIR(status.st_mode))
            continue;
        const bool is_orphan = !ttg_exists_in(path, "tree") || !ttg_exists_in(path, "parts");
        if ((is_orphan || time(NULL) - status.st_mtime > KEEP_UNUSED_S) && !is_in_use(path))
            ttg_folder_remove(path);
    }
    closedir(list);
}

static enum ttgrid_status add_link(const char *folder, const char *name, const char *target)
{
    char path[PATH_MAX];
    enum ttgrid_status status = ttg_writable_folder(folder, 0700);
    if (status == TTGRID_OK && symlink(target, ttg_join(path, folder, name)) < 0 && errno != EEXIST)
        return ttg_fail_errno(errno, "make the link", path);
    return status;
}

/* A kernel's path may start with any of a checkout's folders. tt-metal writes to the last two of these. */
static bool is_linked(const char *name)
{
    return name[0] != '.' && strcmp(name, "runtime") != 0 && strcmp(name, "generated") != 0 &&
           strcmp(name, "built") != 0;
}

static enum ttgrid_status lay_out_root(const char *root, const char *tree, const char *parts)
{
    char folder[PATH_MAX], target[PATH_MAX];
    DIR *entries = opendir(tree);
    if (!entries)
        return ttg_fail_errno(errno, "read", tree);
    enum ttgrid_status status = TTGRID_OK;
    for (const struct dirent *entry; status == TTGRID_OK && (entry = readdir(entries));)
        if (is_linked(entry->d_name))
            status = add_link(root, entry->d_name, ttg_join(target, tree, entry->d_name));
    closedir(entries);
    if (status == TTGRID_OK)
        status = add_link(ttg_join(folder, root, "runtime"), "hw", ttg_join(target, tree, "runtime/hw"));
    if (status == TTGRID_OK)
        status = ttg_writable_folder(ttg_join(folder, root, "runtime/sfpi/include"), 0700);
    if (status == TTGRID_OK)
        status = add_link(ttg_join(folder, root, "runtime/sfpi/compiler/bin"), "riscv-tt-elf-g++",
                          ttg_join(target, parts, stand_in));
    return status;
}

static enum ttgrid_status lay_out_board(const char *folder, const struct ttg_board *board, const char *tree,
                                        const char *parts)
{
    char path[PATH_MAX], descriptors[PATH_MAX];
    ttg_join(path, ttg_join(descriptors, tree, "tt_metal/soc_descriptors"), board->soc_descriptor);
    if (access(path, R_OK) < 0)
        return ttg_invalid("the tree %s is not understood, since it has no %s", tree, path + strlen(tree) + 1);
    enum ttgrid_status status = add_link(folder, "soc_descriptor.yaml", path);
    if (status == TTGRID_OK)
        status = add_link(folder, basename(device_library), ttg_join(path, parts, device_library));
    struct ttg_outputs outputs = {0};
    if (status == TTGRID_OK)
        status = ttg_outputs_add(&outputs, ttg_join(path, folder, "cluster_descriptor.yaml"),
                                 ttg_write_cluster_descriptor, board);
    if (status == TTGRID_OK)
        status = ttg_outputs_commit(&outputs);
    ttg_outputs_free(&outputs);
    return status;
}

/* A build records what tt-metal's host asked of the compiler, and another host may ask for something else. */
static bool builds_are_fresh(const char *folder)
{
    char path[PATH_MAX];
    struct stat emptied, host;
    return stat(ttg_join(path, folder, "emptied"), &emptied) == 0 &&
           stat(ttg_join(path, folder, "tree/build/lib/libtt_metal.so"), &host) == 0 &&
           host.st_ctime < emptied.st_mtime && time(NULL) - emptied.st_mtime < KEEP_BUILDS_S;
}

/* The files beside the builds are the device library's, which knows when they are stale. */
static void empty_work(const char *folder)
{
    char builds[PATH_MAX], path[PATH_MAX];
    ttg_folder_remove(ttg_join(path, folder, "logs"));
    if (builds_are_fresh(folder))
        return;
    unlink(ttg_join(path, folder, "emptied"));
    mknod(path, S_IFREG | 0600, 0);
    DIR *list = opendir(ttg_join(builds, folder, "builds"));
    if (!list)
        return;
    for (const struct dirent *entry; (entry = readdir(list));)
        if (entry->d_name[0] != '.' && ttg_exists_in(ttg_join(path, builds, entry->d_name), "."))
            ttg_folder_remove(path);
    closedir(list);
}

static enum ttgrid_status enter(const char *folder, const char *tree, const char *parts)
{
    enum ttgrid_status status = add_link(folder, "tree", tree);
    if (status == TTGRID_OK)
        status = add_link(folder, "parts", parts);
    if (status != TTGRID_OK)
        return status;
    if (!is_in_use(folder))
        empty_work(folder);
    utimensat(AT_FDCWD, folder, NULL, 0);
    return lock(folder, LOCK_SH) < 0 ? ttg_fail_errno(errno, "lock", folder) : TTGRID_OK;
}

static enum ttgrid_status lay_out(const char *folder, const char *tree, const char *parts,
                                  const struct ttg_board *board, struct ttg_overlay *overlay)
{
    char board_folder[PATH_MAX];
    ttg_join(overlay->device_library, ttg_join(board_folder, folder, board->name), basename(device_library));
    /* LD_PRELOAD could not name an installation with a space in its path. */
    char linked_parts[PATH_MAX];
    ttg_join(overlay->observer, ttg_join(linked_parts, folder, "parts"), observer);
    if (!ttg_exists_in(parts, observer))
        overlay->observer[0] = '\0';

    enum ttgrid_status status = enter(folder, tree, parts);
    if (status == TTGRID_OK)
        status = lay_out_root(ttg_join(overlay->root, folder, "root"), tree, parts);
    if (status == TTGRID_OK)
        status = lay_out_board(board_folder, board, tree, parts);
    if (status == TTGRID_OK)
        status = ttg_writable_folder(ttg_join(overlay->builds, folder, "builds/"), 0700);
    return status == TTGRID_OK ? ttg_writable_folder(ttg_join(overlay->logs, folder, "logs"), 0700) : status;
}

enum ttgrid_status ttg_overlay_open(const struct ttg_metal_tree *tree, const struct ttg_board *board,
                                    struct ttg_overlay *overlay)
{
    char parts[PATH_MAX], overlays[PATH_MAX], folder[PATH_MAX], name[24];
    enum ttgrid_status status = find_parts(parts);
    if (status == TTGRID_OK)
        status = find_overlays(overlays);
    if (status != TTGRID_OK)
        return status;
    snprintf(name, sizeof name, "%016" PRIx64, XXH64(tree->path, strlen(tree->path), XXH64(parts, strlen(parts), 0)));

    /* One command at a time removes or lays out. */
    int turn = lock(overlays, LOCK_EX);
    if (turn < 0)
        return ttg_fail_errno(errno, "lock", overlays);
    remove_unused(overlays);
    status = lay_out(ttg_join(folder, overlays, name), tree->path, parts, board, overlay);
    close(turn);
    return status;
}
