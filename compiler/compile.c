#include "compiler/compile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cache_folder.h"
#include "compiler/choice.h"
#include "compiler/command.h"
#include "compiler/inputs.h"
#include "compiler/lacks.h"
#include "compiler/symbols.h"
#include "plan/file.h"

/* The making of one product: a kernel's module, or precompiled headers. */
struct compilation {
    struct ttg_task *task;
    struct ttg_cache cache;
    struct ttg_recipe recipe;
    const char *language;      /* of the unit, as -x names it */
    const char *precompiled;   /* headers to start from, or NULL */
    struct ttg_strings inputs; /* every file that the compiler read */
    struct timespec started;
    char built[PATH_MAX];
};

static void end_compilation(struct compilation *job)
{
    ttg_strings_free(&job->inputs);
    ttg_recipe_free(&job->recipe);
    ttg_cache_close(&job->cache);
}

static void add_list(struct ttg_strings *list, const struct ttg_strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        ttg_strings_add(list, "%s", more->items[i]);
}

/* Writes job->built, and if `rule` is not NULL, a make rule there. Returns as ttg_command_run does. */
static int run_compiler(struct compilation *job, const char *language, const char *input, const char *rule,
                        bool to_assembly)
{
    struct ttg_strings argv = {0};
    ttg_strings_add(&argv, "%s", job->recipe.compiler->path);
    add_list(&argv, &job->recipe.flags);
    if (job->precompiled) {
        ttg_strings_add(&argv, "-include-pch");
        ttg_strings_add(&argv, "%s", job->precompiled);
    }
    if (rule) {
        ttg_strings_add(&argv, "-MD");
        ttg_strings_add(&argv, "-MTproduct");
        ttg_strings_add(&argv, "-MF%s", rule);
    }
    ttg_strings_add(&argv, "-x%s", language);
    ttg_strings_add(&argv, "-");
    ttg_strings_add(&argv, "-o");
    ttg_strings_add(&argv, "%s", job->built);
    if (to_assembly)
        ttg_strings_add(&argv, "-S");
    else
        add_list(&argv, &job->recipe.last_flags);

    int status = -1;
    if (argv.incomplete)
        ttg_out_of_memory(&job->task->failure);
    else
        status = ttg_command_run(job->task, argv.items, input, job->cache.scratch);
    ttg_strings_free(&argv);
    return status;
}

static bool write_padded_assembly(const char *from, const char *to)
{
    char *text;
    errno = -ttg_file_read_regular(from, TTG_MAX_FILE_BYTES, &text, &(size_t){0});
    if (errno)
        return false;
    FILE *file = fopen(to, "we");
    char *rest = text;
    for (const char *line; file && (line = strsep(&rest, "\n")) != NULL;)
        fprintf(file, "%s\n%s", line, strncmp(line, "\t.loc ", 6) == 0 ? "\tnop\n" : "");
    free(text);
    bool written = file && !ferror(file);
    return file && fclose(file) == 0 && written;
}

static int assemble_with_padding(struct compilation *job)
{
    char padded[PATH_MAX];
    ttg_path(padded, "%s/padded", job->cache.scratch);
    if (write_padded_assembly(job->built, padded))
        return run_compiler(job, "assembler", padded, NULL, false);
    ttg_cache_folder_unwritable(job->cache.folder, &job->task->failure);
    return -1;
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

static bool compile_unit(struct compilation *job)
{
    char unit[PATH_MAX], rule[PATH_MAX];
    if (!ttg_cache_write_scratch(job->task, &job->cache, "unit", job->recipe.unit, unit))
        return false;
    ttg_path(rule, "%s/rule", job->cache.scratch);
    ttg_path(job->built, "%s/built", job->cache.scratch);
    job->started = ttg_cache_start_time();
    int status = run_compiler(job, job->language, unit, rule, job->recipe.pad_lines);
    ttg_inputs_read(rule, &job->inputs);
    if (status == 0 && job->recipe.pad_lines)
        status = assemble_with_padding(job);
    return status == 0 || (status > 0 && explain_failure(job));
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

static void precompile(struct ttg_task *task, const struct ttg_compiler *compiler, char *path)
{
    struct compilation job = {.task = task, .recipe = {.compiler = compiler, .cxx = true}, .language = "c++-header"};
    if (ttg_cache_open(task, &job.cache, ".pch") && ttg_recipe_for_standard_headers(task, &job.recipe) &&
        (ttg_cache_find(task, &job.cache, &job.recipe, &job.inputs) || (compile_unit(&job) && store(&job))))
        memcpy(path, job.cache.product, sizeof job.cache.product);
    end_compilation(&job);
}

/* clang would spend more than half of a kernel's time on the standard headers. */
static bool use_precompiled_headers(struct compilation *job, struct ttg_tools *tools)
{
    if (!job->recipe.cxx || !job->recipe.compiler->clang)
        return true;
    bool compute = job->task->kernel->processor == TTG_COMPUTE;
    if (begin_once(&tools->standard_headers[compute].once))
        precompile(job->task, job->recipe.compiler, tools->standard_headers[compute].path);
    job->precompiled = tools->standard_headers[compute].path;
    return end_once(&tools->standard_headers[compute].once, job->task);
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
        return use_precompiled_headers(job, tools) && compile_unit(job) && check_module(job) && store(job);
    if (!job->task->build->options.compile_only) /* a run repeats no warning that was given before */
        forget_output(job->task);
    return true;
}

static bool choose_language(struct compilation *job)
{
    const char *dot = strrchr(job->task->name, '.');
    const char *extension = dot ? dot + 1 : "";
    job->recipe.cxx = strcmp(extension, "cpp") == 0 || strcmp(extension, "cc") == 0 || strcmp(extension, "cxx") == 0;
    job->language = job->recipe.cxx ? "c++" : "c";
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
    for (size_t i = 0; i < 2; i++) {
        pthread_mutex_init(&tools->languages[i].once.lock, NULL);
        pthread_mutex_init(&tools->standard_headers[i].once.lock, NULL);
    }
}
