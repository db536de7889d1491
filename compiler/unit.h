/* The translation unit around a user's kernel: its configuration, the prelude, its defines, itself, the entry point. */
#pragma once
#include "compiler/task.h"

/* Returns text for the caller to free, or NULL once the task has failed. */
char *ttg_unit_text(struct ttg_task *task, const char *source, bool cxx);
