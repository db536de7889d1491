/* Reading a file whole, and writing files so that a failure leaves the old ones as they were. */
#pragma once
#include "client/job/problem.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

/* Reads a file or a pipe of at most limit bytes. The caller frees *bytes, which has a zero after its end. */
bool ttg_read_file(const char *path, uint64_t limit, char **bytes, size_t *size, struct ttg_problem *problem);

/* Fails if the file could not be written, so that a job learns this before it runs. */
bool ttg_check_writable(const char *path, struct ttg_problem *problem);

/* Whether writing to both paths would write one file twice. */
bool ttg_same_output(const char *first, const char *second);

/* Files that are written under temporary names, and then take their real names together. Starts zeroed. */
struct ttg_outputs {
    struct ttg_staged_file *files;
    size_t count;
};

/* A device or a pipe cannot be replaced, so it is written at once. */
bool ttg_outputs_add(struct ttg_outputs *outputs, const char *path, const struct iovec *parts, size_t part_count,
                     struct ttg_problem *problem);
bool ttg_outputs_commit(struct ttg_outputs *outputs, struct ttg_problem *problem);
/* Removes whatever was not committed. */
void ttg_outputs_free(struct ttg_outputs *outputs);
