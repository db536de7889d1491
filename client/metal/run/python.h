/* Finding the ttnn package that a command will import. */
#pragma once
#include "client/metal/run/tree.h"

/* Asks each Python that the command or its scripts name, then the usual ones. It never runs the command itself. */
enum ttgrid_status ttg_find_commands_tree(char **command, struct ttg_metal_tree *tree);
/* The file that execvp() would run. */
bool ttg_find_program(const char *word, char path[PATH_MAX]);
