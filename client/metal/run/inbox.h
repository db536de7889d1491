/* ttgrid-run's end of the channel of environment.h. */
#pragma once
#include "client/lib/result.h"

struct ttg_inbox {
    int listener;
    char name[16];
    json_t *notices;                  /* a set */
    json_t *findings;                 /* from a fault to [its first text, how often it was found] */
    json_t *times;                    /* from an operation to [launches, cycles] */
    json_t *rows;                     /* of --ops-csv */
    struct ttgrid_result *recordings; /* a step for each launch that has a trace or a report */
};

enum ttgrid_status ttg_inbox_open(struct ttg_inbox *inbox);
/* Takes the messages that are waiting. */
void ttg_inbox_read(struct ttg_inbox *inbox);
void ttg_inbox_print_findings(const struct ttg_inbox *inbox);
void ttg_inbox_print_times(const struct ttg_inbox *inbox, double clock_ghz);
void ttg_inbox_close(struct ttg_inbox *inbox);
