/* From what each core was sent to one placed program. */
#pragma once
#include "client/metal/builds/builds.h"
#include "client/metal/device/bank_tables.h"

/* nodes has an entry for each core of the grid, NULL for one that takes no part. */
enum ttgrid_status ttg_assemble(const struct ttg_host_grid *grid, const struct ttg_host_node *const *nodes,
                                struct ttg_metal_builds *builds, struct ttgrid_program *program, bool *has_user_kernel);
