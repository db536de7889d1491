/* A program's calls in a file, so that they can be replayed under other constants. The file is scratch: it is an image
 * of memory, for the build that wrote it. */
#pragma once
#include <stdio.h>

#include "analysis/timing/spool.h"

struct recording {
    struct ttg_chip chip;
    struct ttg_plan plan;
    struct ttg_spool *spool;
};

void recording_write(FILE *file, const struct ttg_spool *spool);

/* Returns false if the file is damaged, cut short or of another build. Free the spool whatever the result. */
bool recording_read(FILE *file, struct recording *recording);
