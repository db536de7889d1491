/* The folder of a saved job. Its first error sticks, and later calls then do nothing. */
#pragma once
#include "client/lib/status.h"

struct ttg_job_folder {
    char *path;
    const char *tree; /* of tt-metal, whose files are read where they lie */
    enum ttgrid_status status;
};

/* Makes PARENT/NAME-N, with the lowest N that no job there has for that name. The caller frees folder->path. */
void ttg_job_folder_make(struct ttg_job_folder *folder, const char *parent, const char *name);

/* name is relative, and its folders are made. */
void ttg_job_folder_write(struct ttg_job_folder *folder, const char *name, const void *bytes, size_t size);

/* Copies of files lie below this folder of the job, under their absolute paths, and so keep their places to each
 * other. */
#define TTG_COPIES "sources"

bool ttg_job_folder_copies(const struct ttg_job_folder *folder, const char *path);
void ttg_job_folder_copy(struct ttg_job_folder *folder, const char *path);
