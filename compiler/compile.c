#include "compiler/compile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compiler/aliases.h"
#include "compiler/cache.h"
#include "compiler/command.h"
#include "compiler/symbols.h"

/* What a kernel passes through. The usual build goes from the first to the last in one run of the compiler. */
enum form { UNIT, PREPROCESSED, ASSEMBLY, MODULE, FORMS };

struct compilation {
    struct ttg_task *task;
    struct ttg_cache cache;
    struct ttg_recipe recipe;
    struct ttg_strings inputs; /* every file that the compiler read */
    char files[FORMS][PATH_MAX], rule[PATH_MAX];
};

static void add_list(struct ttg_strings *list, const struct ttg_strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        ttg_strings_add(list, "%s", more->items[i]);
}

static int run_compiler(struct compilation *job, enum form from, enum form to)
{
    const char *languages[] = {job->recipe.cxx ? "c++" : "c", "c++-cpp-output", "assembler"};
    struct ttg_strings argv = {0};
    ttg_strings_add(&argv, "%s", job->recipe.compiler);
    add_list(&argv, &job->recipe.flags);
    if (from == UNIT) {
        ttg_strings_add(&argv, "-MD");
        ttg_strings_add(&argv, "-MTmodule");
        ttg_strings_add(&argv, "-MF%s", job->rule);
    }
    ttg_strings_add(&argv, "-x%s", languages[from]);
    ttg_strings_add(&argv, "-");
    ttg_strings_add(&argv, "-o");
    ttg_strings_add(&argv, "%s", job->files[to]);
    if (to == MODULE)
        add_list(&argv, &job->recipe.link_flags);
    else
        ttg_strings_add(&argv, to == ASSEMBLY ? "-S" : "-E");

    int status = -1;
    if (argv.incomplete || job->recipe.flags.incomplete)
        ttg_out_of_memory(&job->task->failure);
    else
        status = ttg_command_run(job->task, argv.items, job->files[from], job->cache.scratch);
    ttg_strings_free(&argv);
    return status;
}

/* Takes a kernel to the form `between`, has rewrite write that back, and returns the compiler's status. */
static int compile_and_rewrite(struct compilation *job, enum form from, enum form between,
                               void (*rewrite)(FILE *file, char *text))
{
    int status = run_compiler(job, from, between);
    if (status != 0)
        return status;
    char *text = ttg_read_whole(job->files[between], NULL);
    FILE *file = text ? fopen(job->files[between], "we") : NULL;
    if (file)
        rewrite(file, text);
    bool written = file && !ferror(file);
    if (!file || fclose(file) != 0 || !written) {
        ttg_cache_unwritable(job->task, &job->cache);
        status = -1;
    }
    free(text);
    return status;
}

static void pad_source_lines(FILE *file, char *text)
{
    for (const char *line; (line = strsep(&text, "\n")) != NULL;)
        fprintf(file, "%s\n%s", line, strncmp(line, "\t.loc ", 6) == 0 ? "\tnop\n" : "");
}

static int make_module(struct compilation *job, enum form from)
{
    if (!job->recipe.pad_lines)
        return run_compiler(job, from, MODULE);
    int status = compile_and_rewrite(job, from, ASSEMBLY, pad_source_lines);
    return status == 0 ? run_compiler(job, ASSEMBLY, MODULE) : status;
}

static const char unroll_pragma[] = "#pragma GCC unroll", compiler_crash[] = "internal compiler error";

/* Before version 14, g++ refuses an unroll count that is a template argument. The pragma is only a hint. */
static void blank_unroll_pragmas(char *text)
{
    for (char *at = text; (at = strstr(at, unroll_pragma)) != NULL; at++)
        if (at == text || at[-1] == '\n')
            memset(at, ' ', strcspn(at, "\n"));
}

static void drop_unroll_pragmas(FILE *file, char *text)
{
    blank_unroll_pragmas(text);
    fputs(text, file);
}

static void avoid_gcc_faults(FILE *file, char *text)
{
    blank_unroll_pragmas(text);
    ttg_rewrite_aliases(file, text);
}

static bool failed_over(const struct compilation *job, int status, const char *text)
{
    return status > 0 && job->recipe.cxx && job->task->output && strstr(job->task->output, text);
}

