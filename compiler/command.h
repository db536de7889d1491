/* Runs a compiler so that it cannot outlast its time limit, a cancellation or the daemon. */
#pragma once
#include "compiler/task.h"

/* Runs argv[0], a path, with the file `input` as its standard input and its temporary files in `scratch`. What it
 * prints replaces task->output. Returns its exit status, or -1 once the task has failed. */
int ttg_command_run(struct ttg_task *task, const struct ttg_strings *argv, const char *input, const char *scratch);
