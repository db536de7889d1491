#include "compiler/narrow_sources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/cache_folder.h"
#include "compiler/narrow_words.h"
#include "plan/file.h"

struct copier {
    struct ttg_narrow_sources *sources;
    struct ttg_product *module;
    struct ttg_respelling respelling;
    struct ttg_strings identities; /* a header may be reached by several paths */
    size_t current;
};

static const char *copy_of(struct copier *copier, const char *path, const struct stat *status)
{
    struct ttg_narrow_sources *sources = copier->sources;
    char identity[64];
    snprintf(identity, sizeof identity, "%jx.%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    size_t index = 0;
    while (index < copier->identities.count && strcmp(copier->identities.items[index], identity) != 0)
        index++;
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
    const char *includer = copier->sources->originals.items[copier->current];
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
static bool write_copy(struct copier *copier, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    FILE *copy = fopen(copier->sources->copies.items[copier->current], "we");
    if (!copy)
        return false;
    fputs("#line 1 ", copy);
    ttg_write_quoted(copy, copier->sources->originals.items[copier->current]);
    fputc('\n', copy);
    ttg_narrow_words(&copier->respelling, text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0), copy);
    const bool written = !ferror(copy);
    return fclose(copy) == 0 && written;
}

/* It is for the compiler to complain of a file that is no text, if it comes to read it. */
static bool copy_current(struct copier *copier)
{
    struct ttg_product *module = copier->module;
    char *text = NULL;
    size_t size = 0;
    ttg_file_read_regular(copier->sources->originals.items[copier->current], TTG_MAX_FILE_BYTES, &text, &size);
    const bool copied = !text || strlen(text) != size || write_copy(copier, text);
    free(text);
    return copied || ttg_cache_folder_unwritable(module->cache.folder, &module->task->failure);
}

static bool write_unit(struct ttg_narrow_sources *sources, struct ttg_product *module)
{
    struct ttg_strings texts = {0};
    const char *unit = module->recipe.unit;
    ttg_strings_add(&texts, "#include \"%s\"\n", sources->originals.items[0]);
    const char *line = texts.incomplete ? NULL : strstr(unit, texts.items[0]);
    if (line)
        ttg_strings_add(&texts, "%.*s#include \"%s\"\n%s", (int)(line - unit), unit, sources->copies.items[0],
                        line + strlen(texts.items[0]));
    const bool written = texts.count == 2 ? ttg_cache_write_scratch(module->task, &module->cache, "narrow-unit",
                                                                    texts.items[1], sources->unit)
                                          : ttg_out_of_memory(&module->task->failure);
    ttg_strings_free(&texts);
    return written;
}

static bool is_whole(const struct copier *copier)
{
    return !(copier->identities.incomplete || copier->sources->originals.incomplete ||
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
    bool made = is_whole(&copier);
    for (; made && copier.current < sources->originals.count; copier.current++)
        made = copy_current(&copier) && is_whole(&copier);
    ttg_strings_free(&copier.identities);
    sources->needed = copier.respelling.narrowed;
    return made && (!sources->needed || copier.respelling.unsafe || write_unit(sources, module));
}

void ttg_narrow_sources_restore(const struct ttg_narrow_sources *sources, struct ttg_strings *inputs)
{
    struct ttg_strings restored = {.incomplete = inputs->incomplete};
    for (size_t i = 0; i < inputs->count; i++) {
        size_t index = 0;
        while (index < sources->copies.count && strcmp(sources->copies.items[index], inputs->items[i]) != 0)
            index++;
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
