/* The files that a job reads and writes. No output may land on an input or on another output, by whatever path or link.
 * Devices and pipes are not replaced by writing, so any number may share one. */
#pragma once
#include "client/lib/status.h"

#include <jansson.h>

/* Starts zeroed. */
struct ttg_claims {
    json_t *inputs, *outputs; /* from a file's identity to its use */
    bool replaces_a_file;     /* some output exists already, so it could be a file that is not yet known as an input */
};

/* use completes "PATH is ...": "the job file", "where --trace is written". The order of claims does not matter. */
enum ttgrid_status ttg_claim_input(struct ttg_claims *claims, const char *path, const char *use);
/* Also fails if the file could not be written. */
enum ttgrid_status ttg_claim_output(struct ttg_claims *claims, const char *path, const char *use);
void ttg_claims_free(struct ttg_claims *claims);

bool ttg_same_file(const char *first, const char *second);
