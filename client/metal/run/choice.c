#include "client/metal/run/choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/metal/run/ask.h"
#include "client/metal/run/environment.h"
#include "client/metal/run/python.h"

static const char *const supported[] = {"0.77.0", "0.80.0", "0.81.1"};
static const char supported_list[] = "0.77.0, 0.80.0 and 0.81.1";
enum { SUPPORTED = sizeof supported / sizeof *supported };

/* Headers can date a checkout no later than the last release that ttgrid knows. Its tags can. */
static void date_by_tag(struct ttg_metal_tree *tree)
{
    char tag[PATH_MAX];
    char *git[] = {"git", "-C", tree->path, "describe", "--tags", "--abbrev=0", "--match=v[0-9]*", NULL};
    if (ttg_release_number(tree->release) == ttg_release_number(supported[SUPPORTED - 1]) &&
        ttg_exists_in(tree->path, ".git") && ttg_ask(git, (char *[]){NULL}, tag) &&
        ttg_release_number(tag) > ttg_release_number(tree->release))
        snprintf(tree->release, sizeof tree->release, "%.60s", tag + 1);
}

static enum ttgrid_status judge_release(struct ttg_metal_tree *tree)
{
    const bool is_wheel = tree->record[0];
    if (!is_wheel)
        date_by_tag(tree);
    const unsigned long number = ttg_release_number(tree->release);
    if (number == 0)
        return ttg_invalid("the tree %s has the headers of no release that ttgrid knows; it supports %s", tree->path,
                           supported_list);
    if (number < ttg_release_number(supported[0]))
        return ttg_invalid("the tree %s is of ttnn %s, which is too old; ttgrid supports %s", tree->path, tree->release,
                           supported_list);
    for (size_t i = 0; i < SUPPORTED; i++)
        if (is_wheel ? strcmp(tree->release, supported[i]) == 0 : number == ttg_release_number(supported[i]))
            return TTGRID_OK;
    fprintf(stderr, "ttgrid-run: trying ttnn %s, though ttgrid has been tested only with %s\n", tree->release,
            supported_list);
    return TTGRID_OK;
}

enum ttgrid_status ttg_choose_tree(const char *named, char **command, struct ttg_metal_tree *tree, bool *guessed)
{
    const struct {
        const char *label, *folder;
    } sources[] = {
        {"--tt-metal", named},
        /* Inside another ttgrid-run, this is its overlay, and the next is its tree. */
        {"$TT_METAL_RUNTIME_ROOT", getenv(TTG_RUN_TREE) ? NULL : getenv("TT_METAL_RUNTIME_ROOT")},
        {"$TT_METAL_HOME", getenv("TT_METAL_HOME")},
    };
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        if (!sources[i].folder || (i > 0 && !sources[i].folder[0]))
            continue;
        *guessed = false;
        if (!ttg_metal_tree_at(sources[i].folder, tree))
            return ttg_invalid("%s: \"%s\" is not a tt-metal tree, since it has no folder tt_metal/hw",
                               sources[i].label, sources[i].folder);
        return judge_release(tree);
    }
    *guessed = true;
    enum ttgrid_status status = ttg_find_commands_tree(command, tree);
    return status == TTGRID_OK ? judge_release(tree) : status;
}
