/* Writing files so that a failure leaves the old ones as they were. */
#pragma once
#include "client/lib/status.h"

#include <limits.h>
#include <stdio.h>

/* Fails if the file could not be written, so that a job learns this before it runs. */
enum ttgrid_status ttg_check_writable(const char *path);

/* The name that writing to path would create or replace. Returns 0 or an errno. */
int ttg_resolve_output(const char *path, char resolved[PATH_MAX]);

/* Files that are written under temporary names, and then take their real names together. Starts zeroed. */
struct ttg_outputs {
    struct ttg_staged_file *files;
    size_t count;
};

/* Writes a file's content, and returns false if memory ran out. */
typedef bool ttg_content_fn(FILE *out, const void *context);

/* A device or a pipe cannot be replaced, so it is written at once. */
enum ttgrid_status ttg_outputs_add(struct ttg_outputs *outputs, const char *path, ttg_content_fn *write_content,
                                   const void *context);
enum ttgrid_status ttg_outputs_commit(struct ttg_outputs *outputs);
/* Removes whatever was not committed. */
void ttg_outputs_free(struct ttg_outputs *outputs);
