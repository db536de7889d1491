#include "compiler/hiding_places.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/fingerprint.h"

struct lister {
    FILE *manifest;
    char ours[PATH_MAX], platform[PATH_MAX];
    void *seen; /* a tree of struct place */
    bool incomplete;
};

struct place {
    const char *path;
    bool exists;
};

static int compare_places(const void *a, const void *b)
{
    return strcmp(((const struct place *)a)->path, ((const struct place *)b)->path);
}

static void free_place(void *place)
{
    free((char *)((struct place *)place)->path);
    free(place);
}

/* Lists a place once, if it is missing or `whatever_it_is`. Returns whether it exists. */
static bool visit(struct lister *lister, const char *path, bool whatever_it_is)
{
    struct place **known = tfind(&(struct place){.path = path}, &lister->seen, compare_places);
    if (known)
        return (*known)->exists;
    struct place *place = malloc(sizeof *place);
    const bool exists = access(path, F_OK) == 0;
    if (place)
        *place = (struct place){strdup(path), exists};
    if (!place || !place->path || !tsearch(place, &lister->seen, compare_places)) {
        lister->incomplete = true;
        if (place)
            free_place(place);
    }
    if (!exists || whatever_it_is)
        fprintf(lister->manifest, "%s %s\n", ttg_fingerprint(path).text, path);
    return exists;
}

static bool is_in(const char *path, const char *folder)
{
    return strcmp(path, folder) == 0 || ttg_path_within(path, folder);
}

/* ttgrid's folders and the tree's platform have hundreds of headers each, and seldom gain one. */
static bool is_steady(const struct lister *lister, const char *folder)
{
    return is_in(folder, lister->ours) || (lister->platform[0] && is_in(folder, lister->platform));
}

/* In a steady folder, the names in each folder on the way stand for all that is missing there. Elsewhere the first part
 * of the path that is missing does. */
static void look_in(struct lister *lister, const char *folder, const char *spelling)
{
    char path[PATH_MAX];
    const size_t length = strlen(folder);
    if (length + strlen(spelling) + 2 > sizeof path)
        return;
    stpcpy(stpcpy(stpcpy(path, folder), "/"), spelling);
    const bool steady = is_steady(lister, folder);
    for (char *slash = path + length; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!visit(lister, path, steady))
            return;
        *slash = '/';
    }
    if (!steady)
        visit(lister, path, false);
}

static void list_includers(struct lister *lister, const struct ttg_strings *search, const struct ttg_strings *inputs,
                           struct ttg_strings *unsteady)
{
    struct ttg_strings all = {0};
    for (size_t i = 0; i < inputs->count; i++)
        for (size_t f = 0; f < search->count; f++)
            if (ttg_path_within(inputs->items[i], search->items[f])) {
                ttg_strings_add_folder_of(&all, inputs->items[i]);
                break;
            }
    for (size_t i = 0; i < all.count; i++)
        if (is_steady(lister, all.items[i]))
            visit(lister, all.items[i], true);
        else
            ttg_strings_add(unsteady, "%s", all.items[i]);
    lister->incomplete |= all.incomplete || unsteady->incomplete;
    ttg_strings_free(&all);
}

bool ttg_list_hiding_places(FILE *manifest, const struct ttg_task *task, const struct ttg_strings *search,
                            const struct ttg_strings *inputs)
{
    struct lister lister = {.manifest = manifest};
    ttg_path(lister.ours, "%s/api", task->build->resources);
    if (task->tree)
        ttg_path(lister.platform, "%s/tt_metal", task->build->options.tt_metal_home);
    struct ttg_strings beside = {0};
    list_includers(&lister, search, inputs, &beside);
    for (size_t i = 0; i < inputs->count; i++)
        for (size_t f = 0; f < search->count; f++) {
            const char *spelling = ttg_path_within(inputs->items[i], search->items[f]);
            for (size_t earlier = 0; spelling && earlier < f; earlier++)
                look_in(&lister, search->items[earlier], spelling);
            for (size_t near = 0; spelling && near < beside.count; near++)
                look_in(&lister, beside.items[near], spelling);
            if (spelling && ttg_path_within(inputs->items[i], lister.ours))
                break;
        }
    ttg_strings_free(&beside);
    tdestroy(lister.seen, free_place);
    return !lister.incomplete;
}
