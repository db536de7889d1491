/* The translation unit around a user's kernel: its configuration, the prelude, its defines, itself, the entry point. */
#pragma once
#include "compiler/task.h"

/* Both return text for the caller to free, or NULL once the task has failed. */

/* The start of the unit, which depends only on the chip, the release, the processor and its NoC. */
char *ttg_unit_prefix(struct ttg_task *task, bool cxx);

/* `start`, and then the rest of the unit of the kernel in the file `source`, which holds `text`. */
char *ttg_unit_text(struct ttg_task *task, const char *start, const char *source, const char *text, bool cxx);
