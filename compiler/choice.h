/* Chooses the compiler for a language by what it can do, and not by its name or version. */
#pragma once
#include "compiler/cache.h"

/* Takes the one that the daemon's variable names, else the first complete one on PATH, else the first there,
 * a gcc before a clang. */
bool ttg_choose_compiler(struct ttg_task *task, struct ttg_cache *cache, bool cxx, struct ttg_compiler *compiler);

/* How to get a complete compiler, to end a sentence. */
extern const char ttg_compiler_advice[];
