/* Setting the environment that the command inherits. */
#pragma once
#include "client/cli/options.h"
#include "client/metal/run/overlay.h"

/* What tt-metal and the loader read. */
enum ttgrid_status ttg_set_metal_variables(const struct ttg_overlay *overlay, const struct ttg_board *board,
                                           struct ttg_xy grid);
/* Those of environment.h. */
enum ttgrid_status ttg_set_launcher_variables(struct ttg_command_line *line, const struct ttgrid_settings *options,
                                              const struct ttg_metal_tree *tree, bool guessed, const char *channel);
