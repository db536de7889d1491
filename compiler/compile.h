/* Builds a user's kernel, or finds it in the cache. */
#pragma once
#include <pthread.h>

#include "compiler/recipe.h"

/* Something that the first task to need it makes for all of a build's. */
struct ttg_once {
    pthread_mutex_t lock;
    bool tried;
    struct ttg_failure failure;
};

struct ttg_tools {
    struct {
        struct ttg_once once;
        struct ttg_compiler compiler;
    } languages[2]; /* C and C++ */
    struct {
        struct ttg_once once;
        char path[TTG_MODULE_PATH_BYTES];
    } standard_headers[TTG_PASSES];
};

void ttg_tools_init(struct ttg_tools *tools);

bool ttg_compile(struct ttg_task *task, struct ttg_tools *tools);
