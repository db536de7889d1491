/* One request to run a program, from its arrival to its result.
 *
 * The loop's thread owns a job, and lends it to a thread of its own to run it. */
#pragma once
#include "analysis/digest.h"
#include "analysis/hangs/wait_graph.h"
#include "analysis/timing/timeline.h"
#include "daemon/memory/memory.h"
#include "daemon/run/grid.h"
#include "daemon/run/prints.h"

struct ttg_job {
    const Ttg__Run *run;
    struct ttg_grid *grid;
    struct ttg_client_memory *memory;
    struct ttg_chip chip; /* the plan's */
    struct ttg_plan plan;
    uint32_t serial; /* of its launch */

    /* Both threads use these. */
    const _Atomic bool *cancelled;
    _Atomic uint32_t cores_done;
    _Atomic uint64_t noc_bytes;
    struct ttg_prints prints;

    /* What came of it. */
    struct ttg_failure failure;
    struct ttg_findings findings;
    uint32_t findings_taken[TTG_MAX_THREADS]; /* from each thread's ring */
    struct ttg_sources *sources;
    struct ttg_digest digest;
    struct ttg_wait_graph *hang;   /* or NULL */
    struct ttg_timeline *timeline; /* for a report, or NULL */
    bool completed;                /* every kernel returned */
    bool marks_astray;             /* some may lie outside the CBs and tensors */
    struct ttg_traffic traffic;
    Ttg__Result__Memory memory_in_use; /* for a report */
    Ttg__Result result;                /* its strings and bytes are the job's to free */
};

/* For a zeroed job: checks its program, which must outlive it. Returns whether the job goes on to run. */
bool ttg_job_prepare(struct ttg_job *job, const Ttg__Run *run, struct ttg_grid *grid, struct ttg_client_memory *memory);
void ttg_job_free(struct ttg_job *job);

/* Blocks, and records a failure or findings in the job. */
void ttg_job_run(struct ttg_job *job);

/* Writes the control blocks and the firmware's part of L1, and starts the threads. */
bool ttg_job_launch(struct ttg_job *job);

/* Fails the job for a page of shared memory that the host could not give. */
void ttg_job_ran_short(struct ttg_job *job);

/* Makes the digest of the findings. A program that ended early has an error in it, whatever is suppressed. */
void ttg_job_digest(struct ttg_job *job, bool ended_early);
