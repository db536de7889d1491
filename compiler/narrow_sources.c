#include "compiler/narrow_sources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/narrow_words.h"
#include "plan/file.h"

struct copier {
    struct ttg_narrow_sources *sources;
    struct ttg_product *module;
    struct ttg_respelling respelling;
    struct ttg_strings identities; /* a header may be reached by several paths */
    struct ttg_strings texts;      /* of the copies so far */
};

static const char *copy_of(struct copier *copier, const char *path, const struct stat *status)
{
    struct ttg_narrow_sources *sources = copier->sources;
    char identity[64];
    snprintf(identity, sizeof identity, "%jx.%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    const size_t index = ttg_strings_find(&copier->identities, identity, strlen(identity));
    if (index == copier->identities.count) {
        ttg_strings_add(&copier->identities, "%s", identity);
        ttg_strings_add(&sources->originals, "%s", path);
        ttg_strings_add(&sources->copies, "%s/narrow-%zu", copier->module->cache.scratch, index);
    }
    return index < sources->copies.count ? sources->copies.items[index] : NULL;
}

static bool find_in(const char *folder, size_t folder_length, struct ttg_token name, char *path, struct stat *status)
{
    const bool absolute = name.text[1] == '/';
    ttg_path(path, "%.*s%s%.*s", absolute ? 0 : (int)folder_length, folder, absolute ? "" : "/", name.length - 2,
             name.text + 1);
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

/* ttgrid's headers and a tree's include one another, so each would be met twice. In a tree only those that lie beside
 * the kernel are its own. */
static bool is_kernels_own(const struct copier *copier, const char *path, bool beside)
{
    const struct ttg_build *build = copier->module->task->build;
    const char *home = build->options.tt_metal_home;
    char ours[PATH_MAX];
    ttg_path(ours, "%s/api", build->resources);
    return beside || !(ttg_path_within(path, ours) || (home[0] && ttg_path_within(path, home)));
}

/* Looks where the compiler will. */
static const char *replace_header(void *context, struct ttg_token name)
{
    struct copier *copier = context;
    const struct ttg_strings *folders = &copier->module->recipe.folders;
    const char *includer = copier->sources->originals.items[copier->texts.count];
    char path[PATH_MAX];
    struct stat status;
    const bool beside = name.text[0] == '"' && name.text[1] != '/' &&
                        find_in(includer, (size_t)(strrchr(includer, '/') - includer), name, path, &status);
    bool found = beside;
    for (size_t i = 0; !found && i < folders->count; i++)
        found = find_in(folders->items[i], strlen(folders->items[i]), name, path, &status);
    return found && is_kernels_own(copier, path, beside) ? copy_of(copier, path, &status) : NULL;
}

/* The copy bears the original's name, in messages and for debuggers. */
static void respell(struct copier *copier, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *respelled = NULL;
    size_t size;
    FILE *copy = open_memstream(&respelled, &size);
    if (copy) {
        fputs("#line 1 ", copy);
        ttg_write_quoted(copy, copier->sources->originals.items[copier->texts.count]);
        fputc('\n', copy);
        ttg_narrow_words(&copier->respelling, text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0), copy);
    }
    if (copy && fclose(copy) == 0)
        ttg_strings_add(&copier->texts, "%s", respelled);
    else
        copier->texts.incomplete = true;
    free(respelled);
}

/* A file that is no text gets no copy. It is for the compiler to complain of that, if it comes to read it. */
static void respell_next(struct copier *copier)
{
    char *text = NULL;
    size_t size = 0;
    ttg_file_read_regular(copier->sources->originals.items[copier->texts.count], TTG_MAX_FILE_BYTES, &text, &size);
    if (text && strlen(text) == size)
        respell(copier, text);
    else
        ttg_strings_add(&copier->texts, "%s", "");
    free(text);
}

static bool write_copies(const struct copier *copier)
{
    struct ttg_narrow_sources *sources = copier->sources;
    struct ttg_product *module = copier->module;
    char path[PATH_MAX];
    for (size_t i = 0; i < copier->texts.count; i++)
        if (copier->texts.items[i][0] &&
            !ttg_cache_write_scratch(module->task, &module->cache, basename(sources->copies.items[i]),
                                     copier->texts.items[i], path))
            return false;
    char *unit = ttg_recipe_unit_for(module->task, &module->recipe, sources->copies.items[0]);
    const bool written =
        unit && ttg_cache_write_scratch(module->task, &module->cache, "narrow-unit", unit, sources->unit);
    free(unit);
    return written;
}

static bool is_whole(const struct copier *copier)
{
    return !(copier->identities.incomplete || copier->texts.incomplete || copier->sources->originals.incomplete ||
             copier->sources->copies.incomplete) ||
           ttg_out_of_memory(&copier->module->task->failure);
}

bool ttg_narrow_sources_make(struct ttg_narrow_sources *sources, struct ttg_product *module)
{
    struct stat status;
    if (!module->recipe.cxx || module->task->kernel->stock || stat(module->recipe.source, &status) < 0)
        return true;
    struct copier copier = {
        .sources = sources, .module = module, .respelling = {.replace_header = replace_header, .context = &copier}};
    copy_of(&copier, module->recipe.source, &status);
    while (is_whole(&copier) && copier.texts.count < sources->originals.count)
        respell_next(&copier);
    sources->needed = copier.respelling.narrowed;
    const bool made = is_whole(&copier) && (!sources->needed || copier.respelling.unsafe || write_copies(&copier));
    ttg_strings_free(&copier.identities);
    ttg_strings_free(&copier.texts);
    return made;
}

void ttg_narrow_sources_restore(const struct ttg_narrow_sources *sources, struct ttg_strings *inputs)
{
    struct ttg_strings restored = {.incomplete = inputs->incomplete};
    for (size_t i = 0; i < inputs->count; i++) {
        const size_t index = ttg_strings_find(&sources->copies, inputs->items[i], strlen(inputs->items[i]));
        ttg_strings_add(&restored, "%s",
                        index < sources->copies.count ? sources->originals.items[index] : inputs->items[i]);
    }
    ttg_strings_free(inputs);
    *inputs = restored;
}

void ttg_narrow_sources_free(struct ttg_narrow_sources *sources)
{
    ttg_strings_free(&sources->originals);
    ttg_strings_free(&sources->copies);
}
