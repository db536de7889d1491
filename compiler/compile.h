/* Builds a user's kernel, or finds it in the cache. */
#pragma once
#include <pthread.h>

#include "compiler/recipe.h"

/* What the tasks of a build share. */
struct ttg_tools {
    pthread_mutex_t lock; /* of the choices */
    struct ttg_choice {
        bool tried;
        struct ttg_failure failure;
        struct ttg_compiler compiler;
    } languages[2]; /* C and C++ */
};

bool ttg_compile(struct ttg_task *task, struct ttg_tools *tools);
