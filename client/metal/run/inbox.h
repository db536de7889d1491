/* ttgrid-run's end of the channel of environment.h. */
#pragma once
#include "client/lib/result.h"
#include "client/metal/run/command_report.h"

struct ttg_inbox {
    int listener;
    char name[16];
    json_t *notices;                   /* a set */
    json_t *findings;                  /* as tally.h has them */
    json_t *times;                     /* from an operation to [launches, cycles] */
    json_t *rows;                      /* of --ops-csv */
    struct ttgrid_result *recordings;  /* a step for each launch that has a trace */
    struct ttg_command_report *report; /* NULL unless its owner sets one */
};

enum ttgrid_status ttg_inbox_open(struct ttg_inbox *inbox);
/* Takes the messages that are waiting. */
void ttg_inbox_read(struct ttg_inbox *inbox);
void ttg_inbox_print_times(const struct ttg_inbox *inbox, double clock_ghz);
void ttg_inbox_close(struct ttg_inbox *inbox);
