#include "compiler/precompiled.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/inputs.h"
#include "compiler/product.h"
#include "compiler/tokens.h"
#include "compiler/trim.h"
#include "plan/file.h"

static bool precompile(struct ttg_product *headers, void *context)
{
    const struct ttg_object *user = context;
    struct ttg_object object = {.task = headers->task,
                                .recipe = &headers->recipe,
                                .cache = &headers->cache,
                                .unit = headers->unit,
                                .pass = user->pass};
    const int status = ttg_object_precompile(&object);
    headers->inputs = object.inputs;
    memcpy(headers->built, object.path, sizeof headers->built);
    ttg_trim_precompiled(headers->cache.folder);
    return status == 0;
}

static bool tests_a_define(const struct ttg_kernel_description *kernel, const char *text)
{
    for (const char *at = text; (at = strchr(at, '#')) != NULL;) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "if", 2) != 0 && strncmp(at, "elif", 4) != 0)
            continue;
        for (; *at && (*at != '\n' || at[-1] == '\\'); at++) {
            const size_t length = ttg_identifier_length(at);
            for (size_t i = 0; length > 0 && i < kernel->define_count; i++)
                if (ttg_identifier_length(kernel->defines[i].name) == length &&
                    memcmp(kernel->defines[i].name, at, length) == 0)
                    return true;
            at += length > 0 ? length - 1 : 0;
        }
    }
    return false;
}

/* The kernel's defines come after the headers, so they must make no difference to the tree's. */
static bool suit_defines(const struct ttg_task *task, const struct ttg_strings *headers)
{
    bool suit = true;
    for (size_t i = 0; suit && i < headers->count; i++) {
        char *text;
        if (!ttg_path_within(headers->items[i], task->build->options.tt_metal_home) ||
            ttg_file_read_regular(headers->items[i], TTG_MAX_FILE_BYTES, &text, &(size_t){0}) < 0)
            continue;
        suit = !tests_a_define(task->kernel, text);
        free(text);
    }
    return suit;
}

bool ttg_precompiled_get(struct ttg_object *object, bool usual_too)
{
    struct ttg_task *task = object->task;
    struct ttg_product headers = {.task = task};
    const bool found = ttg_cache_open(task, &headers.cache, ".pch") &&
                       ttg_recipe_for_prefix(task, object->recipe, object->pass, usual_too, &headers.recipe) &&
                       ttg_product_get(&headers, precompile, object) &&
                       (!usual_too || suit_defines(task, &headers.inputs));
    if (found)
        memcpy(object->precompiled, headers.cache.product, sizeof object->precompiled);
    ttg_inputs_merge(&object->inputs, &headers.inputs);
    ttg_product_end(&headers);
    return found;
}
