/* The worker processes and their control segment.
 *
 * The loop's thread starts and reaps workers. While the grid is busy it replaces none, so that the thread which runs
 * the program can use a worker's pid and socket, and learns of its end through `alive`. */
#pragma once
#include <uv.h>

#include "daemon/memory/shm.h"
#include "plan/failure.h"
#include "proto/shared/control.h"

struct ttg_worker_process {
    struct ttg_grid *grid;
    uv_process_t *process; /* NULL once it has ended */
    int pid, socket;
    _Atomic bool alive;
    int exit_status, exit_signal; /* once it has ended */
    uint32_t l1_serial;           /* the segment that it was sent last */
};

struct ttg_grid {
    uv_loop_t *loop;
    struct ttg_chip chip;
    const char *resources;
    struct ttg_shm control;
    bool busy, closing;
    uint32_t launch_serial;
    uint64_t replaced;
    struct ttg_worker_process workers[TTG_MAX_CORES];
};

/* With loop, chip and resources set: starts every worker, and returns once all are ready. */
bool ttg_grid_open(struct ttg_grid *grid, struct ttg_failure *failure);

/* Replaces the workers that have ended or been stopped. */
bool ttg_grid_mend(struct ttg_grid *grid, struct ttg_failure *failure);

uint32_t ttg_grid_workers_alive(const struct ttg_grid *grid);

/* Ends the workers. The loop goes on until it has reaped them; then call ttg_grid_free. */
void ttg_grid_close(struct ttg_grid *grid);
void ttg_grid_free(struct ttg_grid *grid);
