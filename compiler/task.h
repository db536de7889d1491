/* The build of one kernel. */
#pragma once
#include <stdio.h>

#include "compiler/build.h"

enum { TTG_MAX_FILE_BYTES = 256 << 20 }; /* of a source, a header or a module */

/* A list that owns its strings and ends with NULL. A zeroed one is empty. */
struct ttg_strings {
    char **items;
    size_t count;
    bool incomplete; /* memory ran out */
};

void ttg_strings_add(struct ttg_strings *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ttg_strings_add_all(struct ttg_strings *list, const char *const *words); /* which end with NULL */
void ttg_strings_add_list(struct ttg_strings *list, const struct ttg_strings *more);
/* The index of the first string that has just these characters, or the count. */
size_t ttg_strings_find(const struct ttg_strings *list, const char *text, size_t length);
/* Adds the folder that holds path, unless the list has it. */
void ttg_strings_add_folder_of(struct ttg_strings *list, const char *path);
void ttg_strings_free(struct ttg_strings *list);

struct ttg_task {
    const struct ttg_build *build;
    const struct ttg_kernel_description *kernel;
    const char *name; /* of the source, for messages */
    uint32_t release; /* as release.h counts */
    bool tree;        /* its headers are those of the tree at tt_metal_home, and not the standalone set */

    struct ttg_built_kernel *built;
    struct ttg_strings files, tree_files; /* for `built` */
    struct ttg_failure failure;
    char *output; /* of the last command */
};

void ttg_task_forget_output(struct ttg_task *task);

/* The value of the kernel's last define of that name, or NULL. */
const char *ttg_define_of(const struct ttg_kernel_description *kernel, const char *name);

/* Fills a buffer of PATH_MAX bytes. A path that is too long becomes the empty one, which no call accepts. */
void ttg_path(char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The part of path after folder, or NULL if it lies elsewhere. */
const char *ttg_path_within(const char *path, const char *folder);
