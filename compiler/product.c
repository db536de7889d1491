#include "compiler/product.h"

#include <errno.h>
#include <string.h>

#include "compiler/cache_folder.h"
#include "compiler/choice.h"
#include "compiler/inputs.h"
#include "compiler/lacks.h"

static bool explain_refusal(struct ttg_product *product)
{
    struct ttg_task *task = product->task;
    const struct ttg_compiler *compiler = product->recipe.compiler;
    if (task->output && strstr(task->output, strerror(ENOSPC))) {
        errno = ENOSPC;
        return ttg_cache_folder_unwritable(product->cache.folder, &task->failure);
    }
    if (!ttg_inputs_allowed(task, task->output) || ttg_blame_lack(task, compiler))
        return false;
    if (product->recipe.cxx && !compiler->complete)
        return ttg_refuse(
            &task->failure, TTG_COMPILE_ERROR,
            "the kernel %s does not compile with %s, which lacks parts of C++ that tt-metal uses (such as "
            "a template argument in #pragma GCC unroll): %s",
            task->name, compiler->path, ttg_compiler_advice);
    return ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "the kernel %s does not compile", task->name);
}

static bool make_and_store(struct ttg_product *product, ttg_make_fn *make, void *context)
{
    struct ttg_task *task = product->task;
    if (!ttg_cache_write_scratch(task, &product->cache, "unit", product->recipe.unit, product->unit))
        return false;
    product->started = ttg_cache_start_time();
    if (!make(product, context))
        return !task->failure.failed && explain_refusal(product);
    return ttg_cache_store(task, &product->cache, &product->recipe, product->built, &product->inputs, product->started);
}

static bool find(struct ttg_product *product)
{
    struct ttg_task *task = product->task;
    if (!ttg_cache_find(task, &product->cache, &product->recipe, &product->inputs))
        return false;
    if (!task->build->options.compile_only) /* a run repeats no warning that was given before */
        ttg_task_forget_output(task);
    return true;
}

bool ttg_product_get(struct ttg_product *product, ttg_make_fn *make, void *context)
{
    if (find(product))
        return true;
    return ttg_cache_claim(product->task, &product->cache) && (find(product) || make_and_store(product, make, context));
}

void ttg_product_end(struct ttg_product *product)
{
    ttg_strings_free(&product->inputs);
    ttg_recipe_free(&product->recipe);
    ttg_cache_close(&product->cache);
}
