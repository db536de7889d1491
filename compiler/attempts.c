#include "compiler/attempts.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/product.h"
#include "proto/shared/futex.h"

enum { MOST_KEPT = 64 };

struct ttg_attempt {
    struct ttg_attempt *older;
    char key[TTG_HASH_CHARS + 1];
    bool made;
    double ended; /* by ttg_now_seconds */
    char *output;
    struct ttg_failure failure;
    struct ttg_strings inputs;
};

void ttg_attempts_init(struct ttg_attempts *attempts)
{
    attempts->newest = NULL;
    pthread_mutex_init(&attempts->lock, NULL);
}

static void drop(struct ttg_attempt **link)
{
    struct ttg_attempt *attempt = *link;
    *link = attempt->older;
    free(attempt->output);
    ttg_strings_free(&attempt->inputs);
    free(attempt);
}

void ttg_attempts_free(struct ttg_attempts *attempts)
{
    while (attempts->newest)
        drop(&attempts->newest);
}

void ttg_attempt_keep(struct ttg_attempts *attempts, const struct ttg_product *module, bool made)
{
    const struct ttg_task *task = module->task;
    const bool cancelled = task->failure.failed && task->failure.kind == TTG_CANCELLED;
    const bool silent = made && !(task->output && task->output[0]);
    struct ttg_attempt *attempt = cancelled || silent ? NULL : malloc(sizeof *attempt);
    if (!attempt)
        return;
    *attempt = (struct ttg_attempt){.made = made,
                                    .ended = ttg_now_seconds(),
                                    .output = task->output ? strdup(task->output) : NULL,
                                    .failure = task->failure};
    memcpy(attempt->key, module->cache.key, sizeof attempt->key);
    if (!made)
        ttg_strings_add_list(&attempt->inputs, &module->inputs);
    pthread_mutex_lock(&attempts->lock);
    attempt->older = attempts->newest;
    attempts->newest = attempt;
    for (size_t count = 1; attempt->older && count < MOST_KEPT; count++)
        attempt = attempt->older;
    if (attempt->older)
        drop(&attempt->older);
    pthread_mutex_unlock(&attempts->lock);
}

static bool take(struct ttg_attempts *attempts, struct ttg_product *module, bool made)
{
    struct ttg_task *task = module->task;
    pthread_mutex_lock(&attempts->lock);
    struct ttg_attempt **link = &attempts->newest;
    while (*link && strcmp((*link)->key, module->cache.key) != 0)
        link = &(*link)->older;
    struct ttg_attempt *attempt = *link;
    const bool taken = attempt && attempt->made == made && (made || attempt->ended >= task->build->began);
    if (taken) {
        ttg_task_forget_output(task);
        task->output = attempt->output;
        attempt->output = NULL;
        task->failure = attempt->failure;
        ttg_strings_add_list(&module->inputs, &attempt->inputs);
    }
    if (attempt)
        drop(link);
    pthread_mutex_unlock(&attempts->lock);
    return taken;
}

void ttg_attempt_take_warnings(struct ttg_attempts *attempts, struct ttg_product *module)
{
    take(attempts, module, true);
}

bool ttg_attempt_take_failure(struct ttg_attempts *attempts, struct ttg_product *module)
{
    return take(attempts, module, false);
}
