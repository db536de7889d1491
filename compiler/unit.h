/* The translation unit around a user's kernel: its configuration, the prelude, its defines, itself, the entry point. */
#pragma once
#include "compiler/passes.h"
#include "compiler/task.h"

/* For the kernel in the file `source`, which holds `text`. Returns the unit for the caller to free, or NULL once the
 * task has failed. */
char *ttg_unit_text(struct ttg_task *task, const char *source, const char *text, bool cxx);

/* The start that the units of all C++ kernels share in one pass, for the caller to free; or NULL. */
char *ttg_unit_of_standard_headers(enum ttg_pass pass);
