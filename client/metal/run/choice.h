/* Which tree a command runs on, and whether ttgrid knows its release. */
#pragma once
#include "client/metal/run/tree.h"

/* named is the value of --tt-metal, or NULL. Prints a notice if the release is only tried. */
enum ttgrid_status ttg_choose_tree(const char *named, char **command, struct ttg_metal_tree *tree, bool *guessed);
