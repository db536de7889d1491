#include "compiler/compile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cache_folder.h"
#include "compiler/choice.h"
#include "compiler/command.h"
#include "compiler/diagnostics.h"
#include "compiler/inputs.h"
#include "compiler/lacks.h"
#include "compiler/object.h"
#include "compiler/symbols.h"
#include "plan/file.h"

/* The making of one product: a kernel's module, or precompiled headers. */
struct compilation {
    struct ttg_task *task;
    struct ttg_cache cache;
    struct ttg_recipe recipe;
    struct ttg_strings inputs; /* every file that the compiler read */
    struct timespec started;
    char unit[PATH_MAX], built[PATH_MAX];
};

/* The passes of a kernel run at once, so each has a task of its own to fail and to print in. */
struct pass {
    struct ttg_task task;
    struct ttg_object object;
    struct ttg_tools *tools;
    int status;
    pthread_t thread;
    bool has_thread;
};

static void end_compilation(struct compilation *job)
{
    ttg_strings_free(&job->inputs);
    ttg_recipe_free(&job->recipe);
    ttg_cache_close(&job->cache);
}

static bool explain_failure(struct compilation *job)
{
    struct ttg_task *task = job->task;
    const struct ttg_compiler *compiler = job->recipe.compiler;
    if (task->output && strstr(task->output, strerror(ENOSPC))) {
        errno = ENOSPC;
        return ttg_cache_folder_unwritable(job->cache.folder, &task->failure);
    }
    if (!ttg_inputs_allowed(task, task->output) || ttg_blame_lack(task, compiler))
        return false;
    if (job->recipe.cxx && !compiler->complete)
        return ttg_refuse(
            &task->failure, TTG_COMPILE_ERROR,
            "the kernel %s does not compile with %s, which lacks parts of C++ that tt-metal uses (such as "
            "a template argument in #pragma GCC unroll): %s",
            task->name, compiler->path, ttg_compiler_advice);
    return ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "the kernel %s does not compile", task->name);
}

static bool write_unit(struct compilation *job)
{
    const bool written = ttg_cache_write_scratch(job->task, &job->cache, "unit", job->recipe.unit, job->unit);
    job->started = ttg_cache_start_time();
    return written;
}

static struct ttg_object object_of(struct compilation *job, struct ttg_task *task, enum ttg_pass pass)
{
    return (struct ttg_object){
        .task = task, .recipe = &job->recipe, .cache = &job->cache, .unit = job->unit, .pass = pass};
}

static bool store(struct compilation *job)
{
    return ttg_cache_store(job->task, &job->cache, &job->recipe, job->built, &job->inputs, job->started);
}

static void forget_output(struct ttg_task *task)
{
    free(task->output);
    task->output = NULL;
}

/* Returns whether the caller is the first, and so is to do the work before it calls end_once. */
static bool begin_once(struct ttg_once *once)
{
    pthread_mutex_lock(&once->lock);
    return !once->tried;
}

/* Returns whether the work succeeded. Its failure becomes that of every task that needed it. */
static bool end_once(struct ttg_once *once, struct ttg_task *task)
{
    if (once->tried)
        task->failure = once->failure;
    once->failure = task->failure;
    once->tried = true;
    pthread_mutex_unlock(&once->lock);
    return !task->failure.failed;
}

static bool choose_compiler(struct compilation *job, struct ttg_tools *tools)
{
    struct ttg_once *once = &tools->languages[job->recipe.cxx].once;
    struct ttg_compiler *compiler = &tools->languages[job->recipe.cxx].compiler;
    if (begin_once(once))
        ttg_choose_compiler(job->task, &job->cache, job->recipe.cxx, compiler);
    job->recipe.compiler = compiler;
    return end_once(once, job->task);
}

static bool compile_headers(struct compilation *job, enum ttg_pass pass)
{
    struct ttg_object object = object_of(job, job->task, pass);
    const int status = ttg_object_precompile(&object);
    job->inputs = object.inputs;
    memcpy(job->built, object.path, sizeof job->built);
    return status == 0 || (status > 0 && explain_failure(job));
}

static void precompile(struct ttg_task *task, const struct ttg_compiler *compiler, enum ttg_pass pass, char *path)
{
    struct compilation job = {.task = task, .recipe = {.compiler = compiler, .cxx = true}};
    if (ttg_cache_open(task, &job.cache, ".pch") && ttg_recipe_for_standard_headers(task, pass, &job.recipe) &&
        (ttg_cache_find(task, &job.cache, &job.recipe, &job.inputs) ||
         (write_unit(&job) && compile_headers(&job, pass) && store(&job))))
        memcpy(path, job.cache.product, sizeof job.cache.product);
    end_compilation(&job);
}

/* clang would spend more than half of a kernel's time on the standard headers. */
static bool use_precompiled_headers(struct ttg_object *object, struct ttg_tools *tools)
{
    if (!object->recipe->cxx || !object->recipe->compiler->clang)
        return true;
    struct ttg_once *once = &tools->standard_headers[object->pass].once;
    char *path = tools->standard_headers[object->pass].path;
    if (begin_once(once))
        precompile(object->task, object->recipe->compiler, object->pass, path);
    object->precompiled = path;
    return end_once(once, object->task);
}

