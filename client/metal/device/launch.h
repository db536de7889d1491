/* Running one of the host's programs, and deciding what becomes of its findings. */
#pragma once
#include "client/metal/device/assembly.h"
#include "client/metal/device/link.h"

struct ttg_host_launcher {
    struct ttg_daemon_link link;
    struct ttg_metal_builds *builds;
    uint64_t launches;
    bool check_is_chosen; /* by --check or --no-check */
    char *fault;          /* the whole text of the last failure, or NULL if ttgrid_error() is all there is */
};

/* nodes is as for ttg_assemble(). A failure is for the operation to
 * raise. Findings that are not go to ttgrid-run. */
enum ttgrid_status ttg_host_launch(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                   const struct ttg_host_node *const *nodes);
