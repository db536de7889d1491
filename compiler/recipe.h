/* What to tell the compiler. */
#pragma once
#include <limits.h>
#include <sys/types.h>
#include <time.h>

#include "compiler/passes.h"
#include "compiler/task.h"

/* Tenstorrent's compiler adds parts of C++20 to C++17, and its headers use them. */
#define TTG_CXX_DIALECT "-std=c++20"
#define TTG_C_DIALECT "-std=gnu11"

struct ttg_compiler {
    char path[PATH_MAX];
    char linker[PATH_MAX], objcopy[PATH_MAX]; /* the first takes the arguments of a compiler */
    off_t bytes;
    struct timespec modified;
    bool clang, clang_14;
    bool complete; /* it takes all that tt-metal's headers use */
};

struct ttg_recipe {
    const struct ttg_compiler *compiler;
    bool cxx;
    const char *source, *text;     /* the kernel's file, and what it holds */
    bool pad_lines;                /* give every source line an instruction of its own */
    bool precompiles;              /* the prefix is compiled apart; otherwise the unit starts with it */
    char *prefix;                  /* what the kernel shares with many others */
    char *unit;                    /* the translation unit */
    struct ttg_strings folders;    /* where headers are looked for, in order */
    struct ttg_strings flags;      /* for compiling */
    struct ttg_strings link_flags; /* these follow the objects */
    const char *const *libraries;  /* and these the flags, if an object needs any */
};

/* Completes a recipe that has only its compiler and language, for the kernel in the file `source`, which holds `text`.
 * Free it whatever the result. */
bool ttg_recipe_for_kernel(struct ttg_task *task, const char *source, const char *text, struct ttg_recipe *recipe);

/* The kernel's unit, with another file in place of its own, for the caller to free. NULL fails the task. */
char *ttg_recipe_unit_for(struct ttg_task *task, const struct ttg_recipe *recipe, const char *source);

/* Fills a zeroed recipe, for precompiling the prefix of a kernel's for one pass. Free it whatever the result. */
bool ttg_recipe_for_prefix(struct ttg_task *task, const struct ttg_recipe *kernel, enum ttg_pass pass, bool usual_too,
                           struct ttg_recipe *recipe);

void ttg_recipe_free(struct ttg_recipe *recipe);
