#include "compiler/object.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cache_folder.h"
#include "compiler/command.h"
#include "compiler/inputs.h"
#include "plan/file.h"

/* The cache checks the headers by their contents, so clang is not to mind their dates. */
static const char *const precompile_flags[] = {"-xc++-header",       "-c", "-fpch-instantiate-templates", "-Xclang",
                                               "-fno-pch-timestamp", NULL};

static void name_file(const struct ttg_object *object, const char *suffix, char *path)
{
    ttg_path(path, "%s/%s.%s", object->cache->scratch, ttg_passes[object->pass].name, suffix);
}

/* `how` says what the input is and what to make of it. */
static int run_compiler(struct ttg_object *object, const char *const *how, const char *input)
{
    char rule[PATH_MAX];
    name_file(object, "d", rule);
    name_file(object, "o", object->path);
    struct ttg_strings argv = {0};
    ttg_strings_add(&argv, "%s", object->recipe->compiler->path);
    ttg_strings_add_list(&argv, &object->recipe->flags);
    ttg_strings_add_all(&argv, ttg_passes[object->pass].defines);
    if (object->precompiled[0])
        ttg_strings_add_all(
            &argv, (const char *const[]){"-Xclang", "-fno-validate-pch", "-include-pch", object->precompiled, NULL});
    ttg_strings_add_all(&argv, how);
    ttg_strings_add_all(&argv, (const char *const[]){"-MD", "-MTproduct", "-MF", rule, "-", "-o", object->path, NULL});
    const int status = ttg_command_run(object->task, &argv, input, object->cache->scratch);
    ttg_strings_free(&argv);
    struct ttg_strings read = {0};
    ttg_inputs_read(rule, &read);
    ttg_inputs_merge(&object->inputs, &read);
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

static int assemble_with_padding(struct ttg_object *object)
{
    char padded[PATH_MAX];
    name_file(object, "s", padded);
    if (write_padded_assembly(object->path, padded))
        return run_compiler(object, (const char *const[]){"-xassembler", "-c", NULL}, padded);
    ttg_cache_folder_unwritable(object->cache->folder, &object->task->failure);
    return -1;
}

int ttg_object_compile(struct ttg_object *object)
{
    const struct ttg_recipe *recipe = object->recipe;
    const char *const how[] = {recipe->cxx ? "-xc++" : "-xc", recipe->pad_lines ? "-S" : "-c", NULL};
    const int status = run_compiler(object, how, object->unit);
    return status == 0 && recipe->pad_lines ? assemble_with_padding(object) : status;
}

int ttg_object_precompile(struct ttg_object *object) { return run_compiler(object, precompile_flags, object->unit); }

/* Without their groups, the linker no longer takes one pass's inline functions and their statics for all three. */
int ttg_object_make_private(const struct ttg_object *object)
{
    const struct ttg_pass_info *pass = &ttg_passes[object->pass];
    struct ttg_strings argv = {0};
    ttg_strings_add(&argv, "%s", object->recipe->compiler->objcopy);
    ttg_strings_add(&argv, "--remove-section=.group");
    ttg_strings_add(&argv, "--redefine-sym=ttk_entry=%s", pass->entry);
    ttg_strings_add(&argv, "--redefine-sym=ttgrid_constructors=ttgrid_constructors_%s", pass->name);
    ttg_strings_add(&argv, "--redefine-sym=ttgrid_constructors_end=ttgrid_constructors_%s_end", pass->name);
    ttg_strings_add(&argv, "--keep-global-symbol=%s", pass->entry);
    ttg_strings_add(&argv, "%s", object->path);
    const int status = ttg_command_run(object->task, &argv, "/dev/null", object->cache->scratch);
    ttg_strings_free(&argv);
    return status;
}
