/* Where a kernel's headers are looked for, in order. */
#pragma once
#include "compiler/task.h"

/* ttgrid's own and, with a tree, those that tt-metal's compiler would search for any kernel of this kind. */
void ttg_add_platform_folders(const struct ttg_task *task, bool cxx, struct ttg_strings *folders);

/* Those that follow them. */
bool ttg_add_kernel_folders(struct ttg_task *task, bool cxx, struct ttg_strings *folders);
