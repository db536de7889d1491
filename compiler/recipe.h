/* What to tell the compiler about a user's kernel. */
#pragma once
#include <limits.h>

#include "compiler/task.h"

struct ttg_recipe {
    bool cxx, cxx20;
    bool pad_lines; /* give every source line an instruction of its own */
    char compiler[PATH_MAX];
    char *unit;                    /* the translation unit, which includes the kernel */
    struct ttg_strings folders;    /* where headers are looked for, in order */
    struct ttg_strings flags;      /* for preprocessing and compiling */
    struct ttg_strings link_flags; /* these follow the input */
};

/* These two fill a zeroed recipe, for the kernel's text in the file `source`. Free it whatever the result. */
bool ttg_recipe_choose_language(struct ttg_task *task, struct ttg_recipe *recipe);
bool ttg_recipe_make(struct ttg_task *task, const char *source, struct ttg_recipe *recipe);

/* Changes for a second try. The last returns false if clang++ is missing, or is the compiler already. */
void ttg_recipe_use_cxx20(const struct ttg_build *build, struct ttg_recipe *recipe);
bool ttg_recipe_use_clang(const struct ttg_build *build, struct ttg_recipe *recipe);

void ttg_recipe_free(struct ttg_recipe *recipe);
