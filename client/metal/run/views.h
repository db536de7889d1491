/* The launches that a command's report shows in full: the costliest one of each operation, for as many of the costliest
 * operations as there is room for, and the first launches that had an error. */
#pragma once
#include <stdio.h>

#include "client/metal/run/launch_record.h"

/* Starts zeroed. */
struct ttg_views {
    char *viewer; /* the page's code, from the first launch that had a report */
    struct ttg_view {
        char *data; /* what follows TTG_REPORT_DATA_TAG */
        size_t size;
        json_int_t id, operation;
        uint64_t cycles;
        bool has_fault;
    } * items;
    size_t count;
    json_int_t last_id;
};

/* Returns the id of the launch's view, which may be dropped later, or 0 if it gets none. */
json_int_t ttg_views_offer(struct ttg_views *views, const Ttg__Result *run, json_int_t operation, bool has_fault);

/* Writes as many as fit in `room` bytes, the costliest first. */
void ttg_views_write(FILE *out, struct ttg_views *views, size_t room);
void ttg_views_free(struct ttg_views *views);
