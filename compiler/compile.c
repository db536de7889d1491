#include "compiler/compile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/choice.h"
#include "compiler/inputs.h"
#include "compiler/module.h"
#include "plan/file.h"

/* The first task that needs a language's compiler chooses it for all, and its failure becomes theirs. */
static bool choose_compiler(struct ttg_product *module, struct ttg_tools *tools)
{
    struct ttg_task *task = module->task;
    struct ttg_choice *choice = &tools->languages[module->recipe.cxx];
    pthread_mutex_lock(&tools->lock);
    if (!choice->tried)
        ttg_choose_compiler(task, &module->cache, module->recipe.cxx, &choice->compiler);
    else
        task->failure = choice->failure;
    choice->failure = task->failure;
    choice->tried = true;
    pthread_mutex_unlock(&tools->lock);
    module->recipe.compiler = &choice->compiler;
    return !task->failure.failed;
}

static bool choose_language(struct ttg_product *module)
{
    const char *dot = strrchr(module->task->name, '.');
    const char *extension = dot ? dot + 1 : "";
    module->recipe.cxx = strcmp(extension, "cpp") == 0 || strcmp(extension, "cc") == 0 || strcmp(extension, "cxx") == 0;
    module->task->tree &= module->recipe.cxx;
    return module->recipe.cxx || strcmp(extension, "c") == 0 ||
           ttg_refuse(&module->task->failure, TTG_BAD_INPUT, "a kernel's name must end in .cpp or .c, unlike %s",
                      module->task->name);
}

static bool make_module(struct ttg_product *module, void *attempts)
{
    if (!module->task->build->ahead)
        return !ttg_attempt_take_failure(attempts, module) && ttg_module_make(module);
    const bool made = ttg_module_make(module);
    ttg_attempt_keep(attempts, module, made);
    return made;
}

static bool build_text(struct ttg_task *task, struct ttg_tools *tools, const char *text)
{
    struct ttg_product module = {.task = task};
    struct ttg_attempts *attempts = &task->build->builder->attempts;
    char kept[PATH_MAX];
    bool in_file = text != task->kernel->text;
    bool built = choose_language(&module) && ttg_cache_open(task, &module.cache, ".so") &&
                 (in_file || ttg_cache_keep_text(task, &module.cache, kept)) && choose_compiler(&module, tools) &&
                 ttg_recipe_for_kernel(task, in_file ? task->kernel->source : kept, text, &module.recipe) &&
                 ttg_product_get(&module, make_module, attempts);
    if (built && !task->build->ahead)
        ttg_attempt_take_warnings(attempts, &module);
    if (built)
        memcpy(task->built->module, module.cache.product, sizeof module.cache.product);
    if (module.inputs.count > 0)
        ttg_inputs_list_users(task, &module.cache, module.recipe.compiler, &module.inputs);
    ttg_product_end(&module);
    return built && (!task->files.incomplete || ttg_out_of_memory(&task->failure));
}

bool ttg_compile(struct ttg_task *task, struct ttg_tools *tools)
{
    const char *path = task->kernel->source;
    if (task->kernel->text[0])
        return build_text(task, tools, task->kernel->text);
    if (path[0] != '/')
        return ttg_refuse(&task->failure, TTG_BAD_INPUT, "the kernel's path \"%s\" is not absolute", path);
    char *text;
    int err = ttg_file_read_regular(path, TTG_MAX_FILE_BYTES, &text, &(size_t){0});
    if (err < 0)
        return ttg_refuse(&task->failure, TTG_BAD_INPUT, "cannot read the kernel %s: %s", path,
                          err == -EINVAL ? "not a regular file" : strerror(-err));
    bool built = build_text(task, tools, text);
    free(text);
    return built;
}
