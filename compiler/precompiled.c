#include "compiler/precompiled.h"

#include <string.h>

#include "compiler/inputs.h"
#include "compiler/product.h"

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
    return status == 0;
}

bool ttg_precompiled_get(struct ttg_object *object)
{
    struct ttg_task *task = object->task;
    struct ttg_product headers = {.task = task};
    const bool found = ttg_cache_open(task, &headers.cache, ".pch") &&
                       ttg_recipe_for_prefix(task, object->recipe, object->pass, &headers.recipe) &&
                       ttg_product_get(&headers, precompile, object);
    if (found)
        memcpy(object->precompiled, headers.cache.product, sizeof object->precompiled);
    ttg_inputs_merge(&object->inputs, &headers.inputs);
    ttg_product_end(&headers);
    return found;
}
