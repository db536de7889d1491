/* --report: one page for a whole command. Its data is JSON, which analysis/report/page/command.js reads. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

#include "chip/arch.h"
#include "client/metal/run/launch_record.h"

struct ttg_command_report;

/* The words must outlive it. NULL if memory is short. */
struct ttg_command_report *ttg_command_report_new(char *const *command, const struct ttg_arch *arch);
void ttg_command_report_free(struct ttg_command_report *report);

/* new_findings has the entries of a tally that the launch was the first to have. Returns false if memory is short. */
bool ttg_command_report_add(struct ttg_command_report *report, const struct ttg_launch_record *launch,
                            const json_t *new_findings);
bool ttg_command_report_is_empty(const struct ttg_command_report *report);

/* A ttg_content_fn, whose context is the address of a pointer to the report. */
bool ttg_write_command_report(FILE *out, const void *context);
