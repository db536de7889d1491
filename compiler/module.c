#include "compiler/module.h"

#include <pthread.h>
#include <stdlib.h>

#include "compiler/command.h"
#include "compiler/diagnostics.h"
#include "compiler/inputs.h"
#include "compiler/narrow_sources.h"
#include "compiler/precompiled.h"
#include "compiler/symbols.h"

/* The passes of a kernel run at once, so each has a task of its own to fail and to print in. */
struct pass {
    struct ttg_task task;
    struct ttg_object object;
    int status;
    pthread_t thread;
    bool has_thread;
};

/* A stock kernel is known to have its includes, so more of them may be precompiled. It may also use a name of theirs
 * for something else, and then it is built as any other is. */
static bool compile_over_usual_headers(struct pass *pass)
{
    struct ttg_task *task = &pass->task;
    if (!task->tree || !task->kernel->stock || !pass->object.recipe->precompiles)
        return false;
    pass->status = ttg_precompiled_get(&pass->object, true) ? ttg_object_compile(&pass->object) : 1;
    if (pass->status <= 0)
        return true;
    task->failure = (struct ttg_failure){0};
    ttg_strings_free(&pass->object.inputs);
    return false;
}

static int compile(struct ttg_object *object)
{
    return !object->recipe->precompiles || ttg_precompiled_get(object, false) ? ttg_object_compile(object) : -1;
}

static void make_object(struct pass *pass)
{
    if (!compile_over_usual_headers(pass))
        pass->status = compile(&pass->object);
    if (pass->status != 0 || pass->object.pass == TTG_PASS_MOVER)
        return;
    char *warnings = pass->task.output;
    pass->task.output = NULL;
    pass->status = ttg_object_make_private(&pass->object);
    if (pass->status == 0) {
        free(pass->task.output);
        pass->task.output = warnings;
    } else {
        free(warnings);
    }
}

/* Math has the SFPU's functions, and so is nearly always the last to end. */
static void *run_pass(void *argument)
{
    struct pass *pass = argument;
    struct ttg_turns *turns = &pass->task.build->builder->turns;
    ttg_turn_begin(turns, pass->object.pass == TTG_PASS_MATH);
    make_object(pass);
    ttg_turn_end(turns);
    return NULL;
}

static void run_passes(struct pass *passes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        passes[i].has_thread = pthread_create(&passes[i].thread, NULL, run_pass, &passes[i]) == 0;
    for (size_t i = 0; i < count; i++)
        if (passes[i].has_thread)
            pthread_join(passes[i].thread, NULL);
        else
            run_pass(&passes[i]);
}

static int link_passes(struct ttg_product *module, const struct pass *passes, size_t count)
{
    ttg_path(module->built, "%s/module", module->cache.scratch);
    struct ttg_strings argv = {0};
    ttg_strings_add_all(&argv, (const char *const[]){module->recipe.compiler->linker, "-o", module->built, NULL});
    bool needs_libraries = false;
    for (size_t i = 0; i < count; i++) {
        ttg_strings_add(&argv, "%s", passes[i].object.path);
        needs_libraries |= ttg_needs_libraries(passes[i].object.path);
    }
    ttg_strings_add_list(&argv, &module->recipe.link_flags);
    if (needs_libraries)
        ttg_strings_add_all(&argv, module->recipe.libraries);
    const int status = ttg_command_run(module->task, &argv, "/dev/null", module->cache.scratch);
    ttg_strings_free(&argv);
    return status;
}

static bool is_sound(struct ttg_product *module)
{
    bool sound = ttg_check_symbols(module->task, module->built);
    for (size_t i = 0; sound && i < module->inputs.count; i++)
        sound = ttg_inputs_allowed(module->task, module->inputs.items[i]);
    return sound;
}

static void prepare_pass(struct pass *pass, const struct ttg_product *module, const char *unit, enum ttg_pass which)
{
    const struct ttg_task *task = module->task;
    *pass = (struct pass){
        .task = {.build = task->build,
                 .kernel = task->kernel,
                 .name = task->name,
                 .release = task->release,
                 .tree = task->tree},
        .object = {
            .task = &pass->task, .recipe = &module->recipe, .cache = &module->cache, .unit = unit, .pass = which}};
}

static bool build(struct ttg_product *module, const char *unit)
{
    struct ttg_task *task = module->task;
    const bool compute = task->kernel->processor == TTG_COMPUTE;
    const size_t count = compute ? TTG_COMPUTE_PASSES : 1;
    struct pass passes[TTG_COMPUTE_PASSES];
    for (size_t i = 0; i < count; i++)
        prepare_pass(&passes[i], module, unit, compute ? (enum ttg_pass)(TTG_PASS_UNPACK + i) : TTG_PASS_MOVER);
    run_passes(passes, count);

    bool built = true;
    char *outputs[TTG_COMPUTE_PASSES + 1];
    for (size_t i = 0; i < count; i++) {
        if (passes[i].task.failure.failed && !task->failure.failed)
            task->failure = passes[i].task.failure;
        built &= passes[i].status == 0;
        outputs[i] = passes[i].task.output;
        ttg_inputs_merge(&module->inputs, &passes[i].object.inputs);
    }
    ttg_task_forget_output(task);
    built = built && link_passes(module, passes, count) == 0;
    outputs[count] = task->output;
    task->output = ttg_diagnostics_merge(outputs, count + 1);
    for (size_t i = 0; i <= count; i++)
        free(outputs[i]);
    return built;
}

static void warn_of_wide_types(struct ttg_task *task, const char *source)
{
    char *joined;
    if (asprintf(&joined,
                 "%s%s: warning: long, size_t and uintptr_t have 64 bits in this kernel, and 32 on the chip, because "
                 "it mixes them with the host's own\n",
                 task->output ? task->output : "", source) < 0)
        return;
    free(task->output);
    task->output = joined;
}

/* If the copies do not compile, the originals give errors that quote the user's own words. */
bool ttg_module_make(struct ttg_product *module)
{
    struct ttg_task *task = module->task;
    struct ttg_narrow_sources narrow = {0};
    bool built = ttg_narrow_sources_make(&narrow, module) && narrow.unit[0] && build(module, narrow.unit);
    if (built) {
        ttg_narrow_sources_restore(&narrow, &module->inputs);
    } else {
        ttg_strings_free(&module->inputs);
        built = !task->failure.failed && build(module, module->unit);
        if (built && narrow.needed)
            warn_of_wide_types(task, module->recipe.source);
    }
    ttg_narrow_sources_free(&narrow);
    return built && is_sound(module);
}
