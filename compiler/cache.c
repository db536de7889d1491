#include "compiler/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/cache_folder.h"
#include "compiler/hiding_places.h"
#include "compiler/trim.h"
#include "plan/file.h"

#define PLACES_FOLLOW "hiding places"

enum { CLAIM_POLL_MS = 5, MAX_CLAIM_WAIT_MS = 30000 };

static struct ttg_hash hash_compiler(const struct ttg_compiler *compiler)
{
    const int64_t stamp[] = {compiler->bytes, compiler->modified.tv_sec, compiler->modified.tv_nsec};
    return ttg_hash_more(ttg_hash_more(ttg_hash_bytes(stamp, sizeof stamp), compiler->path), TTG_VERSION);
}

static bool unwritable(struct ttg_task *task, const struct ttg_cache *cache)
{
    return ttg_cache_folder_unwritable(cache->folder, &task->failure);
}

bool ttg_cache_open(struct ttg_task *task, struct ttg_cache *cache, const char *suffix)
{
    char folder[PATH_MAX];
    if (!ttg_cache_folder_find(folder, &task->failure))
        return false;
    errno = ENAMETOOLONG;
    if (strlen(folder) >= sizeof cache->folder)
        return ttg_cache_folder_unwritable(folder, &task->failure);
    memcpy(cache->folder, folder, strlen(folder) + 1);
    cache->suffix = suffix;
    return true;
}

/* Returns false with errno set. */
static bool write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

void ttg_cache_close(struct ttg_cache *cache)
{
    if (cache->scratch[0])
        ttg_folder_remove(cache->scratch);
    if (cache->claim[0]) {
        unlink(cache->claim);
        close(cache->claim_fd);
    }
}

/* The claim only saves work, so it does no harm when it cannot be had, or when two hold it. */
bool ttg_cache_claim(struct ttg_task *task, struct ttg_cache *cache)
{
    char path[sizeof cache->claim];
    snprintf(path, sizeof path, "%s/%s.claim", cache->folder, cache->key);
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return true;
    const _Atomic bool *cancelled = task->build->cancelled;
    for (int waited = 0; waited < MAX_CLAIM_WAIT_MS && flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK;
         waited += CLAIM_POLL_MS) {
        if (cancelled && atomic_load(cancelled)) {
            close(fd);
            return ttg_refuse(&task->failure, TTG_CANCELLED, "cancelled while compiling %s", task->name);
        }
        usleep(CLAIM_POLL_MS * 1000);
    }
    memcpy(cache->claim, path, sizeof path);
    cache->claim_fd = fd;
    return true;
}

static bool make_scratch(struct ttg_task *task, struct ttg_cache *cache)
{
    if (cache->scratch[0])
        return true;
    ttg_path(cache->scratch, "%s/%s.scratch-XXXXXX", cache->folder, cache->key);
    if (!mkdtemp(cache->scratch)) {
        cache->scratch[0] = '\0';
        return unwritable(task, cache);
    }
    ttg_trim_unused(cache->folder);
    return true;
}

bool ttg_cache_write_scratch(struct ttg_task *task, struct ttg_cache *cache, const char *name, const char *text,
                             char *path)
{
    if (!make_scratch(task, cache))
        return false;
    ttg_path(path, "%s/%s", cache->scratch, name);
    return write_text(path, text) || unwritable(task, cache);
}

static bool publish(struct ttg_task *task, struct ttg_cache *cache, const char *path, const char *text)
{
    char draft[PATH_MAX];
    return ttg_cache_write_scratch(task, cache, "draft", text, draft) &&
           (rename(draft, path) == 0 || unwritable(task, cache));
}

char *ttg_cache_read_note(struct ttg_cache *cache, const struct ttg_compiler *compiler, const char *probe)
{
    struct ttg_hash key = ttg_hash_more(hash_compiler(compiler), probe);
    memcpy(cache->key, key.text, sizeof cache->key);
    char path[PATH_MAX], *note;
    ttg_path(path, "%s/%s.note", cache->folder, cache->key);
    return ttg_file_read_regular(path, TTG_MAX_FILE_BYTES, &note, &(size_t){0}) == 0 ? note : NULL;
}

bool ttg_cache_write_note(struct ttg_task *task, struct ttg_cache *cache, const char *note)
{
    char path[PATH_MAX];
    ttg_path(path, "%s/%s.note", cache->folder, cache->key);
    return publish(task, cache, path, note);
}

bool ttg_cache_keep_text(struct ttg_task *task, struct ttg_cache *cache, char *path)
{
    const char *text = task->kernel->text;
    struct ttg_hash hash = ttg_hash_bytes(text, strlen(text));
    memcpy(cache->key, hash.text, sizeof cache->key);
    char folder[PATH_MAX];
    ttg_path(folder, "%s/%s.text", cache->folder, hash.text);
    ttg_path(path, "%s/%s", folder, task->name);
    ttg_mark_used(folder);
    if (strcmp(ttg_fingerprint(path).text, hash.text) == 0)
        return true;
    return mkdir(folder, 0700) == 0 || errno == EEXIST ? publish(task, cache, path, text) : unwritable(task, cache);
}

