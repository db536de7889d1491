/* The making of one thing that the cache keeps: a kernel's module, or precompiled headers. */
#pragma once
#include "compiler/cache.h"

struct ttg_product {
    struct ttg_task *task;
    struct ttg_cache cache;
    struct ttg_recipe recipe;
    struct ttg_strings inputs; /* every file that the compiler read */
    struct timespec started;
    char unit[PATH_MAX], built[PATH_MAX]; /* in the scratch folder */
};

/* Compiles the unit into `built`, and lists the inputs. Returns false without failing the task if the compiler only
 * refuses. */
typedef bool ttg_make_fn(struct ttg_product *product, void *context);

/* For a product whose cache is open and whose recipe is whole. Takes it from the cache, or from whoever is making the
 * same in any process, or else makes it. Then cache.product is its path, and the task's output has the warnings. */
bool ttg_product_get(struct ttg_product *product, ttg_make_fn *make, void *context);

/* Frees it, however far it got. */
void ttg_product_end(struct ttg_product *product);
