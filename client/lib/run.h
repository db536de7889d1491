/* Running a program on the daemon. */
#pragma once
#include "client/include/ttgrid.h"

/* Adds the program's figures and findings to the step that the result has open. */
enum ttgrid_status ttg_run_in_step(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options, struct ttgrid_result *result);

/* Has the daemon start on the program's kernels, and does not wait. Their warnings and errors come with the run. */
enum ttgrid_status ttg_build_ahead(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options);