static struct ttg_hash recipe_key(const struct ttg_recipe *recipe)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH",
                                            "GCC_EXEC_PREFIX"};
    struct ttg_hash key = ttg_hash_more(hash_compiler(recipe->compiler), recipe->unit);
    key = ttg_hash_more(key, recipe->prefix ? recipe->prefix : "");
    for (size_t i = 0; i < recipe->flags.count; i++)
        key = ttg_hash_more(key, recipe->flags.items[i]);
    for (size_t i = 0; i < recipe->link_flags.count; i++)
        key = ttg_hash_more(key, recipe->link_flags.items[i]);
    for (size_t i = 0; i < sizeof variables / sizeof variables[0]; i++) {
        const char *value = getenv(variables[i]);
        key = ttg_hash_more(key, value ? value : "");
    }
    return key;
}

static void name_product(struct ttg_cache *cache, const char *hash)
{
    char path[sizeof cache->product];
    snprintf(path, sizeof path, "%s/%s-%.*s%.4s", cache->folder, cache->key, TTG_HASH_CHARS, hash, cache->suffix);
    memcpy(cache->product, path, sizeof path);
}

/* A manifest has a line with the product's hash, lines of "HASH PATH" for the inputs and then for the hiding places, an
 * empty line, and the compiler's warnings. Returns the warnings if every hash still holds. */
static const char *check_manifest(struct ttg_cache *cache, char *manifest, double since, struct ttg_strings *inputs)
{
    char *end = strchr(manifest, '\n');
    if (!end || end - manifest != TTG_HASH_CHARS)
        return NULL;
    name_product(cache, manifest);
    if (memcmp(ttg_fingerprint(cache->product).text, manifest, TTG_HASH_CHARS) != 0)
        return NULL;
    bool is_input = true;
    for (char *line = end + 1; *line != '\n'; line = end + 1) {
        end = strchr(line, '\n');
        if (!end)
            return NULL;
        *end = '\0';
        if (strcmp(line, PLACES_FOLLOW) == 0) {
            is_input = false;
            continue;
        }
        if (end - line <= TTG_HASH_CHARS)
            return NULL;
        if (memcmp(ttg_fingerprint_since(line + TTG_HASH_CHARS + 1, since).text, line, TTG_HASH_CHARS) != 0)
            return NULL;
        if (is_input)
            ttg_strings_add(inputs, "%s", line + TTG_HASH_CHARS + 1);
    }
    return end + 2;
}

bool ttg_cache_find(struct ttg_task *task, struct ttg_cache *cache, const struct ttg_recipe *recipe,
                    struct ttg_strings *inputs)
{
    struct ttg_hash key = recipe_key(recipe);
    memcpy(cache->key, key.text, sizeof cache->key);
    char path[PATH_MAX];
    ttg_path(path, "%s/%s.manifest", cache->folder, cache->key);
    char *manifest;
    if (ttg_file_read_regular(path, TTG_MAX_FILE_BYTES, &manifest, &(size_t){0}) < 0)
        return false;
    /* A stock kernel has a thousand files, which the next has too. Its client also looks at each only once. */
    const double since = task->kernel->stock ? task->build->builder->came : INFINITY;
    const char *warnings = check_manifest(cache, manifest, since, inputs);
    bool found = warnings != NULL;
    if (found) {
        free(task->output);
        task->output = strdup(warnings);
        ttg_mark_used(path);
        ttg_mark_used(cache->product);
    } else {
        ttg_strings_free(inputs);
    }
    free(manifest);
    return found;
}

static bool before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* Files are stamped by the coarse clock, which lags by a few milliseconds. */
struct timespec ttg_cache_start_time(void)
{
    struct timespec exact, coarse;
    clock_gettime(CLOCK_REALTIME, &exact);
    for (int tries = 0; tries < 50; tries++) {
        clock_gettime(CLOCK_REALTIME_COARSE, &coarse);
        if (before(exact, coarse))
            break;
        usleep(1000);
    }
    return coarse;
}

static bool list_inputs(FILE *manifest, const struct ttg_strings *inputs, struct timespec started)
{
    for (size_t i = 0; i < inputs->count; i++) {
        struct ttg_hash hash = ttg_fingerprint(inputs->items[i]);
        struct stat status;
        if (ttg_is_absent(hash.text) || stat(inputs->items[i], &status) < 0 || !before(status.st_ctim, started))
            return false;
        fprintf(manifest, "%s %s\n", hash.text, inputs->items[i]);
    }
    return inputs->count > 0 && !inputs->incomplete;
}

bool ttg_cache_store(struct ttg_task *task, struct ttg_cache *cache, const struct ttg_recipe *recipe, const char *built,
                     const struct ttg_strings *inputs, struct timespec started)
{
    struct ttg_hash hash = ttg_fingerprint(built);
    name_product(cache, hash.text);
    errno = EFBIG;
    if (ttg_is_absent(hash.text) || rename(built, cache->product) < 0)
        return unwritable(task, cache);

    char *text = NULL, path[PATH_MAX];
    size_t size;
    FILE *manifest = open_memstream(&text, &size);
    if (!manifest)
        return ttg_out_of_memory(&task->failure);
    fprintf(manifest, "%s\n", hash.text);
    bool reusable = list_inputs(manifest, inputs, started) && fputs(PLACES_FOLLOW "\n", manifest) >= 0 &&
                    ttg_list_hiding_places(manifest, task, &recipe->folders, inputs);
    fprintf(manifest, "\n%s", task->output ? task->output : "");
    ttg_path(path, "%s/%s.manifest", cache->folder, cache->key);
    bool stored = fclose(manifest) != 0 || !reusable || publish(task, cache, path, text);
    free(text);
    return stored;
}
