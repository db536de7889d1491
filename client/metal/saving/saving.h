/* --save-failed: a launch as a job file, with the memory that it started from. */
#pragma once
#include "client/lib/result.h"

struct ttg_snapshot;

/* Before the launch, and once the notes are up to date: copies the buffers whose addresses the program is given. The
 * program must outlive the snapshot, which the caller frees whatever the result. */
enum ttgrid_status ttg_snapshot_take(struct ttgrid_device *device, const struct ttgrid_program *program,
                                     struct ttg_snapshot **snapshot);
void ttg_snapshot_free(struct ttg_snapshot *snapshot);

/* Writes the job into a new folder under `parent`, named after the operation. The result is that of the launch, and
 * tells which files its kernels were built from. *job_file is for the caller to free. */
enum ttgrid_status ttg_snapshot_save(const struct ttg_snapshot *snapshot, const struct ttgrid_result *result,
                                     const char *parent, const char *operation, const char *tree, char **job_file);
