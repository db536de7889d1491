/* Running a program on the daemon. */
#pragma once
#include "client/include/ttgrid.h"

/* Adds the program's figures and findings to the step that the result has open. */
enum ttgrid_status ttg_run_in_step(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options, struct ttgrid_result *result);
