#include "compiler/inputs.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "plan/file.h"

void ttg_inputs_read(const char *rule_path, struct ttg_strings *inputs)
{
    char *rule;
    if (ttg_file_read_regular(rule_path, TTG_MAX_FILE_BYTES, &rule, &(size_t){0}) < 0)
        return;
    for (char *at = strchr(rule, ':'); at && *at;) {
        char *word = ++at, *end = word;
        for (; *at && *at != ' ' && *at != '\n'; at++) {
            if (at[0] == '\\' && at[1] == '\n')
                continue;
            if ((at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$'))
                at++;
            *end++ = *at;
        }
        if (word[0] == '/')
            ttg_strings_add(inputs, "%.*s", (int)(end - word), word);
    }
    free(rule);
}

/* The length of the longest of these folders that holds the path, or 0. */
static size_t closeness(const char *path, char *const *folders, size_t count)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (folders[i][0] && ttg_path_within(path, folders[i]))
            longest = MAX(longest, strlen(folders[i]));
    return longest;
}

static int compare_paths(const void *a, const void *b) { return strcmp(a, b); }

static void keep_path(void *path) { (void)path; }

void ttg_inputs_merge(struct ttg_strings *inputs, struct ttg_strings *more)
{
    void *listed = NULL;
    for (size_t i = 0; i < inputs->count; i++)
        inputs->incomplete |= !tsearch(inputs->items[i], &listed, compare_paths);
    for (size_t i = 0; i < more->count; i++)
        if (!tfind(more->items[i], &listed, compare_paths))
            ttg_strings_add(inputs, "%s", more->items[i]);
    tdestroy(listed, keep_path);
    inputs->incomplete |= more->incomplete;
    ttg_strings_free(more);
}

/* The user's folders and the others may lie within each other, so the innermost decides. */
void ttg_inputs_list_users(struct ttg_task *task, const struct ttg_cache *cache, const struct ttg_compiler *compiler,
                           const struct ttg_strings *inputs)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    const char *home = task->build->options.tt_metal_home;
    struct ttg_strings beside = {0}, others = {0};
    ttg_strings_add_folder_of(&beside, kernel->source);
    ttg_strings_add(&others, "%s/api", task->build->resources);
    ttg_strings_add(&others, "%s", cache->folder);
    ttg_strings_add(&others, "%s", home);
    ttg_strings_add(&others, "/usr");
    char program[PATH_MAX];
    const char *bin = realpath(compiler->path, program) ? strstr(program, "/bin/") : NULL;
    if (bin) /* a compiler that is installed elsewhere has its headers there too */
        ttg_strings_add(&others, "%.*s", (int)(bin - program), program);

    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = inputs->items[i];
        size_t theirs = closeness(path, others.items, others.count);
        size_t users = MAX(closeness(path, beside.items, beside.count),
                           closeness(path, kernel->include_paths, kernel->include_path_count));
        if ((theirs == 0 || users > theirs) && ttg_strings_find(&task->files, path, strlen(path)) == task->files.count)
            ttg_strings_add(&task->files, "%s", path);
        else if (!kernel->stock && home[0] && ttg_path_within(path, home))
            ttg_strings_add(&task->tree_files, "%s", path);
    }
    task->files.incomplete |=
        beside.incomplete || others.incomplete || inputs->incomplete || task->tree_files.incomplete;
    ttg_strings_free(&beside);
    ttg_strings_free(&others);
}

bool ttg_inputs_allowed(struct ttg_task *task, const char *text)
{
    const char *home = task->build->options.tt_metal_home;
    if (!*home || !text || task->tree)
        return true;
    char folder[PATH_MAX];
    ttg_path(folder, "%s%stt_metal/hw/", home, home[strlen(home) - 1] == '/' ? "" : "/");
    const char *header = folder[0] ? strstr(text, folder) : NULL;
    return !header || ttg_refuse(&task->failure, TTG_COMPILE_ERROR,
                                 "%s includes %.*s, a platform header that ttgrid does not provide", task->name,
                                 (int)(strlen(folder) + strcspn(header + strlen(folder), ":,\n")), header);
}
