/* The files that the compiler read. */
#pragma once
#include "compiler/cache.h"

/* Adds the prerequisites of the make rule that it wrote, if it got that far. */
void ttg_inputs_read(const char *rule_path, struct ttg_strings *inputs);

/* Adds those of `more` that the list lacks, and frees `more`. */
void ttg_inputs_merge(struct ttg_strings *inputs, struct ttg_strings *more);

/* Adds the user's own headers to the task's files, and the tree's to its tree_files. */
void ttg_inputs_list_users(struct ttg_task *task, const struct ttg_cache *cache, const struct ttg_compiler *compiler,
                           const struct ttg_strings *inputs);

/* tt-metal's own platform headers drive real hardware. They can be reached only by a spelling that we lack. Fails the
 * task if the text, a path or the compiler's output, names one. */
bool ttg_inputs_allowed(struct ttg_task *task, const char *text);