static int make_rewritten_module(struct compilation *job, void (*rewrite)(FILE *file, char *text))
{
    int status = compile_and_rewrite(job, UNIT, PREPROCESSED, rewrite);
    return status == 0 ? make_module(job, PREPROCESSED) : status;
}

static int make_module_in_dialect(struct compilation *job)
{
    int status = make_module(job, UNIT);
    /* Tenstorrent's compiler adds parts of C++20 to C++17. Its headers are slower, so only kernels that ask get it. */
    if (!job->recipe.cxx20 &&
        (failed_over(job, status, "only available with '-std=c++20'") || failed_over(job, status, "before C++20") ||
         failed_over(job, status, "get_token_if_present"))) {
        ttg_recipe_use_cxx20(job->task->build, &job->recipe);
        status = make_module(job, UNIT);
    }
    return failed_over(job, status, unroll_pragma) ? make_rewritten_module(job, drop_unroll_pragmas) : status;
}

static int run_with_retries(struct compilation *job)
{
    int status = make_module_in_dialect(job);
    if (!failed_over(job, status, compiler_crash))
        return status;
    status = make_rewritten_module(job, avoid_gcc_faults);
    return status > 0 && ttg_recipe_use_clang(job->task->build, &job->recipe) ? make_module_in_dialect(job) : status;
}

/* Reads the prerequisites of the make rule that the compiler wrote. */
static void read_inputs(const char *rule_path, struct ttg_strings *inputs)
{
    char *rule = ttg_read_whole(rule_path, NULL);
    char *at = rule ? strchr(rule, ':') : NULL;
    while (at && *at) {
        char *word = ++at, *end = word;
        for (; *at && *at != ' ' && *at != '\n'; at++) {
            if (at[0] == '\\' && at[1] == '\n')
                continue;
            if ((at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$'))
                at++;
            *end++ = *at;
        }
        if (word[0] == '/')
            ttg_strings_add(inputs, "%.*s", (int)(end - word), word);
    }
    free(rule);
}

/* tt-metal's own platform headers drive real hardware. They can be reached only by a spelling that we lack. */
static bool refuse_foreign_header(struct ttg_task *task, const char *text)
{
    const char *home = task->build->options.tt_metal_home;
    if (!home || !*home || !text)
        return true;
    char folder[PATH_MAX];
    ttg_path(folder, "%s%stt_metal/hw/", home, home[strlen(home) - 1] == '/' ? "" : "/");
    const char *header = folder[0] ? strstr(text, folder) : NULL;
    return !header || ttg_refuse(&task->failure, TTG_COMPILE_ERROR,
                                 "%s includes %.*s, a platform header that ttgrid does not provide", task->name,
                                 (int)(strlen(folder) + strcspn(header + strlen(folder), ":,\n")), header);
}

static bool explain_failure(struct compilation *job)
{
    struct ttg_task *task = job->task;
    if (task->output && strstr(task->output, "No space left on device")) {
        errno = ENOSPC;
        return ttg_cache_unwritable(task, &job->cache);
    }
    if (failed_over(job, 1, "'kernel_main' was not declared"))
        return ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "%s does not define kernel_main", task->name);
    if (failed_over(job, 1, compiler_crash))
        return ttg_refuse(&task->failure, TTG_COMPILE_ERROR,
                          "the compiler crashed on %s: install clang++ (on Debian, the package clang), which is "
                          "then tried, or name a newer g++ in the daemon's TTGRID_CXX",
                          task->name);
    return refuse_foreign_header(task, task->output) &&
           ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "the kernel %s does not compile", task->name);
}

static bool keep_module(struct compilation *job, struct timespec started)
{
    struct ttg_strings *inputs = &job->inputs;
    read_inputs(job->rule, inputs);
    if (inputs->count > 0) /* after a retry it may not be the one in the key */
        ttg_strings_add(inputs, "%s", job->recipe.compiler);
    bool kept = ttg_check_symbols(job->task, job->files[MODULE]);
    for (size_t i = 0; kept && i < inputs->count; i++)
        kept = refuse_foreign_header(job->task, inputs->items[i]);
    return kept && ttg_cache_store(job->task, &job->cache, &job->recipe, job->files[MODULE], inputs, started);
}

