/* Running one of the host's programs, and deciding what becomes of its findings. */
#pragma once
#include "client/metal/device/assembly.h"
#include "client/metal/device/link.h"
#include "client/metal/device/ops_row.h"

struct ttg_host_launcher {
    struct ttg_daemon_link link;
    struct ttg_metal_builds *builds;
    uint64_t launches;
    bool check_is_chosen;     /* by --check or --no-check */
    bool expects_user_kernel; /* tt-metal has compiled one since the last launch */
    char *fault;              /* the whole text of the last failure, or NULL if ttgrid_error() is all there is */
};

/* A program as the host sent it. */
struct ttg_host_program {
    struct ttgrid_program *program;
    bool has_user_kernel;
    struct ttg_operation_note operation;
    json_t *row;                              /* for --ops-csv, or NULL */
    struct ttg_operands_text inputs, outputs; /* for --report */
};

/* In these calls a failure is for the operation to raise, and nodes is as for ttg_assemble(). Free the program whatever
 * the result. */
enum ttgrid_status ttg_host_program_read(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                         const struct ttg_host_node *const *nodes, struct ttg_host_program *sent);
void ttg_host_program_free(struct ttg_host_program *sent);

/* The daemon must have its notes. Findings that do not raise go to ttgrid-run. replay is NULL outside a trace. */
enum ttgrid_status ttg_host_program_run(struct ttg_host_launcher *launcher, const struct ttg_host_program *sent,
                                        const struct ttg_replay *replay);

/* Reads it, sends the notes and runs it. */
enum ttgrid_status ttg_host_launch(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                   const struct ttg_host_node *const *nodes);
