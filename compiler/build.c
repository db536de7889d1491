#include "compiler/build.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/compile.h"
#include "compiler/release.h"
#include "proto/shared/futex.h"

enum { MAX_PARALLEL = 16 };

static const char builtin_prefix[] = "builtin:";

static bool is_builtin(const struct ttg_kernel_description *kernel)
{
    return strncmp(kernel->source, builtin_prefix, strlen(builtin_prefix)) == 0;
}

static bool find_builtin(struct ttg_task *task)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";
    const char *source = task->kernel->source, *operation = source + strlen(builtin_prefix);
    size_t length = strspn(operation, letters);
    const char *name = operation[length] == '/' ? operation + length + 1 : "/";
    char *module = task->built->module;
    int written = snprintf(module, TTG_MODULE_PATH_BYTES, "%s/kernels/%.*s.%s%s.so", task->build->resources,
                           (int)length, operation, name, task->build->options.check ? ".checked" : "");
    if (name[strspn(name, letters)] == '\0' && written < TTG_MODULE_PATH_BYTES && access(module, R_OK) == 0)
        return true;
    return ttg_refuse(&task->failure, TTG_BAD_INPUT, "there is no kernel %s in %s/kernels", source,
                      task->build->resources);
}

struct queue {
    struct ttg_task *tasks;
    size_t count;
    struct ttg_tools tools;
    _Atomic size_t next;
    _Atomic bool failed;
};

static bool run_task(struct ttg_task *task, struct ttg_tools *tools)
{
    if (task->build->cancelled && atomic_load(task->build->cancelled))
        return ttg_refuse(&task->failure, TTG_CANCELLED, "cancelled before compiling %s", task->name);
    return is_builtin(task->kernel) ? find_builtin(task) : ttg_compile(task, tools);
}

static void *work(void *argument)
{
    struct queue *queue = argument;
    while (!atomic_load(&queue->failed)) {
        size_t index = atomic_fetch_add(&queue->next, 1);
        if (index >= queue->count)
            break;
        if (!run_task(&queue->tasks[index], &queue->tools))
            atomic_store(&queue->failed, true);
    }
    return NULL;
}

/* They mostly wait for a turn or for the compiler, so there may be many. */
static size_t thread_count(const struct queue *queue)
{
    size_t count = 0;
    for (size_t i = 0; i < queue->count && count < MAX_PARALLEL; i++)
        count += !is_builtin(queue->tasks[i].kernel);
    return count;
}

static void work_in_parallel(struct queue *queue, size_t threads)
{
    pthread_t helpers[MAX_PARALLEL];
    size_t started = 0;
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, work, queue) == 0)
        started++;
    work(queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

static void append_output(struct ttg_build *build, const char *more)
{
    if (!more || !*more || (build->output && strstr(build->output, more)))
        return;
    char *joined;
    if (asprintf(&joined, "%s%s", build->output ? build->output : "", more) < 0)
        return;
    free(build->output);
    build->output = joined;
}

void ttg_builder_init(struct ttg_builder *builder)
{
    builder->came = ttg_now_seconds();
    ttg_turns_init(&builder->turns);
    ttg_attempts_init(&builder->attempts);
}

void ttg_builder_free(struct ttg_builder *builder) { ttg_attempts_free(&builder->attempts); }

bool ttg_build_run(struct ttg_build *build, const struct ttg_kernel_description *kernels, size_t count,
                   struct ttg_failure *failure)
{
    build->began = ttg_now_seconds();
    uint32_t release;
    if (!ttg_release_find(&build->options, &release, failure))
        return false;
    const bool tree = ttg_release_gives_headers(&build->options);
    build->kernels = calloc(count + 1, sizeof *build->kernels);
    struct queue queue = {.tasks = build->kernels ? calloc(count + 1, sizeof *queue.tasks) : NULL, .count = count};
    if (!queue.tasks)
        return ttg_out_of_memory(failure);
    build->kernel_count = count;
    pthread_mutex_init(&queue.tools.lock, NULL);
    for (size_t i = 0; i < count; i++) {
        queue.tasks[i] = (struct ttg_task){.build = build,
                                           .kernel = &kernels[i],
                                           .name = basename(kernels[i].source),
                                           .release = release,
                                           .tree = tree,
                                           .built = &build->kernels[i]};
        if (kernels[i].source[0] == '/' && !kernels[i].text[0])
            ttg_strings_add(&queue.tasks[i].files, "%s", kernels[i].source);
    }
    work_in_parallel(&queue, thread_count(&queue));

    for (struct ttg_task *task = queue.tasks; task < queue.tasks + count; task++) {
        if (task->failure.failed)
            ttg_refuse(failure, task->failure.kind, "%s", task->failure.message);
        append_output(build, task->output);
        free(task->output);
        task->built->files = task->files.items;
        task->built->file_count = task->files.count;
        task->built->tree_files = task->tree_files.items;
        task->built->tree_file_count = task->tree_files.count;
    }
    free(queue.tasks);
    return !atomic_load(&queue.failed);
}

void ttg_build_free(struct ttg_build *build)
{
    for (size_t i = 0; i < build->kernel_count; i++) {
        const struct ttg_built_kernel *kernel = &build->kernels[i];
        ttg_strings_free(&(struct ttg_strings){.items = kernel->files, .count = kernel->file_count});
        ttg_strings_free(&(struct ttg_strings){.items = kernel->tree_files, .count = kernel->tree_file_count});
    }
    free(build->kernels);
    free(build->output);
    *build = (struct ttg_build){0};
}
