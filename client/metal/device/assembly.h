/* From what each core was sent to one placed program. */
#pragma once
#include "client/metal/builds/builds.h"
#include "client/metal/device/bank_tables.h"
#include "client/metal/device/core_launch.h"

/* launches has an entry for each core, zeroed for one that takes no part. */
enum ttgrid_status ttg_assemble(const struct ttg_host_grid *grid, const struct ttg_core_launch *launches,
                                struct ttg_metal_builds *builds, struct ttgrid_program *program, bool *has_user_kernel);
