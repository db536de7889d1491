/* One run of the compiler over a unit: one pass of a kernel, or headers to precompile. */
#pragma once
#include "compiler/cache.h"
#include "compiler/passes.h"

struct ttg_object {
    struct ttg_task *task;
    const struct ttg_recipe *recipe;
    const struct ttg_cache *cache; /* whose scratch folder holds the unit */
    const char *unit;              /* the path of that */
    enum ttg_pass pass;
    char precompiled[TTG_MODULE_PATH_BYTES]; /* headers to start from, or empty */

    /* Out. The caller frees the list whatever the result. */
    char path[PATH_MAX];
    struct ttg_strings inputs; /* every file that the compiler read */
};

/* These return as ttg_command_run does. */
int ttg_object_compile(struct ttg_object *object);
int ttg_object_precompile(struct ttg_object *object);

/* Hides all that a pass defines from the other passes, but for its entry, which gets the pass's name. */
int ttg_object_make_private(const struct ttg_object *object);
