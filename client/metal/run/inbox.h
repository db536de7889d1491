/* ttgrid-run's end of the channel of environment.h. */
#pragma once
#include "client/lib/traces.h"
#include "client/metal/run/command_report.h"
#include "client/metal/run/ops_csv.h"

struct ttg_inbox {
    int listener;
    char name[16];
    json_t *notices;  /* a set */
    json_t *findings; /* as tally.h has them */
    json_t *times;    /* from an operation to [launches, cycles] */
    /* The inbox's owner opens the backlogs of these two and makes the report, if they are wanted. */
    struct ttg_ops_table table;
    struct ttg_joined_trace timeline;
    struct ttg_command_report *report;
};

enum ttgrid_status ttg_inbox_open(struct ttg_inbox *inbox);
/* Takes the messages that are waiting. */
void ttg_inbox_read(struct ttg_inbox *inbox);
void ttg_inbox_print_times(const struct ttg_inbox *inbox, double clock_ghz);
void ttg_inbox_close(struct ttg_inbox *inbox);
