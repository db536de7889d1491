/* The modules that a client has been given, so that a kernel which runs again needs no request to build it. A kernel of
 * the user's is forgotten as soon as one of its files changes. The tree's headers that it includes
 * count. */
#pragma once
#include <stdbool.h>

#include "proto/wire/ttgrid.pb-c.h"

struct ttg_known_modules;

/* NULL if memory is short. The other calls take NULL as one that keeps nothing. */
struct ttg_known_modules *ttg_known_modules_new(void);
void ttg_known_modules_free(struct ttg_known_modules *known);

/* Gives each kernel, which is that of a source, its module, or returns false and changes none. The paths last until the
 * next call of another function here. */
bool ttg_known_modules_find(struct ttg_known_modules *known, const Ttg__Build *build, Ttg__Kernel *const *kernels);

void ttg_known_modules_add(struct ttg_known_modules *known, const Ttg__Build *build, const Ttg__Built *built);
void ttg_known_modules_forget(struct ttg_known_modules *known);
