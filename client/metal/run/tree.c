#include "client/metal/run/tree.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plan/landmarks.h"

unsigned long ttg_release_number(const char *release)
{
    char *dot;
    unsigned long major = strtoul(release + (release[0] == 'v'), &dot, 10);
    return dot[0] == '.' ? 1000 * major + strtoul(dot + 1, NULL, 10) : 0;
}

/* Looks for the wheel's metadata beside its package. An interrupted upgrade can leave that of another release too. */
static void find_wheel(struct ttg_metal_tree *tree)
{
    static const char prefix[] = "ttnn-", suffix[] = ".dist-info";
    char packages[PATH_MAX], metadata[PATH_MAX];
    DIR *folder = strcmp(basename(tree->path), "ttnn") == 0 ? opendir(ttg_join(packages, tree->path, "..")) : NULL;
    if (!folder)
        return;
    const unsigned long by_headers = ttg_release_number(tree->release);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *version = entry->d_name + strlen(prefix);
        if (fnmatch("ttnn-[0-9]*.dist-info", entry->d_name, 0) != 0 ||
            (tree->record[0] && ttg_release_number(version) != by_headers))
            continue;
        char listed[PATH_MAX];
        if (realpath(ttg_join(listed, ttg_join(metadata, packages, entry->d_name), "RECORD"), metadata)) {
            memcpy(tree->record, metadata, sizeof tree->record);
            snprintf(tree->release, sizeof tree->release, "%.*s", (int)(strlen(version) - strlen(suffix)), version);
        }
    }
    closedir(folder);
}

static bool read_tree(const char *folder, struct ttg_metal_tree *tree)
{
    *tree = (struct ttg_metal_tree){0};
    if (!ttg_exists_in(folder, "tt_metal/hw") || !realpath(folder, tree->path))
        return false;
    const uint32_t release = ttg_release_of_tree(tree->path);
    if (release)
        snprintf(tree->release, sizeof tree->release, "%u.%u", release / 10000, release % 10000 / 10);
    if (ttg_exists_in(folder, "__init__.py"))
        find_wheel(tree);
    return true;
}

bool ttg_metal_tree_at(const char *folder, struct ttg_metal_tree *tree)
{
    char package[PATH_MAX];
    return read_tree(folder, tree) || read_tree(ttg_join(package, folder, "ttnn"), tree);
}

bool ttg_metal_tree_around(const char *file, struct ttg_metal_tree *tree)
{
    char folder[PATH_MAX];
    /* A checkout's build folder has a tt_metal/hw too, but no descriptors. */
    for (ttg_absolute(folder, file); ttg_go_up(folder);)
        if (ttg_exists_in(folder, "tt_metal/soc_descriptors") && read_tree(folder, tree))
            return true;
    return false;
}