static void *run_pass(void *argument)
{
    struct pass *pass = argument;
    pass->status = use_precompiled_headers(&pass->object, pass->tools) ? ttg_object_compile(&pass->object) : -1;
    if (pass->status != 0 || pass->object.pass == TTG_PASS_MOVER)
        return NULL;
    char *warnings = pass->task.output;
    pass->task.output = NULL;
    pass->status = ttg_object_make_private(&pass->object);
    if (pass->status == 0) {
        free(pass->task.output);
        pass->task.output = warnings;
    } else {
        free(warnings);
    }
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

static int link_passes(struct compilation *job, const struct pass *passes, size_t count)
{
    ttg_path(job->built, "%s/module", job->cache.scratch);
    struct ttg_strings argv = {0};
    ttg_strings_add_all(&argv, (const char *const[]){job->recipe.compiler->path, "-o", job->built, NULL});
    for (size_t i = 0; i < count; i++)
        ttg_strings_add(&argv, "%s", passes[i].object.path);
    ttg_strings_add_list(&argv, &job->recipe.link_flags);
    const int status = ttg_command_run(job->task, &argv, "/dev/null", job->cache.scratch);
    ttg_strings_free(&argv);
    return status;
}

static bool compile_module(struct compilation *job, struct ttg_tools *tools)
{
    struct ttg_task *task = job->task;
    const bool compute = task->kernel->processor == TTG_COMPUTE;
    const size_t count = compute ? 3 : 1;
    struct pass passes[3];
    for (size_t i = 0; i < count; i++)
        passes[i] = (struct pass){
            .task = {.build = task->build, .kernel = task->kernel, .name = task->name, .release = task->release},
            .object = object_of(job, &passes[i].task, compute ? (enum ttg_pass)(TTG_PASS_UNPACK + i) : TTG_PASS_MOVER),
            .tools = tools};
    run_passes(passes, count);

    bool built = true;
    char *outputs[4];
    for (size_t i = 0; i < count; i++) {
        if (passes[i].task.failure.failed && !task->failure.failed)
            task->failure = passes[i].task.failure;
        built &= passes[i].status == 0;
        outputs[i] = passes[i].task.output;
        ttg_inputs_merge(&job->inputs, &passes[i].object.inputs);
    }
    forget_output(task);
    built = built && link_passes(job, passes, count) == 0;
    outputs[count] = task->output;
    task->output = ttg_diagnostics_merge(outputs, count + 1);
    for (size_t i = 0; i <= count; i++)
        free(outputs[i]);
    return built || (!task->failure.failed && explain_failure(job));
}

static bool check_module(struct compilation *job)
{
    bool sound = ttg_check_symbols(job->task, job->built);
    for (size_t i = 0; sound && i < job->inputs.count; i++)
        sound = ttg_inputs_allowed(job->task, job->inputs.items[i]);
    return sound;
}

static bool find_or_compile(struct compilation *job, struct ttg_tools *tools)
{
    if (!ttg_cache_find(job->task, &job->cache, &job->recipe, &job->inputs))
        return write_unit(job) && compile_module(job, tools) && check_module(job) && store(job);
    if (!job->task->build->options.compile_only) /* a run repeats no warning that was given before */
        forget_output(job->task);
    return true;
}

static bool choose_language(struct compilation *job)
{
    const char *dot = strrchr(job->task->name, '.');
    const char *extension = dot ? dot + 1 : "";
    job->recipe.cxx = strcmp(extension, "cpp") == 0 || strcmp(extension, "cc") == 0 || strcmp(extension, "cxx") == 0;
    return job->recipe.cxx || strcmp(extension, "c") == 0 ||
           ttg_refuse(&job->task->failure, TTG_BAD_INPUT, "a kernel's name must end in .cpp or .c, unlike %s",
                      job->task->name);
}

static bool build_text(struct ttg_task *task, struct ttg_tools *tools, const char *text)
{
    struct compilation job = {.task = task};
    char kept[PATH_MAX];
    bool in_file = text != task->kernel->text;
    bool built = choose_language(&job) && ttg_cache_open(task, &job.cache, ".so") &&
                 (in_file || ttg_cache_keep_text(task, &job.cache, kept)) && choose_compiler(&job, tools) &&
                 ttg_recipe_for_kernel(task, in_file ? task->kernel->source : kept, text, &job.recipe) &&
                 find_or_compile(&job, tools);
    if (built)
        memcpy(task->built->module, job.cache.product, sizeof job.cache.product);
    if (job.inputs.count > 0)
        ttg_inputs_list_users(task, &job.cache, job.recipe.compiler, &job.inputs);
    end_compilation(&job);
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

void ttg_tools_init(struct ttg_tools *tools)
{
    *tools = (struct ttg_tools){0};
    for (size_t i = 0; i < 2; i++)
        pthread_mutex_init(&tools->languages[i].once.lock, NULL);
    for (size_t i = 0; i < TTG_PASSES; i++)
        pthread_mutex_init(&tools->standard_headers[i].once.lock, NULL);
}
