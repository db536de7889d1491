/* The library's table of options on a command line. */
#pragma once
#include "client/cli/options.h"
#include "client/job/claims.h"
#include "client/job/outputs.h"

void ttg_add_library_option(struct ttg_command_line *line, const struct ttgrid_field *field);
/* Hands those that were typed to the library, and claims the files of the traces and the report. */
enum ttgrid_status ttg_set_library_options(struct ttg_command_line *line, struct ttgrid_settings *options,
                                           struct ttg_claims *claims);
/* Adds the traces and the report that were asked for to outputs. Of one that result lacks, prints why, if not NULL. */
enum ttgrid_status ttg_stage_recordings(struct ttg_command_line *line, const struct ttgrid_result *result,
                                        struct ttg_outputs *outputs, const char *why_missing);