static bool compile_afresh(struct compilation *job)
{
    struct ttg_task *task = job->task;
    if (!ttg_cache_make_scratch(task, &job->cache))
        return false;
    for (int form = 0; form < FORMS; form++)
        ttg_path(job->files[form], "%s/form%d", job->cache.scratch, form);
    ttg_path(job->rule, "%s/rule", job->cache.scratch);
    if (!ttg_write_whole(job->files[UNIT], job->recipe.unit, strlen(job->recipe.unit)))
        return ttg_cache_unwritable(task, &job->cache);

    struct timespec started = ttg_cache_start_time();
    int status = run_with_retries(job);
    if (status < 0)
        return false;
    return status == 0 ? keep_module(job, started) : explain_failure(job);
}

static bool check_source_file(struct ttg_task *task, const char *path)
{
    if (path[0] != '/')
        return ttg_refuse(&task->failure, TTG_BAD_INPUT, "the kernel's path \"%s\" is not absolute", path);
    char *text = ttg_read_whole(path, NULL);
    if (!text)
        return ttg_refuse(&task->failure, TTG_BAD_INPUT, "cannot read the kernel %s: %s", path,
                          errno == EINVAL ? "not a regular file" : strerror(errno));
    free(text);
    return true;
}

static bool find_or_compile(struct compilation *job)
{
    struct ttg_task *task = job->task;
    const struct ttg_kernel_description *kernel = task->kernel;
    bool is_text = kernel->text[0];
    char text_path[PATH_MAX];
    if ((!is_text && !check_source_file(task, kernel->source)) || !ttg_recipe_choose_language(task, &job->recipe) ||
        !ttg_cache_open(task, &job->cache) || (is_text && !ttg_cache_keep_text(task, &job->cache, text_path)) ||
        !ttg_recipe_make(task, is_text ? text_path : kernel->source, &job->recipe))
        return false;
    if (!ttg_cache_find(task, &job->cache, &job->recipe, &job->inputs))
        return compile_afresh(job);
    if (!task->build->options.compile_only) { /* a run repeats no warning that was given before */
        free(task->output);
        task->output = NULL;
    }
    return true;
}

/* The length of the folder's name if it holds the path, or else 0. */
static size_t closeness(const char *path, const char *folder)
{
    return *folder && ttg_path_within(path, folder) ? strlen(folder) : 0;
}

/* Folders may lie within each other, so the innermost decides. */
static bool is_users_header(const struct compilation *job, const char *path)
{
    const struct ttg_task *task = job->task;
    char api[PATH_MAX], beside[PATH_MAX];
    ttg_path(api, "%s/api", task->build->resources);
    ttg_path(beside, "%.*s", (int)(task->name - task->kernel->source), task->kernel->source);
    const char *others[] = {api, job->cache.folder, task->build->options.tt_metal_home, "/usr"};
    size_t theirs = 0, users = closeness(path, beside);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        theirs = MAX(theirs, closeness(path, others[i]));
    for (size_t i = 0; i < task->kernel->include_path_count; i++)
        users = MAX(users, closeness(path, task->kernel->include_paths[i]));
    return strcmp(path, job->recipe.compiler) != 0 && (theirs == 0 || users > theirs);
}

static bool list_users_files(struct compilation *job)
{
    struct ttg_task *task = job->task;
    struct ttg_strings files = {0};
    if (!task->kernel->text[0])
        ttg_strings_add(&files, "%s", task->kernel->source);
    for (size_t i = 0; i < job->inputs.count; i++)
        if (strcmp(job->inputs.items[i], task->kernel->source) != 0 && is_users_header(job, job->inputs.items[i]))
            ttg_strings_add(&files, "%s", job->inputs.items[i]);
    task->built->files = files.items;
    task->built->file_count = files.count;
    return (!files.incomplete && !job->inputs.incomplete) || ttg_out_of_memory(&task->failure);
}

bool ttg_compile(struct ttg_task *task)
{
    struct compilation job = {.task = task};
    bool built = find_or_compile(&job) && list_users_files(&job);
    ttg_strings_free(&job.inputs);
    ttg_recipe_free(&job.recipe);
    ttg_cache_close(&job.cache);
    return built;
}
