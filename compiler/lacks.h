/* Telling a kernel that is wrong from one that needs what ttgrid lacks. */
#pragma once
#include "compiler/recipe.h"

/* For a task whose compiler has failed. If ttgrid is to blame, fails the task with what it lacks, cuts the output down
 * to the errors up to that one, and returns true. */
bool ttg_blame_lack(struct ttg_task *task, const struct ttg_compiler *compiler);
