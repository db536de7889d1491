/* The course of a command: its launches in order, one process after another, with their time and memory. However many
 * there are, it has at most TTG_MOST_POINTS points, each of which then stands for several neighbours. */
#pragma once
#include "client/metal/run/launch_record.h"

enum { TTG_MOST_POINTS = 16384 };

struct ttg_point {
    int process;
    uint64_t order, launches, cycles;
    json_int_t operation; /* of its longest launch */
    uint64_t longest;
    uint32_t l1_tensors, l1_cbs; /* where their sum is highest */
    uint64_t dram;
};

/* Starts zeroed. */
struct ttg_course {
    struct ttg_point points[TTG_MOST_POINTS];
    size_t count;
    uint64_t launches;
    unsigned halvings;
};

/* The launch must have figures of memory. */
void ttg_course_add(struct ttg_course *course, const struct ttg_launch_record *launch, json_int_t operation);

/* An array of [operation, launches, cycles, L1 of tensors, L1 of circular buffers, DRAM], or NULL. */
json_t *ttg_course_json(struct ttg_course *course);
