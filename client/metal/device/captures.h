/* tt-metal's traces: programs that are kept in place of being run, and then run any number of times. */
#pragma once
#include "client/metal/device/launch.h"

/* Starts zeroed. */
struct ttg_captures {
    struct ttg_capture *all;  /* a list */
    struct ttg_capture *open; /* the one that takes launches, or NULL */
};

enum ttgrid_status ttg_captures_call(struct ttg_captures *captures, struct ttg_host_launcher *launcher,
                                     enum ttg_capture_call call, uint32_t id);

/* In place of ttg_host_launch(), while one is open. */
enum ttgrid_status ttg_captures_take(struct ttg_captures *captures, struct ttg_host_launcher *launcher,
                                     const struct ttg_host_grid *grid, const struct ttg_host_node *const *nodes);

void ttg_captures_clear(struct ttg_captures *captures);
