/* What builds that ran ahead had to say. It is kept for the build that the client then waits for, which would otherwise
 * find the module without its warnings, or compile a faulty kernel again. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

struct ttg_product;

/* Any thread may call. */
struct ttg_attempts {
    pthread_mutex_t lock;
    struct ttg_attempt *newest;
};

void ttg_attempts_init(struct ttg_attempts *attempts);
void ttg_attempts_free(struct ttg_attempts *attempts);

/* For a module that has just been made, or has failed. */
void ttg_attempt_keep(struct ttg_attempts *attempts, const struct ttg_product *module, bool made);

/* Gives the module's task the warnings that were kept, once. */
void ttg_attempt_take_warnings(struct ttg_attempts *attempts, struct ttg_product *module);

/* Returns whether the module has failed while its build was waiting, and then leaves it as that attempt was left. An
 * earlier failure does not count, since a file may have changed. */
bool ttg_attempt_take_failure(struct ttg_attempts *attempts, struct ttg_product *module);
